### A table's rules, as its players read them.

rules-aim = The game is dealt from { $decks ->
    [1] one deck
   *[other] { $decks } decks
}. Get closer to 21 than the dealer, without going over.
rules-values = Picture cards count 10. An ace counts 11 (a soft hand) unless that would pass 21; then it counts 1.
rules-pays = A win pays 1:1, and equal totals push. Blackjack, 21 in your first two cards, pays { $odds } and beats any other 21.
rules-charlie = A hand of { $cards } cards that is not bust wins 1:1, whatever the dealer has, even blackjack.

rules-stands-on-17 = The dealer draws on 16 or less and stands on every 17.
rules-hits-soft-17 = The dealer draws on 16 or less and on soft 17, and stands on hard 17.
rules-22-pushes = If the dealer ends on exactly 22, every hand that is still in play pushes. A bust hand still loses, and a blackjack still wins.
rules-peek-ace-ten = The dealer takes a card face down, and checks for blackjack under an ace or a ten.
rules-peek-ace = The dealer takes a card face down, and checks for blackjack only under an ace.
rules-no-peek = The dealer takes a card face down, and does not look at it until everyone has played.
rules-no-hole-card = The dealer takes a second card only after everyone has played.
rules-blackjack-takes-all = A dealer blackjack found after you have played takes your bet, with any doubles and splits.
rules-blackjack-takes-original = A dealer blackjack found after you have played takes only your original bet: doubles and splits come back.

rules-double = You may double on { $hands }. The hand gets exactly one more card.
rules-double-after-split = You may double on { $hands }, also after a split. The hand gets exactly one more card.
rules-double-not-after-split = You may double on { $hands }, but not after a split. The hand gets exactly one more card.
rules-double-on-any = any two cards under 21
rules-double-on-9-11 = two cards that total 9, 10 or 11
rules-double-on-10-11 = two cards that total 10 or 11

rules-no-split = Pairs cannot be split.
rules-split = You may split two cards of equal value { $hands ->
    [2] once
   *[other] into as many as { $hands } hands
}.
rules-split-both-first = Both hands get their second card before you play the first.
rules-split-one-at-a-time = Each hand gets its second card when its turn comes.
rules-split-aces-play = Split aces are played like other split hands.
rules-split-aces-one-card = Split aces get one card each.
rules-resplit-aces = They may be split again.
rules-no-resplit-aces = They cannot be split again.
rules-split-21 = A 21 after a split is not blackjack, and pays 1:1.

rules-free-double = A double on a hard { $least ->
    [9] 9, 10 or 11
   *[other] 10 or 11
} is free.
rules-free-split = A split is free, unless the cards are worth ten.
rules-free-stake = A free stake equals your bet. It pays 1:1 if its hand wins, and you neither pay for it nor get it back.

rules-no-surrender = There is no surrender.
rules-surrender = You may surrender as your first decision on your first two cards, and get half your bet back.
rules-surrender-before-peek = When the dealer checks for blackjack, you may do so also before the check.
rules-surrender-after-peek = When the dealer checks for blackjack, you may do so only after the check.
rules-surrender-lost = If the dealer later shows blackjack, nothing comes back.
rules-surrender-kept = If the dealer later shows blackjack, you keep that half.
rules-insurance = When the dealer shows an ace you may take insurance for half your bet. It pays 2:1 if the dealer has blackjack.
rules-no-insurance = There is no insurance.
rules-even-money = With blackjack against an ace you may take even money: 1:1, whatever the dealer has.

rules-timeout = If your time runs out, a hand of 11 or less hits, any other stands, and an offer is declined.
rules-rounding = A payout is rounded down to the currency's smallest unit.
rules-void = If a round is voided, your stakes come back.
rules-return = With basic strategy, the game returns { $percent }% of the first bet in the long run.

## A side bet.

side-bet-on-first-two = { $title } is a side bet on your first two cards.
side-bet-on-first-two-and-up = { $title } is a side bet on your first two cards and the dealer's up card.
side-bet-on-dealer = { $title } is a side bet on the dealer's final hand, which the dealer plays out for it.
side-bet-blackjack-pushes = It pushes if you have blackjack.
side-bet-return = Only the best line pays. It returns { $percent }% of the stake in the long run.
side-bet-line = { $line } pays { $odds }, for { $conditions }
side-bet-and = { $first } and { $second }

## Each completes "pays 25:1, for".

condition-ranks = the ranks { $ranks }
condition-suit = { $suit ->
    [s] only spades
    [h] only hearts
    [d] only diamonds
   *[c] only clubs
}
condition-colour = { $colour ->
    [red] only red cards
   *[black] only black cards
}
condition-same-rank = one rank
condition-same-suit = one suit
condition-same-colour = one colour
condition-straight = ranks in a row (an ace is high or low)
condition-total = a best total of { $totals }
condition-bust = a total of 22 or more
condition-min-cards = at least { $cards } cards
condition-dealer-blackjack = a dealer's blackjack
