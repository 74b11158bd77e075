"""A real service in the test's own process, and raw calls to it."""

import asyncio
import itertools
import socket
import time
import urllib.request
from contextlib import AsyncExitStack, asynccontextmanager

import grpc
from prometheus_client.parser import text_string_to_metric_families

from cutcard import v1 as pb
from cutcard.api.server import RPCS
from cutcard.config.service import parse_config
from cutcard.launch import start_service
from cutcard_drivers.emulator import EmulatedReader

PATIENCE_S = 60
TABLE = "bj1"
# No timer runs unless a test asks for it.
QUIET_TABLE = {
    "reader": {"emulated": True},
    "burn_cards": 0,
    "timers": {"betting_ms": 0, "offers_ms": 0, "decision_ms": 0, "overdue_ms": 0, "idle_seat_ms": 0},
}
METHODS = {rpc.method.partition("/")[2]: rpc for rpc in RPCS}
_request_ids = itertools.count(1)


async def until(condition, what="the condition"):
    """Polls until the condition, which may be async, gives something true, and returns that."""
    deadline = time.monotonic() + PATIENCE_S
    while True:
        found = condition()
        if found := await found if asyncio.iscoroutine(found) else found:
            return found
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        await asyncio.sleep(0.005)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def reason_of(error):
    return error.trailing_metadata().get("cutcard-reason")


async def refused(call):
    """The error of a call that must fail."""
    try:
        await call
    except grpc.aio.AioRpcError as error:
        return error
    raise AssertionError("the call was not refused")


def kinds(update):
    return [event.WhichOneof("kind") for event in update.events]


def scrape(address):
    """Each sample by `name{label=value,…}`."""
    with urllib.request.urlopen(f"http://{address}/metrics") as response:
        families = list(text_string_to_metric_families(response.read().decode()))
    samples = {}
    for sample in (sample for family in families for sample in family.samples):
        labels = ",".join(f"{name}={value}" for name, value in sorted(sample.labels.items()))
        samples[f"{sample.name}{{{labels}}}" if labels else sample.name] = sample.value
    return samples


class Remote:
    """Calls a service with no retries and no conveniences of the client library."""

    methods = METHODS

    def __init__(self, address, token=None, credentials=None, options=()):
        options = [*options, ("grpc.use_local_subchannel_pool", 1), ("grpc.max_reconnect_backoff_ms", 200)]
        self.channel = (
            grpc.aio.secure_channel(address, credentials, options)
            if credentials
            else grpc.aio.insecure_channel(address, options)
        )
        self.token = token

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        await self.channel.close()

    def call(self, method, request=None, *, token=None, timeout=PATIENCE_S, **fields):
        """`call("PlaceBet", seat=1, …)`. The table and a request id are filled in. Gives gRPC's call."""
        rpc = self.methods[method]
        if request is None and not rpc.streams_requests:
            usual = {"table": TABLE, "request_id": f"r{next(_request_ids)}"}
            known = rpc.request_type.DESCRIPTOR.fields_by_name
            request = rpc.request_type(**{name: usual[name] for name in usual if name in known} | fields)
        kind = "_".join(
            "stream" if side else "unary" for side in (rpc.streams_requests, rpc.streams_responses)
        )
        stub = getattr(self.channel, kind)(
            f"/{rpc.method}", rpc.request_type.SerializeToString, rpc.response_type.FromString
        )
        token = token or self.token
        return stub(
            request, metadata=[("authorization", f"Bearer {token}")] if token else [], timeout=timeout
        )

    async def state(self, table=TABLE, **fields):
        return (await self.call("GetTable", table=table, **fields)).state

    async def due(self, kind, table=TABLE):
        """Waits until that kind of thing is due, and gives the state."""

        async def reached():
            state = await self.state(table)
            return state if state.due.kind == kind else None

        return await until(reached, f"{pb.DueKind.Name(kind)} at {table}")

    async def open_table(self, table=TABLE):
        """Signs a dealer in and loads a shoe. Gives the round that opens."""
        await self.call("SignIn", table=table, dealer="dealer-1")
        await self.call("ChangeShoe", table=table)
        return (await self.due(pb.DUE_KIND_BETS, table)).round

    async def bet(self, seat=1, amount=1000, player="p1", table=TABLE, **fields):
        fields.setdefault("round", (await self.state(table)).round)
        return (
            await self.call("PlaceBet", table=table, seat=seat, amount=amount, player=player, **fields)
        ).update

    async def act(self, act, table=TABLE, **fields):
        fields.setdefault("round", (await self.state(table)).round)
        return (await self.call("Act", table=table, act=pb.Act.Value(f"ACT_{act.upper()}"), **fields)).update

    async def decide(self, choice, player="p1", table=TABLE, **fields):
        prompt = (await self.due(pb.DUE_KIND_DECISION, table)).due.prompt
        choice = pb.Choice.Value(f"CHOICE_{choice.upper()}")
        return (
            await self.call("Decide", table=table, prompt=prompt, player=player, choice=choice, **fields)
        ).update

    async def rule(self, table=TABLE, supervisor="supervisor-1", **kind):
        ruling = pb.Ruling(supervisor=supervisor, reason="the test says so", **kind)
        return (await self.call("Rule", table=table, ruling=ruling)).update

    async def deal(self, reader, cards, table=TABLE):
        """Draws each card, and waits until the table has it."""
        for card in cards.split():
            before = (await self.state(table)).sequence
            reader.present(card)
            async for message in (stream := self.call("WatchTable", table=table, after_sequence=before)):
                if {"card_dealt", "card_set_aside"} & set(kinds(message.update)):
                    break
            stream.cancel()

    async def play_round(self, reader, table=TABLE):
        """Seat 1 wins 1000 with 20 against 17. Gives the result."""
        await self.bet(table=table)
        await self.act("close_betting", table)
        await self.deal(reader, "Ts 9d Kh 8c", table)
        await self.decide("stand", table=table)
        await self.act("reveal", table)
        return next(e.round_ended for e in (await self.act("end", table)).events if e.HasField("round_ended"))


class Rig(Remote):
    def __init__(self, service, readers):
        super().__init__(service.private_address if service.config.security.cert else service.address)
        self.service = service
        self.readers = readers
        self.reader = readers.get(TABLE)

    async def metrics(self):
        return await asyncio.to_thread(scrape, self.service.metrics_address)


def make_config(directory, **config):
    """Table bj1, quiet and emulated, on free ports. Keys are a file's, but `defaults` adds to QUIET_TABLE."""
    defaults = QUIET_TABLE | config.pop("defaults", {})
    usual = {
        "data": "data",
        "listen": "127.0.0.1:0",
        "metrics": "127.0.0.1:0",
        "http": "off",
        "simulated": True,
    }
    return parse_config(usual | {"defaults": defaults, "tables": {TABLE: {}}} | config, directory)


@asynccontextmanager
async def rig(directory, **config):
    config = make_config(directory, **config)
    async with AsyncExitStack() as stack:
        readers = {
            table.id: stack.enter_context(EmulatedReader(table.reader.protocol))
            for table in config.tables.values()
            if table.reader.kind == "emulated"
        }
        ports = {table: reader.address for table, reader in readers.items()}
        service = await stack.enter_async_context(start_service(config, ports=ports))
        yield await stack.enter_async_context(Rig(service, readers))
