### Finnish, translated by a language model. en/rulings.ftl says where each message is used.

effect-halt = Pöytä pysäytetään: ajastimet pysähtyvät, ja luetut kortit jäävät odottamaan.
effect-stays-halted = Pöytä pysyy pysäytettynä.
effect-halt-ends = Pysäytys päättyy.
effect-resume = Peli jatkuu: pöytä odottaa { $awaited }.
effect-confirm-felt = Lukijalta on voinut jäädä kortti lukematta: vahvistat, että pöydän kortit vastaavat näyttöä.
effect-also-answers = Kuittaat samalla myös tämän pysäytyksen syyn: { $cause }
effect-halts-again = Pöytä pysähtyy heti uudelleen myöhemmin tulleesta syystä: { $cause }
effect-held = Siirrot pidätetään, koska varmuuskopio on palautettu. Täsmäytä lompakon kanssa, ennen kuin vapautat ne.
effect-moved-before = { $by } on jo siirtänyt tällä kierroksella { $amount }, ja sekin lasketaan mukaan.
effect-burned = { $card } poltetaan.
effect-waiting-burned = { $cards ->
    [one] Odottava kortti poltetaan.
   *[other] { $cards } odottavaa korttia poltetaan.
}
effect-struck = { $card } hylätään: kengästä ei tullut korttia.
effect-misread = { $card } on lukuvirhe: pöytä pysähtyy sen kohdalla uudelleen, jotta voit syöttää kortin käsin.
effect-waits-again = { $card } jää yhä odottamaan.
effect-goes = { $card } { $where }.
goes-to-seat = menee paikalle { $seat } kuvapuoli ylöspäin
goes-to-common = menee yhteiseen käteen kuvapuoli ylöspäin
goes-to-dealer = menee jakajalle kuvapuoli ylöspäin
goes-face-down = menee piilokortiksi kuvapuoli alaspäin
goes-to-burn = on yksi kengän alussa poltettavista korteista
goes-nowhere = ei kuulu millekään kädelle, joten se poltetaan tai säästetään
goes-where-due = menee kädelle, joka on silloin vuorossa; jos mikään ei ole, se poltetaan tai säästetään
effect-keyed-dealt = Käsin syötetty kortti käytetään heti, sillä pöytä odottaa { $awaited }.
effect-keyed-queued = Käsin syötetty kortti menee jonoon lukijan korttien edelle, ja se jaetaan, kun jatkat peliä.
effect-corrected = { $card } korjataan.
effect-inserted = Väliin lisätään kortti. { $card } tuli sen jälkeen.
effect-not-corrected = Kierrosta ei korjattu, ja sen kortit ovat ennallaan. Kengässä ei ole voinut olla tuota korttia, sillä sen viimeinen kappale on kuvapuoli alaspäin tai poltettu.
effect-secret-comes-up = Myöhemmät kortit siirtyvät, ja yksi nyt salainen kortti tulee näkyviin. Kädet näytetään, kun vahvistat.
effect-seat-becomes = Paikka { $seat }: ennen { $was }, nyt { $now }.
effect-dealer-becomes = Jakaja: ennen { $was }, nyt { $now }.
effect-left-over = Yli jäävät kortit, jotka poltetaan: { $cards }.
effect-next = Seuraavaksi pöytä odottaa { $awaited }.
effect-seat-out = Paikka { $seat } poistetaan kierrokselta.
effect-seat-freed = Paikka { $seat } vapautetaan.
effect-seat-freed-later = Paikka { $seat } pelataan loppuun kuten ajan loppuessa, ja se vapautetaan kierroksen päättyessä.
engine-cannot-free-seats = tämä pöytä on lukittu moottoriin, jossa paikkaa ei voi vapauttaa ratkaisulla
effect-cannot-be-paid = Paikka { $seat }, { $wager }: pelaajan tiedot on poistettu, joten tätä ei voi maksaa lompakon kautta. Siirrot jäävät selvitettäviksi ja hoidetaan muulla tavoin.
effect-round-void = Kierros { $round } mitätöidään.
effect-no-stakes = Pöydässä ei ole panoksia.
effect-refund = Paikka { $seat } saa takaisin { $amount }.
effect-hand-adjusted = { $hand }: kustakin panoksesta maksetaan { $percent }{ "\u00A0" }%.
effect-amended = Paikka { $seat }, { $wager }: maksetaan { $now } (aiemmin { $was }).
effect-status = Pöytä on { $status }.
effect-status-later = Pöytä on { $status } tämän kierroksen jälkeen.
effect-closing = Sen paikat vapautetaan, jakaja kirjataan ulos ja kenkä poistetaan käytöstä.
effect-settled-outside = Siirto merkitään muulla tavoin hoidetuksi: { $transfer }.
effect-sent-again = Siirto lähetetään lompakkoon uudelleen: { $transfer }.

