### Finnish, translated by a language model. en/orders.ftl says where each message is used.

order-held-card = säästetty kortti
order-keyed-card = käsin syötetty kortti
order-waiting-card = seuraava odottava kortti

order-burn = Polta { $card }.
order-hold = Pidä { $card } kuvapuoli alaspäin: se jaetaan seuraavaksi.
order-give-seat = Anna { $card } paikalle { $seat }.
order-give-hand = Anna { $card } paikan { $seat } kädelle { $hand }.
order-give-common = Anna { $card } pelaajille.
order-give-dealer = Anna { $card } jakajalle.
order-give-hole = Anna { $card } jakajalle kuvapuoli alaspäin.

order-keep-unread = Pidä lukematta jäänyt kortti erillään valvojaa varten.
order-keep-missed = Jos nostit kortin, joka ei näy näytöllä, pidä se erillään valvojaa varten.
order-keep-waiting = { $cards ->
    [one] Pidä odottava kortti kuvapuoli alaspäin.
   *[other] Pidä { $cards } odottavaa korttia kuvapuoli alaspäin nostojärjestyksessä.
}
order-hand-in = Anna tuo kortti valvojalle: sitä ei saa jakaa.
order-hand-in-named = Anna { $card } valvojalle: sitä ei saa jakaa.
order-hand-in-unread = Anna lukematta jäänyt kortti valvojalle.
order-scan-again = Lue lukematta jäänyt kortti uudelleen.
order-lay-out = Asettele kortit näytön mukaan ja polta yli jäävät.
order-clear-felt = Kierros on mitätöity: kerää kaikki kortit pois.
order-settle = Kerää ja maksa pelimerkit.
order-many = { $orders ->
    [one] Ensin on tehtävä yksi asia.
   *[other] Ensin on tehtävä { $orders } asiaa.
}

refund-taken-back = jakaja perui kirjauksen
no-answer-to-take-back = paikalla { $seat } ei ole vastausta, jonka voisi vielä perua
only-dealer-takes-back = vain jakaja voi perua vastauksen, ja vain itse kirjaamansa
shoe-cannot-be-kept = katkaisukortin voi perua vain, jos siitä ilmoitti ainoastaan jakaja
engine-lacks-act = tämä pöytä on lukittu moottoriin, jossa tuota toimintoa ei ole
