### The API's names. Each id is "term-" and the name of an enum's value, or "cause-" and a code.

term-choice_hit = Hit
term-choice_stand = Stand
term-choice_double = Double
term-choice_split = Split
term-choice_surrender = Surrender

term-offer_decline = Decline
term-offer_insurance = Insurance
term-offer_even_money = Even money
term-offer_surrender = Surrender

term-outcome_win = Win
term-outcome_blackjack = Blackjack
term-outcome_even_money = Even money
term-outcome_push = Push
term-outcome_lose = Lose
term-outcome_bust = Bust
term-outcome_surrender = Surrender
term-outcome_void = Void
term-outcome_adjusted = Adjusted

term-wager_kind_bet = Bet
term-wager_kind_double = Double
term-wager_kind_split = Split
term-wager_kind_insurance = Insurance
term-wager_kind_perfect_pairs = Perfect Pairs
term-wager_kind_twenty_one_plus_three = 21+3
term-wager_kind_side_bet = Side bet
term-wager_kind_tip = Tip

term-transfer_kind_debit = Debit
term-transfer_kind_win = Win
term-transfer_kind_rollback = Rollback
term-transfer_kind_close = Close

term-fate_deal = Deal
term-fate_burn = Burn
term-fate_strike = Strike
term-fate_hold = Hold
term-fate_queue = Queue

term-table_status_open = Open
term-table_status_paused = Paused
term-table_status_closed = Closed

term-role_gateway = Gateway
term-role_dealer = Dealer
term-role_supervisor = Supervisor
term-role_auditor = Auditor
term-role_agent = Agent
term-role_local = Local

## Irregularities, and the other causes of a halt.

cause-early_draw = Early draw
cause-missed_peek = Missed peek
cause-wrongful_peek = Wrongful peek
cause-overdraw = Overdraw
cause-underdraw = Underdraw
cause-early_end = Early end
cause-early_reveal = Early reveal
cause-wrongful_reveal = Wrongful reveal
cause-impossible_card = Impossible card
cause-misread = Misread
cause-reader_gap = Reader gap
cause-shoe_empty = Shoe empty
cause-returned_card = Returned card
cause-foreign_card = Foreign card
cause-dealer_call = Dealer call
cause-supervisor = Supervisor
cause-replay_mismatch = Replay mismatch
cause-restored = Restored
