### Finnish, translated by a language model. en/refusals.ftl says where each message is used.

unknown-command = komennon on oltava jokin näistä: { $valid }
must-be-one-of = kentän { $field } on oltava jokin näistä: { $valid }
bad-name = kentässä { $field } on oltava 1–{ $most } tulostuvaa merkkiä
table-not-started = pöytä ei ole käynnistynyt
table-is-halted = pöytä on pysäytetty, kunnes valvoja tekee ratkaisun
table-is-paused = pöytä on tauolla
table-is-closed = pöytä on suljettu
table-must-be-opened = pöytä on suljettu: valvojan on ensin avattava se
another-round-open = kierros { $given } ei ole käynnissä: käynnissä on { $open }
no-round-open = kierros { $given } ei ole käynnissä: pöytä odottaa { $awaited }
not-due = { $what }: pöytä odottaa { $awaited }

no-dealer = jakajaa ei ole kirjautunut
no-dealer-entry = jakaja ei voi tässä pöydässä toimia pelaajan puolesta: dealer_entry ei ole käytössä
no-shoe = kenkää ei ole käytössä
no-cut-card = jatkuvassa sekoittajassa ei ole katkaisukorttia
shoe-waits-for-round = kenkä vaihdetaan kierrosten välissä, ja panoksia on jo pöydässä

no-such-seat = paikkaa { $seat } ei ole: paikat ovat 1–{ $last }
seat-taken = paikalla { $seat } on toinen pelaaja
seat-empty = paikka { $seat } on tyhjä
seat-changed-hands = paikan pelaaja vaihtui juuri: syötä panos uudelleen
player-blocked = pelaajalla on peliesto, eikä hän voi panostaa
not-your-seat = paikka { $seat } ei ole tämän pelaajan
player-has-no-seat = pelaajalla ei ole paikkaa: ota paikka tai aseta panos

betting-closed = panostus on päättynyt
betting-already-closed = panostus on jo päättynyt
no-bet-yet = panostusta ei voi päättää ennen ensimmäistä panosta
no-bet-to-cancel = paikalla { $seat } ei ole peruttavaa panosta
wrong-currency = valuutta { $given } ei käy: tässä pöydässä käy { $taken }
no-side-bets = tämä pöytä ei ota sivupanoksia valuutassa { $currency }
outside-limits = { $what } { $amount } ei ole rajoissa: vähintään { $least } ja enintään { $most }
a-bet = panos
a-side-bet = sivupanos

no-offers-open = tarjouksia ei ole avoinna
no-offer-open = paikalle { $seat } ei ole avointa tarjousta
not-offered = paikalle { $seat } on tarjolla { $offered }, ei { $given }
no-decision-due = nyt ei ole päätöksen vuoro
stale-prompt = kehote { $prompt } ei ole avoinna: pöytä odottaa { $awaited }
illegal-choice = paikka { $seat } ei voi valita ”{ $choice }”, kun summa on { $total }: { $why }
stake-not-confirmed = lompakko ei vahvistanut panosta
split-ace-gets-one-card = jaettu ässä saa vain yhden kortin
double-needs-two-cards = vain kahden kortin käden voi tuplata
no-double-after-split = tässä pöydässä ei voi tuplata parin jaon jälkeen
doubles-only-on = tässä pöydässä voi tuplata summilla { $totals }
split-needs-a-pair = jakamiseen tarvitaan kaksi samanarvoista korttia
no-split = tässä pöydässä pareja ei jaeta
too-many-hands = tässä pöydässä paikalla saa olla enintään { $most } kättä
no-resplit-of-aces = tässä pöydässä ässät voi jakaa vain kerran
no-surrender = tässä pöydässä ei voi luovuttaa
surrender-comes-first = luovuttaa voi vain ensimmäisenä päätöksenä kahdella ensimmäisellä kortilla
