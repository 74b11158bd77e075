### What the dealer is told.

## What is due.

do-nothing-paused = The table is paused.
do-nothing-closed = The table is closed.
do-sign-in = Sign in to deal.
do-load-shoe = Load a new shoe.
do-burn = { $cards ->
    [one] Burn a card.
   *[other] Burn { $cards } cards.
}
do-wait-for-bets = Betting is open.
do-take-bets = Take the bets, then close the betting.
do-wait-for-wallet = Wait: a stake is being confirmed.
do-deal = Deal a card to { $to }.
do-deal-up-card = Deal the dealer's up card.
do-deal-hole-card = Deal the hole card, face down.
do-offer = Offer { $offers }, and wait for the answers.
do-peek = Peek for blackjack.
free-choice = free { $choice }
do-wait-for-decision = Wait for { $by }, on { $total }: { $choices }.
do-reveal = Turn the hole card.
do-draw = Draw a card: the dealer has { $total }.
do-end = The dealer has { $total }. End the round.
do-end-blackjack = The dealer has blackjack. End the round.
do-end-22 = The dealer has 22, which pushes. End the round.
do-end-bust = The dealer has bust with { $points }. End the round.
do-wait-for-supervisor = Stop dealing and wait for the supervisor.

## Remedies, which lead what is due.

burn-dealer-bust = Burn that card: the dealer is bust.
burn-dealer-stands = Burn that card: the dealer stands on { $total }.
burn-no-live-hand = Burn that card: no hand is left to draw against.
burn-stray = Burn that card: no card was due.
burn-second-stray = Burn that card: it is a second stray card.
hold-card = Keep that card face down: it is the next card to be dealt.
give-held-card = { $seat ->
    [0] Give the held card to the dealer.
   *[other] Give the held card to seat { $seat }.
}
burn-held-card = Burn the held card: it is not needed.
leave-hole-card = Leave the hole card alone: no peek is due.
no-card-face-down = No card is face down.
dealer-must-draw = The round is not over: the dealer draws on { $total }.
round-not-over = The round is not over.
not-mended = The round is not mended. Check the card and the shoe.
