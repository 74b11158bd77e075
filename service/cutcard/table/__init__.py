"""The table: a pure function of its inputs. No clock, no I/O, no randomness."""

from cutcard.table.bounds import MAX_STAKE, SEATS
from cutcard.table.messages import CHOICES, PHASES_BY_KIND, rules_from_proto, rules_to_proto
from cutcard.table.procedure.irregularities import CODES
from cutcard.table.prompts.timers import Timer
from cutcard.table.replaying import replay, snapshot_difference
from cutcard.table.rounds.due import awaited
from cutcard.table.table import Table

__all__ = [
    "CHOICES",
    "CODES",
    "MAX_STAKE",
    "PHASES_BY_KIND",
    "SEATS",
    "Table",
    "Timer",
    "awaited",
    "replay",
    "rules_from_proto",
    "rules_to_proto",
    "snapshot_difference",
]
