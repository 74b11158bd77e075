"""One life of the real node, from its start to a clean stop or a crash, and the way to reach it."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from typing import Any
from unittest.mock import patch

from prometheus_client import generate_latest

from cutcard import v1 as pb
from cutcard.accounts.store import Player
from cutcard.api.access.admission import admit
from cutcard.api.access.caller import LOCAL
from cutcard.api.access.views import Viewer
from cutcard.api.services.commands import refusal_of
from cutcard.config.service import Config
from cutcard.journal.store import StoreFailed
from cutcard.phrases import phrase
from cutcard.refusal import Refused, unavailable
from cutcard.runtime.node import Node
from cutcard.runtime.readers.remote import AgentReader
from cutcard.runtime.runner.committed import Committed, read_committed
from cutcard.runtime.runner.runner import Runner
from cutcard.sim.campaign.play import RecordingView
from cutcard.sim.campaign.setups import PLAYERS
from cutcard.sim.campaign.simulated.bank import Bank, BankLink
from cutcard.sim.campaign.simulated.disk import Disk
from cutcard.sim.campaign.simulated.readers import Spooler
from cutcard.sim.people import Chance
from cutcard.wording import fill

_RETRY_S = 0.1
_PIT = Viewer.of(LOCAL)


class Life:
    """After a crash the node winds down unheard: nothing more reaches its disk, its wallet or its callers."""

    disk: Disk

    def __init__(
        self,
        config: Config,
        chance: Chance,
        banks: Mapping[str, Bank],
        views: Mapping[str, RecordingView],
        agents: Mapping[str, Spooler],
    ) -> None:
        self.node = Node(config, {})
        self.opened = asyncio.Event()
        self.serving = False
        self._chance = chance
        self._links = {name: BankLink(bank) for name, bank in banks.items()}
        self._views = views
        self._agents = agents
        self._crashed = False
        self._ending = asyncio.Event()
        self.node.failed.add_done_callback(lambda _: self._ending.set())
        self.task = asyncio.create_task(self._live())

    def stop(self) -> None:
        self._ending.set()

    def crash(self) -> None:
        self._crashed = True
        for link in self._links.values():
            link.cut = True
        self.serving = False
        self.disk.fail()
        self.stop()

    def metrics(self) -> list[str]:
        return generate_latest(self.node.registry).decode().splitlines()

    def runner(self, table: str) -> Runner:
        if not (runner := self.node.runner(table) if self.serving else None):
            raise unavailable(phrase("node-unreachable"))
        return runner

    async def command(self, table: str, command: pb.Command) -> Committed | Refused:
        answer: asyncio.Future[Committed | Refused] = asyncio.get_running_loop().create_future()

        def hear(outcome: Committed | Refused) -> None:
            if not answer.done():
                answer.set_result(unavailable(phrase("node-gone")) if self._crashed else outcome)

        # While the service is down, its accounts are closed too.
        self.runner(table)
        bettor = await self.node.bettors.of(command)
        self.runner(table).command(LOCAL.name, command, hear, bettor=bettor)
        return await answer

    def deliver(self, runner: Runner, entries: list[Committed]) -> None:
        for entry in () if self._crashed else entries:
            self._views[runner.id].take(_PIT.update(entry))

    def detach(self, runner: Runner) -> None:
        """The next life takes the subscription up again."""

    async def _live(self) -> None:
        node = self.node
        async with asyncio.TaskGroup() as agents, AsyncExitStack() as stack:
            with (
                patch("cutcard.runtime.node.Committer", self._make_disk),
                patch(
                    "cutcard.wallet.connection.WalletClient",
                    lambda it: self._links[it.url.rpartition("/")[2]],
                ),
            ):
                await node.open(stack)
            for player in PLAYERS:
                if node.accounts.player(player) is None:
                    node.accounts.put_player(Player(player, "", player.partition(":")[2], "token"))
            stack.push_async_callback(node.stop)
            self.opened.set()
            with suppress(StoreFailed):
                await node.start("")
            self.serving = not self._ending.is_set() and not node.failed.done()
            # A table that did not start is left to the watchdog.
            for runner in filter(None, map(node.runner, self._views)) if self.serving else ():
                self._attach(runner, agents.create_task)
            await self._ending.wait()

    def _make_disk(self, *arguments: Any) -> Disk:
        self.disk = Disk(self._chance, Path(self.node.config.data), *arguments)
        return self.disk

    def _attach(self, runner: Runner, start: Callable[[Any], object]) -> None:
        first = self._views[runner.id].sequence + 1
        self.deliver(runner, read_committed(self.node.store, runner.id, first, runner.published))
        runner.subscribers.add(self)
        if isinstance(runner.reader, AgentReader):
            start(self._agents[runner.id].serve(runner.reader))


class LocalDoor:
    """Does what the gRPC handlers do, on whichever life is the present one."""

    def __init__(self, life: Callable[[], Life]) -> None:
        self._life = life

    async def send(self, command: pb.Command) -> pb.Update | pb.Refusal:
        table = getattr(command, command.WhichOneof("kind") or "").table
        while True:
            try:
                outcome = await self._life().command(table, admit(LOCAL, command))
            except Refused as refuse:
                outcome = refuse
            if (refusal := refusal_of(outcome)) is None:
                assert isinstance(outcome, Committed)
                return _PIT.update(outcome)
            if refusal.reason != pb.REASON_UNAVAILABLE:
                return fill(refusal.as_message())
            await asyncio.sleep(_RETRY_S)

    async def state(self, table: str, player: str) -> pb.TableState:
        while True:
            with suppress(Refused):
                runner = self._life().runner(table)
                return Viewer.of(LOCAL, player).state(await runner.ask(runner.state))
            await asyncio.sleep(_RETRY_S)
