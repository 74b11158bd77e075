### Finnish, translated by a language model. en/console/table.ftl says where each message is used.

due-not-running = Ei käynnissä
due-closed = Pöytä suljettu
due-paused = Pöytä tauolla
due-sign_in = Jakaja puuttuu
due-shoe = Vaihda kenkä
due-burn = Polta kortti
due-bets = Panostus käynnissä
due-wallet = Odota lompakkoa
due-card-seat = Kortti paikalle { $seat }
due-card-hand = Kortti paikalle { $seat }, käsi { $hand }
due-card-common = Kortti pelaajille
due-card-dealer = Kortti jakajalle
due-card-hole = Piilokortti, kuva alas
due-offers = Tarjoukset auki
due-peek = Kurkista
due-decision-seat = Paikka { $seat } päättää
due-decision-hand = Paikka { $seat }, käsi { $hand } päättää
due-decision-common = Ei vielä korttia
due-reveal = Käännä
due-end = Päätä kierros
due-ruling = Pysäytetty
due-payouts = Maksetaan

card-face-down = kortti kuvapuoli alaspäin
card-name = { $suit ->
    [s] pata { $rank }
    [h] hertta { $rank }
    [d] ruutu { $rank }
   *[c] risti { $rank }
}
hand-blackjack = Blackjack
hand-charlie = Charlie
hand-bust = Yli { $total }
hand-ace = Ässä
hand-surrender = Luovutti
hand-soft = Pehmeä { $total }
hand-free = Ilmainen
hand-free-twice = Ilmainen ×2
free-choice = { $choice ->
    [split] Jaa ilmaiseksi
   *[double] Tuplaa ilmaiseksi
}

felt = Pelipöytä
felt-dealer = Jakaja
felt-dealers-hand = Jakajan käsi
felt-seat = Paikka { $seat }
felt-bet-for-seat = Panos paikalle { $seat }
felt-you = Sinä
felt-void = Mitätöity
felt-even = Tasan
felt-last-round = Edellinen kierros
felt-last-round-void = Edellinen kierros: mitätöity
felt-blackjack-pays = Blackjack maksaa { $wins }:{ $stake }
felt-dealer-hits = Jakaja nostaa pehmeään 17:ään
felt-dealer-stands = Jakaja jää pehmeään 17:ään
felt-22-pushes = 22 on tasapeli
felt-charlie = { $cards } kortin Charlie voittaa
felt-behind = +{ $players } takana
felt-common-cards = Yhteiset kortit
felt-your-hand = Sinun kätesi
felt-players = { $players ->
    [one] { $players } pelaaja
   *[other] { $players } pelaajaa
}
felt-deciding = { $players } päättää vielä
felt-takes-card = saa kortin
felt-other-hands = { $hands ->
    [one] ja { $hands } muu käsi
   *[other] ja { $hands } muuta kättä
}

bar-dealer = Jakaja
bar-nobody = Ei ketään
bar-round = Kierros
bar-no-round = Ei kierrosta
bar-shoe = Kenkä
bar-seconds-left = Sekunteja jäljellä
shoe-none = Ei kenkää
shoe-continuous = Jatkuva sekoittaja
shoe-drawn = Nostettu { $drawn }/{ $cards } korttia
shoe-cut-card-out = Katkaisukortti tuli
shoe-dealt = { $percent } % jaettu
reader-up = Lukija toimii
reader-down = Lukija ei vastaa
status-coming = { $status } tämän kierroksen jälkeen
rules-button = Säännöt
rules-title = Säännöt: { $table }
rules-bets = Panokset
