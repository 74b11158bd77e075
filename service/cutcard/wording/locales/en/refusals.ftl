### Why a table refused a command of a player or a dealer.

## Any command.

unknown-command = a command must be one of { $valid }
must-be-one-of = { $field } must be one of { $valid }
bad-name = { $field } must be 1 to { $most } printable characters
table-not-started = the table has not started
table-is-halted = the table is halted until a supervisor rules
table-is-paused = the table is paused
table-is-closed = the table is closed
table-must-be-opened = the table is closed: a supervisor must open it first
another-round-open = round { $given } is not open: the open one is { $open }
no-round-open = round { $given } is not open: the table waits for { $awaited }
not-due = { $what }: the table waits for { $awaited }

## The dealer and the shoe.

no-dealer = no dealer is signed in
no-dealer-entry = the dealer cannot act for a seat here: dealer_entry is off
no-shoe = no shoe is in use
no-cut-card = a continuous shuffler has no cut card
shoe-waits-for-round = the shoe is changed between rounds, and stakes are down

## Seats.

no-such-seat = there is no seat { $seat }: the seats are 1 to { $last }
seat-taken = seat { $seat } is taken by another player
seat-empty = seat { $seat } is empty
seat-changed-hands = the seat has just changed hands: enter the bet again
player-blocked = the player is blocked, and may stake nothing
not-your-seat = seat { $seat } is not this player's
player-has-no-seat = this player has no seat: take one, or place a bet

## Bets.

betting-closed = betting is closed
betting-already-closed = betting is already closed
no-bet-yet = betting cannot close before the first bet
no-bet-to-cancel = seat { $seat } has no bet to cancel
wrong-currency = this table takes { $taken }, not { $given }
no-side-bets = this table takes no side bets in { $currency }
outside-limits = { $what } of { $amount } is outside the limits: { $least } to { $most }
a-bet = a bet
a-side-bet = a side bet

## Offers and decisions.

no-offers-open = no offers are open
no-offer-open = no offer is open to seat { $seat }
not-offered = seat { $seat } is offered { $offered }, not { $given }
no-decision-due = no decision is due
stale-prompt = prompt { $prompt } is not open: the table waits for { $awaited }
illegal-choice = seat { $seat } cannot { $choice } on { $total }: { $why }
stake-not-confirmed = the wallet did not confirm the stake
split-ace-gets-one-card = a split ace gets one card
double-needs-two-cards = a double is made on two cards
no-double-after-split = this table has no double after a split
doubles-only-on = this table doubles on { $totals }
split-needs-a-pair = a split needs two cards of equal value
no-split = this table has no split
too-many-hands = this table allows a seat { $most } hands
no-resplit-of-aces = this table splits aces only once
no-surrender = this table has no surrender
surrender-comes-first = surrender is the first decision on the first two cards
