"""Adds up rounds: money by currency, return against theory, and each dealer's work."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from cutcard import v1 as pb
from cutcard.table import side_bet_name

# With fewer rounds the normal approximation is too poor to print.
MIN_ROUNDS_FOR_INTERVAL = 30
Z_95 = 1.959964


@dataclass(slots=True)
class Takings:
    """The money of one currency. A void stake counts as staked and as paid."""

    rounds: int = 0
    amended_rounds: int = 0
    staked: int = 0
    paid: int = 0
    # The stakes that were not void.
    turnover: int = 0
    # The main game alone. The seats of a round share the dealer's hand, so the round is the unit of chance.
    _samples: int = 0
    _bets: int = 0
    _net: int = 0
    _bets_squared: int = 0
    _net_squared: int = 0
    _bets_by_net: int = 0
    _bets_by_edge: float = 0.0

    def add(self, seats: Sequence[pb.SeatResult], house_edge_percent: float) -> None:
        """Adds those seats of one round that belong here."""
        payouts = [payout for seat in seats for payout in seat.payouts]
        self.rounds += 1
        self.amended_rounds += any(payout.revision for payout in payouts)
        self.staked += sum(seat.staked for seat in seats)
        self.paid += sum(seat.paid for seat in seats)
        self.turnover += sum(p.wager.amount for p in payouts if p.outcome != pb.OUTCOME_VOID)
        main = [p for p in payouts if not side_bet_name(p.wager) and p.outcome != pb.OUTCOME_VOID]
        if bets := sum(p.wager.amount for p in main if p.wager.kind == pb.WAGER_KIND_BET):
            net = sum(p.amount - p.wager.amount for p in main)
            self._samples += 1
            self._bets += bets
            self._net += net
            self._bets_squared += bets * bets
            self._net_squared += net * net
            self._bets_by_net += bets * net
            self._bets_by_edge += bets * house_edge_percent

    @property
    def house(self) -> int:
        return self.staked - self.paid

    @property
    def hold_percent(self) -> float | None:
        return 100 * self.house / self.staked if self.staked else None

    def main_game(self) -> pb.Return | None:
        """The return on opening bets, which is what a house edge is a share of."""
        if not self._samples:
            return None
        actual = 100 + 100 * self._net / self._bets
        result = pb.Return(actual_percent=actual, theoretical_percent=100 - self._bets_by_edge / self._bets)
        if self._samples >= MIN_ROUNDS_FOR_INTERVAL:
            margin = 100 * Z_95 * self._standard_error()
            result.low_percent, result.high_percent = actual - margin, actual + margin
        return result

    def _standard_error(self) -> float:
        """That of a ratio of sums. The residuals are added in whole numbers, so nothing cancels badly."""
        bets, net = self._bets, self._net
        residuals = (
            self._net_squared * bets**2 - 2 * self._bets_by_net * bets * net + self._bets_squared * net**2
        )
        return math.sqrt(residuals * self._samples / (self._samples - 1)) / bets**2


@dataclass(slots=True)
class Work:
    """What one dealer did."""

    rounds: int = 0
    dealing_ms: int = 0
    # Rounds with an assumed act, where a slip could have gone unseen.
    unchecked_rounds: int = 0
    unchecked_acts: set[str] = field(default_factory=set)
    slips: Counter[str] = field(default_factory=Counter)

    def add(self, result: pb.RoundResult) -> None:
        self.rounds += 1
        # A round that is voided before any bet has no start.
        self.dealing_ms += result.ended_ms - (result.started_ms or result.ended_ms)
        self.unchecked_rounds += bool(result.assumed)
        self.unchecked_acts.update(result.assumed)

    @property
    def seconds_per_round(self) -> float | None:
        return self.dealing_ms / self.rounds / 1000 if self.rounds else None
