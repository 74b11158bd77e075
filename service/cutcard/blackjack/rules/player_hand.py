"""One hand of a seat: its cards, and what its player has done with it."""

from dataclasses import dataclass, field

from cutcard.blackjack.rules.cards import Card
from cutcard.blackjack.rules.hands import total
from cutcard.blackjack.rules.options import Rules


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
    # The split that made it was free, and its double was.
    free_split: bool = False
    free_double: bool = False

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
    def paid_stakes(self) -> int:
        """How many times the first bet rides on it, for a player who has taken every double and split."""
        return 1 + self.doubled - self.free_stakes

    @property
    def free_stakes(self) -> int:
        return self.free_split + self.free_double

    def is_charlie(self, rules: Rules) -> bool:
        return 0 < rules.charlie <= len(self.cards) and not self.bust

    def is_live(self, rules: Rules) -> bool:
        """The dealer has to draw against it."""
        return not (
            self.bust or self.blackjack or self.surrendered or self.even_money or self.is_charlie(rules)
        )
