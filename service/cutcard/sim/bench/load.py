"""Plays puppets against a service through its real API: feeds, command streams and subscribers."""

import asyncio
import itertools
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, closing
from typing import Any

import grpc

from cutcard import v1 as pb
from cutcard.accounts.opening import open_accounts
from cutcard.agent.feed import HEARTBEAT_S
from cutcard.api.access.tokens import new_token
from cutcard.api.services.gateway import MAX_COMMANDS_IN_A_BATCH
from cutcard.errors import CutcardError
from cutcard.sim.bench.puppet import Puppet, Step
from cutcard.v1.gateway_service_pb2_grpc import GatewayServiceStub
from cutcard.v1.reader_pb2_grpc import ReaderServiceStub
from cutcard.v1.table_service_pb2_grpc import TableServiceStub

# Each channel is a connection of its own, as each agent's would be.
_OPTIONS = (("grpc.use_local_subchannel_pool", 1), ("grpc.enable_http_proxy", 0))


def make_tokens(location: str) -> dict[str, str]:
    tokens = {}
    with closing(open_accounts(location)) as accounts:
        for role in ("gateway", "dealer", "supervisor", "agent"):
            tokens[role], token = new_token(role, role)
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


class Post:
    """One table, played a step at a time."""

    def __init__(self, table: str, gateway: Outlet, dealer: Outlet) -> None:
        self.puppet = Puppet(table)
        self._outlets = (gateway, dealer)
        self._awaited = 1
        self._arrived = asyncio.Event()
        self.arrived_s = 0.0
        # By default through a feed; a table with a serial port replaces it.
        self.draw: Callable[[str], None]

    async def step(self, *, burst: bool = False) -> list[Step]:
        """Returns once the subscriber has heard of it."""
        steps = self.puppet.steps(burst=burst)
        # The dealer closes the betting on another stream, and must not overtake the bets.
        for _, group in itertools.groupby(steps, lambda step: isinstance(step, tuple) and step[1]):
            self._awaited = self.puppet.sequence
            for step in group:
                self._awaited += 1
                if isinstance(step, str):
                    self.draw(step)
                else:
                    self._outlets[step[1]].put(step[0])
            await self.caught_up()
        return steps

    async def caught_up(self) -> None:
        if self.puppet.sequence < self._awaited:
            self._arrived.clear()
            await self._arrived.wait()

    def hear(self, news: pb.Update | pb.TableState) -> None:
        if isinstance(news, pb.Update):
            self.puppet.see(news)
        else:
            self.puppet.start_from(news)
        if self.puppet.sequence >= self._awaited:
            self.arrived_s = time.monotonic()
            self._arrived.set()


class Load:
    def __init__(self, tokens: Mapping[str, str], stack: AsyncExitStack, tasks: asyncio.TaskGroup) -> None:
        self.posts: list[Post] = []
        self._headers = {role: (("authorization", f"Bearer {token}"),) for role, token in tokens.items()}
        self._stack = stack
        self._tasks = tasks

    async def add(self, address: str, tables: Sequence[str], *, feeds: bool, one_stream: bool) -> None:
        """With `one_stream` the tables share a batched subscription. Otherwise each has its own."""
        channel = self._channel(address)
        gateway, dealer = (self._commands(channel, role) for role in ("gateway", "dealer"))
        posts = {table: Post(table, gateway, dealer) for table in tables}
        self.posts += posts.values()
        watching = TableServiceStub(channel)
        if one_stream:
            self._run(self._watch_all(watching, posts))
        for table, post in posts.items():
            if feeds:
                await self._feed(address, table, post)
            if not one_stream:
                self._run(self._watch(watching, table, post))
            await post.caught_up()

    def _channel(self, address: str) -> grpc.aio.Channel:
        channel = grpc.aio.insecure_channel(address, _OPTIONS)
        self._stack.push_async_callback(channel.close)
        return channel

    def _run(self, work: Awaitable[None]) -> None:
        async def checked() -> None:
            try:
                await work
            except grpc.aio.AioRpcError as error:
                raise CutcardError(f"the service gave out: {error.details()}") from None
            except asyncio.InvalidStateError:
                # A write on a stream that has ended. Its reader says why.
                return

        self._stack.callback(self._tasks.create_task(checked()).cancel)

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

        self._run(write())
        self._run(read())
        return outlet

    async def _feed(self, address: str, table: str, post: Post) -> None:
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

        post.draw = draw
        self._run(write())
        self._run(read())

    async def _watch(self, stub: Any, table: str, post: Post) -> None:
        async for message in stub.WatchTable(
            pb.WatchTableRequest(table=table), metadata=self._headers["gateway"]
        ):
            post.hear(message.update if message.HasField("update") else message.state)

    async def _watch_all(self, stub: Any, posts: Mapping[str, Post]) -> None:
        request = pb.WatchTablesRequest(cursors=[pb.Cursor(table=table) for table in posts])
        async for batch in stub.WatchTables(request, metadata=self._headers["gateway"]):
            for news in (*batch.updates, *batch.states):
                posts[news.table].hear(news)


@asynccontextmanager
async def open_load(tokens: Mapping[str, str]) -> AsyncIterator[Load]:
    """Any refusal or broken stream ends the block with a CutcardError."""
    try:
        async with asyncio.TaskGroup() as tasks, AsyncExitStack() as stack:
            yield Load(tokens, stack, tasks)
    except* CutcardError as failures:
        raise failures.exceptions[0] from None
