"""A basic strategy chart, and how a hand is played from it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from cutcard.blackjack.rules.cards import VALUE, Card
from cutcard.blackjack.rules.hands import total

# The acts worth taking, best first. The first that the table allows is played; the last is hit or stand.
Plan: TypeAlias = tuple[str, ...]

# A row of the chart has a plan for each value of the up card, from the ace to the ten.
Row: TypeAlias = tuple[Plan, ...]

# Heads the plan of a hand that is given up before the peek. It answers an offer, never a turn.
EARLY_SURRENDER = "early_surrender"


@dataclass(frozen=True, slots=True)
class Strategy:
    """Rows by total, and by card value for pairs (an ace is 1). With no splitting there are no pair rows."""

    hard: Mapping[int, Row]
    soft: Mapping[int, Row]
    pairs: Mapping[int, Row] = field(default_factory=dict)
    # Under a Charlie rule, the chart for each number of cards from 3 up.
    longer: Mapping[int, "Strategy"] = field(default_factory=dict)
    # The chart for a hand from a free split, which has nothing to lose.
    free: "Strategy | None" = None

    def choose(
        self,
        cards: Sequence[Card],
        up_card: Card,
        choices: Collection[str],
        *,
        split: bool = False,
        free: bool = False,
    ) -> str:
        """The best of the legal `choices`. `split` and `free` say what kind of split the hand came from."""
        for act in self._plan(cards, up_card, split=split, may_split="split" in choices, free=free):
            if act in choices:
                return act
        return "stand"

    def surrenders_early(self, cards: Sequence[Card], up_card: Card) -> bool:
        """Whether to take an offer of surrender made before the peek."""
        return self._plan(cards, up_card, split=False, may_split=True)[0] == EARLY_SURRENDER

    def _plan(
        self, cards: Sequence[Card], up_card: Card, *, split: bool, may_split: bool, free: bool = False
    ) -> Plan:
        column = VALUE[up_card] - 1
        if len(cards) == 2 and VALUE[cards[0]] == VALUE[cards[1]] and self.pairs:
            plan = self.pairs[VALUE[cards[0]]][column]
            if not split or (may_split and "split" in plan):
                return plan
        points, soft = total(cards)
        chart = self.free if free and self.free else self
        chart = chart.longer.get(len(cards), chart)
        row = (chart.soft if soft else chart.hard).get(points)
        return row[column] if row else ("stand",)
