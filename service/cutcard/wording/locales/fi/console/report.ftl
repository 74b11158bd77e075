### Finnish, translated by a language model. en/console/report.ftl says where each message is used.

report-span = { $count ->
    [one] 1 kierros ajalta { $first } – { $last }.
   *[other] { $count } kierrosta ajalta { $first } – { $last }.
}
report-latest = Viimeisimmät { $count } kierrosta ajalta { $first } – { $last }. Komento ”cutcard audit report” lukee kaikki.

report-return = Palautus teoriaan verrattuna, { $currency }
report-chart = Palautus valuutassa { $currency }: { $actual }, teoriassa { $theory }
report-rounds = Kierrokset
report-actual = Toteutunut
report-theory = Teoria
report-staked = Panokset
report-house = Talo
report-side-bet = Sivupanos
report-basic-strategy = Teoria perusstrategialla
report-interval = 95 %:n luottamusväli
report-too-few = Liian vähän kierroksia teoriaan vertaamiseen.
report-inside = Teoria on 95 %:n luottamusvälillä { $low } – { $high }.
report-outside = Teoria ei ole 95 %:n luottamusvälillä { $low } – { $high }.

report-dealers = Poikkeamat jakajittain
report-dealers-rate = Poikkeamat jakajittain sataa kierrosta kohden
report-no-dealer = Ei jakajaa
report-pace = { $count ->
    [one] 1 kierros, { $seconds } s
   *[other] { $count } kierrosta, kukin { $seconds } s
}
report-unchecked = { $count } osin tarkistamatta
report-dealers-left-out = Pois jätettyjä jakajia, joilla on enintään yhtä paljon poikkeamia: { $count }
report-tips = Tipit
report-tipped = Summa
report-tips-apart = Tipit eivät sisälly panoksiin eivätkä palautukseen.

report-protection = Pelin suojaus
report-subject = Kohde
report-finding = Voi viitata
report-false-alarms = Väärän hälytyksen todennäköisyys
report-evidence = Näyttö
report-no-flags = Ei huomautuksia.
report-tested = Testattuja kenkiä: { $shoes }. Pöytiä: { $tables }. Pelaajia panosten osalta: { $players }. Pelaajia piilokortin tietämisen osalta: { $guessers }.
report-flags-about = Huomautus on syy tutkia asiaa, ei todiste. Rehellisen pelin raporteista enintään { $rate } sisältää huomautuksia.
report-test = { $test ->
    [ranks] Puuttuviin tai lisättyihin kortteihin
    [tens] Puuttuviin tai lisättyihin kymppeihin
    [stakes] Korttien laskemiseen
    [poor_splits] Jakamiseen takapanoksen hyväksi
    [failed_follows] Vain edullisten seuraamisten maksamiseen
    [hole_card_insurance] Vakuuttamiseen piilokortti tietäen
    [hole_card_plays] Pelaamiseen piilokortti tietäen
    [returned_card] Kenkään palautettuun korttiin
    [foreign_card] Toisen sarjan korttiin
   *[other] { $test }
}
