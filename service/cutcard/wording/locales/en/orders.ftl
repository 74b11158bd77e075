### What the dealer must do with the cards and chips that are already out.

## Each is the object of "give", "burn" or "keep".

order-held-card = the held card
order-keyed-card = the card that was keyed in
order-waiting-card = the next waiting card

order-burn = Burn { $card }.
order-hold = Keep { $card } face down: it is the next card to be dealt.
order-give-seat = Give { $card } to seat { $seat }.
order-give-hand = Give { $card } to seat { $seat }, hand { $hand }.
order-give-common = Give { $card } to the players.
order-give-dealer = Give { $card } to the dealer.
order-give-hole = Give { $card } to the dealer, face down.

order-keep-unread = Keep the unread card apart, for the supervisor.
order-keep-missed = If you drew a card that is not on the screen, keep it apart for the supervisor.
order-keep-waiting = { $cards ->
    [one] Keep the waiting card face down.
   *[other] Keep the { $cards } waiting cards face down, in the order drawn.
}
order-hand-in = Hand that card to the supervisor: it must not be dealt.
order-hand-in-named = Hand { $card } to the supervisor: it must not be dealt.
order-hand-in-unread = Hand the unread card to the supervisor.
order-scan-again = Scan the unread card again.
order-lay-out = Lay the cards out as the screen shows, and burn any left over.
order-clear-felt = The round is void: clear every card away.
order-settle = Take and pay the chips.
order-many = { $orders ->
    [one] There is an order to carry out first.
   *[other] There are { $orders } orders to carry out first.
}

## Taking an entry back.

refund-taken-back = the dealer took the entry back
no-answer-to-take-back = seat { $seat } has no answer that can still be taken back
only-dealer-takes-back = only the dealer can take an answer back, and only one that the dealer entered
shoe-cannot-be-kept = the cut card can be taken back only if the dealer alone reported it
engine-lacks-act = this table is pinned to an engine that does not have that act
