"""One table's life on this node: recover it, start it, keep it in step with the config, and stop it."""

import asyncio
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import structlog

from cutcard import __version__, engines
from cutcard import v1 as pb
from cutcard.config.service import ReaderConfig, TableConfig
from cutcard.journal.keys import Signer
from cutcard.journal.store import Damaged, StoreAway
from cutcard.runtime.readers.local import LocalReader, gap
from cutcard.runtime.readers.remote import AgentReader
from cutcard.runtime.runner.recovery import Rebuilt, Recovered, recover
from cutcard.runtime.runner.runner import Runner, Surroundings
from cutcard.software.manifest import Manifest
from cutcard.table import HELD
from cutcard.wallet.cashier import Cashier

_RETIRING_POLL_S = 0.5


@dataclass(frozen=True, slots=True)
class Hosting:
    """What the hosts of one node share."""

    around: Surroundings
    signer: Signer
    cashier: Cashier
    # Recoveries take turns, so that a thousand of them leave threads for everything else.
    recoveries: asyncio.Semaphore
    store_up: Callable[[], bool]
    checkpoint_file: Path | None
    manifest: Callable[[], Manifest]
    # Why each table that is held here is not being run.
    damage: dict[str, str] = field(default_factory=dict)
    # A table that has left the config file is not let go before this, on the monotonic clock.
    wanted_until_s: dict[str, float] = field(default_factory=dict)


