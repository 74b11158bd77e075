### Practice at a simulated table.

practice-lead = Play a seat against the simulated dealer, for play money. Or deal: draw the cards yourself, and the table tells you of each irregularity.
practice-no-tables = No table here takes visitors. Run “cutcard demo” for some that do.
practice-take-seat = Take a seat
practice-deal = Deal
practice-taken = { $place } (taken)
practice-leave = Leave table
practice-away = you were away, so your place went back to the table

## The dealer's place.

practice-draw = Draw
practice-misread = Misread
practice-rule-in-pit = Rule on it in the pit view
practice-leave-to-rule = Leave the table, and the simulated supervisor will rule.

## A player's place.

practice-your-seat = Your seat
practice-money = Play money
practice-stake = Stake
practice-bet = Bet { $amount }
practice-behind = Behind seat { $seat }
practice-stake-refused = the wallet refused your stake: { $reason }
practice-place-bet = Place your bet
practice-bet-is-in = Your bet is in
practice-choose-chip = Choose a chip, then bet.
practice-take-offer = Take an offer?
practice-dealer-shows = The dealer shows { $total }.
practice-dealer-shows-ace = The dealer shows an ace.
practice-your-turn = Your turn: { $total }
practice-others-decide = The others are deciding
practice-halted = The table is halted
practice-halted-detail = A supervisor is on the way. Your stake is safe.
practice-wait-peek = The dealer peeks
practice-wait-reveal = The dealer reveals
practice-wait-end = Settling
practice-wait-shoe = Changing the shoe
practice-wait-burn = Burning a card
practice-in-play = Your hand is in play.
practice-riding = Your bet rides on seat { $seat }.
practice-next-round = You can bet when the next round opens.
practice-last-round = Last round { $net }.
practice-payout = { $wager }: { $outcome }.
practice-payout-line = { $wager }: { $outcome } ({ $line }).
practice-free-won = Free stakes won { $amount }.
