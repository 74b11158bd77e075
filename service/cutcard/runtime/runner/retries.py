"""Remembers which record answered each request id, so that a retry gets the first answer."""

import asyncio
from collections import defaultdict, deque
from typing import NamedTuple

from cutcard import v1 as pb
from cutcard.journal.records import inputs_of
from cutcard.journal.store import Damaged, Store
from cutcard.phrases import phrase
from cutcard.refusal import Refused, unavailable
from cutcard.runtime.runner.committed import Committed, RefusedForDamage
from cutcard.runtime.runner.turns import Job, Party, party_of
from cutcard.wording import fill

KEEP_MS = 600_000
KEEP_AT_MOST = 2_000
# However old they seem: the wall clock may have jumped forward.
KEEP_AT_LEAST = 100
# The open round and the one before it, whose last commands may be retried after it has ended.
KEEP_ROUNDS = 2
# In those rounds. A player has reason to send far fewer.
KEEP_FOR_EACH_PLAYER = 25

_Answers = dict[str, tuple[pb.Command, Committed]]


class Request(NamedTuple):
    key: str
    caller: str
    party: Party
    sequence: int
    time_ms: int

    @classmethod
    def of(cls, given: pb.Input) -> "Request":
        key = request_key(given.caller, given.command)
        return cls(key, given.caller, party_of(given.command), given.sequence, given.time_ms)


def request_key(caller: str, command: pb.Command) -> str:
    """A request id is scoped to its caller, whose name has no space in it."""
    return f"{caller} {getattr(command, command.WhichOneof('kind') or '').request_id}"


def worth_keeping(newer: int, age_ms: int) -> bool:
    """For an id from before the latest rounds."""
    return newer < KEEP_AT_LEAST or (newer < KEEP_AT_MOST and age_ms <= KEEP_MS)


def kept_in_rounds(most_players: int) -> int:
    return max(KEEP_AT_MOST, KEEP_FOR_EACH_PLAYER * most_players)


class Requests:
    def __init__(self) -> None:
        self._sequences: dict[str, int] = {}
        # Kept apart, so that a gateway's bets push out neither another's ids nor a ruling's.
        self._orders: dict[tuple[str, Party], deque[tuple[str, int, int]]] = defaultdict(deque)
        self._openings: deque[int] = deque(maxlen=KEEP_ROUNDS)

    def sequence_of(self, key: str) -> int | None:
        return self._sequences.get(key)

    def round_opened(self, sequence: int) -> None:
        self._openings.append(sequence)

    def remember(self, request: Request, most_players: int) -> None:
        order = self._orders[request.caller, request.party]
        if request.key not in self._sequences:
            order.append((request.key, request.sequence, request.time_ms))
        self._sequences[request.key] = request.sequence
        while order:
            (key, sequence, time_ms), newer = order[0], len(order) - 1
            in_rounds = self._openings and sequence >= self._openings[0]
            if (in_rounds and newer < kept_in_rounds(most_players)) or worth_keeping(
                newer, request.time_ms - time_ms
            ):
                return
            del self._sequences[key]
            order.popleft()


class Repeater:
    """Answers retries from the store."""

    def __init__(self, store: Store, table: str) -> None:
        self._store = store
        self._table = table
        # By sequence number. A crowd's retries come together, and ask for the same records.
        self._reading: dict[int, asyncio.Future[_Answers]] = {}

    def repeat(self, job: Job, sequence: int) -> None:
        def reply(found: "asyncio.Future[_Answers]") -> None:
            if not found.cancelled() and isinstance(damage := found.exception(), Damaged):
                return job.tell(RefusedForDamage(damage))
            if found.cancelled() or found.exception():
                return job.tell(unavailable(phrase("store-away")))
            first, answer = found.result()[job.key]
            if _same_request(first, job.input.command):
                return job.tell(answer)
            reused = "this request id has been used for another command: give each command its own"
            return job.tell(Refused(pb.REASON_REQUEST_ID_REUSED, reused))

        if sequence not in self._reading:
            loop = asyncio.get_running_loop()
            reading = loop.run_in_executor(None, _read_answers, self._store, self._table, sequence)
            reading.add_done_callback(lambda _: self._reading.pop(sequence))
            self._reading[sequence] = reading
        self._reading[sequence].add_done_callback(reply)


def _read_answers(store: Store, table: str, sequence: int) -> _Answers:
    """Each command of a stored record with its answer, by request key. It blocks."""
    row = store.row(table, sequence)
    whole = Committed(table, sequence, row.time_ms, "", (), row.checkpoint)
    return {
        request_key(given.caller, given.command): (
            given.command,
            whole.part(given.caller, [fill(event) for event in events]),
        )
        for given, events in inputs_of(pb.Record.FromString(row.record))
        if given.HasField("command")
    }


def _same_request(first: pb.Command, second: pb.Command) -> bool:
    """What the service stamps beside the request is left out, since an earlier release stamped nothing."""
    kind = first.WhichOneof("kind") or ""
    return kind == second.WhichOneof("kind") and getattr(first, kind) == getattr(second, kind)
