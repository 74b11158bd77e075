### Finnish, translated by a language model. en/rules.ftl says where each message is used.

rules-aim = Pelissä käytetään { $decks ->
    [1] yhtä pakkaa
   *[other] { $decks } pakkaa
}. Tavoitteena on päästä jakajaa lähemmäs summaa 21 menemättä yli.
rules-values = Kuvakorttien arvo on 10. Ässän arvo on 11 (pehmeä käsi), paitsi jos summa ylittäisi silloin 21; siinä tapauksessa arvo on 1.
rules-pays = Voitto maksaa 1:1, ja sama summa on tasapeli. Blackjack eli 21 kahdella ensimmäisellä kortilla maksaa { $odds } ja voittaa kaikki muut kädet, joiden summa on 21.
rules-charlie = { $cards } kortin käsi, joka ei ole mennyt yli, voittaa 1:1 jakajan kädestä riippumatta, myös blackjackia vastaan.

rules-stands-on-17 = Jakaja nostaa kortin, kun summa on enintään 16, ja jää aina, kun summa on 17.
rules-hits-soft-17 = Jakaja nostaa kortin, kun summa on enintään 16 tai pehmeä 17, ja jää, kun summa on kova 17.
rules-22-pushes = Jos jakajan summaksi tulee tasan 22, jokainen vielä pelissä oleva käsi päättyy tasapeliin. Yli mennyt käsi häviää silti, ja blackjack voittaa silti.
rules-peek-ace-ten = Jakaja ottaa yhden kortin kuvapuoli alaspäin ja tarkistaa blackjackin, jos avokortti on ässä tai kympin arvoinen.
rules-peek-ace = Jakaja ottaa yhden kortin kuvapuoli alaspäin ja tarkistaa blackjackin vain, jos avokortti on ässä.
rules-no-peek = Jakaja ottaa yhden kortin kuvapuoli alaspäin eikä katso sitä, ennen kuin kaikki ovat pelanneet.
rules-no-hole-card = Jakaja ottaa toisen korttinsa vasta, kun kaikki ovat pelanneet.
rules-blackjack-takes-all = Jos jakajan blackjack paljastuu vasta pelattuasi, menetät panoksesi sekä tuplausten ja jaettujen parien panokset.
rules-blackjack-takes-original = Jos jakajan blackjack paljastuu vasta pelattuasi, menetät vain alkupanoksesi: tuplausten ja jaettujen parien panokset palautetaan.

rules-double = Voit tuplata { $hands }. Käsi saa tasan yhden lisäkortin.
rules-double-after-split = Voit tuplata { $hands }, myös parin jaon jälkeen. Käsi saa tasan yhden lisäkortin.
rules-double-not-after-split = Voit tuplata { $hands }, mutta et parin jaon jälkeen. Käsi saa tasan yhden lisäkortin.
rules-double-on-any = millä tahansa kahdella kortilla, joiden summa on alle 21
rules-double-on-9-11 = kahdella kortilla, joiden summa on 9, 10 tai 11
rules-double-on-10-11 = kahdella kortilla, joiden summa on 10 tai 11

rules-no-split = Pareja ei voi jakaa.
rules-split = Voit jakaa kaksi samanarvoista korttia { $hands ->
    [2] kerran
   *[other] enintään { $hands } kädeksi
}.
rules-split-both-first = Kumpikin käsi saa toisen korttinsa, ennen kuin pelaat ensimmäisen käden.
rules-split-one-at-a-time = Kukin käsi saa toisen korttinsa omalla vuorollaan.
rules-split-aces-play = Jaetut ässät pelataan kuten muutkin jaetut kädet.
rules-split-aces-one-card = Kumpikin jaettu ässä saa vain yhden kortin.
rules-resplit-aces = Ässät voi jakaa uudelleen.
rules-no-resplit-aces = Ässiä ei voi jakaa uudelleen.
rules-split-21 = Parin jaon jälkeen saatu 21 ei ole blackjack, ja se maksaa 1:1.

rules-free-double = Tuplaus on ilmainen, kun summa on kova { $least ->
    [9] 9, 10 tai 11
   *[other] 10 tai 11
}.
rules-free-split = Parin jako on ilmainen, paitsi jos kortit ovat kympin arvoisia.
rules-free-stake = Ilmaispanos on panoksesi suuruinen. Se maksaa 1:1, jos sen käsi voittaa. Et maksa sitä itse etkä saa sitä takaisin.

rules-no-surrender = Luovuttaa ei voi.
rules-surrender = Voit luovuttaa ensimmäisenä päätöksenäsi kahdella ensimmäisellä kortillasi, jolloin saat puolet panoksestasi takaisin.
rules-surrender-before-peek = Kun jakaja tarkistaa blackjackin, voit luovuttaa myös ennen tarkistusta.
rules-surrender-after-peek = Kun jakaja tarkistaa blackjackin, voit luovuttaa vasta tarkistuksen jälkeen.
rules-surrender-lost = Jos jakajalta paljastuu myöhemmin blackjack, et saa mitään takaisin.
rules-surrender-kept = Jos jakajalta paljastuu myöhemmin blackjack, saat silti pitää tuon puolikkaan.
rules-insurance = Kun jakajan avokortti on ässä, voit ottaa vakuutuksen, jonka hinta on puolet panoksestasi. Se maksaa 2:1, jos jakajalla on blackjack.
rules-no-insurance = Vakuutusta ei ole.
rules-even-money = Jos sinulla on blackjack ässää vastaan, voit ottaa tasarahan: voiton 1:1 jakajan kädestä riippumatta.

rules-timeout = Jos aikasi loppuu, käsi ottaa kortin, kun sen summa on enintään 11, ja muuten jää. Tarjous katsotaan hylätyksi.
rules-rounding = Voitto pyöristetään alaspäin valuutan pienimpään yksikköön.
rules-void = Jos kierros mitätöidään, panoksesi palautetaan.
rules-return = Perusstrategialla peli palauttaa pitkällä aikavälillä { $percent }{ "\u00A0" }% alkupanoksesta.

side-bet-on-first-two = { $title } on sivupanos, jonka ratkaisevat kaksi ensimmäistä korttiasi.
side-bet-on-first-two-and-up = { $title } on sivupanos, jonka ratkaisevat kaksi ensimmäistä korttiasi ja jakajan avokortti.
side-bet-on-dealer = { $title } on sivupanos, jonka ratkaisee jakajan lopullinen käsi. Jakaja pelaa kätensä sitä varten loppuun.
side-bet-blackjack-pushes = Panos palautetaan, jos sinulla on blackjack.
side-bet-return = Vain paras yhdistelmä maksetaan. Sivupanos palauttaa pitkällä aikavälillä { $percent }{ "\u00A0" }% panoksesta.
side-bet-line = { line-name } maksaa { $odds }, ehtona { $conditions }
side-bet-and = { $first } ja { $second }

condition-ranks = arvot { $ranks }
condition-suit = { $suit ->
    [s] pelkät padat
    [h] pelkät hertat
    [d] pelkät ruudut
   *[c] pelkät ristit
}
condition-colour = { $colour ->
    [red] pelkät punaiset kortit
   *[black] pelkät mustat kortit
}
condition-same-rank = sama arvo
condition-same-suit = sama maa
condition-same-colour = sama väri
condition-straight = peräkkäiset arvot (ässä on suurin tai pienin)
condition-total = paras summa { $totals }
condition-bust = summa vähintään 22
condition-min-cards = vähintään { $cards } korttia
condition-dealer-blackjack = jakajan blackjack