warning-nothing-keyed = Varoitus: lukuvirheen tilalle ei ole syötetty korttia, joten seuraava kortti ottaa sen paikan ja myöhemmät siirtyvät askeleen. Tarkista, ettei piilokortiksi kuuluva kortti tule näkyviin.
warning-shoe-empty = Varoitus: laskennan mukaan kenkään ei jää kortteja, joten pöytä pysähtyy heti uudelleen. Mitätöi kierros.
warning-scan-again = Varoitus: lukuvirheen tilalle ei ole syötetty korttia, joten jakajan on luettava kortti uudelleen.
warning-replaces-keyed = Varoitus: tämän lukuvirheen tilalle on jo syötetty kortti. Sinun korttisi korvaa sen.
warning-also-keyed = Varoitus: yksi kortti on jo syötetty käsin, ja se jaetaan ensin. Tarkista, ettei tämä ole sama kortti.
warning-new-hole-card = Varoitus: piilokortti vaihtuu. { $card } on uusi piilokortti.
warning-no-hole-card = Varoitus: piilokortti vaihtuu. Se siirtyy muualle, eikä jakajalle jää piilokorttia.

the-seats-card = Kortti { $card } ({ $place })
the-common-card = Kortti { $card } (yhteinen kortti { $number })
the-dealers-card = Jakajan { $card }
the-hole-card = Piilokortti
the-held-card = Säästetty kortti
the-inserted-card = Lisätty kortti
the-burned-card = Poltettu kortti { $number }
the-waiting-card = Odottava kortti { $number }
the-keyed-card = Odottava kortti { $number } (syötetty käsin)
option-seat = Paikka { $seat }
option-common-hand = Yhteiset kortit
option-every-seat = Kaikki paikat
option-path = { $players ->
    [one] Polku { $path }, 1 pelaaja
   *[other] Polku { $path }, { $players } pelaajaa
}
option-hand = { $of }, käsi { $hand }
option-own-payout = { $player }, { $wager }: maksettu { $paid }
option-payout = Paikka { $seat }, { $wager }: maksettu { $paid }

proposal-approved = Ehdotus { $proposal } hyväksytään.
proposal-rejected = Ehdotus { $proposal } hylätään.
proposal-withdrawn = Ehdotus { $proposal } perutaan.
proposal-cards-differ = Ehdotus { $proposal } hylätään, koska valvojat ilmoittivat eri kortit.
proposal-lapsed = Ehdotus { $proposal } on rauennut, koska { $why }.
lapsed-restored = varmuuskopio on palautettu
lapsed-halt = pysäytys tai kierros on vaihtunut
lapsed-stakes = panokset ovat muuttuneet
lapsed-cards = kortit ovat muuttuneet
lapsed-payout = toinen ratkaisu on muuttanut maksua
lapsed-transfer = toinen ratkaisu on jo käsitellyt siirron

unknown-ruling = ratkaisun on oltava jokin näistä: { $valid }
ruling-needs-reason = ratkaisu tarvitsee perustelun, jossa on enintään { $most } merkkiä
no-such-proposal = ehdotus { $proposal } ei odota hyväksyntää
own-proposal = ehdotus tarvitsee toisen valvojan: sen tekijä ei voi hyväksyä sitä
approval-needs-card = ehdotus ei näytä korttiaan: ilmoita kortti sellaisena kuin sen näet
only-author-withdraws = vain ehdotuksen tekijä voi perua sen: voit sen sijaan hylätä sen
author-withdraws = ehdotus on omasi: voit sen sijaan perua sen
too-many-proposals = ehdotuksia odottaa jo enimmäismäärä ({ $most }): hyväksy, hylkää tai peru ensin jokin niistä
proposals-do-not-stand = tämä pöytä on lukittu moottoriin 1, jossa mikä tahansa muu ratkaisu päättää ehdotuksen

