"""Lays out a round's payouts: the hands, the arithmetic, and what became of each transfer."""

from collections.abc import Iterable

from cutcard import v1 as pb
from cutcard.cli.terminal.output import count, say
from cutcard.wording.amounts import money, priced
from cutcard.wording.narration import hand_in_words, outcome_in_words, wager_name

_ON_A_HAND = (pb.WAGER_KIND_BET, pb.WAGER_KIND_DOUBLE, pb.WAGER_KIND_SPLIT)


def tell_payouts(result: pb.RoundResult, payments: Iterable[pb.Payment]) -> None:
    outcomes = {payment.wager: payment.transfers for payment in payments}
    say(f"Dealer: {hand_in_words(result.dealer_hand)}")
    for path in result.common.paths:
        hands = " | ".join(map(hand_in_words, path.hands))
        say(f"Path {path.name or '-'}, {count(path.players, 'player')}: {hands}")
    common = result.HasField("common")
    for total in result.crowd:
        staked, paid = (priced(amount, total) for amount in (total.staked, total.paid))
        void = f" ({total.void_positions:,} void)" * bool(total.void_positions)
        where = "Common hand" if common else f"Behind seat {total.seat}"
        say(f"{where}, in all: {count(total.positions, 'position')}{void}, {staked} staked, {paid} back")
    for seat in (*result.seats, *result.positions):
        hands = " | ".join(map(hand_in_words, seat.hands)) or "no cards"
        place = "Common hand" if common else f"{'Behind seat' if seat.behind else 'Seat'} {seat.seat}"
        say(f"{place}{f', {seat.player}' * bool(seat.player)}: {hands}")
        for payout in seat.payouts:
            wager = payout.wager
            hand = f" on hand {wager.hand}" * (len(seat.hands) > 1 and wager.kind in _ON_A_HAND)
            say(f"  {wager_name(wager)}{hand} ({wager.id}): {payout.explanation}")
            for outcome in outcomes.pop(wager.id, ()):
                say(f"    {outcome_in_words(outcome)}")
        paid, staked = money(seat.paid, seat), money(seat.staked, seat)
        say(f"  net: {paid} back - {staked} staked = {priced(seat.net, seat, '+')}")
    if outcomes:
        whole = len(result.positions) == sum(total.positions for total in result.crowd)
        say("Stakes that did not count:" if whole else "Other transfers:")
    for outcome in (outcome for each in outcomes.values() for outcome in each):
        say(f"  {outcome.transfer.player}: {outcome_in_words(outcome)}")
