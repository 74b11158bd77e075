"""Tests whether a player's stake moves with the Hi-Lo count.

Stakes and the count both drift slowly, so their levels often correlate by chance. Their moves do not: how
the count has moved since a player last changed their stake is a fresh toss of a coin each time.

A counter can bury the real changes among small random ones. So the test is made at several scales, each
blind to the changes that are smaller than its own.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from cutcard.audit.reports.protection import tails
from cutcard.audit.reports.protection.findings import Outcome
from cutcard.blackjack.rules.cards import DECK, VALUE, Card

# A player and a currency: amounts in two currencies cannot be compared.
Purse: TypeAlias = tuple[str, str]

_HI_LO = {card: 1 if 2 <= value <= 6 else -1 if value in (1, 10) else 0 for card, value in VALUE.items()}
# Above a half, because the cards that win or lose a hand also move the count, and so a stake that follows
# only wins and losses leans a little with it.
_HONEST_SHARE = 0.6
# With fewer, even a perfect record could not be flagged, and would only blunt the other players' tests.
_MIN_MOVES = 12
# A change counts when the larger stake is at least so many times the smaller.
_SCALES = (1.1, 1.5, 2.5)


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
        self._chosen: dict[Purse, list[tuple[int, Count]]] = {}

    def moves(self, stakes: Mapping[Purse, int]) -> Iterator[tuple[str, int, bool]]:
        """Each player whose stake changed for this round, at which scale, and whether the count went so too.

        Sitting out is a stake of 0, so that a flat bettor who joins only for high counts is seen too.
        """
        now = self._count
        for purse in self._chosen.keys() | stakes.keys():
            stake = stakes.get(purse, 0)
            chosen = self._chosen.setdefault(purse, [(0, _FRESH)] * len(_SCALES))
            for scale, (before, then) in enumerate(chosen):
                if stake == before or max(stake, before) < _SCALES[scale] * min(stake, before):
                    continue
                chosen[scale] = stake, now
                # The true count also creeps as the shoe runs down, which anyone could foresee.
                if (now.running - then.running) * (now.true - then.true) > 0:
                    yield purse[0], scale, (stake > before) == (now.true > then.true)

    def take(self, cards: list[Card]) -> None:
        running = self._count.running + sum(_HI_LO[card] for card in cards)
        self._unseen -= len(cards)
        self._count = Count(running, running * len(DECK) / max(self._unseen, 1))


@dataclass(slots=True)
class PlayerMoves:
    """One player's changes of stake, at every table."""

    # Each has a count for each scale.
    moves: list[int] = field(default_factory=lambda: [0] * len(_SCALES))
    with_count: list[int] = field(default_factory=lambda: [0] * len(_SCALES))

    def add(self, scale: int, with_count: bool) -> None:
        self.moves[scale] += 1
        self.with_count[scale] += with_count

    def outcomes(self, player: str) -> list[Outcome]:
        """That of the strongest scale, allowing for how many were tried."""
        tried = [
            (tails.binomial(with_count, moves, _HONEST_SHARE), times, moves, with_count)
            for times, moves, with_count in zip(_SCALES, self.moves, self.with_count, strict=True)
            if moves >= _MIN_MOVES
        ]
        if not tried:
            return []
        p_value, times, moves, with_count = min(tried)
        evidence = (
            f"the stake moved the same way as the Hi-Lo true count in {with_count:,} of {moves:,} changes "
            f"by a factor of {times} or more ({with_count / moves:.0%}); "
            f"without counting, up to {_HONEST_SHARE:.0%} is expected"
        )
        return [Outcome(min(p_value * len(tried), 1.0), player, "stakes", evidence)]
