### What happened, as recall tells it step by step.

## Parts.

with-detail = { $what }: { $detail }
who-seat = { $hand ->
    [1] Seat { $seat }
   *[other] Seat { $seat }, hand { $hand },
}
who-dealer = The dealer
who-player = { $player }
hole-card = the hole card
no-cards = no cards
hand-blackjack = blackjack
hand-bust = bust
hand-charlie = Charlie
hand-free-stake = free stake
step-about-seat = seat { $seat } { $what }
step-assumed = The act was assumed, so it is unchecked.
step-by-dealer = The dealer entered it.

## Seats and bets.

step-opened = Betting opens on round { $round }, with dealer { $dealer } and shoe { $shoe }.
step-withdrawn = Round { $round } has no bets, and is withdrawn.
step-seat = { $what }.
step-seat-because = { $what } ({ $cause }).
seat-is = Seat { $seat } { $state ->
    [ready] is ready
    [taken] is taken
   *[freed] is freed
}
seat-cause = { $code ->
    [left] the player left
    [leaving] the player leaves when the round ends
    [idle] no bet for too long
    [closed] the table closed
    [refused] the wallet turned the player away
    [ruling] by a supervisor
   *[other] { $code }
}
step-wager = Seat { $seat }: { $stake }, { $state }.
stake-by = { $stake } by { $player }
stake-behind = { $stake }, behind the seat,
wager-state = { $state ->
    [pending] waiting for the wallet
    [confirmed] confirmed
    [failed] failed
   *[refunded] refunded
}
step-betting-closed = Betting closes. Dealt in: { $count ->
    [one] seat { $seats }
   *[other] seats { $seats }
}.
step-refused = Refused: { $what }.
command-by = { $command } by { $player }
command = { $code ->
    [take_seat] taking a seat
    [leave_seat] leaving a seat
    [place_bet] a bet
    [cancel_bet] cancelling a bet
    [ready] being ready
    [answer_offer] an answer to an offer
    [decide] a decision
    [decide_ahead] a decision ahead
    [tip] a tip
    [act] an act of the dealer
    [change_shoe] a change of shoe
    [sign_in] signing in
    [sign_out] signing out
    [rule] a ruling
   *[other] a command
}

## Cards and decisions.

step-gets = { $who } gets { $card }.
step-gets-and-has = { $who } gets { $card }: { $hand }.
step-hole-card = The dealer gets the hole card.
step-keyed = A supervisor keyed it in.
step-it-was = It was { $card }.
step-never-turned = It was { $card }, and was never turned.
step-set-aside = A card { $fate ->
    [burn] is burned
    [strike] is struck from the record
    [hold] is held face down
    [queue] waits
   *[other] is set aside
}: { $cause }.
cause = { $code ->
    [opening_burn] the usual burn for a new shoe or dealer
    [halted] the table is halted
    [not_needed] it is not needed
    [ruling] by a supervisor's ruling
    [early_draw] it was drawn while none was due
    [missed_peek] it was drawn before the peek
    [overdraw] the dealer's hand was complete
    [impossible_card] the shoe holds no more of that card
    [returned_card] it had already left this shoe
    [foreign_card] it is from another set
    [misread] the reader could not read it
   *[other] { $code }
}
step-offered = Offered: { $offers }.
step-answered = { $who } { $offer ->
    [insurance] takes insurance
    [even_money] takes even money
    [surrender] surrenders
   *[decline] declines
}.
step-offers-closed = The offers close.
step-answer-taken-back = The dealer takes back the answer of seat { $seat }: { $offer }.
step-peeked = The dealer peeks: no blackjack.
step-peeked-blackjack = The dealer peeks: blackjack.
step-asked = { $who } is asked, on { $total }: { $choices }.
step-decided = { $who } { $does }.
step-timed-out = { $who } runs out of time, and so { $does }.
does = { $choice ->
    [hit] hits
    [double] doubles
    [split] splits
    [surrender] surrenders
   *[stand] stands
}
step-revealed = The dealer turns { $card }: { $hand }.
step-ended = The round ends. The dealer has { $hand }.
step-void = The round is void: every stake goes back.
step-overdue = Late: the table has waited { $seconds } s for { $due ->
    [card] a card
    [burn] a card to burn
    [peek] the peek
    [reveal] the reveal
    [end] the end of the round
   *[other] the dealer
}.

