"""The inputs that wait at a table, in lines that take turns, so that a caller's backlog is its own."""

import math
from collections import Counter, OrderedDict, deque
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from enum import StrEnum

from cutcard import v1 as pb
from cutcard.refusal import Refused
from cutcard.runtime.runner.committed import Committed

Answer = Callable[[Committed | Refused], None]


class Party(StrEnum):
    """Whom an input speaks for. A caller with no token speaks for all of the first three."""

    PLAYERS = "players"
    DEALER = "dealer"
    PIT = "pit"
    SERVICE = "service"


_PARTIES = {"rule": Party.PIT} | dict.fromkeys(("act", "change_shoe", "sign_in", "sign_out"), Party.DEALER)


def party_of(command: pb.Command) -> Party:
    kind = command.WhichOneof("kind") or ""
    if party := _PARTIES.get(kind):
        return party
    return Party.DEALER if getattr(getattr(command, kind), "by_dealer", False) else Party.PLAYERS


@dataclass(slots=True)
class Job:
    input: pb.Input
    arrived_s: float
    # Told the outcome, exactly once.
    answer: Answer | None = None
    # A command's request key.
    key: str = ""
    # Commands of one lane are taken in the order sent.
    lane: object = None
    party: Party = Party.SERVICE
    # The number of reads that had arrived when the reader confirmed that it held no more. None until then.
    reads_before: int | None = None
    synced_s: float = 0.0
    # How many of each caller's commands have gone first since this could have gone.
    waited_for: Counter[str] | None = None

    def tell(self, outcome: Committed | Refused) -> None:
        if answer := self.answer:
            self.answer = None
            answer(outcome)


class Turns:
    """Callers take turns, and within a caller's turn so do its lines: one for each lane, or else party."""

    def __init__(self) -> None:
        self._callers: OrderedDict[str, OrderedDict[object, deque[Job]]] = OrderedDict()

    def __iter__(self) -> Iterator[Job]:
        return (job for lines in self._callers.values() for line in lines.values() for job in line)

    def __bool__(self) -> bool:
        return bool(self._callers)

    def add(self, job: Job) -> None:
        caller, name = job.input.caller, job.party if job.lane is None else job.lane
        if (lines := self._callers.get(caller)) is None:
            lines = self._callers[caller] = OrderedDict()
        if (line := lines.get(name)) is None:
            line = lines[name] = deque()
        line.append(job)

    def has_any(self, by_s: float = math.inf, but: Container[str] = ()) -> bool:
        """Whether one that had arrived by then still waits, leaving out those callers."""
        callers = (lines for caller, lines in self._callers.items() if caller not in but)
        return any(line[0].arrived_s <= by_s for lines in callers for line in lines.values())

    def take(self, by_s: float = math.inf, but: Container[str] = ()) -> Job | None:
        """The next in turn of those that `has_any` counts. A ruling has its turn whenever it came."""
        for caller, lines in self._callers.items():
            for name, line in lines.items():
                if (line[0].arrived_s <= by_s and caller not in but) or line[0].party is Party.PIT:
                    job = line.popleft()
                    lines.move_to_end(name)
                    self._callers.move_to_end(caller)
                    if not line:
                        del lines[name]
                    if not lines:
                        del self._callers[caller]
                    return job
        return None
