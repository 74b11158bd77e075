"""Tests whether the ranks that were dealt fit full, fairly shuffled shoes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import sqrt

from cutcard.audit.reports.protection import tails
from cutcard.audit.reports.protection.findings import Outcome
from cutcard.blackjack.rules.cards import DECK, RANKS, Card

_TENS = "TJQK"
_TENS_SHARE = len(_TENS) / len(RANKS)
_DEGREES = len(RANKS) - 1
# The chi-square curve understates the far tail when few cards are seen, or few are left unseen. Between
# these bounds it does not.
_MIN_SHOE_CARDS = 104
_MAX_DEPTH = 0.8
_MIN_TABLE_CARDS = 1000


class ShoeCards:
    """The ranks seen so far in one shoe."""

    def __init__(self, shoe: str, decks: int) -> None:
        self.shoe = shoe
        self.size = decks * len(DECK)
        self.seen = 0
        self.ranks = dict.fromkeys(RANKS, 0)

    def take(self, cards: list[Card]) -> None:
        """The cards must be in the order drawn, so that which of them are left out is a matter of chance."""
        for card in cards[: int(self.size * _MAX_DEPTH) - self.seen]:
            self.ranks[card[0]] += 1
            self.seen += 1

    @property
    def excess(self) -> dict[str, float]:
        return {rank: count - self.seen / len(RANKS) for rank, count in self.ranks.items()}

    @property
    def spread(self) -> float:
        """How many cards dealt with replacement would give counts that vary as much as these."""
        return self.seen * (self.size - self.seen) / (self.size - 1)

    def outcomes(self) -> list[Outcome]:
        if self.seen < min(_MIN_SHOE_CARDS, self.size // 2):
            return []
        stock = self.size * len(_TENS) // len(RANKS)
        p_value = tails.hypergeometric(_tens(self.ranks), self.seen, stock, self.size)
        return [
            _ranks_outcome(self.shoe, self.ranks, self.excess, self.spread),
            _tens_outcome(self.shoe, self.ranks, p_value),
        ]


@dataclass(frozen=True, slots=True)
class TableCards:
    """The ranks seen in all of one table's shoes."""

    table: str
    ranks: Mapping[str, int] = field(default_factory=lambda: dict.fromkeys(RANKS, 0))
    excess: Mapping[str, float] = field(default_factory=lambda: dict.fromkeys(RANKS, 0.0))
    spread: float = 0.0

    def plus(self, shoe: ShoeCards) -> "TableCards":
        # Where a shoe stops depends on its cards, which gives a plain sum a bias that years of play would
        # show. The excess for each card left is a martingale, so this weight leaves none.
        weight = shoe.size / (shoe.size - shoe.seen)
        return TableCards(
            self.table,
            {rank: self.ranks[rank] + count for rank, count in shoe.ranks.items()},
            {rank: self.excess[rank] + weight * excess for rank, excess in shoe.excess.items()},
            self.spread + weight**2 * shoe.spread,
        )

    def outcomes(self) -> list[Outcome]:
        if sum(self.ranks.values()) < _MIN_TABLE_CARDS:
            return []
        deviation = sqrt(self.spread * _TENS_SHARE * (1 - _TENS_SHARE))
        p_value = tails.normal(sum(self.excess[rank] for rank in _TENS) / deviation)
        return [
            _ranks_outcome(self.table, self.ranks, self.excess, self.spread),
            _tens_outcome(self.table, self.ranks, p_value),
        ]


def _tens(ranks: Mapping[str, int]) -> int:
    return sum(ranks[rank] for rank in _TENS)


def _ranks_outcome(
    subject: str, ranks: Mapping[str, int], excess: Mapping[str, float], spread: float
) -> Outcome:
    statistic = sum(each**2 for each in excess.values()) * len(RANKS) / spread
    furthest = max(RANKS, key=lambda rank: abs(excess[rank]))
    seen = sum(ranks.values())
    evidence = (
        f"chi-square {statistic:.1f} on {_DEGREES} degrees of freedom over {seen:,} cards; furthest out is "
        f"rank {furthest}, seen {ranks[furthest]:,} times against {seen / len(RANKS):,.1f} expected"
    )
    return Outcome(tails.chi_square(statistic, _DEGREES), subject, "ranks", evidence)


def _tens_outcome(subject: str, ranks: Mapping[str, int], p_value: float) -> Outcome:
    """Cheats move the four ranks together, which the chi-square test is slow to see."""
    seen = sum(ranks.values())
    evidence = f"{_tens(ranks):,} ten-value cards in {seen:,}, against {seen * _TENS_SHARE:,.1f} expected"
    return Outcome(p_value, subject, "tens", evidence)
