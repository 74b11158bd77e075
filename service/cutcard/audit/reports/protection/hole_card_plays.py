"""Which hole cards would make a play better than the one that a player who cannot see them should make.

The values are rough: an endless shoe, a dealer who stands on soft 17, and no second split. That can cost
the test power, and cannot cause a false alarm.
"""

from collections import defaultdict
from functools import cache

from cutcard import v1 as pb

# An ace is 1.
_CHANCES = {value: (4 if value == 10 else 1) / 13 for value in range(1, 11)}
_BUST = 22
# The up card, and the hole card or 0 for one that is not known.
_Dealer = tuple[int, int]


def makes_blackjack(up: int, hole: int) -> bool:
    return {up, hole} == {1, 10}


@cache
def favouring(choice: pb.Choice.ValueType, hard: int, ace: bool, up: int) -> frozenset[int]:
    """Empty if the play is right anyway. `hard` counts an ace as 1. For a split, it is of one card."""

    def worth(play: pb.Choice.ValueType, hole: int) -> float:
        dealer = up, hole
        whole = 2 * hard if choice == pb.CHOICE_SPLIT else hard
        match play:
            case pb.CHOICE_STAND:
                return _stand(whole, ace, dealer)
            case pb.CHOICE_HIT:
                return _hit(whole, ace, dealer)
            case pb.CHOICE_DOUBLE:
                return 2 * _one_card(hard, ace, dealer)
            case pb.CHOICE_SPLIT:
                return 2 * (_one_card if ace else _hit)(hard, ace, dealer)
        return -0.5

    usual = max((choice, pb.CHOICE_HIT, pb.CHOICE_STAND), key=lambda play: worth(play, 0))
    return frozenset(hole for hole in _holes(up) if worth(choice, hole) > worth(usual, hole))


def _holes(up: int) -> dict[int, float]:
    possible = {hole: chance for hole, chance in _CHANCES.items() if not makes_blackjack(up, hole)}
    return {hole: chance / sum(possible.values()) for hole, chance in possible.items()}


def _points(hard: int, ace: bool) -> int:
    return hard + 10 if ace and hard <= 11 else min(hard, _BUST)


@cache
def _dealer_ends(hard: int, ace: bool) -> dict[int, float]:
    if (points := _points(hard, ace)) >= 17:
        return {points: 1.0}
    ends: defaultdict[int, float] = defaultdict(float)
    for value, chance in _CHANCES.items():
        for end, then in _dealer_ends(hard + value, ace or value == 1).items():
            ends[end] += chance * then
    return ends


@cache
def _stand(hard: int, ace: bool, dealer: _Dealer) -> float:
    (up, hole), points = dealer, _points(hard, ace)
    if points == _BUST:
        return -1.0
    if not hole:
        return sum(chance * _stand(hard, ace, (up, each)) for each, chance in _holes(up).items())
    ends = _dealer_ends(up + hole, 1 in dealer).items()
    return sum(chance * (1 if end == _BUST else (points > end) - (points < end)) for end, chance in ends)


@cache
def _hit(hard: int, ace: bool, dealer: _Dealer) -> float:
    def best(hard: int, ace: bool) -> float:
        return -1.0 if hard >= _BUST else max(_stand(hard, ace, dealer), _hit(hard, ace, dealer))

    return sum(chance * best(hard + value, ace or value == 1) for value, chance in _CHANCES.items())


def _one_card(hard: int, ace: bool, dealer: _Dealer) -> float:
    return sum(chance * _stand(hard + value, ace or value == 1, dealer) for value, chance in _CHANCES.items())
