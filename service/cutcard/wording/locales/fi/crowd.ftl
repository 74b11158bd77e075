### Finnish, translated by a language model. en/crowd.ftl says where each message is used.

rules-bet-behind = Voit asettaa takapanoksen toisen pelaajan paikalle. Hän tekee kaikki päätökset, ja sinä valitset panostaessasi, seuraatko tuplauksia ja parien jakoja. Vakuutuksesta ja tasarahasta päätät itse. Panoksesi palautetaan, jos paikka ei pelaa.
rules-common-hand = Kaikki saavat samat kortit ja tekevät omat päätöksensä samaan aikaan. Sen jälkeen jaetaan yksi kortti, jonka saavat kaikki sitä tarvitsevat.
refund-seat-empty = paikalla ei ollut panosta
refund-player-voided = valvoja poisti pelaajan kierrokselta

do-deal-common = Jaa yhteinen kortti.
do-wait-for-step = Odota pelaajien päätöksiä.
do-wait-for-payouts = Odota: voittoja maksetaan.
give-held-common = Säästämäsi kortti on seuraava yhteinen kortti.

awaited-common-card = yhteistä korttia
awaited-common-decision = pelaajien päätöksiä
awaited-payouts = maksujen kirjaamista

table-has-backlog = pöytä kirjaa vielä pelaajien panoksia tai maksuja
table-has-no-seats = tässä pöydässä pelataan yhteistä kättä, eikä siinä ole paikkoja
table-is-full = kierros on täynnä: pelaajia voi olla enintään { $most }
no-bets-behind = tämä pöytä ei ota takapanoksia
behind-own-seat = paikka { $seat } on pelaajan oma, joten hän ei voi asettaa sille takapanosta
has-bet-behind = pelaajalla on takapanos paikalla { $seat }, joten hän ei voi ottaa sitä tällä kierroksella
no-side-bets-behind = takapanokseen ei voi liittää sivupanoksia
behind-is-full = paikan { $seat } takapanokset ylittäisivät yhteisen ylärajansa { $most }
side-bet-is-full = sivupanoksen { $title } panokset ylittäisivät yhteisen ylärajansa { $most }
round-could-pay-too-much = tällä panoksella kierroksen voitot voisivat ylittää ylärajan { $most }
player-has-no-bet = pelaajalla ei ole panosta tällä kierroksella
no-offer-to-player = pelaajalle ei ole avointa tarjousta
not-offered-to-player = pelaajalle on tarjolla { $offered }, ei { $given }
nothing-to-decide = pelaajalla ei ole tässä vaiheessa enää päätettävää
illegal-common-choice = pelaaja ei voi valita ”{ $choice }”, kun summa on { $total }: { $why }
no-first-decision = paikalla { $seat } ei ole ensimmäistä päätöstä edessään
engine-lacks-positions = tätä kierrosta pelaava moottori tuntee vain kokonaiset paikat, kunkin vuorollaan
a-tip = tippi
no-tips = tämä pöytä ei ota tippejä valuutassa { $currency }
too-many-tips = lompakon vastausta odottaa jo enimmäismäärä tippejä ({ $most })

effect-players-out = { $players ->
    [1] { $first } poistetaan kierrokselta.
   *[other] { $players } pelaajaa poistetaan kierrokselta.
}
effect-crowd-refund = Pelaajat, joilla ei ole paikkaa, saavat takaisin yhteensä { $amount }.
effect-common-becomes = Yhteiset kortit: ennen { $was }, nyt { $now }.
effect-player-amended = { $player }, { $wager }: maksetaan { $now } (aiemmin { $was }).
effect-crowd-amended = Ilman paikkaa pelaavien { $wagers } panoksesta maksetaan { $now } (aiemmin { $was }).
effect-some-cannot-be-paid = Niistä { $wagers } jää maksamatta lompakon kautta, koska tili on poistettu.
players-decided = { $others ->
    [0] pelaajien { $players } myöhemmät päätökset perustuivat aiempiin kortteihin: mitätöi heidän panoksensa tai kierros, tai jatka peliä ja oikaise tulos
   *[other] pelaajien { $players } ja { $others } muun myöhemmät päätökset perustuivat aiempiin kortteihin: mitätöi heidän panoksensa tai kierros, tai jatka peliä ja oikaise tulos
}
nobody-has-stake = kenelläkään ratkaisussa mainitulla ei ole panosta käynnissä olevalla kierroksella
nobody-had-stake = kenelläkään ratkaisussa mainitulla ei ollut panosta kierroksella { $round }
name-seat-and-hand = ilmoita paikka ja sen käsi; kädet numeroidaan ykkösestä alkaen
bad-percent = käsi voi maksaa 0–{ $most } % kustakin panoksesta, ei { $given } %
hand-needs-no-change = minkään tuon käden panoksen maksu ei muuttuisi
