### Many players to a hand: bets behind, the common hand, deciding ahead and tips.

## For players.

rules-bet-behind = You may bet behind a seat that is not your own. Its player makes every decision, and you say with your bet whether you follow doubles and splits. You answer insurance and even money for yourself. Your bet is returned if the seat does not play.
rules-common-hand = Everyone is dealt the same cards, and decides for themselves at the same time. Then one card is dealt, and goes to everyone who needs one.
refund-seat-empty = the seat had no bet
refund-player-voided = a supervisor took the player out of the round

## For the dealer.

do-deal-common = Deal a common card.
do-wait-for-step = Wait for the players to decide.
do-wait-for-payouts = Wait: the players are being paid.
give-held-common = The card that you are holding is the next common card.

## Each completes "the table waits for".

awaited-common-card = a common card
awaited-common-decision = the players' decisions
awaited-payouts = the payouts to be written

## Refusals.

table-has-backlog = the table is still writing the stakes or payouts of a crowd
table-has-no-seats = this table plays a common hand, and has no seats
table-is-full = the round has its limit of { $most } players
no-bets-behind = this table takes no bets behind
behind-own-seat = seat { $seat } is the player's own, so they cannot bet behind it
has-bet-behind = the player has a bet behind seat { $seat }, so they cannot take it in this round
no-side-bets-behind = a bet behind has no side bets
behind-is-full = the bets behind seat { $seat } would pass their limit of { $most } in all
side-bet-is-full = the stakes on { $title } would pass their limit of { $most } in all
round-could-pay-too-much = with this bet the round could pay more than its limit of { $most }
player-has-no-bet = the player has no bet in this round
no-offer-to-player = no offer is open to the player
not-offered-to-player = the player is offered { $offered }, not { $given }
nothing-to-decide = the player has nothing more to decide in this step
illegal-common-choice = the player cannot { $choice } on { $total }: { $why }
no-first-decision = seat { $seat } has no first decision to come
engine-lacks-positions = the engine that plays this round knows only whole seats, each in its turn
a-tip = a tip
no-tips = this table takes no tips in { $currency }
too-many-tips = the table has its limit of { $most } tips waiting for the wallet

## For supervisors.

effect-players-out = { $players ->
    [1] { $first } is out of the round.
   *[other] { $players } players are out of the round.
}
effect-crowd-refund = Players with no seat get back { $amount } in all.
effect-common-becomes = The common cards: { $was } become { $now }.
effect-player-amended = { $player }, { $wager }: { $now } comes back in place of { $was }.
effect-crowd-amended = On { $wagers } wagers of players with no seat, { $now } comes back in place of { $was }.
effect-some-cannot-be-paid = Of those, { $wagers } cannot be paid through the wallet, since the account has been erased.
players-decided = { $others ->
    [0] later decisions by { $players } rested on the cards as they were: void those players or the round, or play on and adjust the result
   *[other] later decisions by { $players } and { $others } more rested on the cards as they were: void those players or the round, or play on and adjust the result
}
nobody-has-stake = nobody whom the ruling names has a stake in the open round
nobody-had-stake = nobody whom the ruling names had a stake in round { $round }
name-seat-and-hand = name the seat, and its hand counted from 1
bad-percent = a hand can pay 0 to { $most }% of each stake, not { $given }%
hand-needs-no-change = no stake on that hand would pay anything else
