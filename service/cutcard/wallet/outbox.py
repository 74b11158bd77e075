"""Carries one operator's wins and rollbacks, in order for each player and round, until taken or parked."""

import asyncio
import contextlib
import random
import time
from collections.abc import Callable
from dataclasses import dataclass, field

import structlog

from cutcard import v1 as pb
from cutcard.clock import now_ms
from cutcard.journal.store import Store
from cutcard.wallet.debits import Debits, Report
from cutcard.wallet.line import Line
from cutcard.wallet.metrics import WalletMetrics
from cutcard.wallet.protocols.calls import Operation, Outcome, Reply, Status, Unsent, transaction_uuid
from cutcard.wallet.teller import Teller

# First attempts, retries and debits each have connections of their own, so none can starve another.
MAX_FIRST_ATTEMPTS = 64
MAX_RETRIES = 32
FIRST_BACKOFF_S = 0.1
MAX_BACKOFF_S = 30.0
# A failed retry keeps its connection's place this long, which caps the rate at which a dead wallet is called.
RETRY_REST_S = 0.1
# How long a transfer waits for RegisterPlayer to bring good details before it is parked.
RENEWAL_WAIT_S = 600.0
# Past these, new stakes are refused: that is what bounds the outbox. One crowded round fits.
MAX_DEPTH = 100_000
MAX_DEPTH_FOR_A_PLAYER = 500

log = structlog.get_logger()


@dataclass(eq=False, slots=True)
class _Entry:
    table: str
    # On the monotonic clock, so that a jump of the wall clock does not change its age.
    since_s: float
    transfer: pb.Transfer
    parked: bool
    # It has been tried before, or came from the store.
    retry: bool


@dataclass(slots=True)
class _Lane:
    """One player's transfers in one round. Only the first is ever sent, so a parked one holds up the rest."""

    entries: list[_Entry] = field(default_factory=list)
    task: asyncio.Task[None] | None = None
    wake: asyncio.Event = field(default_factory=asyncio.Event)


@dataclass(slots=True)
class _Player:
    lanes: dict[str, _Lane] = field(default_factory=dict)
    # One retry at a time, so that a player whose calls all hang holds one connection and not all.
    retrying: asyncio.Lock = field(default_factory=asyncio.Lock)


