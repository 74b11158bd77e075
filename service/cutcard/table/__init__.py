"""The table: a pure function of its inputs. No clock, no I/O, no randomness."""

from cutcard.table.machine import Table
from cutcard.table.state import ENGINE, MAX_STAKE, SEATS, Timer

__all__ = ["ENGINE", "MAX_STAKE", "SEATS", "Table", "Timer"]
