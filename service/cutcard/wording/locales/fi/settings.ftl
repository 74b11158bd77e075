### Finnish, translated by a language model. en/settings.ftl says where each message is used.

step-first-settings = Pöydän ensimmäiset asetukset: { $decks ->
    [one] yksi pakka
   *[other] { $decks } pakkaa
}, blackjack maksaa { $odds }, ja panosrajat ovat { $bets }.
step-settings = Asetukset muuttuvat: { $changes }.
setting-changed = { $setting } – ennen { $was }, nyt { $now }
setting-order = valuuttojen järjestys
setting-in = { $setting } ({ $currency })
setting-side-bet = sivupanos { $name }
setting-line = { $bet }, yhdistelmä { line-name }
setting-pays = { $odds }, ehtona { $conditions }
setting-pushes = blackjack palauttaa panoksen
range = { $least } – { $most }
seconds = { $seconds } s
yes = kyllä
no = ei

setting = { $name ->
    [decks] pakkojen määrä
    [soft_17] jakajan pehmeä 17
    [blackjack_pays] blackjackin kerroin
    [hole_card] piilokortti
    [dealer_blackjack_takes] mitä jakajan blackjack vie
    [double_on] tuplattavat kädet
    [double_after_split] tuplaus parin jaon jälkeen
    [max_hands] käsiä paikalla enintään
    [resplit_aces] ässien uudelleenjako
    [hit_split_aces] lisäkortit jaetuille ässille
    [split_deal] kortit parin jaon jälkeen
    [surrender] luovutus
    [insurance] vakuutus
    [even_money] tasaraha
    [stray_card] ylimääräinen kortti
    [charlie] Charlien korttimäärä
    [free_double] ilmaiset tuplaukset
    [free_split] ilmaiset parien jaot
    [dealer_22] jakajan 22
    [bet_behind] takapanokset
    [seating] pelitapa
    [min_bet] pienin panos
    [max_bet] suurin panos
    [min_side_bet] pienin sivupanos
    [max_side_bet] suurin sivupanos
    [second_supervisor_above] yhden valvojan enimmäissumma
    [decimal_places] desimaalit
    [max_behind_seat] paikan takapanosten yläraja
    [max_side_bet_total] yhden sivupanoksen yhteinen yläraja
    [max_round_payout] kierroksen voittojen yläraja
    [min_tip] pienin tippi
    [max_tip] suurin tippi
    [betting_ms] panostusaika
    [offers_ms] tarjouksen vastausaika
    [decision_ms] päätösaika
    [wallet_ms] lompakon vastausaika
    [overdue_ms] jakajan myöhästymisraja
    [idle_seat_ms] aika käyttämättömän paikan vapautumiseen
    [assumed_end_ms] aika oletettuun kierroksen loppuun
    [video_lag_ms] videon viivevara
    [follow_ms] pelaajajoukon lompakoiden vastausaika
    [burn_cards] poltettavat kortit
    [cut_card_after] kortit ennen katkaisukorttia
    [assume_peek] kurkistuksen olettaminen
    [assume_reveal] käännön olettaminen
    [assume_end] kierroksen lopun olettaminen
    [dealer_entry] jakajan kirjaukset
    [wallet] panokset lompakon kautta
    [engine] moottori
    [continuous_shuffler] jatkuva sekoittaja
    [second_supervisor_for] toisen valvojan vaativat ratkaisut
    [max_players] pelaajia enintään
   *[other] { $name }
}

setting-value = { $value ->
    [stand] jää
    [hit] ottaa kortin
    [peek_ace_ten] kurkistus ässällä tai kympillä
    [peek_ace] kurkistus ässällä
    [no_peek] ei kurkistusta
    [none] ei käytössä
    [all] kaikki panokset
    [original] alkupanos
    [any] mitkä tahansa kaksi korttia
    [both_first] ensin molemmille käsille
    [one_at_a_time] käsi kerrallaan
    [late] myöhäinen
    [early] aikainen
    [in_turn] omalla vuorolla
    [burn] poltetaan
    [next_card] säästetään seuraavaksi kortiksi
    [bust] yli
    [push] tasapeli
    [seats] paikat
    [common] yhteinen käsi
    [correction] korjaukset
    [key_card] käsin syötetyt kortit
    [write_off] alaskirjaukset
    [first_two] kaksi ensimmäistä korttia
    [first_two_and_up] kaksi ensimmäistä korttia ja avokortti
    [dealer] jakajan käsi
   *[other] { $value }
}
