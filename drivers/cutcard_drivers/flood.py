"""Tells a busy reader from a flooded line."""

import time

# More cards than a full table draws between two of the dealer's acts, on average.
_CREDIT_FOR_A_SYNC = 50


class ReadBudget:
    """How many more reports a reader may make. It grows with time, and as the game moves on.

    So a simulated table may play as fast as it likes, while reports that nobody acts on soon run out.
    """

    def __init__(self, per_second: float, burst: float) -> None:
        self._per_second = per_second
        self._burst = self._level = burst
        self._filled_s = time.monotonic()

    def spend(self, reports: float) -> float:
        """Gives the seconds until the budget is out of debt, and 0 if it is not in debt."""
        now_s = time.monotonic()
        self._level = min(self._burst, self._level + (now_s - self._filled_s) * self._per_second) - reports
        self._filled_s = now_s
        return max(0.0, -self._level / self._per_second)

    def synced(self) -> None:
        """A dealer's act or a timer has asked for the reader's cards."""
        self._level += _CREDIT_FOR_A_SYNC
