### The dealer's screen.

## Choosing a table, and who deals.

dealer-choose-table = Choose your table
dealer-no-tables = There are no tables.
dealer-named = Dealer: { $dealer }
dealer-no-such-table = There is no table “{ $table }” for you here.
dealer-choose-another = Choose another table
dealer-who = Who deals?
dealer-name = Dealer’s name
dealer-round-stays = A round in play ends under the dealer who began it.
dealer-change = Change dealer
dealer-take-table = Deal at this table
dealer-takes-over = { $dealer } takes over after this round
dealer-signs-out = { $dealer } signs out after this round

## The banner.

banner-stop = STOP
banner-halted = Halted: { $cause }
banner-wait = Stop dealing and wait for the supervisor.
banner-slip = Irregularity · { $slip }
banner-several = Do these in order
banner-next = Next: { $due }
banner-no-reader = Draw no card
banner-no-reader-why = The reader is down. Call the supervisor.
banner-done = Done
banner-overdue = Overdue
banner-card-held = A card is held
banner-slips = { $slips ->
    [one] { $slips } irregularity
   *[other] { $slips } irregularities
}

## Taking and paying chips.

chips = Chips to take and pay
chips-of-seat = Chips of seat { $seat }
chips-on-hand = { $wager }, hand { $hand }
chips-take = Take { $amount }
chips-pay = Pay { $amount }
chips-leave = Leave

## The buttons. Seven of them share the width of a tablet.

act-peek = Peek
act-reveal = Reveal
act-end = End
act-cut-card = Cut card
act-keep-shoe = Undo cut card
act-new-shoe = New shoe
act-call-supervisor = Call supervisor
act-close-betting = Close betting
act-close-offers = Close offers
act-take-back = Undo: { $offer }

new-shoe-title = Change the shoe early?
new-shoe-early = The cut card has not come out. This retires the shoe and starts a full one.
new-shoe-continuous = This starts the shuffler’s count again, with a full set of cards.
new-shoe-confirm = Change the shoe

## Entering bets.

entry-hint = Tap a seat, or press its number, to enter its bet.
entry-offers = Offers to seat { $seat }
entry-currency = Currency
entry-limits = Limits: { $limits }
entry-take-back = Take the bet back
entry-place = Place bet
