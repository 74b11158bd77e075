"""One line of a pay table: its odds, and the conditions that the cards must meet."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from cutcard.blackjack.rules.cards import RANKS, RED_SUITS, Card
from cutcard.blackjack.rules.hands import total

MAX_ODDS = 100_000

# An ace is high or low, and no straight turns the corner.
_STRAIGHTS = {
    tuple(sorted((RANKS + "A")[low : low + size])) for size in (2, 3) for low in range(len(RANKS) + 2 - size)
}


@dataclass(frozen=True, slots=True)
class Line:
    """A condition that is left at its default asks for nothing."""

    name: str
    odds: Fraction
    ranks: str = ""
    suit: str = ""
    colour: str = ""
    same_rank: bool = False
    same_suit: bool = False
    same_colour: bool = False
    straight: bool = False
    total: tuple[int, ...] = ()
    bust: bool = False
    min_cards: int = 0
    dealer_blackjack: bool = False

    @property
    def pays(self) -> str:
        return f"{self.odds.numerator}:{self.odds.denominator}"


class Shape(NamedTuple):
    """All that a line can ask of some cards. Where they differ in suit or in colour, that is ""."""

    ranks: tuple[str, ...]
    suit: str
    colour: str
    points: int

    @classmethod
    def of(cls, cards: Sequence[Card]) -> "Shape":
        suits = {card[1] for card in cards}
        colours = {"red" if suit in RED_SUITS else "black" for suit in suits}
        ranks = tuple(sorted(card[0] for card in cards))
        return cls(ranks, _only(suits), _only(colours), total(cards).points)

    def meets(self, line: Line, dealer_blackjack: bool) -> bool:
        return (
            (not line.total or self.points in line.total)
            and (not line.ranks or self.ranks == tuple(sorted(line.ranks)))
            and line.suit in ("", self.suit)
            and line.colour in ("", self.colour)
            and (not line.same_rank or self.ranks[0] == self.ranks[-1])
            and (not line.same_suit or bool(self.suit))
            and (not line.same_colour or bool(self.colour))
            and (not line.straight or self.ranks in _STRAIGHTS)
            and (not line.bust or self.points > 21)
            and len(self.ranks) >= line.min_cards
            and (not line.dealer_blackjack or dealer_blackjack)
        )


def _only(found: set[str]) -> str:
    return found.pop() if len(found) == 1 else ""
