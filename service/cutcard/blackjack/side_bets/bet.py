"""A side bet, and what it pays. Only the player's first two cards and the dealer's cards decide that."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from cutcard.blackjack.rules.cards import Card
from cutcard.blackjack.rules.hands import is_blackjack
from cutcard.blackjack.rules.payouts import Outcome, Paid
from cutcard.blackjack.side_bets.line import Line, Shape
from cutcard.phrases import phrase

_LOSES = {"perfect_pairs": phrase("pays-no-pair"), "21+3": phrase("pays-no-poker-hand")}


class Cards(StrEnum):
    """Those that a bet's lines are about."""

    FIRST_TWO = "first_two"
    FIRST_TWO_AND_UP = "first_two_and_up"
    DEALER = "dealer"


@dataclass(frozen=True, slots=True)
class SideBet:
    name: str
    title: str
    cards: Cards
    # The highest odds come first.
    lines: tuple[Line, ...]
    blackjack_pushes: bool = False

    def pushes(self, first_two: Sequence[Card]) -> bool:
        return self.blackjack_pushes and is_blackjack(first_two)

    def needs_dealers_hand(self, first_two: Sequence[Card]) -> bool:
        """The dealer has to play the hand out for it."""
        return self.cards is Cards.DEALER and not self.pushes(first_two)

    def most_back(self, stake: int) -> int:
        wins, per = self.lines[0].odds.as_integer_ratio()
        return stake + stake * wins // per

    def best_line(self, shape: Shape, dealer_blackjack: bool) -> Line | None:
        return next((line for line in self.lines if shape.meets(line, dealer_blackjack)), None)

    def winning_line(self, first_two: Sequence[Card], dealer: Sequence[Card]) -> Line | None:
        if self.pushes(first_two):
            return None
        up = dealer[:1] if self.cards is Cards.FIRST_TWO_AND_UP else ()
        cards = dealer if self.cards is Cards.DEALER else (*first_two, *up)
        return self.best_line(Shape.of(cards), is_blackjack(dealer))

    def pay(self, stake: int, first_two: Sequence[Card], dealer: Sequence[Card]) -> Paid:
        if self.pushes(first_two):
            return Paid(Outcome.PUSH, stake, phrase("pays-blackjack-pushes"))
        line = self.winning_line(first_two, dealer)
        if line is None:
            return Paid(Outcome.LOSE, 0, _LOSES.get(self.name, phrase("pays-no-line")))
        wins, per = line.odds.as_integer_ratio()
        why = (
            phrase("pays-line", line=line.name, odds=wins)
            if per == 1
            else phrase("pays-line-at", line=line.name, odds=line.pays)
        )
        return Paid(Outcome.WIN, stake + stake * wins // per, why, line.name)
