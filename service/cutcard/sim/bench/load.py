"""Plays mechanical crews against a service through its real API: feeds, command streams and subscribers."""

import asyncio
import itertools
import secrets
import time
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, closing
from typing import Any

import grpc

from cutcard import v1 as pb
from cutcard.accounts.opening import open_accounts
from cutcard.agent.feed import HEARTBEAT_S
from cutcard.api.access.tokens import new_token
from cutcard.api.services.gateway import MAX_COMMANDS_IN_A_BATCH
from cutcard.errors import CutcardError
from cutcard.sim.people import MECHANICAL, Chance, Crew, Gesture, Move, TableView, request_of
from cutcard.sim.people.moves import role_of
from cutcard.table import SEATS
from cutcard.v1.gateway_service_pb2_grpc import GatewayServiceStub
from cutcard.v1.reader_pb2_grpc import ReaderServiceStub
from cutcard.v1.table_service_pb2_grpc import TableServiceStub

# Measured with these crews, the changes of shoe included.
INPUTS_IN_A_ROUND = 44.1
_OPENING_CARDS = 2 * len(SEATS) + 2
# Each channel is a connection of its own, as each agent's would be.
_OPTIONS = (("grpc.use_local_subchannel_pool", 1), ("grpc.enable_http_proxy", 0))


def make_tokens(location: str, gateways: Iterable[str] = ()) -> dict[str, str]:
    """By name: one named for each role, and one for each further gateway."""
    tokens, roles = {}, {role: role for role in ("gateway", "dealer", "supervisor", "agent")}
    with closing(open_accounts(location)) as accounts:
        for name, role in (roles | dict.fromkeys(gateways, "gateway")).items():
            tokens[name], token = new_token(name, role)
            accounts.add_token(token)
    return tokens


class Outlet:
    """One stream's requests. What is put while a write is under way goes in the next message."""

    def __init__(self, call: Any) -> None:
        self.call = call
        self.waiting: list[Any] = []
        self.news = asyncio.Event()

    def put(self, item: object) -> None:
        self.waiting.append(item)
        self.news.set()

    async def take(self) -> list[Any]:
        await self.news.wait()
        taken, self.waiting = self.waiting[:MAX_COMMANDS_IN_A_BATCH], self.waiting[MAX_COMMANDS_IN_A_BATCH:]
        if not self.waiting:
            self.news.clear()
        return taken


class LoadDriver:
    """Plays one seven-seat table a step at a time. Each move makes exactly one record."""

    def __init__(self, table: str, outlets: Mapping[str, Outlet]) -> None:
        self.view = TableView(table)
        self.arrived_s = 0.0
        # By default through a feed; a table with a serial port replaces it.
        self.draw: Callable[[str], None]
        seats = {seat: (f"{table}-p{seat}",) for seat in SEATS}
        self._crew = Crew(self.view, MECHANICAL, Chance(table), seats)
        self._outlets = outlets
        self._ids = map(f"{secrets.token_hex(4)}-{{}}".format, itertools.count())
        self._turn: deque[Move] = deque()
        self._awaited = 1
        self._arrived = asyncio.Event()

    async def step(self) -> bool:
        """Makes one move, and returns once the subscriber has heard of it. True if it was a card."""
        self._turn = self._turn or deque(self._next_turn())
        await self._make([move := self._turn.popleft()])
        return move is Gesture.DRAW

    async def burst(self) -> None:
        """Makes all the moves that can be known ahead: the seven bets, then the sixteen cards of the deal."""
        betting = self.view.due.kind == pb.DUE_KIND_BETS
        # The dealer closes the betting on another stream, and must not overtake the bets.
        for _, moves in itertools.groupby(self._next_turn(), role_of):
            await self._make(list(moves))
        if betting and self.view.due.kind == pb.DUE_KIND_CARD:
            await self._make([Gesture.DRAW] * _OPENING_CARDS)

    async def caught_up(self) -> None:
        if self.view.sequence < self._awaited:
            self._arrived.clear()
            await self._arrived.wait()

    def hear(self, news: pb.Update | pb.TableState) -> None:
        if isinstance(news, pb.Update):
            self.view.see(news.sequence, news.events)
        else:
            self.view.show(news)
        if self.view.sequence >= self._awaited:
            self.arrived_s = time.monotonic()
            self._arrived.set()

    def _next_turn(self) -> list[Move]:
        if not (moves := self._crew.moves(may_slip=False)):
            raise RuntimeError(
                f"table {self.view.table} has stopped on {pb.DueKind.Name(self.view.due.kind)}"
            )
        return moves

    async def _make(self, moves: Sequence[Move]) -> None:
        self._awaited = self.view.sequence + len(moves)
        for move in moves:
            if isinstance(move, Gesture):
                self.draw(self._crew.shoe.cards.pop())
            else:
                request = request_of(move)
                request.table, request.request_id = self.view.table, next(self._ids)
                self._outlets[role_of(move)].put(move)
        await self.caught_up()


