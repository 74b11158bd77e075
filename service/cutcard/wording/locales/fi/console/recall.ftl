### Finnish, translated by a language model. en/console/recall.ftl says where each message is used.

recall-title = Historia
recall-rounds = Kierrokset
recall-reports = Raportit
recall-reading = Luetaan lokia…
recall-nothing = Ei näytettävää.
recall-no-match = Mikään kierros ei vastaa hakua.

recall-round = Kierros
recall-table = Pöytä
recall-all-tables = Kaikki pöydät
recall-dealer = Jakaja
recall-player = Pelaaja
recall-shoe = Kenkä
recall-irregularity = Poikkeama
recall-with-or-without = Ei väliä
recall-any-irregularity = Mikä tahansa poikkeama
recall-from = Alkaen
recall-until = Asti
recall-search = Hae
recall-report = Raportti

recall-ended = Päättyi
recall-had = Summa
recall-players = Pelaajat
recall-staked = Panokset
recall-house = Talo
recall-players-net = Pelaajan netto
recall-notes = Huomiot
recall-damaged = Vioittunut
recall-void = Mitätöity
recall-amended = Oikaistu
recall-proposed = Ratkaisu odottaa hyväksyntää
recall-older = Vanhemmat kierrokset
recall-narrow = Rajaa hakua, niin näet vanhempia kierroksia.

recall-verified = Varmennettu
recall-not-verified = Varmennus epäonnistui
recall-record-wrong = Tietueen { $record } varmennus epäonnistui
recall-assumed = Oletettu, joten ei tarkistettu
recall-act = { $act ->
    [peek] kurkistus
    [reveal] kääntö
   *[end] lopetus
}
recall-start = Alku
recall-card = Kortti
recall-result = Tulos
recall-step = Vaihe
recall-steps = Vaiheet
recall-step-of = Vaihe { $step }/{ $steps }
recall-steps-left-out = Pois jätettyjä hylkäyksiä ja lukijan ilmoituksia: { $count }
recall-arithmetic = Laskelma
recall-seat = Paikka
recall-wager = Panos
recall-outcome = Tulos
recall-why = Peruste
recall-payout = Maksu
recall-net = Netto
recall-crowd = Pelaajat ilman paikkaa
recall-common-hand = Yhteinen käsi
recall-behind = Paikan { $seat } takana
recall-tell-player = Näytä pelaajan vaiheet
recall-name-a-player = Anna pelaajan nimi, niin näet hänen omat vaiheensa ja maksunsa.
recall-not-in-crowd = Tuolla pelaajalla ei ollut panosta näiden pelaajien joukossa.
recall-proof = Todiste
recall-download = Lataa todiste
recall-verifies = Tietueiden tiiviste vastaa allekirjoitettua tarkistuspistettä, toisto antaa samat tapahtumat ja rahat täsmäävät.
recall-not-replayed = Tietueiden tiiviste vastaa allekirjoitettua tarkistuspistettä. Näin suurta pelaajajoukkoa ei toisteta tässä: cutcard audit show toistaa kierroksen ja tarkistaa rahat.
recall-proof-later = Todiste sisältää poltettuja kortteja, joten sen voi ladata, kun tämä kenkä on poistettu käytöstä.
recall-checkpoint = Tarkistuspiste ja avain
recall-software = Pelattu cutcardin versiolla { $version } solmussa { $node }
recall-digests = Nämä ovat asennetun koodin ja asetusten tiivisteet.
recall-cosigned = Todistaja { $witness } allekirjoitti sen: { $time }.
recall-compare = Vertaa näitä itse tallentamiisi.
