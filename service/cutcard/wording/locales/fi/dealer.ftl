### Finnish, translated by a language model. en/dealer.ftl says where each message is used.

do-nothing-paused = Pöytä on tauolla.
do-nothing-closed = Pöytä on suljettu.
do-sign-in = Kirjaudu jakajaksi.
do-load-shoe = Ota käyttöön uusi kenkä.
do-burn = { $cards ->
    [one] Polta kortti.
   *[other] Polta { $cards } korttia.
}
do-wait-for-bets = Panostus on käynnissä.
do-take-bets = Ota panokset ja päätä sitten panostus.
do-wait-for-wallet = Odota: panosta vahvistetaan.
do-deal = Jaa kortti: { $to }.
do-deal-up-card = Jaa jakajan avokortti.
do-deal-hole-card = Jaa piilokortti kuvapuoli alaspäin.
do-offer = Tarjoa { $offers } ja odota vastauksia.
do-peek = Kurkista, onko jakajalla blackjack.
free-choice = { $choice } ilmaiseksi
do-wait-for-decision = Odota. Vuorossa on { $by }, ja summa on { $total }: { $choices }.
do-reveal = Käännä piilokortti.
do-draw = Nosta kortti: jakajalla on { $total }.
do-end = Jakajalla on { $total }. Päätä kierros.
do-end-blackjack = Jakajalla on blackjack. Päätä kierros.
do-end-22 = Jakajalla on 22, joka on tasapeli. Päätä kierros.
do-end-bust = Jakaja meni yli summalla { $points }. Päätä kierros.
do-wait-for-supervisor = Lopeta jakaminen ja odota valvojaa.

burn-dealer-bust = Polta tuo kortti: jakaja on mennyt yli.
burn-dealer-stands = Polta tuo kortti: jakaja jää, kun summa on { $total }.
burn-no-live-hand = Polta tuo kortti: pelissä ei ole enää yhtään kättä.
burn-stray = Polta tuo kortti: ei ollut kortin vuoro.
burn-second-stray = Polta tuo kortti: se on jo toinen ylimääräinen kortti.
hold-card = Pidä tuo kortti kuvapuoli alaspäin: se jaetaan seuraavaksi.
give-held-card = { $seat ->
    [0] Anna säästetty kortti jakajalle.
   *[other] Anna säästetty kortti paikalle { $seat }.
}
burn-held-card = Polta säästetty kortti: sitä ei tarvita.
leave-hole-card = Älä koske piilokorttiin: nyt ei kurkisteta.
no-card-face-down = Yksikään kortti ei ole kuvapuoli alaspäin.
dealer-must-draw = Kierros ei ole ohi: jakaja nostaa, kun summa on { $total }.
round-not-over = Kierros ei ole ohi.
not-mended = Kierrosta ei korjattu. Tarkista kortti ja kenkä.
