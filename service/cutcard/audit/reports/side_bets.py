"""Adds up one side bet's stakes, and sets what they returned against its pay table."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from cutcard import v1 as pb
from cutcard.audit.reports.totals import MIN_ROUNDS_FOR_INTERVAL, Z_95
from cutcard.blackjack.maths.side_bets import Odds
from cutcard.table import side_bet_name


@dataclass(slots=True)
class SideTakings:
    """In one currency. Void stakes are left out."""

    title: str = ""
    rounds: int = 0
    staked: int = 0
    paid: int = 0
    _expected: float = 0.0
    _variance: float = 0.0

    def add(self, payouts: Sequence[pb.Payout], title: str, odds: Odds) -> None:
        """One round's. They share cards, so they count as one stake, which can only widen the margin."""
        staked = sum(payout.wager.amount for payout in payouts)
        self.title = title
        self.rounds += 1
        self.staked += staked
        self.paid += sum(payout.amount for payout in payouts)
        self._expected += staked * float(odds.returns)
        self._variance += staked**2 * float(odds.variance)

    def report(self, name: str) -> pb.SideBetReport:
        """The margin comes from the pay table. One from the results would be blind to a prize not yet won."""
        report = pb.SideBetReport(
            name=name,
            title=self.title,
            rounds=self.rounds,
            staked=self.staked,
            paid=self.paid,
            actual_percent=100 * self.paid / self.staked,
            theoretical_percent=100 * self._expected / self.staked,
        )
        if self.rounds >= MIN_ROUNDS_FOR_INTERVAL:
            report.margin_percent = 100 * Z_95 * math.sqrt(self._variance) / self.staked
        return report


def by_side_bet(seats: Iterable[pb.SeatResult]) -> dict[str, list[pb.Payout]]:
    found = defaultdict(list)
    for seat in seats:
        for payout in seat.payouts:
            if (name := side_bet_name(payout.wager)) and payout.outcome != pb.OUTCOME_VOID:
                found[name].append(payout)
    return found
