"""Round scripts: one round on one line, played on a real table."""

from cutcard.sim.scripts.file import read_scripts
from cutcard.sim.scripts.interpreter import play
from cutcard.sim.scripts.offline import Offline
from cutcard.sim.scripts.result import Result
from cutcard.sim.scripts.script import BadLine, Script, parse_line
from cutcard.sim.scripts.venue import ScriptTable, Venue

__all__ = [
    "BadLine",
    "Offline",
    "Result",
    "Script",
    "ScriptTable",
    "Venue",
    "parse_line",
    "play",
    "read_scripts",
]
