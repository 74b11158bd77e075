"""The tables that this node should run, and those that it does."""

import asyncio
import time
from collections.abc import Callable, Iterable, Mapping
from functools import partial

import structlog

from cutcard.config.service import TableConfig
from cutcard.errors import CutcardError
from cutcard.journal.store import ArchiveAway, Fenced, StoreAway, StoreFailed
from cutcard.runtime.hosting.host import Host, Hosting
from cutcard.runtime.hosting.standby import Standby
from cutcard.runtime.ops.damage_found import DamageFound
from cutcard.runtime.ops.logs import fault
from cutcard.runtime.runner.runner import Runner
from cutcard_drivers import DriverError

_RETRY_AFTER_FAULT_S = 3.0
_STOP_TIMEOUT_S = 3.0
_TAKEN_UP_S = 15.0


class HostedTables:
    def __init__(self, hosting: Hosting, on_failure: Callable[[StoreFailed], None]) -> None:
        # None for a table that has left the config file, and has a round or transfers to finish.
        self.plans: dict[str, TableConfig | None] = {}
        self.hosts: dict[str, Host] = {}
        self.damage: Mapping[str, str] = hosting.damage
        self.damage_found = DamageFound(hosting.around.metrics)
        self.standby = Standby(hosting.around.store, hosting.recoveries)
        self._hosting = hosting
        self._metrics = hosting.around.metrics
        self._on_failure = on_failure
        self._retry_at_s: dict[str, float] = {}
        # While set, the cashier keeps a stopped table's outbox, so as to empty it before the process ends.
        self.draining = False

    def runner(self, table: str) -> Runner | None:
        host = self.hosts.get(table)
        return host.runner if host and host.serving else None

    def replan(self, tables: Mapping[str, TableConfig]) -> None:
        retiring = {table: None for table, plan in self.plans.items() if plan is None or table in self.hosts}
        self.plans = {**retiring, **tables}
        for table, host in self.hosts.items():
            host.replan(self.plans[table])

    def take_up(self, table: str) -> None:
        """Runs a table that has left the config file, for long enough to take a ruling."""
        self.plans.setdefault(table, None)
        self._hosting.wanted_until_s[table] = time.monotonic() + _TAKEN_UP_S

    def startable(self) -> list[str]:
        now_s = time.monotonic()
        return [t for t in self.plans if t not in self.hosts and self._retry_at_s.get(t, 0) <= now_s]

    def start(self, table: str, epoch: int = 0) -> None:
        if table in self.plans:
            early = self.standby.take(table)
            host = self.hosts[table] = Host(table, epoch, self.plans[table], self._hosting, early)
            host.task.add_done_callback(partial(self._ended, host))
            self._metrics.tables.set(len(self.hosts))

    async def settled(self, timeout_s: float | None = None) -> None:
        """Waits until every table is in step with its plan, or for that long."""
        try:
            async with asyncio.timeout(timeout_s):
                for host in list(self.hosts.values()):
                    await host.settled.wait()
        except TimeoutError:
            structlog.get_logger().warning("some tables are still starting")

    async def stop(self, tables: Iterable[str]) -> None:
        hosts = [self.hosts[table] for table in tables if table in self.hosts]
        for host in hosts:
            host.stop()
        if hosts:
            _, stuck = await asyncio.wait([host.task for host in hosts], timeout=_STOP_TIMEOUT_S)
            for task in stuck:
                task.cancel()
            await asyncio.gather(*stuck, return_exceptions=True)

    def freeze(self, frozen: bool) -> None:
        for host in self.hosts.values():
            if host.runner:
                host.runner.freeze(frozen)

    def _ended(self, host: Host, task: "asyncio.Task[None]") -> None:
        del self.hosts[host.id]
        self._metrics.tables.set(len(self.hosts))
        if not self.draining:
            self._hosting.cashier.release(host.id)
        log = structlog.get_logger(table=host.id)
        match None if task.cancelled() else task.exception():
            case None if host.retired and self.plans[host.id] is None:
                del self.plans[host.id]
                self._hosting.wanted_until_s.pop(host.id, None)
                log.info("table removed")
            case ArchiveAway() as error:
                self._retry_at_s[host.id] = time.monotonic() + _RETRY_AFTER_FAULT_S
                log.error("table waits for the archive", error=str(error))
            case None | StoreAway():
                pass
            case Fenced():
                self._metrics.leases.labels("lost").inc()
                log.warning("another node has taken the table")
            case StoreFailed() as error:
                self._on_failure(error)
            case error:
                self._metrics.table_faults.inc()
                self._retry_at_s[host.id] = time.monotonic() + _RETRY_AFTER_FAULT_S
                cause = (
                    {"error": str(error)} if isinstance(error, CutcardError | DriverError) else fault(error)
                )
                log.error("table stopped on a fault, and will start again from its journal", **cause)
