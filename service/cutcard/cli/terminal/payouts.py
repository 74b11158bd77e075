"""Lays out a round's payouts: the hands, the arithmetic, and what became of each transfer."""

from collections.abc import Iterable

from cutcard import v1 as pb
from cutcard.cli.terminal.output import say
from cutcard.wording.amounts import money, priced
from cutcard.wording.narration import hand_in_words, outcome_in_words, wager_name

_ON_A_HAND = (pb.WAGER_KIND_BET, pb.WAGER_KIND_DOUBLE, pb.WAGER_KIND_SPLIT)


def tell_payouts(result: pb.RoundResult, payments: Iterable[pb.Payment]) -> None:
    outcomes = {payment.wager: payment.transfers for payment in payments}
    say(f"Dealer: {hand_in_words(result.dealer_hand)}")
    for seat in (*result.seats, *result.positions):
        hands = " | ".join(map(hand_in_words, seat.hands)) or "no cards"
        place = "Behind seat" if seat.behind else "Seat"
        say(f"{place} {seat.seat}{f', {seat.player}' * bool(seat.player)}: {hands}")
        for payout in seat.payouts:
            wager = payout.wager
            hand = f" on hand {wager.hand}" * (len(seat.hands) > 1 and wager.kind in _ON_A_HAND)
            say(f"  {wager_name(wager)}{hand} ({wager.id}): {payout.explanation}")
            for outcome in outcomes.pop(wager.id, ()):
                say(f"    {outcome_in_words(outcome)}")
        paid, staked = money(seat.paid, seat), money(seat.staked, seat)
        say(f"  net: {paid} back - {staked} staked = {priced(seat.net, seat, '+')}")
    if outcomes:
        say("Stakes that did not count:")
    for outcome in (outcome for each in outcomes.values() for outcome in each):
        say(f"  {outcome.transfer.player}: {outcome_in_words(outcome)}")
