"""One hand of a seat: its cards, and what its player has done with it."""

from dataclasses import dataclass, field

from cutcard.blackjack.rules.cards import Card
from cutcard.blackjack.rules.hands import total


@dataclass(slots=True)
class PlayerHand:
    cards: list[Card] = field(default_factory=list)
    points: int = 0
    soft: bool = False
    split: bool = False
    doubled: bool = False
    stood: bool = False
    surrendered: bool = False
    even_money: bool = False

    def add(self, card: Card) -> None:
        self.cards.append(card)
        self.points, self.soft = total(self.cards)

    def give_up_second_card(self) -> Card:
        """The first half of a split."""
        card = self.cards.pop()
        self.points, self.soft = total(self.cards)
        self.split = True
        return card

    @property
    def blackjack(self) -> bool:
        return self.points == 21 and len(self.cards) == 2 and not self.split

    @property
    def bust(self) -> bool:
        return self.points > 21

    @property
    def split_ace(self) -> bool:
        return self.split and self.cards[0][0] == "A"

    @property
    def live(self) -> bool:
        """The dealer has to draw against it."""
        return not (self.bust or self.blackjack or self.surrendered or self.even_money)
