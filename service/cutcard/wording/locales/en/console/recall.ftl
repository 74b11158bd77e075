### Recall: the search, and one round.

recall-title = Recall
recall-rounds = Rounds
recall-reports = Reports
recall-reading = Reading the journal…
recall-nothing = Nothing to show.
recall-no-match = No round matches.

## The search.

recall-round = Round
recall-table = Table
recall-all-tables = All tables
recall-dealer = Dealer
recall-player = Player
recall-shoe = Shoe
recall-irregularity = Irregularity
recall-with-or-without = With or without
recall-any-irregularity = Any irregularity
recall-from = From
recall-until = Until
recall-search = Search
recall-report = Report

## The rounds that it found.

recall-ended = Ended
# The total of the dealer's hand.
recall-had = Had
recall-players = Players
recall-staked = Staked
recall-house = House
recall-players-net = Player’s net
recall-notes = Notes
recall-damaged = Damaged
recall-void = Void
recall-amended = Amended
recall-proposed = Ruling waits for approval
recall-older = Older rounds
recall-narrow = Narrow the search to see older rounds.

## One round.

recall-verified = Verified
recall-not-verified = Does not verify
recall-record-wrong = Record { $record } does not verify
recall-assumed = Assumed, so not checked
recall-act =
    { $act ->
        [peek] the peek
        [reveal] the reveal
       *[end] the end
    }
recall-start = Start
recall-card = Card
recall-result = Result
recall-step = Step
recall-steps = Steps
recall-step-of = Step { $step } of { $steps }
recall-steps-left-out = Refusals and reader notes left out: { $count }
recall-arithmetic = Arithmetic
recall-seat = Seat
recall-wager = Wager
recall-outcome = Outcome
recall-why = Why
recall-payout = Payout
recall-net = Net
recall-crowd = Crowd
recall-common-hand = Common hand
recall-behind = Behind { $seat }
recall-tell-player = Show their story
recall-name-a-player = Name a player to see their own steps and payouts.
recall-not-in-crowd = That player had no stake in this crowd.
recall-proof = Proof
recall-download = Download proof
recall-verifies = The records hash to the signed checkpoint, replay gives the same events, and the money balances.
recall-not-replayed = The records hash to the signed checkpoint. A crowd this large is not replayed here: cutcard audit show replays it and checks the money.
recall-proof-later = The proof holds burned cards, so it can be downloaded once this shoe is retired.
recall-checkpoint = Checkpoint and key
recall-software = Played by cutcard { $version } on node { $node }
recall-digests = These are the digests of its installed code and of its config.
recall-cosigned = The witness { $witness } cosigned it: { $time }.
recall-compare = Compare these with the ones that you kept.
