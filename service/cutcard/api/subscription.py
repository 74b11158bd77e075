"""One stream's updates, with no gap and no repeat, wherever each table runs and however often it moves.

Each table has a cursor: the last sequence number queued. A table is fed by its runner here or by its node
elsewhere, and when that source ends the next one starts from the cursor.
"""

import asyncio
import copy
import math
import time
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from cutcard import v1 as pb
from cutcard.api.gate import LEAST_STREAM_S
from cutcard.api.locating import find
from cutcard.api.rpc import Call, Rpc
from cutcard.journal.store import StoreAway
from cutcard.phrases import phrase
from cutcard.refusal import Refused, unavailable
from cutcard.runtime.runner.committed import Committed, read_committed
from cutcard.runtime.runner.runner import Runner
from cutcard.wording import reword

# A subscriber is cut off when this many updates wait for it, and ten more for each of its tables.
MAX_BACKLOG = 5_000
# Or this many events, since one update at a crowded table holds hundreds.
MAX_BACKLOG_EVENTS = 200_000
_PAGE = 100
_MAX_BATCH = 200
# A batch ends once it is this large: tables wait while it is made, and gRPC takes 4 MiB by default.
_FULL_BATCH_BYTES = 64 * 1024
_POLL_S = 0.1
# A table that is only being handed over is back sooner than this.
_NOT_RUNNING_AFTER_S = 2.0
_PASSING = (pb.REASON_UNAVAILABLE, pb.REASON_SLOW_SUBSCRIBER, pb.REASON_UNKNOWN_TABLE)


@dataclass(slots=True)
class _QueuedState:
    """A state's place in the queue. A newer state empties it, unless the stream starts from it."""

    table: str
    state: pb.TableState | None
    # A runner's state is shared by its subscribers, and is cut to the view only if it is sent.
    is_cut: bool
    is_first: bool


@dataclass(frozen=True, slots=True)
class _NotRunning:
    table: str


Item = Committed | pb.Update | pb.GameUpdate | _QueuedState | _NotRunning
WatchRequest = pb.WatchTablesRequest | pb.WatchGameRequest


class View(Protocol):
    def update(self, committed: Committed) -> pb.Update | pb.GameUpdate | None:
        """None leaves the record out."""

    def state(self, full: pb.TableState) -> pb.TableState: ...


