"""One player's part in a box: a seat's own player, a bet behind, or a player of a common hand."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from cutcard.blackjack.round.box import Box, Hand
from cutcard.blackjack.rules.cards import Card
from cutcard.blackjack.rules.choices import Choice, Offer
from cutcard.blackjack.rules.payouts import pay_seat
from cutcard.blackjack.side_bets.bet import SideBet


class Place(NamedTuple):
    """Names a position. A seat's own player needs no name, so a place with one is part of the crowd."""

    seat: int
    player: str = ""


@cache
def own(seat: int) -> Place:
    """`Place(seat)`, in a fifth of the time. Only for a seat that exists."""
    return Place(seat)


class Bet(NamedTuple):
    amount: int
    side_bets: tuple[SideBet, ...] = ()


@dataclass(slots=True, eq=False)
class Position:
    bet: Bet
    box: Box
    offer: Offer | None = None
    void: bool = False
    # For a bet behind, by `Hand.birth`: the hands that it has no part in, and the doubles that it sat out.
    outside: frozenset[int] = frozenset()
    single: frozenset[int] = frozenset()

    @property
    def hands(self) -> list[Hand]:
        """The box's hands as they are for this player."""
        even_money = self.offer is Offer.EVEN_MONEY
        return [
            replace(hand, doubled=hand.doubled and hand.birth not in self.single, even_money=even_money)
            if hand.birth in self.single or hand.even_money != even_money
            else hand
            for hand in self.box.hands
            if hand.birth not in self.outside
        ]

    @property
    def shape(self) -> Hashable:
        """Positions of one shape have one result, which is worked out once."""
        amount, side_bets = self.bet
        return self.box, amount, self.offer, self.outside, self.single, *(bet.name for bet in side_bets)

    def sit_out(self, choice: Choice, birth: int, *, free: bool) -> None:
        """The seat has just doubled or split that hand. A stake is the player's only once they follow it."""
        if choice is Choice.SPLIT and (birth in self.outside or not free):
            self.outside |= {len(self.box.hands) - 1}
        elif choice is Choice.DOUBLE and not free:
            self.single |= {birth}

    def follow(self, choice: Choice, birth: int) -> None:
        if choice is Choice.SPLIT:
            self.outside -= {birth}
        else:
            self.single -= {birth}

    def results(self, dealer: Sequence[Card]) -> tuple[object, ...]:
        """What the player gets back, and the odds that each side bet wins, against these dealer's cards."""
        back = pay_seat(self.box.rules, self.bet.amount, self.hands, self.offer is Offer.INSURANCE, dealer)
        lines = (bet.winning_line(self.box.first_two, dealer) for bet in self.bet.side_bets)
        return back, *(line and line.odds for line in lines)
