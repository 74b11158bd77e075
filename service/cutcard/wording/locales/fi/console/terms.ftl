### Finnish, translated by a language model. en/console/terms.ftl says where each message is used.

term-choice_hit = Ota kortti
term-choice_stand = Jää
term-choice_double = Tuplaa
term-choice_split = Jaa
term-choice_surrender = Luovuta

term-offer_decline = Ei kiitos
term-offer_insurance = Vakuutus
term-offer_even_money = Tasaraha
term-offer_surrender = Luovuta

term-outcome_win = Voitto
term-outcome_blackjack = Blackjack
term-outcome_even_money = Tasaraha
term-outcome_push = Tasapeli
term-outcome_lose = Häviö
term-outcome_bust = Yli
term-outcome_surrender = Luovutus
term-outcome_void = Mitätöity
term-outcome_adjusted = Oikaistu

term-wager_kind_bet = Panos
term-wager_kind_double = Tuplaus
term-wager_kind_split = Parin jako
term-wager_kind_insurance = Vakuutus
term-wager_kind_perfect_pairs = Perfect Pairs
term-wager_kind_twenty_one_plus_three = 21+3
term-wager_kind_side_bet = Sivupanos
term-wager_kind_tip = Tippi

term-transfer_kind_debit = Veloitus
term-transfer_kind_win = Voitto
term-transfer_kind_rollback = Palautus
term-transfer_kind_close = Päätös

term-fate_deal = Jaa
term-fate_burn = Polta
term-fate_strike = Hylkää
term-fate_hold = Säästä
term-fate_queue = Jonoon

term-table_status_open = Auki
term-table_status_paused = Tauolla
term-table_status_closed = Suljettu

term-role_gateway = Yhdyskäytävä
term-role_dealer = Jakaja
term-role_supervisor = Valvoja
term-role_auditor = Tarkastaja
term-role_agent = Agentti
term-role_local = Paikallinen

cause-early_draw = Liian aikainen nosto
cause-missed_peek = Kurkistus unohtui
cause-wrongful_peek = Luvaton kurkistus
cause-overdraw = Kortti liikaa
cause-underdraw = Kortti nostamatta
cause-early_end = Liian aikainen lopetus
cause-early_reveal = Liian aikainen kääntö
cause-wrongful_reveal = Aiheeton kääntö
cause-impossible_card = Mahdoton kortti
cause-misread = Lukuvirhe
cause-reader_gap = Lukijan katko
cause-shoe_empty = Kenkä tyhjä
cause-returned_card = Palannut kortti
cause-foreign_card = Vieras kortti
cause-dealer_call = Jakajan kutsu
cause-supervisor = Valvoja
cause-replay_mismatch = Ristiriita toistossa
cause-restored = Palautettu varmuuskopiosta
