"""Shares the tables out among the nodes of one PostgreSQL store.

Safety never rests on this module: a commit under an old epoch is refused by the store. It only decides
when to take a table and when to give one up.
"""

import asyncio
import math
import secrets
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

import structlog

from cutcard.config.service import NodeConfig
from cutcard.journal.store import Leases, Member, Roster, StoreAway
from cutcard.runtime.cluster.placement import preferred
from cutcard.runtime.hosting.hosted_tables import HostedTables
from cutcard.runtime.ops.metrics import Metrics

T = TypeVar("T")

_BEATS_IN_A_LEASE = 6
_HANDOVERS_IN_A_BEAT = 50
_LEAVE_TIMEOUT_S = 2.0
# The event loop counts whole milliseconds, and may wake a little early.
_PAST_A_LAPSE_S = 0.005


class Cluster:
    def __init__(
        self,
        leases: Leases,
        config: NodeConfig,
        address: str,
        hosted: HostedTables,
        metrics: Metrics,
        on_health: Callable[[bool], None],
    ) -> None:
        self.roster = Roster({}, {})
        # Goes up whenever a table changes hands.
        self.version = 0
        self._me = secrets.token_hex(8)
        self._leases = leases
        self._config = config
        self._address = address
        self._hosted = hosted
        self._metrics = metrics
        self._tell_health = on_health
        self._away_since_s = math.inf
        self._lease_s = config.lease_ms / 1000
        self.beat_s = self._lease_s / _BEATS_IN_A_LEASE
        # Its own thread: a heartbeat must never queue behind other work.
        self._thread = ThreadPoolExecutor(1, "leases")
        self._leaving = False
        self._patient_until_s = 0.0
        # The other nodes that have missed beats, and when the first of them will lapse.
        self._late: set[str] = set()
        self._next_lapse_at_s = math.inf
        self._first_seen_s: dict[str, float] = {}
        self._preferred: dict[str, str | None] = {}
        self._giving: set[str] = set()

    @property
    def cut_off(self) -> bool:
        """The store has been away for a whole lease, so any table may have moved unseen."""
        return time.monotonic() - self._away_since_s > self._lease_s

    def owner_address(self, table: str) -> str | None:
        """Where another live node runs the table."""
        holder = self._holder(table)
        return self.roster.members[holder].address if holder and holder != self._me else None

    def tables(self) -> set[str]:
        return {table for member in self.roster.members.values() for table in member.tables}

    def knows(self, table: str) -> bool:
        return any(table in member.tables for member in self.roster.members.values())

    async def step(self) -> None:
        try:
            await self._share_out()
            # The tables of a node that is about to lapse should not wait for the next beat.
            if (wait_s := self._next_lapse_at_s - time.monotonic()) < self.beat_s:
                await asyncio.sleep(wait_s + _PAST_A_LAPSE_S)
                await self._share_out()
        except StoreAway:
            self._on_health(False)
            # Every heartbeat may have lapsed meanwhile. The others get time to renew theirs.
            self._patient_until_s = time.monotonic() + self._lease_s + self.beat_s

    async def beat(self) -> None:
        me = Member(self._me, self._config.name, self._address, self._leaving, frozenset(self._hosted.plans))
        asked_s = time.monotonic()
        roster = await self._call(self._leases.beat, me, self._config.lease_ms)
        now_s = time.monotonic()
        if now_s - asked_s > self._lease_s / 2:
            self._patient_until_s = now_s + self._lease_s
        self._on_health(True)
        self._late = roster.late.keys() - {self._me}
        self._next_lapse_at_s = now_s + min((roster.late[who] for who in self._late), default=math.inf)
        if roster.members != self.roster.members:
            self._first_seen_s = {who: self._first_seen_s.get(who, now_s) for who in roster.members}
            self._preferred = {table: preferred(table, roster.members.values()) for table in me.tables}
            structlog.get_logger().info("nodes", names=sorted(m.name for m in roster.members.values()))
        if roster != self.roster:
            self.roster, self.version = roster, self.version + 1

    async def leave(self) -> None:
        """Hands every table over. Call it once `step` is no longer being called."""
        self._leaving = True
        self._hosted.standby.expect(set())
        with suppress(StoreAway, TimeoutError):
            await asyncio.wait_for(self.beat(), _LEAVE_TIMEOUT_S)
        self._metrics.leases.labels("handed_over").inc(len(self._hosted.hosts))
        await self._hosted.stop(list(self._hosted.hosts))
        with suppress(StoreAway, TimeoutError):
            await asyncio.wait_for(self._call(self._leases.leave, self._me), _LEAVE_TIMEOUT_S)
        self._thread.shutdown(wait=False, cancel_futures=True)

    async def _share_out(self) -> None:
        await self.beat()
        self._drop_lost()
        await self._give_up()
        await self._take()
        self._hosted.standby.expect(self._bequeathed())

    def _on_health(self, up: bool) -> None:
        self._away_since_s = math.inf if up else min(self._away_since_s, time.monotonic())
        self._tell_health(up)

    def _holder(self, table: str) -> str | None:
        holder, _ = self.roster.leases.get(table, ("", 0))
        return holder if holder in self.roster.members else None

    def _drop_lost(self) -> None:
        for table, host in self._hosted.hosts.items():
            if self.roster.leases.get(table) != (self._me, host.epoch) and not host.task.cancelling():
                self._metrics.leases.labels("lost").inc()
                structlog.get_logger().warning("another node has taken the table", table=table)
                host.task.cancel()

    async def _give_up(self) -> None:
        """Stops the tables that belong elsewhere, and frees each lease once its table has stopped."""
        steady_s = time.monotonic() - self._lease_s
        for table, host in self._hosted.hosts.items():
            plan, best = self._hosted.plans[table], self._preferred.get(table)
            host.has_heir = plan is None and any(
                table in member.tables
                for who, member in self.roster.members.items()
                if who != self._me and not member.leaving
            )
            # Only an agent's table moves for balance: a move would cost any other a halt.
            movable = plan and plan.reader.kind == "agent" and best and best != self._me
            if (
                movable
                and self._first_seen_s[best or ""] <= steady_s
                and len(self._giving) < _HANDOVERS_IN_A_BEAT
            ):
                self._giving.add(table)
                host.stop()
        if stopping := [self._hosted.hosts[t].task for t in self._giving if t in self._hosted.hosts]:
            await asyncio.wait(stopping, timeout=self.beat_s)
        idle = [
            (table, epoch)
            for table, (holder, epoch) in self.roster.leases.items()
            if holder == self._me
            and table not in self._hosted.hosts
            and (table in self._giving or self._preferred.get(table) != self._me)
        ]
        # Each is a commit of its own, and the next heartbeat waits for them.
        for table, epoch in idle[:_HANDOVERS_IN_A_BEAT]:
            await self._call(self._leases.release, table, epoch)
            self._metrics.leases.labels("handed_over").inc()
        self._giving.intersection_update(self._hosted.hosts)

    async def _take(self) -> None:
        patient = time.monotonic() < self._patient_until_s
        wanted = [
            table
            for table in self._hosted.startable()
            if self._preferred.get(table) == self._me
            and (self._holder(table) == self._me or not (self._holder(table) or patient))
        ]
        taken = await self._call(self._leases.acquire, self._me, wanted) if wanted else {}
        for table, epoch in taken.items():
            self._hosted.start(table, epoch)
        self._metrics.leases.labels("taken").inc(len(taken))

    def _bequeathed(self) -> set[str]:
        """The tables that will come to this node if the late ones lapse."""
        if not self._late:
            return set()
        rest = [member for who, member in self.roster.members.items() if who not in self._late]
        return {
            table
            for table in self._hosted.plans
            if self._holder(table) in self._late and preferred(table, rest) == self._me
        }

    async def _call(self, call: Callable[..., T], *arguments: object) -> T:
        pending = asyncio.get_running_loop().run_in_executor(self._thread, call, *arguments)
        try:
            # A database that has gone quiet is as good as away, long before its connection times out.
            if not (await asyncio.wait([pending], timeout=self._lease_s / 2))[0]:
                self._on_health(False)
            return await pending
        finally:
            pending.cancel()
