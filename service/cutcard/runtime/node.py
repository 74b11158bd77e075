"""One process's share of the service: its store, its keys, its wallet link and its tables."""

import asyncio
import shutil
from collections.abc import Mapping
from contextlib import AsyncExitStack, suppress
from dataclasses import fields, replace
from pathlib import Path

import structlog

from cutcard import v1 as pb
from cutcard.accounts.opening import open_accounts
from cutcard.accounts.registering import Registrar
from cutcard.clock import now_ms
from cutcard.config.service import Config, ConfigError, TableConfig
from cutcard.errors import CutcardError
from cutcard.journal import times
from cutcard.journal.committer import Committer
from cutcard.journal.integrity.outside import CHECKPOINT_FILE
from cutcard.journal.keys import load_signer
from cutcard.journal.opening import is_postgres, open_store
from cutcard.journal.sealing_setup import open_to_serve
from cutcard.journal.store import Damaged, NoJournal
from cutcard.journal.tlog.checkpoint_file import CheckpointFile, holds_notes
from cutcard.runtime.archivist import Archivist
from cutcard.runtime.bettors import Bettors
from cutcard.runtime.bookkeeper import Bookkeeper
from cutcard.runtime.cluster.leasing import Cluster
from cutcard.runtime.hosting.host import Hosting
from cutcard.runtime.hosting.hosted_tables import HostedTables
from cutcard.runtime.hosting.orphaned_tables import OrphanedTables
from cutcard.runtime.ops.logs import fault
from cutcard.runtime.ops.metrics import Metrics
from cutcard.runtime.runner.committed import Committed
from cutcard.runtime.runner.marks import Marker
from cutcard.runtime.runner.runner import Runner, Surroundings
from cutcard.runtime.runner.table_clock import LONGEST_REST_MS
from cutcard.runtime.witnessing.publisher import Publisher
from cutcard.software.manifest import Manifest, as_started
from cutcard.wallet.cashier import Cashier
from cutcard_drivers.port import PortSettings

_TICK_S = 1.0
_DRAIN_S = 1.0
_HANDOVER_DRAIN_S = 0.1
_RELOADED = ("tables", "operators", "wallet", "currencies", "languages", "simulated", "written")
_RELOAD_WAIT_S = 10.0


