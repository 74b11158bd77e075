### A table, on any page.

## What is due. The dealer reads it from across the table, so keep it to a few words.

due-not-running = Not running
due-closed = Table closed
due-paused = Table paused
due-sign_in = Dealer needed
due-shoe = Change the shoe
due-burn = Burn a card
due-bets = Bets are open
due-wallet = Wait for the wallet
due-card-seat = Card to seat { $seat }
due-card-hand = Card to seat { $seat }, hand { $hand }
due-card-common = Card to the players
due-card-dealer = Card to dealer
due-card-hole = Hole card, face down
due-offers = Offers are open
due-peek = Peek
due-decision-seat = Seat { $seat } decides
due-decision-hand = Seat { $seat }, hand { $hand } decides
due-decision-common = No card yet
due-reveal = Reveal
due-end = End the round
due-ruling = Halted
due-payouts = Paying out

## Cards and hands.

card-face-down = face-down card
card-name = { $rank } of { $suit ->
    [s] spades
    [h] hearts
    [d] diamonds
   *[c] clubs
}
hand-blackjack = Blackjack
hand-charlie = Charlie
hand-bust = Bust { $total }
hand-ace = Ace
hand-surrender = Surrender
hand-soft = Soft { $total }
hand-free = Free
hand-free-twice = Free ×2
free-choice = { $choice ->
    [split] Free split
   *[double] Free double
}

## The felt.

felt = The felt
felt-dealer = Dealer
felt-dealers-hand = Dealer’s hand
felt-seat = Seat { $seat }
felt-bet-for-seat = Bet for seat { $seat }
felt-you = You
felt-void = Void
felt-even = Even
felt-last-round = Last round
felt-last-round-void = Last round: void
felt-blackjack-pays = Blackjack pays { $wins } to { $stake }
felt-dealer-hits = Dealer hits soft 17
felt-dealer-stands = Dealer stands on soft 17
felt-22-pushes = 22 pushes
felt-charlie = { $cards }-card Charlie wins
felt-behind = +{ $players } behind
felt-common-cards = Common cards
felt-your-hand = Your hand
felt-players = { $players ->
    [one] { $players } player
   *[other] { $players } players
}
felt-deciding = { $players } still deciding
felt-takes-card = takes the card
felt-other-hands = { $hands ->
    [one] and { $hands } other hand
   *[other] and { $hands } other hands
}

## The bar above it.

bar-dealer = Dealer
bar-nobody = Nobody
bar-round = Round
bar-no-round = None
bar-shoe = Shoe
bar-seconds-left = Seconds left
shoe-none = No shoe
shoe-continuous = Continuous shuffler
shoe-drawn = { $drawn } of { $cards } cards drawn
shoe-cut-card-out = Cut card out
shoe-dealt = { $percent }% dealt
reader-up = Reader up
reader-down = Reader down
status-coming = { $status } after this round
rules-button = Rules
rules-title = Rules of { $table }
rules-bets = Bets
