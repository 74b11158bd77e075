### The pit view.

pit-title = { $count } halted
pit-show = Show
pit-count-tables = Tables
pit-count-halted = Halted
pit-count-attention = Need attention
pit-count-proposals = To approve
pit-count-parked = Parked
pit-count-readers = Readers down
pit-search = Table or dealer
pit-search-label = Filter by table or dealer
pit-no-match = No table matches.
pit-damaged-tables = Damaged tables
pit-damage = Stopped, since { $damage }.
pit-damage-in-the-past = Plays on, but { $damage }.

## A table's tile.

pit-damaged = Damaged
pit-no-node = No node
pit-halted-for = Halted { $time }
pit-overdue = Overdue
pit-irregularity = Irregularity
pit-proposals = { $count } to approve
pit-parked = { $count } parked
pit-no-dealer = No dealer
pit-seats = { $count }/7 seats
pit-pace = { $count } rounds/h
pit-reader = Reader
pit-reader-down = Reader down

## A table's panel.

pit-table = Table { $title }
pit-close-panel = Close the panel
pit-halt = Halted for { $time }: { $cause }
pit-keyed-waiting =
    { $count ->
        [one] 1 card has been keyed in, and is dealt first.
       *[other] { $count } cards have been keyed in, and are dealt first.
    }
pit-drawn-waiting =
    { $count ->
        [one] 1 card drawn since, waiting for you.
       *[other] { $count } cards drawn since, waiting for you.
    }
pit-rulings = Rulings
pit-dealer = Dealer
pit-round = Round
pit-shoe = Shoe
pit-node = Node
pit-irregularities = Irregularities since the last round
pit-last-round = Last round
pit-recall = Recall the round

## Parked transfers.

pit-parked-transfers = Parked transfers
pit-transfer =
    { $kind ->
        [TRANSFER_KIND_WIN] Win of { $amount } for { $player }
        [TRANSFER_KIND_ROLLBACK] Rollback of { $amount } for { $player }
       *[other] Closing of the round for { $player }
    }
pit-also-owed = Also owed: { $transfer }.
pit-resolve = Resolve
pit-resolve-how = What becomes of it
pit-send = Send it to the wallet
pit-send-again = Send it to the wallet again
pit-settled-outside = It was settled by other means
pit-wallet-took = { $transfer }: the wallet has taken it.
pit-wallet-refused = { $transfer }: refused, and parked again. { $cause }

## The feed.

pit-feed = Irregularities and rulings
pit-feed-empty = None lately.
pit-feed-dealer = Dealer: { $dealer }.
pit-feed-reason = Reason: { $reason }
pit-feed-halted = Halted: { $cause }
pit-feed-still-halted = Also halted for: { $cause }
pit-feed-ruling = Ruling by { $by }
pit-feed-approved-ruling = Ruling by { $by }, approved by { $approver }
pit-feed-failed = Ruling by { $by } failed
pit-feed-proposal = Proposal { $proposal } by { $by }
pit-feed-answer =
    { $outcome ->
        [PROPOSAL_OUTCOME_APPROVED] Proposal approved by { $by }
        [PROPOSAL_OUTCOME_REJECTED] Proposal rejected by { $by }
        [PROPOSAL_OUTCOME_WITHDRAWN] Proposal withdrawn by { $by }
       *[other] Proposal lapsed
    }
pit-feed-parked = Transfer parked
pit-feed-taken = Transfer taken by the wallet
