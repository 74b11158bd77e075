### A change to a table's settings.

step-first-settings = The table's first settings: { $decks ->
    [one] one deck
   *[other] { $decks } decks
}, blackjack pays { $odds }, and bets are { $bets }.
step-settings = The settings change: { $changes }.
setting-changed = { $setting }, from { $was } to { $now }
setting-order = the order of the currencies
setting-in = { $setting } in { $currency }
setting-side-bet = side bet { $name }
setting-line = { $bet }, line { $line }
setting-pays = { $odds } for { $conditions }
setting-pushes = pushing on blackjack
range = { $least } to { $most }
seconds = { $seconds } s
yes = yes
no = no

setting = { $name ->
    [decks] decks
    [soft_17] the dealer's soft 17
    [blackjack_pays] what blackjack pays
    [hole_card] the hole card
    [dealer_blackjack_takes] what the dealer's blackjack takes
    [double_on] the hands that may double
    [double_after_split] doubling after a split
    [max_hands] most hands for a seat
    [resplit_aces] splitting aces again
    [hit_split_aces] hitting split aces
    [split_deal] the deal after a split
    [surrender] surrender
    [insurance] insurance
    [even_money] even money
    [stray_card] a stray card
    [charlie] cards for a Charlie
    [free_double] free doubles
    [free_split] free splits
    [dealer_22] the dealer's 22
    [bet_behind] bets behind
    [seating] the seating
    [min_bet] smallest bet
    [max_bet] largest bet
    [min_side_bet] smallest side bet
    [max_side_bet] largest side bet
    [second_supervisor_above] most that one supervisor may move
    [decimal_places] decimal places
    [max_behind_seat] most behind one seat
    [max_side_bet_total] most on one side bet
    [max_round_payout] most that a round may pay
    [min_tip] smallest tip
    [max_tip] largest tip
    [betting_ms] time to bet
    [offers_ms] time to answer an offer
    [decision_ms] time to decide
    [wallet_ms] time for the wallet
    [overdue_ms] time until the dealer is late
    [idle_seat_ms] time until an idle seat is freed
    [assumed_end_ms] time until an assumed end
    [video_lag_ms] allowance for the video's lag
    [follow_ms] time for a crowd's wallets
    [burn_cards] cards to burn
    [cut_card_after] cards before the cut card
    [assume_peek] assuming the peek
    [assume_reveal] assuming the reveal
    [assume_end] assuming the end
    [dealer_entry] entry by the dealer
    [wallet] stakes through the wallet
    [engine] the engine
    [continuous_shuffler] a continuous shuffler
    [second_supervisor_for] rulings that need a second supervisor
    [max_players] most players
   *[other] { $name }
}

setting-value = { $value ->
    [stand] stand
    [hit] hit
    [peek_ace_ten] a peek under an ace or a ten
    [peek_ace] a peek under an ace
    [no_peek] no peek
    [none] none
    [all] every stake
    [original] the original bet
    [any] any two cards
    [both_first] both hands first
    [one_at_a_time] one hand at a time
    [late] late
    [early] early
    [in_turn] in turn
    [burn] burned
    [next_card] held as the next card
    [bust] bust
    [push] a push
    [seats] seats
    [common] a common hand
    [correction] corrections
    [key_card] keyed cards
    [write_off] write-offs
    [first_two] the first two cards
    [first_two_and_up] the first two cards and the up card
    [dealer] the dealer's hand
   *[other] { $value }
}
