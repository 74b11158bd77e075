"""Tests whether a player's stake moves with the Hi-Lo count.

Stakes and the count both drift slowly, so their levels often correlate by chance. Their moves do not: how
the count has moved since a player last changed their stake is a fresh toss of a coin each time.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from cutcard.audit.protection import tails
from cutcard.audit.protection.findings import Outcome
from cutcard.game.cards import DECK, VALUE, Card

# A player and a currency: amounts in two currencies cannot be compared.
Purse: TypeAlias = tuple[str, str]

_HI_LO = {card: 1 if 2 <= value <= 6 else -1 if value in (1, 10) else 0 for card, value in VALUE.items()}
# Above a half, because the cards that win or lose a hand also move the count, and so a stake that follows
# only wins and losses leans a little with it.
_HONEST_SHARE = 0.6
# With fewer, even a perfect record could not be flagged, and would only blunt the other players' tests.
_MIN_MOVES = 12


class Count(NamedTuple):
    running: int
    # For each deck not yet seen.
    true: float


_FRESH = Count(0, 0.0)


class ShoeStakes:
    """The count of one shoe, and for each player in it their stake and the count when they chose it."""

    def __init__(self, decks: int) -> None:
        self._unseen = decks * len(DECK)
        self._count = _FRESH
        self._chosen: dict[Purse, tuple[int, Count]] = {}

    def moves(self, stakes: Mapping[Purse, int]) -> Iterator[tuple[str, bool]]:
        """Each player whose stake changed for this round, and whether it went the way of the count.

        Sitting out is a stake of 0, so that a flat bettor who joins only for high counts is seen too.
        """
        now = self._count
        for purse in self._chosen.keys() | stakes.keys():
            stake = stakes.get(purse, 0)
            before, then = self._chosen.get(purse, (0, _FRESH))
            if stake != before:
                self._chosen[purse] = stake, now
                # The true count also creeps as the shoe runs down, which anyone could foresee.
                if (now.running - then.running) * (now.true - then.true) > 0:
                    yield purse[0], (stake > before) == (now.true > then.true)

    def take(self, cards: list[Card]) -> None:
        running = self._count.running + sum(_HI_LO[card] for card in cards)
        self._unseen -= len(cards)
        self._count = Count(running, running * len(DECK) / max(self._unseen, 1))


@dataclass(slots=True)
class PlayerMoves:
    """One player's changes of stake, at every table."""

    moves: int = 0
    with_count: int = 0

    def outcomes(self, player: str) -> list[Outcome]:
        if self.moves < _MIN_MOVES:
            return []
        evidence = (
            f"the stake moved the same way as the Hi-Lo true count in {self.with_count:,} of "
            f"{self.moves:,} changes ({self.with_count / self.moves:.0%}); "
            f"without counting, up to {_HONEST_SHARE:.0%} is expected"
        )
        p_value = tails.binomial(self.with_count, self.moves, _HONEST_SHARE)
        return [Outcome(p_value, player, "stakes", evidence)]
