### The forms by which a supervisor rules, in the pit view and in recall.

ruling-halt = Halt
ruling-resume = Resume
ruling-key-card = Key in a card
ruling-correct-card = Correct a card
ruling-insert-card = Insert a card
ruling-strike-card = Strike a card
ruling-void-seat = Void a seat
ruling-void-round = Void the round
ruling-free-seat = Free a seat
ruling-pause = Pause
ruling-open = Open
ruling-close = Close table
ruling-adjust = Adjust a payout
ruling-adjust-hand = Adjust everyone on a hand
ruling-hand = Hand
ruling-percent = Percentage of each stake that comes back: 200 for a win, 100 for a push
ruling-void-settled = Void settled round
ruling-approve = Approve
ruling-reject = Reject
ruling-withdraw = Withdraw

## Their fields.

ruling-choose = Choose…
ruling-rank = Rank
ruling-suit = Suit
ruling-suit-name =
    { $suit ->
        [s] spades
        [h] hearts
        [d] diamonds
       *[c] clubs
    }
ruling-wrong-card = The card that was read wrongly
ruling-next-card = The missed card came just before
ruling-false-card = The card that never left the shoe
ruling-seat = Seat
ruling-wager = Wager
ruling-payout = All that should have come back, with the stake
ruling-what-to-void = What to void
ruling-look = Look at the card yourself, and key it in.
ruling-all-waiting = All { $count } waiting cards
ruling-exceptions = Make exceptions
ruling-as-the-rest = Like the rest
ruling-waiting-card = Waiting card { $number }, drawn at { $time }
ruling-keyed-card = Waiting card { $number }, keyed in at { $time }
ruling-fate =
    { $fate ->
        [FATE_DEAL] Deal
        [FATE_BURN] Burn
       *[other] Strike: no card left the shoe
    }
ruling-reason = Reason
ruling-supervisor = Supervisor’s name

## The preview, and what came of it.

ruling-preview = Preview
ruling-confirm = Confirm
ruling-propose = Propose
ruling-effect = What this does
ruling-moved = Money moved: { $amount }
ruling-needs-second = A second supervisor must approve it.
ruling-effect-changed = The table has changed, and so has the effect: read it again.
ruling-done = { $ruling }: done.
ruling-proposed = Proposed: a second supervisor must approve it.
ruling-sent = Sent to the wallet, which has yet to answer.
ruling-proposal-waits = Proposal { $proposal } waits for a second supervisor