class Load:
    def __init__(self, tokens: Mapping[str, str], stack: AsyncExitStack, tasks: asyncio.TaskGroup) -> None:
        self.drivers: list[LoadDriver] = []
        self._headers = {role: (("authorization", f"Bearer {token}"),) for role, token in tokens.items()}
        self._stack = stack
        self._tasks = tasks
        self._running: list[asyncio.Task[None]] = []

    async def add(self, address: str, tables: Sequence[str], *, feeds: bool, one_stream: bool) -> None:
        """With `one_stream` the tables share a batched subscription. Otherwise each has its own."""
        channel = self._channel(address)
        outlets = {role: self._commands(channel, role) for role in ("gateway", "dealer")}
        drivers = {table: LoadDriver(table, outlets) for table in tables}
        self.drivers += drivers.values()
        watching = TableServiceStub(channel)
        if one_stream:
            self.run(self._watch_all(watching, drivers))
        for table, driver in drivers.items():
            if feeds:
                driver.draw = await self.feed(address, table)
            if not one_stream:
                self.run(self._watch(watching, table, driver))
            await driver.caught_up()

    def commands(self, address: str, name: str) -> Outlet:
        """A stream on a connection of its own."""
        return self._commands(self._channel(address), name)

    def stop(self) -> None:
        for task in self._running:
            task.cancel()

    def _channel(self, address: str) -> grpc.aio.Channel:
        channel = grpc.aio.insecure_channel(address, _OPTIONS)
        self._stack.push_async_callback(channel.close)
        return channel

    def run(self, work: Awaitable[None]) -> None:
        async def checked() -> None:
            try:
                await work
            except grpc.aio.AioRpcError as error:
                raise CutcardError(f"the service gave out: {error.details()}") from None
            except asyncio.InvalidStateError:
                # A write on a stream that has ended. Its reader says why.
                return

        self._running.append(task := self._tasks.create_task(checked()))
        self._stack.callback(task.cancel)

    def _commands(self, channel: grpc.aio.Channel, role: str) -> Outlet:
        outlet = Outlet(GatewayServiceStub(channel).StreamCommands(metadata=self._headers[role]))

        async def write() -> None:
            while True:
                await outlet.call.write(pb.StreamCommandsRequest(commands=await outlet.take()))

        async def read() -> None:
            async for response in outlet.call:
                for answer in response.answers:
                    if answer.HasField("refusal"):
                        raise CutcardError(f"the service gave out: {answer.refusal.message}")

        self.run(write())
        self.run(read())
        return outlet

    async def feed(self, address: str, table: str) -> Callable[[str], None]:
        """Stands in for the table's agent, and gives the way to draw a card."""
        outlet = Outlet(ReaderServiceStub(self._channel(address)).Feed(metadata=self._headers["agent"]))
        await outlet.call.write(pb.FeedRequest(hello=pb.Hello(table=table, stream="bench")))
        numbers = itertools.count((await outlet.call.read()).stored + 1)
        beat = pb.Heartbeat(reader_up=True)
        loop = asyncio.get_running_loop()

        def draw(card: str) -> None:
            raw = f"[Manual Burn Cards]<Card:{card.upper()}>".encode()
            outlet.put(pb.Read(kind=pb.READ_KIND_CARD, card=card, raw=raw, sequence=next(numbers)))

        async def write() -> None:
            while True:
                alarm = loop.call_later(HEARTBEAT_S, outlet.news.set)
                reads = await outlet.take()
                alarm.cancel()
                await outlet.call.write(pb.FeedRequest(reads=reads, heartbeat=beat))

        async def read() -> None:
            while isinstance(response := await outlet.call.read(), pb.FeedResponse):
                if response.probe > beat.probe:
                    beat.probe = response.probe
                    outlet.news.set()

        self.run(write())
        self.run(read())
        return draw

    async def _watch(self, stub: Any, table: str, driver: LoadDriver) -> None:
        async for message in stub.WatchTable(
            pb.WatchTableRequest(table=table), metadata=self._headers["gateway"]
        ):
            driver.hear(message.update if message.HasField("update") else message.state)

    async def _watch_all(self, stub: Any, drivers: Mapping[str, LoadDriver]) -> None:
        request = pb.WatchTablesRequest(cursors=[pb.Cursor(table=table) for table in drivers])
        async for batch in stub.WatchTables(request, metadata=self._headers["gateway"]):
            for news in (*batch.updates, *batch.states):
                drivers[news.table].hear(news)


@asynccontextmanager
async def open_load(tokens: Mapping[str, str]) -> AsyncIterator[Load]:
    """Any refusal or broken stream ends the block with a CutcardError."""
    try:
        async with asyncio.TaskGroup() as tasks, AsyncExitStack() as stack:
            yield Load(tokens, stack, tasks)
    except* CutcardError as failures:
        raise failures.exceptions[0] from None