class Outbox:
    def __init__(
        self,
        store: Store,
        teller: Teller,
        debits: Debits,
        report: Report,
        taken: Callable[[str, pb.TransferOutcome], None],
        metrics: WalletMetrics,
    ) -> None:
        self._store = store
        self._teller = teller
        self._debits = debits
        self._report = report
        self._taken = taken
        self._entries: dict[str, _Entry] = {}
        self._players: dict[str, _Player] = {}
        self._first_attempts = Line(MAX_FIRST_ATTEMPTS)
        self._retries = asyncio.Semaphore(MAX_RETRIES)
        metrics.depth.labels(teller.operator).set_function(lambda: len(self._entries))
        metrics.oldest_s.labels(teller.operator).set_function(self._oldest_s)
        metrics.parked.labels(teller.operator).set_function(self._parked)

    def add(
        self, table: str, time_ms: int, transfer: pb.Transfer, *, parked: bool = False, retry: bool = False
    ) -> None:
        if transfer.id in self._entries:
            return
        # A copy, since a part of a message keeps the whole record in memory.
        own = pb.Transfer()
        own.CopyFrom(transfer)
        since_s = time.monotonic() - max(0, now_ms() - time_ms) / 1000
        entry = self._entries[own.id] = _Entry(table, since_s, own, parked, retry)
        player = self._players.setdefault(own.player, _Player())
        player.lanes.setdefault(own.round, _Lane()).entries.append(entry)
        self._move(own)

    def resolve(self, transfer_id: str, settled_outside: bool) -> None:
        """Acts on a supervisor's ruling on a parked transfer."""
        entry = self._entries.get(transfer_id)
        if entry is None or not entry.parked:
            return
        entry.parked = False
        if settled_outside:
            self._drop(entry)
        self._move(entry.transfer)

    def release(self, table: str) -> None:
        for entry in [entry for entry in self._entries.values() if entry.table == table]:
            if task := self._lane(entry.transfer).task:
                task.cancel()
            self._drop(entry)

    def is_full(self, player: str) -> bool:
        owed = sum(len(lane.entries) for lane in self._lanes(player))
        return len(self._entries) >= MAX_DEPTH or owed >= MAX_DEPTH_FOR_A_PLAYER

    def arriving(self, player: str) -> list[asyncio.Task[None]]:
        """The work on the player's transfers that has met no trouble, which goes first from now."""
        lanes = [lane for lane in self._lanes(player) if not lane.entries[0].retry]
        for lane in lanes:
            self._first_attempts.send_to_front(lane.entries[0])
        return [lane.task for lane in lanes if lane.task]

    def hurry(self, player: str | None = None) -> None:
        """Cuts short the backoff of one player's transfers, or of all."""
        for lane in self._lanes(player):
            lane.wake.set()

    def tasks(self) -> list[asyncio.Task[None]]:
        return [lane.task for lane in self._lanes(None) if lane.task]

    def _lanes(self, player: str | None) -> list[_Lane]:
        if player is None:
            return [lane for each in self._players.values() for lane in each.lanes.values()]
        return list(self._players[player].lanes.values()) if player in self._players else []

    def _lane(self, transfer: pb.Transfer) -> _Lane:
        return self._players[transfer.player].lanes[transfer.round]

    def _move(self, transfer: pb.Transfer) -> None:
        """Starts work on the transfer's lane, if it has any and none is under way."""
        player = self._players.get(transfer.player)
        lane = player.lanes.get(transfer.round) if player else None
        if player and lane and lane.task is None and not lane.entries[0].parked:
            lane.task = asyncio.create_task(self._run(player, lane))

    def _drop(self, entry: _Entry) -> None:
        transfer = entry.transfer
        del self._entries[transfer.id]
        lanes = self._players[transfer.player].lanes
        lanes[transfer.round].entries.remove(entry)
        if not lanes[transfer.round].entries:
            del lanes[transfer.round]
        if not lanes:
            del self._players[transfer.player]

    async def _run(self, player: _Player, lane: _Lane) -> None:
        while lane.entries and not (entry := lane.entries[0]).parked:
            reply = await self._deliver(player, lane, entry)
            if reply.status is Status.OK or self._moves_nothing(entry):
                self._drop(entry)
                self._taken(
                    entry.table, pb.TransferOutcome(transfer=entry.transfer, state=pb.TRANSFER_STATE_TAKEN)
                )
            else:
                entry.parked = True
                log.error("transfer parked", **_named(entry), cause=str(reply))
                parked = pb.TransferParked(
                    transfer=entry.transfer, cause=reply.status, shortfall=reply.shortfall
                )
                self._report(entry.table, pb.Input(transfer_parked=parked))
        lane.task = None

    async def _deliver(self, player: _Player, lane: _Lane, entry: _Entry) -> Reply:
        """Tries until the wallet takes the transfer or refuses it for good."""
        if entry.transfer.kind == pb.TRANSFER_KIND_ROLLBACK:
            await self._debits.make_way_for(entry.transfer)
            if self._debits.took_nothing(entry.table, entry.transfer.reference):
                # The table ordered this before it heard so. For an unregistered player it could never go.
                return Reply(Status.OK)
        backoff_s = FIRST_BACKOFF_S
        renew_by: float | None = None
        last: Reply | None = None
        while True:
            lane.wake.clear()
            reply = await self._attempt(player, entry)
            if reply.status is Unsent.UNKNOWN_PLAYER and entry.transfer.session:
                # Registering again brings no session back.
                return reply
            if reply.outcome is Outcome.RENEW:
                renew_by = renew_by or time.monotonic() + RENEWAL_WAIT_S
                if time.monotonic() >= renew_by or self._moves_nothing(entry):
                    return reply
            elif reply.outcome is not Outcome.RETRY:
                return reply
            if last is None or reply.status != last.status:
                log.warning("transfer will be retried", **_named(entry), cause=str(reply))
            last, entry.retry = reply, True
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(backoff_s * random.uniform(0.5, 1)):
                    await lane.wake.wait()
            backoff_s = min(backoff_s * 2, MAX_BACKOFF_S)

    def _moves_nothing(self, entry: _Entry) -> bool:
        """It is sent, but a supervisor would have nothing to settle if the wallet refused it."""
        transfer = entry.transfer
        if transfer.kind == pb.TRANSFER_KIND_ROLLBACK:
            return self._debits.was_refused(entry.table, transfer.reference)
        return transfer.kind == pb.TRANSFER_KIND_CLOSE

    async def _attempt(self, player: _Player, entry: _Entry) -> Reply:
        if not entry.retry:
            await self._first_attempts.enter(entry)
            try:
                return await self._send(entry)
            finally:
                self._first_attempts.leave()
        async with player.retrying, self._retries:
            reply = await self._send(entry)
            if reply.status is not Status.OK:
                await asyncio.sleep(RETRY_REST_S)
            return reply

    async def _send(self, entry: _Entry) -> Reply:
        transfer = entry.transfer
        # Only a parked transfer can be settled outside, and no debit is ever parked: so this finds only wins.
        if transfer.amount and transfer.kind == pb.TRANSFER_KIND_ROLLBACK:
            try:
                if await asyncio.to_thread(self._store.was_settled_outside, transfer.reference):
                    # The wallet never booked that win: it would take nothing back, and pay the new one too.
                    return Reply(Unsent.UNDOES_SETTLED_OUTSIDE)
            except Exception as error:
                # Whatever ails the store, the transfer must live to be tried again.
                unread = Reply(Unsent.STORE_AWAY, detail=type(error).__name__)
                return self._teller.count(Operation.ROLLBACK, unread)
        return await self._teller.send(entry.table, transfer)

    def _oldest_s(self) -> float:
        now_s = time.monotonic()
        return now_s - min((entry.since_s for entry in self._entries.values()), default=now_s)

    def _parked(self) -> float:
        return sum(entry.parked for entry in self._entries.values())


def _named(entry: _Entry) -> dict[str, str]:
    transfer = entry.transfer
    return {
        "table": entry.table,
        "operator": transfer.operator,
        "round": transfer.round,
        "transfer": transfer.id,
        "transaction_uuid": transaction_uuid(transfer.id),
    }
