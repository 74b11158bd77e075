### Finnish, translated by a language model. en/stakes.ftl says where each message is used.

payout = { $why }: panos { $staked }, maksetaan { $back }

pays-higher = { $points } voittaa jakajan summan { $dealer } ja maksaa 1:1
pays-lower = { $points } häviää jakajan summalle { $dealer }
pays-push = { $points } on tasapeli
pays-bust = { $points } meni yli
pays-dealer-bust = jakaja meni yli, ja { $points } maksaa 1:1
pays-blackjack = blackjack maksaa { $odds }
pays-two-blackjacks = kaksi blackjackia on tasapeli
pays-dealer-blackjack = jakajalla on blackjack
pays-original-only = jakajan blackjack vie vain alkupanoksen
pays-even-money = tasaraha maksaa 1:1
pays-surrender = luovutus palauttaa puolet
pays-insurance = vakuutus maksaa 2:1
pays-no-insurance = jakajalla ei ole blackjackia
pays-line = { line-name } maksaa { $odds }:1
pays-line-at = { line-name } maksaa { $odds }
line-name = { KEY($line) ->
    [perfect_pair] täydellinen pari
    [coloured_pair] samanvärinen pari
    [mixed_pair] sekapari
    [suited_trips] kolmoset samaa maata
    [straight_flush] värisuora
    [trips] kolmoset
    [straight] suora
    [flush] väri
    [suited] sama maa
    [suited_20] 20 samaa maata
    [suited_21] 21 samaa maata
    [suited_6-7-8] 6-7-8 samaa maata
    [suited_7-7-7] 7-7-7 samaa maata
    [matched_20] 20 kahdesta samasta kortista
    [queens_of_hearts] herttarouvat
    [queens_of_hearts_and_dealer_blackjack] herttarouvat ja jakajan blackjack
    [royal_match] kuningaspari
    [bust_with_3_cards] yli 3 kortilla
    [bust_with_4_cards] yli 4 kortilla
    [bust_with_5_cards] yli 5 kortilla
    [bust_with_6_cards] yli 6 kortilla
    [bust_with_7_cards] yli 7 kortilla
    [bust_with_8_or_more_cards] yli vähintään 8 kortilla
   *[other] { $line }
}
pays-no-line = ei voittoyhdistelmää
pays-blackjack-pushes = blackjack palauttaa sivupanoksen
pays-charlie = { $cards } kortin Charlie maksaa 1:1
pays-dealer-22 = jakajan 22 on tasapeli
pays-with-free = { $why }, ja ilmaispanokset voittavat { $won }
pays-no-pair = ei paria
pays-no-poker-hand = ei kolmosia, suoraa eikä väriä
pays-void = mitätöity
pays-adjusted = valvojan määräämä

refund-bet-changed = panosta muutettiin
refund-bet-cancelled = panos peruttiin
refund-bet-failed = siihen liittyvä panos epäonnistui
stake-asked-again = se veloitetaan uudelleen, kun pienempi panos on nyt palautettu
refund-player-left = pelaaja poistui
refund-seat-voided = paikan panokset mitätöitiin
refund-round-voided = kierros mitätöitiin
refund-voided-later = mitätöity kierroksen jälkeen
wallet-too-slow = lompakko ei vastannut ajoissa

no-such-side-bet = tässä pöydässä ei ole sivupanosta { $given }: tarjolla on { $offered }
side-bet-not-taken = tämä pöytä ei ota sivupanosta { $title } valuutassa { $currency }
side-bet-twice = sivupanos { $given } on annettu kahdesti

stake-bet = panos
stake-double = tuplaus
stake-split = parin jako
stake-insurance = vakuutus
stake-side-bet = sivupanos { $title }
named-wager = { $hand ->
    [1] { $kind } { $amount }
   *[other] { $kind } { $amount } kädellä { $hand }
}
transfer-debit = veloitus
transfer-win = voitto
transfer-rollback = palautus
transfer-close = päätössiirto
named-transfer = { $kind } { $amount } (pelaaja { $player })
transfer-by-id = siirto { $id }
