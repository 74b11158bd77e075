"""What a hand of cards counts."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from cutcard.blackjack.rules.cards import VALUE, Card
from cutcard.phrases import Phrase, phrase


class Total(NamedTuple):
    points: int
    soft: bool

    @property
    def phrase(self) -> Phrase:
        return phrase("total-soft" if self.soft else "total", points=self.points)


def total(cards: Sequence[Card]) -> Total:
    """The best total: one ace counts 11 when that does not pass 21."""
    points = 0
    has_ace = False
    for card in cards:
        value = VALUE[card]
        points += value
        if value == 1:
            has_ace = True
    return _best(points, has_ace)


@cache
def _best(points: int, has_ace: bool) -> Total:
    return Total(points + 10, True) if has_ace and points <= 11 else Total(points, False)


def is_blackjack(cards: Sequence[Card], *, split: bool = False) -> bool:
    """21 in the first two cards of an unsplit hand."""
    return not split and len(cards) == 2 and total(cards).points == 21