class Host:
    def __init__(
        self, table_id: str, epoch: int, plan: TableConfig | None, hosting: Hosting, early: Rebuilt | None
    ) -> None:
        """A plan of None means that the table has left the config file."""
        self.id = table_id
        self.epoch = epoch
        # Set from just before the table's Start.
        self.runner: Runner | None = None
        self.serving = False
        # It has closed here for good, and the wallet is owed nothing that no other node will pay.
        self.retired = False
        # Another node's config has the table, so its outbox need not be emptied here.
        self.has_heir = False
        # Set when it is in step with its plan, or has ended.
        self.settled = asyncio.Event()
        self._plan = plan
        self._hosting = hosting
        self._nudge = asyncio.Event()
        self._stopping = False
        self._reader: ReaderConfig | None = None
        # The digest of the config that the table was last told of.
        self._config = ""
        self.task = asyncio.create_task(self._serve(early), name=f"table {table_id}")
        self.task.add_done_callback(lambda _: self.settled.set())

    def replan(self, plan: TableConfig | None) -> None:
        if plan != self._plan or self._config != self._hosting.manifest().config:
            self._plan = plan
            self.settled.clear()
            self._nudge.set()

    def stop(self) -> None:
        self._stopping = True
        self._nudge.set()

    async def _serve(self, early: Rebuilt | None) -> None:
        try:
            begun = await self._begin(early)
        except Damaged as damage:
            await self._stand_still(str(damage))
        else:
            if begun:
                await self._run(*begun)

    async def _begin(self, early: Rebuilt | None) -> tuple[Runner, asyncio.Event, bytes] | None:
        """The runner with its start queued, what tells of the start's answer, and the last card's bytes.

        It returns before the table runs, so that no frame keeps the start or the outbox, which are large.
        """
        hosting = self._hosting
        async with hosting.recoveries:
            if self._stopping:
                return None
            store, checkpoints = hosting.around.store, hosting.checkpoint_file
            found = await asyncio.to_thread(
                recover, store, self.id, hosting.signer, self.epoch, checkpoints, early
            )
        if self._plan is None and found.table.latest_settings is None:
            # It left the config file before it had ever started.
            self.retired = True
            return None
        runner = self.runner = Runner(self.id, found, hosting.around)
        runner.freeze(not hosting.store_up())
        start = self._first_start(runner, found)
        # The start holds these, and the wallet must not get them while it is being committed.
        outbox = [replace(item, parked=HELD) for item in found.outbox] if start.start.owed else found.outbox
        hosting.cashier.adopt(self.id, outbox, found.table.pending_debits())
        return runner, _told(runner, start), found.last_raw

    async def _stand_still(self, damage: str) -> None:
        """Trying again would find the same. It keeps its lease, so that no other node tries either."""
        hosting = self._hosting
        structlog.get_logger(table=self.id).error("table not started: damage found", damage=damage)
        hosting.damage[self.id] = damage
        hosting.around.metrics.damaged.labels(self.id).set(1)
        try:
            while not self._stopping:
                self._nudge.clear()
                self.settled.set()
                await self._nudge.wait()
        finally:
            del hosting.damage[self.id]
            hosting.around.metrics.damaged.remove(self.id)

    async def _run(self, runner: Runner, started: asyncio.Event, last_raw: bytes) -> None:
        running = asyncio.create_task(runner.run())
        running.add_done_callback(lambda _: self._nudge.set())
        try:
            await self._keep_in_step(runner, running, started, last_raw)
            # A card from the table's own port may still be waiting for a command.
            self.serving &= not (runner.reader.resends or running.done())
            await runner.reader.close()
            runner.stop()
            await running
        finally:
            self.serving = False
            running.cancel()
            await runner.reader.close()

    def _first_start(self, runner: Runner, found: Recovered) -> pb.Input:
        plan = self._plan
        # A port that this service held was closed meanwhile. An agent kept its reads.
        blind = found.log.size > 0 and not (plan and plan.reader.kind == "agent")
        given = self._start(runner, plan, blind=blind, mismatch=found.mismatch)
        if found.table.would_hold(given.start):
            given.start.owed.extend(item.transfer for item in found.outbox)
        return given

    async def _keep_in_step(
        self, runner: Runner, running: "asyncio.Task[None]", started: asyncio.Event, last_raw: bytes
    ) -> None:
        plan = self._plan
        await started.wait()
        if plan is None:
            await self._enter(runner, running, pb.Input(retire=pb.Retire()))
        while not (running.done() or self._stopping):
            self._nudge.clear()
            if self._plan != plan:
                before, plan = plan, self._plan
                await self._enter(runner, running, self._change(runner, before, plan))
            elif plan and self._config != self._hosting.manifest().config:
                await self._enter(runner, running, self._reloaded(runner))
            elif plan and plan.reader != self._reader:
                await self._connect(runner, plan.reader, last_raw)
                last_raw = b""
            elif plan:
                runner.title, self.serving = plan.title, True
                self.settled.set()
                await self._nudge.wait()
            else:
                self.serving = True
                self.settled.set()
                if await self._finished(runner):
                    self.retired = True
                    return

    def _start(
        self, runner: Runner, plan: TableConfig | None, *, blind: bool = False, mismatch: str = ""
    ) -> pb.Input:
        settings = plan.settings if plan else runner.table.latest_settings
        start = pb.Start(
            version=__version__,
            node=self._hosting.around.node,
            lineage=self._hosting.around.store.info.lineage,
            simulated=self._hosting.around.store.info.simulated,
            key=self._hosting.signer.verifier_key,
            settings=settings,
            reader_gap=blind,
            replay_mismatch=mismatch,
            nonce=secrets.token_hex(4),
            software=self._software(settings),
        )
        return pb.Input(start=start)

    def _software(self, settings: pb.Settings | None) -> pb.Software | None:
        """What to journal, if the engine of those settings can."""
        manifest = self._hosting.manifest()
        self._config = manifest.config
        journals = settings is not None and engines.numbered(settings.engine).journals_software
        return manifest.for_table(self.id) if journals else None

    def _reloaded(self, runner: Runner) -> pb.Input | None:
        software = self._software(runner.table.latest_settings)
        return pb.Input(reloaded=software) if software else None

    def _change(
        self, runner: Runner, before: TableConfig | None, plan: TableConfig | None
    ) -> pb.Input | None:
        if plan is None:
            return pb.Input(retire=pb.Retire())
        if before is None:
            return self._start(runner, plan)
        return pb.Input(configure=plan.settings) if plan.settings != before.settings else None

    async def _enter(self, runner: Runner, running: "asyncio.Task[None]", given: pb.Input | None) -> None:
        """Waits until the input, if any, is on disk, or the table has ended."""
        if given and not running.done():
            await _told(runner, given).wait()

    async def _connect(self, runner: Runner, reader: ReaderConfig, last_raw: bytes) -> None:
        swapping, self._reader = self._reader is not None, reader
        await runner.reader.close()
        if swapping:
            runner.set_link(False, "the config names another reader")
        if reader.port is None:
            if swapping:
                runner.take_read(gap("", "the reader was changed"))
            runner.swap_reader(AgentReader(runner, ("", 0) if swapping else runner.table.reader_position))
            return
        local = LocalReader(reader.port, runner, last_raw)
        if swapping:
            runner.take_read(gap(local.stream, "the reader was changed"))
        runner.swap_reader(local)
        local.start()
        await local.first_try()

    async def _finished(self, runner: Runner) -> bool:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._nudge.wait(), _RETIRING_POLL_S)
        if time.monotonic() < self._hosting.wanted_until_s.get(self.id, 0):
            return False
        with suppress(StoreAway):
            if runner.idle and runner.table.retired:
                owed = await asyncio.to_thread(self._hosting.around.store.stored_outbox, self.id)
                return (self.has_heir or not owed) and not self._plan
        return False


def _told(runner: Runner, given: pb.Input) -> asyncio.Event:
    answered = asyncio.Event()
    runner.tell(given, lambda _: answered.set())
    return answered