## A crowd.

step-all-asked = The players are asked to decide.
step-common-card = The common card is { $card }.
step-common-cards = common cards { $cards }
step-paths = The hands are now: { $paths }.
step-path = { $hands }, { $players ->
    [one] 1 player
   *[other] { $players } players
}
step-ahead = { $who } decides ahead: { $choice }.
step-ahead-dropped = Seat { $seat } no longer has a decision ahead.
step-round-decided = The result is fixed, and the payouts follow.
step-position-settled = { $who } ends with { $hands }, and nets { $net }.
step-position-amended = { $who } nets { $now } in place of { $was }.
step-tip = { $who } tips { $dealer } { $amount }, { $state }.

## The pit.

step-irregularity = Irregularity.
step-irregularity-by = Irregularity, with dealer { $dealer }.
step-halted = The table halts.
step-halt-extended = The halt now has these causes:
step-rules = { $supervisor } rules to { $ruling } ({ $reason }).
step-proposes = { $supervisor } proposes to { $ruling } ({ $reason }).
step-approved-by = { $supervisor } approves.
ruling = { $code ->
    [halt] halt the table
    [resume] resume play
    [key_card] key a card in
    [correct_card] correct a card
    [insert_card] insert a card
    [strike_card] strike a card
    [void_seat] void a seat's stakes
    [void_round] void the round
    [void_settled] void settled stakes
    [adjust] adjust a payout
    [adjust_hand] adjust what a hand pays
    [pause] pause the table
    [close] close the table
    [open] open the table
    [approve] approve a proposal
    [reject] reject a proposal
    [withdraw] withdraw a proposal
    [resolve_transfer] resolve a parked transfer
    [free_seat] free a seat
   *[other] step in
}
step-answers-proposal = { $supervisor } answers a proposal ({ $reason }).
step-proposal-ends = A proposal ends.
step-mended = The felt is now: dealer { $dealer }; { $seats }.
step-amended = { $what }.
round-is-amended = Round { $round } is amended
step-nets = seat { $seat } nets { $now } in place of { $was }

## The table, its shoe and its reader.

step-status-later = The table is { $status }, and will be { $later } when the round ends.
step-dealer-in = { $dealer } takes the table.
step-dealer-out = { $dealer } signs out.
step-shoe-loaded = Shoe { $shoe } is loaded, with { $decks ->
    [one] one deck
   *[other] { $decks } decks
}.
step-shuffler-loaded = Shoe { $shoe } is loaded, with { $decks ->
    [one] one deck
   *[other] { $decks } decks
} in a continuous shuffler.
step-shoe-retired = Shoe { $shoe } is retired: { $dealt } dealt, { $burned } burned, { $left } left.
step-cut-card = The cut card is reached, { $source ->
    [reader] as the reader reports
    [dealer] as the dealer reports
   *[count] by the count of cards
}.
step-cut-card-taken-back = The dealer takes back the report of the cut card.
step-started = cutcard { $version } takes up the table.
step-started-on = cutcard { $version } takes up the table on node { $node }.
step-restored = It is restored from a backup, as lineage { $lineage }.
step-software = Its code has the digest { $code }, and its config { $config }.
step-config-reloaded = The config is reloaded, and now has the digest { $config }.
step-clock-jumped = The clock jumps, from { $time }. Times before or after are wrong.
step-reader = The reader reports { $what }.
reader-note = { $code ->
    [misread] a card that it could not read
    [cut_card] the cut card
    [alarm] an alarm
    [status] its status
    [gap] a break in contact
    [noise] noise on the line
    [repeat] a repeat
   *[other] { $code }
}

## The wallet.

step-transfer = To the wallet: { $transfer }.
step-transfer-now = Now { $state }: { $transfer }.
transfer-state = { $state ->
    [owed] on its way to the wallet
    [taken] taken by the wallet
    [parked] not paid, and parked for a supervisor
    [settled_outside] settled by other means
   *[other] unknown
}
step-short = It is short by { $amount }.
step-parked = Parked for a supervisor: { $transfer }.