class Node:
    """`open` takes the store, `start` the tables. `stop` gives up the tables, and the stack the rest."""

    def __init__(self, config: Config, ports: Mapping[str, str]) -> None:
        self.config = config
        self.metrics = Metrics()
        self.registry = self.metrics.registry
        self.cluster: Cluster | None = None
        self.failed: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._plans = _plans(config, ports)
        self._checkpoints: CheckpointFile | None = None
        self._publisher: Publisher | None = None
        self._upkeep: list[asyncio.Task[None]] = []
        self._commits_up = self._leases_up = self.store_up = True

    async def open(self, stack: AsyncExitStack) -> None:
        config = self.config
        path = config.checkpoint_file or (
            None if is_postgres(config.data) else Path(config.data, CHECKPOINT_FILE)
        )
        if path:
            await asyncio.to_thread(_require_journal, config.data, path)
        self.store = await asyncio.to_thread(
            open_to_serve, config.data, config.sealing_key, simulated=config.simulated
        )
        stack.callback(self.store.close)
        self.accounts = open_accounts(config.data)
        stack.callback(self.accounts.close)
        self.signer = signer = load_signer(config.data, config.signing_key, self.store)
        self._follow_software(await asyncio.to_thread(Manifest, as_started(), config, signer))
        if path:
            self._checkpoints = CheckpointFile(path)
            stack.callback(self._checkpoints.close)
        committer = Committer(self.store, self._on_commit, self._on_commit_health, self._fail)
        stack.push_async_callback(committer.close)
        self._committer = committer
        self.cashier = Cashier(self.store, self.accounts, self._report, self.registry)
        stack.push_async_callback(self.cashier.close)
        self.cashier.configure(config.wallets, self._operator_of)
        self.registrar = Registrar(self.accounts)
        self.bettors = Bettors(self.accounts, lambda: self.config, self.runner)
        self.bookkeeper = Bookkeeper(self.store, signer, self.metrics)
        self.archivist = Archivist(
            self.store,
            config.data,
            self.metrics,
            self.bookkeeper.trusts_clock,
            lambda: [table for table in self.tables() if self.owner_address(table)],
        )
        await self.bookkeeper.configure(config.operators)
        if config.witnesses:
            self._publisher = Publisher(self.store, signer, config.witnesses, config.witness_ms, self.metrics)
            stack.push_async_callback(self._publisher.close)
        newest_ms = await asyncio.to_thread(times.newest_ms, self.store)
        self._clock_jumps_ms = {jump.time_ms for jump in await asyncio.to_thread(self.store.clock_jumps)}
        around = Surroundings(
            config.node.name,
            config.grace_ms,
            self.store,
            committer,
            self.metrics,
            self._on_committed,
            Marker(signer),
            self.accounts,
            long_rest_ms=newest_ms if now_ms() - newest_ms > LONGEST_REST_MS else 0,
        )
        hosting = Hosting(
            around,
            signer,
            self.cashier,
            asyncio.Semaphore(2),
            lambda: self.store_up,
            path,
            lambda: self._manifest,
        )
        self.hosted = HostedTables(hosting, self._fail)
        self.metrics.store_up.set(1)

    async def start(self, address: str) -> None:
        """`address` is where other nodes reach this one."""
        self.hosted.replan(self._plans)
        if self.store.leases:
            self.cluster = Cluster(
                self.store.leases, self.config.node, address, self.hosted, self.metrics, self._on_lease_health
            )
            await self.cluster.beat()
        orphans = OrphanedTables(self.store, self.hosted, self.tables)
        await orphans.take_up_all()
        await self._tick()
        upkeep = (
            self._keep_ticking(),
            orphans.keep_looking(),
            self.bookkeeper.keep_looking(),
            self.archivist.keep_taking(),
            self.archivist.keep_archiving(self.config.archive),
        )
        self._upkeep = [asyncio.create_task(work) for work in upkeep]
        if self._publisher:
            self._upkeep.append(asyncio.create_task(self._publisher.keep_publishing()))
        await self.hosted.settled()
        if self.failed.done():
            await self.failed

    async def stop(self) -> None:
        upkeep, self._upkeep = self._upkeep, []
        for task in upkeep:
            task.cancel()
        await asyncio.gather(*upkeep, return_exceptions=True)
        if not self.failed.done():
            # What a wallet takes once the table has stopped is not journaled until it has been sent again.
            await self.cashier.drain(_HANDOVER_DRAIN_S if self.cluster else _DRAIN_S)
        if self.cluster:
            await self.cluster.leave()
        else:
            self.hosted.draining = True
            await self.hosted.stop(list(self.hosted.hosts))
            if not self.failed.done():
                await self.cashier.drain(_DRAIN_S)
        if self._publisher and upkeep and not self.failed.done():
            await self._publisher.finish()

    def check_reload(self, config: Config) -> None:
        fixed = [
            field.name
            for field in fields(Config)
            if field.name not in _RELOADED and getattr(config, field.name) != getattr(self.config, field.name)
        ]
        if fixed:
            raise ConfigError(
                f"a change to {', '.join(fixed)} needs a restart:"
                " only the tables, operators, wallets, currencies and locales are reloaded"
            )
        if config.simulated and not self.store.info.simulated:
            raise ConfigError("the store is live, so it cannot have a simulated or emulated table")

    async def reload(self, config: Config, ports: Mapping[str, str]) -> None:
        self.check_reload(config)
        config.check()
        plans = _plans(config, ports)
        manifest = Manifest(as_started(), config, self.signer)
        self.cashier.configure(config.wallets, self._operator_of)
        self._plans, self.config = plans, config
        self._follow_software(manifest)
        self.hosted.replan(self._plans)
        if not self.cluster:
            await self._tick()
        await self.bookkeeper.configure(config.operators)
        await self.hosted.settled(_RELOAD_WAIT_S)

    @property
    def ready(self) -> bool:
        return self.store_up and bool(self._upkeep) and not self.failed.done()

    def tables(self) -> set[str]:
        return {*self.config.tables, *self.hosted.plans, *(self.cluster.tables() if self.cluster else ())}

    def knows(self, table: str) -> bool:
        if table in self.config.tables or table in self.hosted.plans:
            return True
        return self.cluster is not None and self.cluster.knows(table)

    def runner(self, table: str) -> Runner | None:
        return self.hosted.runner(table)

    def owner_address(self, table: str) -> str | None:
        return self.cluster.owner_address(table) if self.cluster else None

    def expire_timer(self, table: str) -> None:
        if runner := self.runner(table):
            runner.expire_timer()

    def _follow_software(self, manifest: Manifest) -> None:
        self._manifest = manifest
        self.metrics.software.clear()
        self.metrics.software.labels(manifest.code, manifest.config).set(1)

    async def _keep_ticking(self) -> None:
        while True:
            await asyncio.sleep(self.cluster.beat_s if self.cluster else _TICK_S)
            try:
                await self._tick()
            except CutcardError as error:
                self._fail(error)
            except Exception as error:
                structlog.get_logger().error("housekeeping failed", **fault(error))

    async def _tick(self) -> None:
        if self.cluster:
            await self.cluster.step()
        elif not self.failed.done():
            for table in self.hosted.startable():
                self.hosted.start(table)
            with suppress(OSError):
                disk = shutil.disk_usage(self.config.data)
                self.metrics.disk_free.labels("data").set(disk.free)
                self.metrics.disk_size.labels("data").set(disk.total)
        hosts = self.hosted.hosts
        for host in hosts.values():
            if host.runner:
                host.runner.check_clock()
        self.metrics.clock_suspect.set(times.follows_a_jump(self._clock_jumps_ms, now_ms()))
        self.metrics.unserved.set(
            sum(t not in hosts and not self.owner_address(t) for t in self.config.tables)
        )

    def _on_committed(self, committed: Committed) -> None:
        self.cashier.take(committed.table, committed.time_ms, committed.events)
        if committed.checkpoint and committed.events[0].HasField("clock_jumped"):
            self._clock_jumps_ms.add(committed.time_ms)
            jump_s = (committed.time_ms - committed.events[0].clock_jumped.from_ms) // 1000
            structlog.get_logger().error("the clock has jumped", table=committed.table, seconds=jump_s)
        if committed.checkpoint and self._checkpoints:
            try:
                self._checkpoints.append(committed.checkpoint)
            except (OSError, CutcardError) as error:
                structlog.get_logger().error("cannot write the checkpoint file", error=str(error))

    def _report(self, table: str, given: pb.Input) -> None:
        runner = host.runner if (host := self.hosted.hosts.get(table)) else None
        if runner and given.HasField("wallet_outcomes") and not runner.table.engine.journals_outcomes:
            for outcome in given.wallet_outcomes.outcomes:
                self._committer.delivered(outcome.transfer.id)
        elif runner:
            runner.tell(given)

    def _operator_of(self, player: str) -> str:
        operator = self.config.operators.of_player(player)
        return operator.name if operator else ""

    def _on_commit(self, seconds: float, records: int) -> None:
        self.metrics.commit.observe(seconds)
        self.metrics.records.inc(records)

    def _on_commit_health(self, up: bool) -> None:
        self._commits_up = up
        self._follow_health()

    def _on_lease_health(self, up: bool) -> None:
        self._leases_up = up
        self._follow_health()

    def _follow_health(self) -> None:
        if (up := self._commits_up and self._leases_up) != self.store_up:
            self.store_up = up
            self.metrics.store_up.set(up)
            self.hosted.freeze(not up)
            log = structlog.get_logger()
            (log.info if up else log.error)("the store is back" if up else "the store is away: tables wait")

    def _fail(self, error: CutcardError) -> None:
        if not self.failed.done():
            structlog.get_logger().error("the store has failed", error=str(error))
            self.metrics.store_up.set(0)
            self.failed.set_exception(error)
            # It has been logged, so it need not be reported again if nobody awaits it.
            self.failed.exception()


def _require_journal(location: str, checkpoints: Path) -> None:
    """An empty journal must not be made in the place of one that has gone."""
    try:
        if holds_notes(checkpoints):
            open_store(location).close()
    except NoJournal as missing:
        raise Damaged(
            f"{missing}. Yet {checkpoints} shows that there was one. Restore a backup,"
            " or move that file away to start an empty journal"
        ) from None


def _plans(config: Config, ports: Mapping[str, str]) -> dict[str, TableConfig]:
    """The tables that this node may run, with each emulated reader on its emulator's port."""
    plans = {table.id: table for table in config.tables.values() if table.node in ("", config.node.name)}
    for table in plans.values():
        if table.reader.kind == "emulated":
            if table.id not in ports:
                raise ConfigError(f"table {table.id} has an emulated reader, and no emulator was made for it")
            port = PortSettings(table.reader.protocol, ports[table.id])
            plans[table.id] = replace(table, reader=replace(table.reader, port=port))
    return plans
