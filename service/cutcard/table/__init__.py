"""The table: a pure function of its inputs. No clock, no I/O, no randomness."""

from cutcard.table.irregularities import CODES
from cutcard.table.machine import Table
from cutcard.table.messages import CHOICES
from cutcard.table.needs import in_words
from cutcard.table.replay import difference, snapshot_difference
from cutcard.table.settings import rules_from_proto, rules_to_proto
from cutcard.table.state import ENGINE, MAX_STAKE, SEATS, Timer
from cutcard.table.wagers import is_win_id

__all__ = [
    "CHOICES",
    "CODES",
    "ENGINE",
    "MAX_STAKE",
    "SEATS",
    "Table",
    "Timer",
    "difference",
    "in_words",
    "is_win_id",
    "rules_from_proto",
    "rules_to_proto",
    "snapshot_difference",
]
