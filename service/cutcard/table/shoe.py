"""The count of the cards that have left a shoe."""

from dataclasses import dataclass, field
from typing import NamedTuple

from cutcard.blackjack.rules.cards import DECK, Card


class Drawn(NamedTuple):
    """One card out of the shoe, named by the record that brought it. The card of a misread is ""."""

    read: int
    card: Card
    time_ms: int
    keyed: bool = False


def _no_cards() -> dict[Card, int]:
    return dict.fromkeys(DECK, 0)


@dataclass(slots=True)
class Shoe:
    id: str
    decks: int
    drawn: int = 0
    burned: int = 0
    cut_card_out: bool = False
    copies: dict[Card, int] = field(default_factory=_no_cards)
    # Of those copies, the ones that were put away unseen. What a ruling says may rest only on the others.
    unseen: dict[Card, int] = field(default_factory=_no_cards)

    @property
    def left(self) -> int:
        return self.decks * len(DECK) - self.drawn

    def holds(self, card: Card) -> bool:
        return self.left > 0 and (not card or self.copies[card] < self.decks)

    def draw(self, card: Card, count: int = 1) -> None:
        """A count of -1 takes back a read that was false."""
        self.drawn += count
        if card:
            self.copies[card] += count

    def burn(self, card: Card, count: int = 1) -> None:
        """For a card that has been drawn."""
        self.burned += count
        if card:
            self.unseen[card] += count
