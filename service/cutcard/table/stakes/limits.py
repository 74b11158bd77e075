"""Holds a bet and its side bets to the table's limits."""

from typing import NamedTuple

from cutcard import v1 as pb
from cutcard.blackjack.side_bets.bet import SideBet
from cutcard.phrases import Money, Phrase, listed, phrase
from cutcard.refusal import Refused
from cutcard.table.bounds import MAX_STAKE
from cutcard.table.side_bets import OWN_KINDS, side_bets_of

_A_BET = phrase("a-bet")


class Asked(NamedTuple):
    """One stake of a request to bet."""

    kind: pb.WagerKind.ValueType
    amount: int
    side_bet: SideBet | None = None


def limits_for(settings: pb.Settings, currency: str, bettor: pb.Bettor) -> pb.Limits:
    """The table's own. With no currency named, those of the first that the player's operator takes."""
    only = bettor.currencies[:]
    offered = [limits for limits in settings.limits[:] if not only or limits.currency in only]
    for limits in offered:
        if not currency or limits.currency.upper() == currency.upper():
            return limits
    taken = listed(*(limits.currency for limits in offered))
    raise Refused(pb.REASON_WRONG_CURRENCY, phrase("wrong-currency", taken=taken, given=repr(currency[:20])))


def side_bet_limits(settings: pb.Settings, name: str, limits: pb.Limits) -> tuple[int, int]:
    """The least and the most, in the currency of `limits`. The most is 0 if the bet is not taken in it."""
    for bet in settings.side_bets:
        if bet.name == name:
            for own in bet.limits:
                if own.currency == limits.currency:
                    return own.min, own.max
    return limits.min_side_bet, limits.max_side_bet


def side_bets_taken(settings: pb.Settings) -> tuple[SideBet, ...]:
    """In at least one currency."""
    return tuple(
        bet
        for name, bet in side_bets_of(settings).items()
        if any(side_bet_limits(settings, name, limits)[1] for limits in settings.limits)
    )


def stakes_of(
    request: pb.PlaceBetRequest, settings: pb.Settings, limits: pb.Limits, bettor: pb.Bettor
) -> list[Asked]:
    """The bet, and then its side bets in the table's order."""
    currency = limits.currency
    every = [limits, *(own for own in bettor.limits[:] if own.currency == currency)]
    _require_within(_A_BET, request.amount, [(each.min_bet, each.max_bet) for each in every], limits)
    stakes = [Asked(pb.WAGER_KIND_BET, request.amount)]
    amounts = _side_stakes(request)
    offered = side_bets_of(settings) if amounts else {}
    if unknown := [name for name in amounts if name not in offered]:
        why = phrase("no-such-side-bet", given=repr(unknown[0][:40]), offered=listed(*offered))
        raise Refused(pb.REASON_OUTSIDE_LIMITS, why)
    for name, bet in offered.items():
        if amount := amounts.get(name):
            least, most = side_bet_limits(settings, name, limits)
            if not most and not any(side_bet_limits(settings, other, limits)[1] for other in offered):
                raise Refused(pb.REASON_OUTSIDE_LIMITS, phrase("no-side-bets", currency=currency))
            if not most:
                why = phrase("side-bet-not-taken", title=bet.title, currency=currency)
                raise Refused(pb.REASON_OUTSIDE_LIMITS, why)
            ranges = [(least, most), *((own.min_side_bet, own.max_side_bet) for own in every[1:])]
            _require_within(phrase("a-side-bet"), amount, ranges, limits)
            stakes.append(Asked(OWN_KINDS.get(name, pb.WAGER_KIND_SIDE_BET), amount, bet))
    return stakes


def require_tip(amount: int, limits: pb.Limits) -> None:
    if not limits.max_tip:
        raise Refused(pb.REASON_OUTSIDE_LIMITS, phrase("no-tips", currency=limits.currency))
    _require_within(phrase("a-tip"), amount, [(limits.min_tip, limits.max_tip)], limits)


def _side_stakes(request: pb.PlaceBetRequest) -> dict[str, int]:
    amounts: dict[str, int] = {}
    for name, amount in (
        ("perfect_pairs", request.perfect_pairs),
        ("21+3", request.twenty_one_plus_three),
        *((stake.name.strip().lower(), stake.amount) for stake in request.side_bets[:]),
    ):
        if amount and name in amounts:
            raise Refused(pb.REASON_BAD_REQUEST, phrase("side-bet-twice", given=repr(name[:40])))
        if amount:
            amounts[name] = amount
    return amounts


def _require_within(what: Phrase, amount: int, ranges: list[tuple[int, int]], limits: pb.Limits) -> None:
    """The first range is the table's. In the others, which narrow it, a most of 0 is no limit."""
    least, most = 1, min(MAX_STAKE, ranges[0][1])
    for low, high in ranges:
        least, most = max(least, low), min(most, high or most)
    if not least <= amount <= most:
        why = phrase(
            "outside-limits",
            what=what,
            amount=Money.of(amount, limits),
            least=Money.of(least, limits),
            most=Money.of(most, limits),
            currency=limits.currency,
        )
        raise Refused(pb.REASON_OUTSIDE_LIMITS, why)
