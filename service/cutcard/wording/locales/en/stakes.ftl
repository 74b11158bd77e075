### What a wager paid, and why a stake went back or a side bet was refused.

payout = { $why }: { $staked } staked, { $back } back

pays-higher = { $points } beats { $dealer } and pays 1:1
pays-lower = { $points } loses to { $dealer }
pays-push = { $points } pushes
pays-bust = { $points } is bust
pays-dealer-bust = the dealer is bust, and { $points } pays 1:1
pays-blackjack = blackjack pays { $odds }
pays-two-blackjacks = two blackjacks push
pays-dealer-blackjack = the dealer has blackjack
pays-original-only = the dealer's blackjack takes only the original bet
pays-even-money = even money pays 1:1
pays-surrender = surrender returns half
pays-insurance = insurance pays 2:1
pays-no-insurance = the dealer shows no blackjack
pays-line = { $line } pays { $odds }:1
pays-line-at = { $line } pays { $odds }
pays-no-line = no line wins
pays-blackjack-pushes = the side bet pushes on a blackjack
pays-charlie = a { $cards }-card Charlie pays 1:1
pays-dealer-22 = the dealer's 22 pushes
pays-with-free = { $why }, and free stakes win { $won }
pays-no-pair = no pair
pays-no-poker-hand = no trips, straight or flush
pays-void = void
pays-adjusted = set by a supervisor

refund-bet-changed = the bet was changed
refund-bet-cancelled = the bet was cancelled
refund-bet-failed = the bet beside it failed
stake-asked-again = it is asked for again, now that the smaller stake has gone back
refund-player-left = the player left
refund-seat-voided = the seat was voided
refund-round-voided = the round was voided
refund-voided-later = voided after the round
wallet-too-slow = the wallet did not answer in time

no-such-side-bet = this table has no side bet { $given }: it has { $offered }
side-bet-not-taken = this table does not take { $title } in { $currency }
side-bet-twice = the side bet { $given } is given twice

## Wagers and transfers, by kind and amount.

stake-bet = bet
stake-double = double
stake-split = split
stake-insurance = insurance
stake-side-bet = { $title } side bet
named-wager = { $hand ->
    [1] { $kind } of { $amount }
   *[other] { $kind } of { $amount } on hand { $hand }
}
transfer-debit = debit
transfer-win = win
transfer-rollback = rollback
transfer-close = closing transfer
named-transfer = { $kind } of { $amount } for { $player }
transfer-by-id = transfer { $id }
