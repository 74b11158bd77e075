### Finnish, translated by a language model. en/console/dealer.ftl says where each message is used.

dealer-choose-table = Valitse pöytäsi
dealer-no-tables = Pöytiä ei ole.
dealer-named = Jakaja: { $dealer }
dealer-no-such-table = Sinulle ei ole täällä pöytää ”{ $table }”.
dealer-choose-another = Valitse toinen pöytä
dealer-who = Kuka jakaa?
dealer-name = Jakajan nimi
dealer-round-stays = Käynnissä oleva kierros päättyy sen jakajan nimissä, joka sen aloitti.
dealer-change = Vaihda jakaja
dealer-take-table = Jaa tässä pöydässä
dealer-takes-over = { $dealer } jatkaa tämän kierroksen jälkeen
dealer-signs-out = { $dealer } lopettaa tämän kierroksen jälkeen

banner-stop = SEIS
banner-halted = Pysäytetty: { $cause }
banner-wait = Lopeta jakaminen ja odota valvojaa.
banner-slip = Poikkeama · { $slip }
banner-several = Tee nämä järjestyksessä
banner-next = Seuraavaksi: { $due }
banner-no-reader = Älä nosta korttia
banner-no-reader-why = Lukija ei vastaa. Kutsu valvoja.
banner-done = Tehty
banner-overdue = Myöhässä
banner-card-held = Kortti säästössä
banner-slips = { $slips ->
    [one] { $slips } poikkeama
   *[other] { $slips } poikkeamaa
}

chips = Kerättävät ja maksettavat pelimerkit
chips-of-seat = Paikan { $seat } pelimerkit
chips-on-hand = { $wager }, käsi { $hand }
chips-take = Kerää { $amount }
chips-pay = Maksa { $amount }
chips-leave = Jätä

act-peek = Kurkista
act-reveal = Käännä
act-end = Päätä
act-cut-card = Katkaisu
act-keep-shoe = Peru katkaisu
act-new-shoe = Uusi kenkä
act-call-supervisor = Kutsu valvoja
act-close-betting = Sulje panostus
act-close-offers = Sulje tarjoukset
act-take-back = Peru: { $offer }

new-shoe-title = Vaihdetaanko kenkä etuajassa?
new-shoe-early = Katkaisukortti ei ole vielä tullut. Tämä poistaa kengän käytöstä ja aloittaa täyden kengän.
new-shoe-continuous = Tämä aloittaa sekoittajan laskennan alusta täydellä korttisarjalla.
new-shoe-confirm = Vaihda kenkä

entry-hint = Syötä panos napauttamalla paikkaa tai painamalla sen numeroa.
entry-offers = Tarjoukset paikalle { $seat }
entry-currency = Valuutta
entry-limits = Rajat: { $limits }
entry-take-back = Peru panos
entry-place = Aseta panos
