### What a supervisor is told of a ruling.

## What it does.

effect-halt = The table halts: its timers stop, and reads are queued.
effect-stays-halted = The table stays halted.
effect-halt-ends = The halt ends.
effect-resume = Play goes on: the table waits for { $awaited }.
effect-confirm-felt = The reader may have missed a card: you confirm that the felt matches the screen.
effect-also-answers = You also answer this cause of the halt: { $cause }
effect-halts-again = The table halts again at once, for a cause that came later: { $cause }
effect-held = The transfers are held, since a backup has been restored. Reconcile with the wallet before you release them.
effect-moved-before = { $by } has already moved { $amount } in this round, and that counts too.
effect-burned = { $card } is burned.
effect-waiting-burned = { $cards ->
    [one] The waiting card is burned.
   *[other] The { $cards } waiting cards are burned.
}
effect-struck = { $card } is struck: no card left the shoe.
effect-misread = { $card } is a misread: the table halts there again, so that you can key the card in.
effect-waits-again = { $card } goes on waiting.
effect-goes = { $card } { $where }.
goes-to-seat = goes to seat { $seat }, face up
goes-to-common = goes to the common hand, face up
goes-to-dealer = goes to the dealer, face up
goes-face-down = becomes the hole card, face down
goes-to-burn = is one of the shoe's opening burns
goes-nowhere = is due to no hand, so it is burned or held
goes-where-due = goes to whichever hand is due a card by then, and is burned or held if none is
effect-keyed-dealt = The keyed card is taken as { $awaited }.
effect-keyed-queued = The keyed card is queued ahead of the reader's, and is dealt when you resume.
effect-corrected = { $card } is corrected.
effect-inserted = A card is inserted. { $card } came next.
effect-not-corrected = The round was not corrected, and its cards are as they were. The shoe cannot have held that card, since its last copy is face down or burned.
effect-secret-comes-up = The later cards move, and one that is now secret comes face up. The hands show once you confirm.
effect-seat-becomes = Seat { $seat }: { $was } becomes { $now }.
effect-dealer-becomes = Dealer: { $was } becomes { $now }.
effect-left-over = Cards that are left over, and are burned: { $cards }.
effect-next = Next is { $awaited }.
effect-seat-out = Seat { $seat } is out of the round.
effect-seat-freed = Seat { $seat } is freed.
effect-seat-freed-later = Seat { $seat } is played out by the timeout rule, and freed when the round ends.
engine-cannot-free-seats = this table is pinned to an engine that has no ruling to free a seat
effect-cannot-be-paid = Seat { $seat }, { $wager }: the player has been erased, so this cannot be paid through the wallet. Its transfers will be parked, to be settled outside.
effect-round-void = Round { $round } is void.
effect-no-stakes = No stakes are down.
effect-refund = Seat { $seat } gets back { $amount }.
effect-hand-adjusted = { $hand }: each wager returns { $percent }% of its stake.
effect-amended = Seat { $seat }, { $wager }: { $now } comes back in place of { $was }.
effect-status = The table is { $status }.
effect-status-later = The table is { $status } when this round ends.
effect-closing = Its seats are freed, its dealer is signed out and its shoe is retired.
effect-settled-outside = The { $transfer } is marked as settled by other means.
effect-sent-again = The { $transfer } is sent to the wallet again.

## What it does that may not be meant. The pit view marks each line whose code starts with "warning-".

warning-nothing-keyed = Warning: no card has been keyed in for the misread, so the next card takes its place, and each later one moves up. Check that none lands face up that should be the hole card.
warning-shoe-empty = Warning: the count leaves no card in the shoe, so the table halts again at once. Void the round instead.
warning-scan-again = Warning: no card has been keyed in for the misread, so the dealer must scan that card again.
warning-replaces-keyed = Warning: a card has already been keyed in for this misread. Yours replaces it.
warning-also-keyed = Warning: a card has already been keyed in, and is dealt first. Check that this is not the same card.
warning-new-hole-card = Warning: the hole card changes. { $card } becomes the hole card.
warning-no-hole-card = Warning: the hole card changes. It moves to another place, and the dealer is left without one.

## The cards and wagers that it is about. Each card can start a sentence.

