"""The odds of each way that the dealer's hand ends, given the cards that have left the shoe."""

from collections import Counter
from itertools import pairwise
from math import perm, prod
from operator import mul
from typing import TypeAlias

from cutcard.blackjack.rules.options import Rules

# Card values in rising order, with an ace as 1. Suits, and the order of the draw, change no odds.
Cards: TypeAlias = tuple[int, ...]

VALUES = range(1, 11)
# A 22 is kept apart from the higher totals, since it may push.
_BUST = 23
_ENDINGS = range(17, _BUST + 1)
# With more cards gone than this the odds are extrapolated. That is many times quicker than counting, and
# moves no house edge by as much as 0.001 of a point, even with one deck.
_COUNTED_CARDS = 3


def with_card(cards: Cards, value: int) -> Cards:
    return tuple(sorted((*cards, value)))


def add(points: int, soft: bool, value: int) -> tuple[int, bool]:
    """A best total, and whether it is soft, after one more card."""
    points += value
    if value == 1 and points <= 11:
        return points + 10, True
    if soft and points > 21:
        return points - 10, False
    return points, soft


class Dealer:
    """A dealer showing one up card. `gone` is always the player's cards, without that up card.

    The hole card is treated as drawn after the player's last card. Nobody acts on it unseen, so the
    odds are the same, and a peek becomes a question of what a blackjack costs.
    """

    def __init__(self, rules: Rules, up: int) -> None:
        self._stock = {value: rules.decks * (16 if value == 10 else 4) - (value == up) for value in VALUES}
        self._size = rules.decks * 52 - 1
        self._blackjack_card = {1: 10, 10: 1}.get(up)
        self._22_pushes = rules.dealer_22 == "push"
        hands = sorted(
            (points, cards, orders)
            for (cards, points), orders in endings(up, hits_soft_17=rules.soft_17 == "hit").items()
            if cards != (self._blackjack_card,)
        )
        self._draws = [cards for _, cards, _ in hands]
        self._orders = [orders for _, _, orders in hands]
        starts = [*(sum(points < ending for points, _, _ in hands) for ending in _ENDINGS), len(hands)]
        self._spans = [slice(start, stop) for start, stop in pairwise(starts)]
        self._shapes = {
            value: [(cards.count(value), len(cards)) for cards in self._draws] for value in VALUES
        }
        self._factors: dict[tuple[int, int, int], list[float]] = {}
        self._showdowns: dict[Cards, list[float]] = {}
        self._count((), self._full_shoe_chances())

    def next_cards(self, gone: Cards) -> list[tuple[int, float]]:
        """Each value that can come next, with its chance."""
        size = self._size - len(gone)
        return [(value, left / size) for value in VALUES if (left := self._stock[value] - gone.count(value))]

    def chance_of(self, value: int, gone: Cards) -> float:
        return (self._stock[value] - gone.count(value)) / (self._size - len(gone))

    def blackjack(self, gone: Cards) -> float:
        return self.chance_of(self._blackjack_card, gone) if self._blackjack_card else 0.0

    def showdown(self, points: int, gone: Cards) -> tuple[float, float]:
        """The chance that `points` wins, and the chance that it loses. A dealer blackjack is neither."""
        chances, place = self._showdowns_without(gone), 2 * max(points - 16, 0)
        return chances[place], chances[place + 1]

    def _showdowns_without(self, gone: Cards) -> list[float]:
        """The two chances of `showdown` for 16 or less, then for each of 17 to 21."""
        known = self._showdowns.get(gone)
        if known is None:
            # Takes what the three lowest cards do together to be the sum of what they do alone and in twos.
            a, b, c, rest = gone[:1], gone[1:2], gone[2:3], gone[3:]
            parts = [self._showdowns_without(some + rest) for some in (a + b, a + c, b + c, a, b, c, ())]
            known = self._showdowns[gone] = [
                ab + ac + bc - only_a - only_b - only_c + none
                for ab, ac, bc, only_a, only_b, only_c, none in zip(*parts, strict=True)
            ]
        return known

    def _full_shoe_chances(self) -> list[float]:
        """The chance of every set of cards that the dealer can draw."""
        return [
            orders
            * prod(perm(self._stock[value], cards.count(value)) for value in set(cards))
            / perm(self._size, len(cards))
            for cards, orders in zip(self._draws, self._orders, strict=True)
        ]

    def _count(self, gone: Cards, chances: list[float]) -> None:
        *totals, exactly_22, bust = (sum(chances[span]) for span in self._spans)
        bust += 0.0 if self._22_pushes else exactly_22
        self._showdowns[gone] = [bust, sum(totals)]
        for tied in range(len(totals)):
            self._showdowns[gone] += bust + sum(totals[:tied]), sum(totals[tied + 1 :])
        if len(gone) < _COUNTED_CARDS:
            # One more card gone scales each chance by a known factor: far cheaper than starting again.
            for value in range(max(gone, default=1), 11):
                left, size = self._stock[value] - gone.count(value), self._size - len(gone)
                self._count((*gone, value), list(map(mul, chances, self._removal_factors(value, left, size))))

    def _removal_factors(self, value: int, left: int, size: int) -> list[float]:
        key = (value, left, size)
        if key not in self._factors:
            shapes = self._shapes[value]
            by_shape = {
                (needed, drawn): max(left - needed, 0) / left * size / (size - drawn)
                for needed, drawn in set(shapes)
            }
            self._factors[key] = [by_shape[shape] for shape in shapes]
        return self._factors[key]


def endings(up: int, *, hits_soft_17: bool) -> Counter[tuple[Cards, int]]:
    """Each set of cards that the dealer can draw to an up card, with its total: in how many orders."""
    found: Counter[tuple[Cards, int]] = Counter()
    drawing: Counter[tuple[Cards, int, bool]] = Counter({((), *add(0, False, up)): 1})
    while drawing:
        hands, drawing = drawing, Counter()
        for (cards, points, soft), orders in hands.items():
            for value in VALUES:
                after, still_soft = add(points, soft, value)
                if after < 17 or (after == 17 and still_soft and hits_soft_17):
                    drawing[with_card(cards, value), after, still_soft] += orders
                else:
                    found[with_card(cards, value), after] += orders
    return found
