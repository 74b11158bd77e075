"""Holds a bet and its side bets to the table's limits."""

from cutcard import v1 as pb
from cutcard.phrases import Money, Phrase, listed, phrase
from cutcard.refusal import Refused
from cutcard.table.bounds import MAX_STAKE


def limits_for(settings: pb.Settings, currency: str) -> pb.Limits:
    """With no currency named, those of the table's first."""
    for limits in settings.limits:
        if not currency or limits.currency.upper() == currency.upper():
            return limits
    taken = listed(*(limits.currency for limits in settings.limits))
    raise Refused(pb.REASON_WRONG_CURRENCY, phrase("wrong-currency", taken=taken, given=repr(currency[:20])))


def stakes_of(request: pb.PlaceBetRequest, limits: pb.Limits) -> list[tuple[pb.WagerKind.ValueType, int]]:
    currency = limits.currency
    _require_within(phrase("a-bet"), request.amount, limits.min_bet, limits.max_bet, currency)
    stakes = [(pb.WAGER_KIND_BET, request.amount)]
    for kind, amount in (
        (pb.WAGER_KIND_PERFECT_PAIRS, request.perfect_pairs),
        (pb.WAGER_KIND_TWENTY_ONE_PLUS_THREE, request.twenty_one_plus_three),
    ):
        if amount:
            if not limits.max_side_bet:
                raise Refused(pb.REASON_OUTSIDE_LIMITS, phrase("no-side-bets", currency=currency))
            _require_within(phrase("a-side-bet"), amount, limits.min_side_bet, limits.max_side_bet, currency)
            stakes.append((kind, amount))
    return stakes


def _require_within(what: Phrase, amount: int, least: int, most: int, currency: str) -> None:
    least, most = max(least, 1), min(most, MAX_STAKE)
    if not least <= amount <= most:
        why = phrase(
            "outside-limits",
            what=what,
            amount=Money(amount, currency),
            least=Money(least, currency),
            most=Money(most, currency),
            currency=currency,
        )
        raise Refused(pb.REASON_OUTSIDE_LIMITS, why)
