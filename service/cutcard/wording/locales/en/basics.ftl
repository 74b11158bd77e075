### Parts that other sentences are built from.

verbatim = { $text }
list = { $items }
either = { $first } or { $second }
two-clauses = { $first }; { $second }
two-sentences = { $first } { $second }
money = { $amount } { $currency }
money-in-minor-units = { $amount } minor units of { $currency }

seat = seat { $seat }
seat-and-hand = seat { $seat }, hand { $hand }
total = { $points }
total-soft = soft { $points }
cards = { $cards } ({ $total })
no-card = no card
split-hands = { $first } | { $second }
with-hole-card = { $hand } and the hole card

choice-hit = hit
choice-stand = stand
choice-double = double
choice-split = split
choice-surrender = surrender

offer-decline = decline
offer-insurance = insurance
offer-even_money = even money
offer-surrender = surrender

status-open = open
status-paused = paused
status-closed = closed

## Each completes "the table waits for". Seat 0 is the dealer.

awaited-nothing = a supervisor to open it
awaited-sign_in = a dealer to sign in
awaited-shoe = a new shoe
awaited-burn = a card to burn
awaited-bets = bets
awaited-wallet = the wallet
awaited-card = { $seat ->
    [0] a card for the dealer
   *[other] a card for seat { $seat }
}
awaited-offers = answers to the offers
awaited-peek = the peek
awaited-decision = seat { $seat }'s decision
awaited-reveal = the reveal
awaited-end = the end of the round
awaited-ruling = a supervisor's ruling
