"""The table: a pure function of its inputs. No clock, no I/O, no randomness."""

from cutcard.table.bounds import DEFAULT_PLAYERS, MAX_PLAYERS, MAX_STAKE, PAGE, SEATS
from cutcard.table.messages import CHOICES, PHASES_BY_KIND, rules_from_proto, rules_to_proto
from cutcard.table.pit.second_supervisor import SECOND_SUPERVISOR_FOR
from cutcard.table.pit.targets import concerns
from cutcard.table.procedure.irregularities import CODES
from cutcard.table.prompts.timers import Timer
from cutcard.table.replaying import replay, snapshot_difference
from cutcard.table.rounds.due import awaited
from cutcard.table.side_bets import side_bet_name, side_bet_to_proto, side_bets_of
from cutcard.table.stakes.hold import HELD
from cutcard.table.stakes.limits import side_bet_limits, side_bets_taken
from cutcard.table.stakes.transfers import settling_ids, wager_of
from cutcard.table.table import Table

__all__ = [
    "CHOICES",
    "CODES",
    "DEFAULT_PLAYERS",
    "HELD",
    "MAX_PLAYERS",
    "MAX_STAKE",
    "PAGE",
    "PHASES_BY_KIND",
    "SEATS",
    "SECOND_SUPERVISOR_FOR",
    "Table",
    "Timer",
    "awaited",
    "concerns",
    "replay",
    "rules_from_proto",
    "rules_to_proto",
    "settling_ids",
    "side_bet_limits",
    "side_bet_name",
    "side_bet_to_proto",
    "side_bets_of",
    "side_bets_taken",
    "snapshot_difference",
    "wager_of",
]