the-seats-card = The { $card } on { $place }
the-common-card = The { $card } (common card { $number })
the-dealers-card = The dealer's { $card }
the-hole-card = The hole card
the-held-card = The held card
the-inserted-card = The inserted card
the-burned-card = Burned card { $number }
the-waiting-card = Waiting card { $number }
the-keyed-card = Waiting card { $number } (keyed in)
option-seat = Seat { $seat }
option-common-hand = The common cards
option-every-seat = Every seat
option-path =
    { $players ->
        [one] Path { $path }, 1 player
       *[other] Path { $path }, { $players } players
    }
option-hand = { $of }, hand { $hand }
option-own-payout = { $player }, { $wager }: paid { $paid }
option-payout = Seat { $seat }, { $wager }: paid { $paid }

## What becomes of a proposal.

proposal-approved = Proposal { $proposal } is approved.
proposal-rejected = Proposal { $proposal } is rejected.
proposal-withdrawn = Proposal { $proposal } is withdrawn.
proposal-cards-differ = Proposal { $proposal } is rejected, because the two supervisors gave different cards.
proposal-lapsed = Proposal { $proposal } has lapsed, because { $why }.
lapsed-restored = a backup has been restored
lapsed-halt = the halt or the round has changed
lapsed-stakes = the stakes have changed
lapsed-cards = the cards have changed
lapsed-payout = another ruling has changed the payout
lapsed-transfer = another ruling has dealt with the transfer

## Why it is refused.

unknown-ruling = a ruling must be one of { $valid }
ruling-needs-reason = a ruling needs a reason, of at most { $most } characters
no-such-proposal = proposal { $proposal } is not waiting for approval
own-proposal = a proposal needs a second supervisor: its author cannot approve it
approval-needs-card = the proposal does not show its card: give the card as you see it
only-author-withdraws = only its author can withdraw a proposal: reject it instead
author-withdraws = this proposal is your own: withdraw it instead
too-many-proposals = { $most } proposals are waiting, which is the limit: approve, reject or withdraw one first
proposals-do-not-stand = this table is pinned to engine 1, where any other ruling ends a proposal

halt-has-changed = the table has been halted for another cause since you looked: look at it again
halt-has-ended = that halt has ended since you looked: look at the table again
not-the-dealer = { $dealer } has this table: sign in to take it over
dealer-takes-over-later = { $dealer } has this table until the round ends: to take over now, call a supervisor and sign in again
halt-restored-between-rounds = A backup has been restored. Reconcile with the wallet, and change the shoe.
already-halted = the table is already halted
not-halted = the table is not halted, so there is nothing to resume
halt-first = the table is not halted: halt it before you { $to_do }
to-void-seat = void a seat
to-void-round = void the round
to-correct-card = correct a card
to-insert-card = insert a card
to-strike-card = strike a card

not-a-card = that is not a card: write the rank, then the suit, with T for a ten
no-card-due = no card is due: the table waits for { $awaited }
queue-full = { $most } reads are queued, which is the limit: resume or void first
fates-missing = say whether to deal, burn or strike each queued read: { $reads }
read-not-queued = read { $read } is not queued
read-is-queued = read { $read } is queued: key in a card ahead of it, or strike it when you resume
read-not-in-round = that is not one of the open round's cards
card-face-down = { $card } is face down: a card is corrected only once it has been turned
card-is-that-card = { $card } already is that card
every-copy-dealt = every copy of that card has already been dealt from this shoe
stake-waits-for-wallet = a stake waits for the wallet: try again when it has answered
hole-card-never-dealt = the dealer would have turned a hole card that was never dealt
seat-decided = a later decision by seat { $seat } rested on the cards as they were: void the seat or the round, or play on and adjust the result
void-seat-decided = a later decision by seat { $seat } rested on the cards as they were: void the round, or play on and adjust the result

seat-has-no-stake = seat { $seat } has no stake in the open round
seat-had-no-stake = seat { $seat } had no stake in round { $round }
round-still-open = round { $round } is still open: halt the table to void or correct it
no-settled-round = this table has no settled round { $given }
no-such-wager = round { $round } has no wager { $given }
already-voided = those stakes have already been voided
bad-payout = a payout is 0 to { $most }, not { $given }
wager-was-voided = the { $wager } was voided, so it has no payout to adjust
wager-already-pays = the { $wager } already pays { $amount }

table-is-retiring = the table has left the config file, so it closes and stays closed
status-already = the table is already { $status }
status-already-ruled = the table is already to be { $status }