class Subscription:
    def __init__(self, call: Call, request: WatchRequest, viewer: View, relay_by: Rpc) -> None:
        """`relay_by` takes such a request, and its response is what the batches are."""
        self._call = call
        self._request = request
        self._viewer = viewer
        self._relay_by = relay_by
        self._cursors = {
            c.table: c.after_sequence if c.HasField("after_sequence") else None for c in request.cursors
        }
        self._sent = dict(self._cursors)
        self._runners: dict[str, Runner] = {}
        # The updates that came while a table's past was being read.
        self._held: dict[str, list[Committed]] = {}
        self._relays: dict[str, tuple[frozenset[str], asyncio.Task[None]]] = {}
        # The tables whose relays have answered; and since when each has had no source, until that is told.
        self._heard: set[str] = set()
        self._silent_s: dict[str, float] = {}
        self._unreached_s: dict[str, float] = {}
        self._queue: deque[Item] = deque()
        self._events_waiting = 0
        self._newest_state: dict[str, _QueuedState] = {}
        self._max_backlog = MAX_BACKLOG + 10 * len(self._cursors)
        self._news = asyncio.Event()
        self._room = asyncio.Event()
        self._detached = asyncio.Event()
        self._ending: Callable[[], Refused] | None = None

    # The runners' side

    def deliver(self, runner: Runner, records: list[Committed]) -> None:
        held = self._held.get(runner.id)
        self._events_waiting += _events_in(records)
        if held is not None:
            held += records
        else:
            self._queue += records
            self._cursors[runner.id] = runner.published
            if self._request.with_states:
                self._put_state(runner.state(), is_cut=False)
            self._news.set()
        if len(self._queue) + len(held or ()) > self._max_backlog:
            self._cut_off(f"{self._max_backlog} updates")
        elif self._events_waiting > MAX_BACKLOG_EVENTS:
            self._cut_off(f"{MAX_BACKLOG_EVENTS} events")

    def detach(self, runner: Runner) -> None:
        runner.subscribers.discard(self)
        self._runners.pop(runner.id, None)
        self._detached.set()

    # The stream's side

    async def next_batch(self, at_most: int = _MAX_BATCH) -> Any:
        batch: Any = self._relay_by.response_type()
        stated: set[str] = set()
        count = size = 0
        while not count or (self._queue and count < at_most and size < _FULL_BATCH_BYTES):
            while not self._queue:
                self._room.set()
                if self._ending:
                    raise self._ending()
                self._news.clear()
                await self._news.wait()
            item = self._queue[0]
            # A state includes every update of its table in its batch.
            if item.table in stated:
                break
            self._queue.popleft()
            if isinstance(item, _NotRunning):
                batch.not_running.append(item.table)
                stated.add(item.table)
            elif not isinstance(item, _QueuedState):
                self._sent[item.table] = item.sequence
                if (update := self._rendered(item)) is None:
                    continue
                batch.updates.append(update)
                # To measure it is to serialise it, which the last of a batch is spared.
                size += update.ByteSize() if self._queue else 0
            elif (state := item.state) is not None:
                batch.states.append(
                    state if item.is_cut else reword(self._viewer.state(state), self._call.language)
                )
                stated.add(item.table)
                self._sent[item.table], item.state = state.sequence, None
            else:
                continue
            count += 1
        self._room.set()
        return batch

    def _rendered(self, item: Committed | pb.Update | pb.GameUpdate) -> pb.Update | pb.GameUpdate | None:
        if not isinstance(item, Committed):
            return item
        self._events_waiting -= len(item.events)
        return self._viewer.update(item.in_language(self._call.language))

    async def follow(self) -> None:
        """Keeps every table attached to its source, until it is cancelled."""
        cluster, version = self._call.node.cluster, -1
        try:
            while not self._ending:
                self._detached.clear()
                loose = len(self._cursors) - len(self._runners)
                relayed = sum(len(tables) for tables, task in self._relays.values() if not task.done())
                if loose and (loose != relayed or (cluster and cluster.version != version)):
                    version = cluster.version if cluster else 0
                    await self._attach_all()
                self._tell_of_silence()
                self._require_peers()
                if len(self._runners) < len(self._cursors):
                    await asyncio.sleep(_POLL_S)
                else:
                    await self._detached.wait()
        except Refused as refusal:
            self._end(refusal)
        finally:
            self._let_go()

    def _tell_of_silence(self) -> None:
        """Only to a stream that is sent states, since a state tells that the table is back."""
        if not (isinstance(self._request, pb.WatchTablesRequest) and self._request.with_states):
            return
        now_s, silent = time.monotonic(), self._cursors.keys() - self._runners.keys() - self._heard
        self._silent_s = {table: self._silent_s.get(table, now_s) for table in silent}
        for table, since_s in self._silent_s.items():
            if now_s - since_s >= _NOT_RUNNING_AFTER_S:
                self._silent_s[table] = math.inf
                self._queue.append(_NotRunning(table))
                self._news.set()

    def _require_peers(self) -> None:
        """A node that is out of reach and keeps its lease is alive, and the caller may have a way to it."""
        now_s, peers = time.monotonic(), self._call.peers
        self._unreached_s = {a: self._unreached_s.get(a, now_s) for a in self._relays if not peers.reaches(a)}
        patience_s = self._call.node.config.node.lease_ms / 1000 + LEAST_STREAM_S
        if now_s - min(self._unreached_s.values(), default=now_s) > patience_s:
            raise unavailable(phrase("node-unreachable"))

    async def _attach_all(self) -> None:
        here: list[Runner] = []
        elsewhere: dict[str, set[str]] = defaultdict(set)
        for table in self._cursors.keys() - self._runners.keys():
            match find(self._call, table):
                case Runner() as runner:
                    here.append(runner)
                case str(address):
                    elsewhere[address].add(table)
        if not any(map(self._call.node.knows, self._cursors)):
            raise Refused(pb.REASON_UNKNOWN_TABLE, phrase("table-removed"))
        for address, (tables, task) in list(self._relays.items()):
            if task.done() or tables != frozenset(elsewhere.get(address, ())):
                task.cancel()
                del self._relays[address]
        for address in elsewhere.keys() - self._relays.keys():
            tables = frozenset(elsewhere[address])
            self._relays[address] = (tables, asyncio.create_task(self._relay(address, tables)))
        for runner in here:
            try:
                await self._attach(runner)
            except (Refused, StoreAway) as error:
                self.detach(runner)
                if isinstance(error, Refused) and error.reason not in _PASSING:
                    raise
            finally:
                self._events_waiting -= _events_in(self._held.pop(runner.id, []))

    async def _attach(self, runner: Runner) -> None:
        table = runner.id
        await self._wait_for_room()
        # A former owner that has just woken is behind the store, and so may be behind the caller.
        had = self._cursors[table] or 0
        if had > runner.published and had <= await asyncio.to_thread(self._call.node.store.head, table):
            raise unavailable(phrase("table-stopping", table=table))
        # Far behind, it reads without subscribing: the present would pile up faster than the past drains.
        while (cursor := self._cursors[table]) is not None and runner.published - cursor > _PAGE:
            await self._read_past(table, cursor + 1, cursor + _PAGE)
        head = await runner.ask(lambda: self._subscribe(runner))
        while table in self._held and (last := self._cursors[table] or 0) < head:
            await self._read_past(table, last + 1, min(head, last + _PAGE))
        if (held := self._held.pop(table, None)) is not None and not self._ending:
            self._queue += held
            self._cursors[table] = head + len(held)
            self._news.set()
            if table in self._runners and runner.idle:
                self.deliver(runner, [])

    def _subscribe(self, runner: Runner) -> int:
        table, cursor = runner.id, self._cursors[runner.id]
        if cursor is not None and cursor > runner.published:
            raise Refused(
                pb.REASON_UNKNOWN_SEQUENCE,
                f"table {table} is at sequence {runner.published}, not {cursor}: start again from its state",
            )
        if self._ending:
            raise self._ending()
        runner.subscribers.add(self)
        self._runners[table] = runner
        if cursor is None:
            self._cursors[table] = runner.published
            self._put_state(runner.state(), is_cut=False)
        else:
            self._held[table] = []
        return runner.published

    async def _read_past(self, table: str, first: int, last: int) -> None:
        await self._wait_for_room()
        async with self._call.allowance.catching_up:
            records = await asyncio.to_thread(read_committed, self._call.node.store, table, first, last)
        if self._ending:
            raise self._ending()
        if len(records) != last - first + 1:
            raise Refused(
                pb.REASON_INTERNAL, f"the journal of table {table} lacks records from {first} to {last}"
            )
        self._queue += records
        self._events_waiting += _events_in(records)
        self._cursors[table] = last
        self._news.set()

    async def _relay(self, address: str, tables: frozenset[str]) -> None:
        request = copy.deepcopy(self._request)
        del request.cursors[:]
        request.cursors.extend(
            pb.Cursor(table=table, after_sequence=self._cursors[table]) for table in tables
        )
        try:
            async for batch in self._call.stream_from_peer(address, self._relay_by, request):
                for item in (*batch.updates, *batch.states):
                    self._cursors[item.table] = item.sequence
                self._queue += batch.updates
                self._heard.update(state.table for state in batch.states)
                self._heard.difference_update(getattr(batch, "not_running", ()))
                for state in batch.states:
                    self._put_state(state, is_cut=True)
                self._news.set()
                await self._wait_for_room()
        except Refused as refusal:
            if refusal.reason not in _PASSING:
                self._end(refusal)
        finally:
            self._heard -= tables

    def _put_state(self, state: pb.TableState, *, is_cut: bool) -> None:
        older = self._newest_state.get(state.table)
        if older and not older.is_first:
            older.state = None
        is_first = older is None and self._sent[state.table] is None
        self._newest_state[state.table] = _QueuedState(state.table, state, is_cut, is_first)
        self._queue.append(self._newest_state[state.table])
        self._news.set()

    async def _wait_for_room(self) -> None:
        while len(self._queue) > _PAGE or (self._queue and self._events_waiting > MAX_BACKLOG_EVENTS // 10):
            self._room.clear()
            await self._room.wait()

    def _cut_off(self, limit: str) -> None:
        def why() -> Refused:
            where = (
                f"sequence {next(iter(self._sent.values()))}"
                if len(self._sent) == 1
                else "the last update of each table"
            )
            return Refused(
                pb.REASON_SLOW_SUBSCRIBER,
                f"the subscriber fell more than {limit} behind: resume after {where}",
            )

        self._ending = self._ending or why
        self._queue.clear()
        self._held.clear()
        self._newest_state.clear()
        self._let_go()

    def _end(self, refusal: Refused) -> None:
        self._ending = self._ending or (lambda: refusal)
        self._let_go()

    def _let_go(self) -> None:
        for runner in list(self._runners.values()):
            self.detach(runner)
        for _, task in self._relays.values():
            task.cancel()
        self._news.set()
        self._room.set()


def _events_in(records: list[Committed]) -> int:
    return sum(len(record.events) for record in records)