halt-has-changed = pöytä on sillä välin pysäytetty toisesta syystä: katso tilanne uudelleen
halt-has-ended = tuo pysäytys on sillä välin päättynyt: katso pöydän tilanne uudelleen
not-the-dealer = pöydän jakaja on { $dealer }: kirjaudu, jos otat pöydän haltuusi
dealer-takes-over-later = { $dealer } jakaa kierroksen loppuun: jos otat pöydän heti, kutsu valvoja ja kirjaudu uudelleen
halt-restored-between-rounds = Varmuuskopio on palautettu. Täsmäytä lompakon kanssa ja vaihda kenkä.
already-halted = pöytä on jo pysäytetty
not-halted = pöytää ei ole pysäytetty, joten jatkettavaa ei ole
halt-first = pöytää ei ole pysäytetty: pysäytä se, ennen kuin { $to_do }
to-void-seat = mitätöit paikan panokset
to-void-round = mitätöit kierroksen
to-correct-card = korjaat kortin
to-insert-card = lisäät kortin
to-strike-card = hylkäät kortin

not-a-card = tuo ei ole kortti: kirjoita ensin arvo ja sitten maa; kymppi on T
no-card-due = nyt ei ole kortin vuoro: pöytä odottaa { $awaited }
queue-full = jonossa on jo enimmäismäärä kortteja ({ $most }): jatka peliä tai mitätöi ensin
fates-missing = ilmoita jokaisesta jonon lukemasta, jaetaanko, poltetaanko vai hylätäänkö se: { $reads }
read-not-queued = lukema { $read } ei ole jonossa
read-is-queued = lukema { $read } on jonossa: syötä kortti sen edelle tai hylkää se, kun jatkat peliä
read-not-in-round = tuo ei ole käynnissä olevan kierroksen kortti
card-face-down = { $card } on kuvapuoli alaspäin: kortin voi korjata vasta, kun se on käännetty
card-is-that-card = { $card } on jo tuo kortti
every-copy-dealt = kaikki tuon kortin kappaleet on jo jaettu tästä kengästä
stake-waits-for-wallet = panos odottaa lompakkoa: yritä uudelleen, kun se on vastannut
hole-card-never-dealt = jakaja olisi kääntänyt piilokortin, jota ei koskaan jaettu
seat-decided = paikan { $seat } myöhempi päätös perustui aiempiin kortteihin: mitätöi paikan panokset tai kierros, tai jatka peliä ja oikaise tulos
void-seat-decided = paikan { $seat } myöhempi päätös perustui aiempiin kortteihin: mitätöi kierros, tai jatka peliä ja oikaise tulos

seat-has-no-stake = paikalla { $seat } ei ole panosta käynnissä olevalla kierroksella
seat-had-no-stake = paikalla { $seat } ei ollut panosta kierroksella { $round }
round-still-open = kierros { $round } on yhä kesken: pysäytä pöytä, jos haluat mitätöidä tai korjata sen
no-settled-round = tällä pöydällä ei ole päättynyttä kierrosta { $given }
no-such-wager = kierroksella { $round } ei ole panosta { $given }
already-voided = nuo panokset on jo mitätöity
bad-payout = maksu voi olla nollasta summaan { $most }, ei { $given }
wager-was-voided = { $wager } on mitätöity, joten sillä ei ole oikaistavaa maksua
wager-already-pays = { $wager } maksaa jo { $amount }

table-is-retiring = pöytä on poistettu asetustiedostosta, joten se suljetaan pysyvästi
status-already = pöytä on jo { $status }
status-already-ruled = on jo päätetty, että pöytä on kierroksen jälkeen { $status }
