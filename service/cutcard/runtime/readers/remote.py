"""The reader that an agent holds on another computer: its reads are taken once each, and in order."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from functools import partial

from cutcard import v1 as pb
from cutcard.phrases import phrase
from cutcard.refusal import Refused, unavailable
from cutcard.runtime.readers.local import MAX_READS_IN_FLIGHT, Sink, gap
from cutcard.runtime.runner.turns import Job
from cutcard_drivers.flood import ReadBudget
from cutcard_drivers.port import REPORTS_IN_A_BURST, REPORTS_PER_SECOND

# An agent's own port keeps well within this. Past it, the reads wait in the agent's spool.
READS_PER_SECOND, READS_IN_A_BURST = 10 * REPORTS_PER_SECOND, 4 * REPORTS_IN_A_BURST


class AgentConnection:
    """One connection from an agent."""

    def __init__(self, stream: str) -> None:
        self.stream = stream
        self.probe = 0
        # Set when there is something to tell the agent.
        self.news = asyncio.Event()
        self.ended: Refused | None = None

    def end(self, why: Refused) -> None:
        self.ended = self.ended or why
        self.news.set()


class AgentReader:
    resends = True

    def __init__(self, sink: Sink, position: tuple[str, int]) -> None:
        """`position` is the stream and number of the last read in the journal."""
        self._sink = sink
        self._stream, self._taken = position
        self.stored = self._taken
        self._connection: AgentConnection | None = None
        self._syncs: deque[tuple[int, Callable[[], None]]] = deque()
        self._budget = ReadBudget(READS_PER_SECOND, READS_IN_A_BURST)
        self._in_flight = 0
        self._room = asyncio.Event()
        self._closed = False

    def attach(self, stream: str) -> AgentConnection:
        if self._closed:
            raise unavailable(phrase("reader-stopping"))
        if self._connection and self._connection.stream == stream:
            self._connection.end(unavailable(phrase("agent-connected-again")))
        elif self._connection:
            self._connection.end(
                Refused(pb.REASON_NOT_DUE, "another agent has taken over this table's reader")
            )
        if stream != self._stream:
            if self._stream:
                self._sink.take_read(gap(stream, "the reads now come from another spool"))
            self._stream, self._taken, self.stored = stream, 0, 0
        connection = self._connection = AgentConnection(stream)
        # Probes count within one connection, so whatever still waits is asked again.
        self._syncs = deque((1, done) for _, done in self._syncs)
        connection.probe = 1 if self._syncs else 0
        connection.news.set()
        return connection

    def detach(self, connection: AgentConnection) -> None:
        if connection is self._connection:
            self._connection = None
            self._sink.set_link(False, "the agent is not connected")

    async def take(self, connection: AgentConnection, request: pb.FeedRequest) -> None:
        if wait_s := self._budget.spend(len(request.reads) or 1):
            await asyncio.sleep(wait_s)
        while self._in_flight >= MAX_READS_IN_FLIGHT and not connection.ended:
            self._room.clear()
            await self._room.wait()
        if connection.ended:
            raise connection.ended
        now_s = time.monotonic()
        for read in request.reads:
            if read.sequence > self._taken:
                self._taken = read.sequence
                self._in_flight += 1
                read.stream = connection.stream
                answer = partial(self._on_outcome, connection.stream, read.sequence)
                self._sink.take_read(Job(pb.Input(read=read), now_s, answer))
        if request.HasField("heartbeat"):
            up = request.heartbeat.reader_up
            self._sink.set_link(up, f"the agent's port is {'open' if up else 'closed'}")
            while self._syncs and self._syncs[0][0] <= request.heartbeat.probe:
                self._budget.synced()
                self._syncs.popleft()[1]()

    def sync(self, done: Callable[[], None]) -> None:
        if self._connection:
            self._connection.probe += 1
            self._connection.news.set()
        self._syncs.append((self._connection.probe if self._connection else 0, done))
        # By now the oldest belongs to an act that was handed back, or to a timer that has asked again.
        if len(self._syncs) > 2 * MAX_READS_IN_FLIGHT:
            self._syncs.popleft()

    async def close(self) -> None:
        self._closed = True
        self._room.set()
        if self._connection:
            self._connection.end(unavailable(phrase("reader-stopping")))
            self._connection = None

    def _on_outcome(self, stream: str, sequence: int, outcome: object) -> None:
        self._in_flight -= 1
        self._room.set()
        if stream == self._stream and not isinstance(outcome, Exception):
            self.stored = sequence
            if self._connection:
                self._connection.news.set()
