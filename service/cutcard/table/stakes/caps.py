"""Caps on all of a round's stakes together. On a common hand everyone wins at once."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from cutcard import v1 as pb
from cutcard.blackjack.rules.options import Rules
from cutcard.blackjack.side_bets.bet import SideBet
from cutcard.phrases import Money, phrase
from cutcard.refusal import Refused
from cutcard.table.stakes.wager import Wager


class Total(NamedTuple):
    """Names a sum: of every first bet, of one side bet, or of the crowd's first bets on one seat."""

    currency: str
    side_bet: str = ""
    crowd_on: int = 0


def totals_of(wager: Wager) -> tuple[Total, ...]:
    """Those that it is part of."""
    if wager.side_bet:
        return (Total(wager.currency, wager.side_bet.name),)
    if wager.kind != pb.WAGER_KIND_BET:
        return ()
    every = Total(wager.currency)
    return (every, Total(wager.currency, crowd_on=wager.seat)) if wager.in_crowd else (every,)


def has_caps(limits: pb.Limits) -> bool:
    return bool(limits.max_behind_seat or limits.max_side_bet_total or limits.max_round_payout)


def require_room(
    limits: pb.Limits,
    rules: Rules,
    side_bets: Mapping[str, SideBet],
    totals: Counter[Total],
    old: Iterable[Wager],
    new: Iterable[Wager],
) -> None:
    """For a position whose `old` stakes give way to `new`. Staking less is always allowed."""
    more: Counter[Total] = Counter()
    for sign, wagers in ((-1, old), (1, new)):
        for wager in wagers:
            for total in totals_of(wager):
                more[total] += sign * wager.amount

    for total, rise in more.items():
        if total.side_bet and _passes(limits.max_side_bet_total, totals[total], rise):
            title, most = side_bets[total.side_bet].title, Money.of(limits.max_side_bet_total, limits)
            raise Refused(pb.REASON_OUTSIDE_LIMITS, phrase("side-bet-is-full", title=title, most=most))
        if total.crowd_on and rules.bet_behind and _passes(limits.max_behind_seat, totals[total], rise):
            most = Money.of(limits.max_behind_seat, limits)
            raise Refused(pb.REASON_OUTSIDE_LIMITS, phrase("behind-is-full", seat=total.crowd_on, most=most))
    if cap := limits.max_round_payout:
        before, rise = (_most_back(rules, side_bets, limits.currency, sums) for sums in (totals, more))
        if _passes(cap, before, rise):
            why = phrase("round-could-pay-too-much", most=Money.of(cap, limits))
            raise Refused(pb.REASON_OUTSIDE_LIMITS, why)


def _passes(cap: int, before: int, rise: int) -> bool:
    return 0 < cap < before + rise and rise > 0


def _most_back(rules: Rules, side_bets: Mapping[str, SideBet], currency: str, sums: Counter[Total]) -> int:
    """If every split and double were taken and won, and each side bet won its top line."""
    stakes = max(2, rules.max_hands * (2 if rules.double_after_split else 1))
    bets = sums[Total(currency)]
    # Only a Charlie wins in a round in which insurance does.
    back = 2 * stakes * bets + (3 * bets // 2 if rules.insurance and rules.charlie else 0)
    return back + sum(bet.most_back(sums[Total(currency, name)]) for name, bet in side_bets.items())
