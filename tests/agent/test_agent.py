"""The agent's side of the feed, against a gRPC server that each test speaks for, message by message."""

import asyncio
import shutil
import threading
from contextlib import asynccontextmanager, closing
from types import SimpleNamespace

import grpc
import pytest

from cutcard import v1 as pb
from cutcard.agent import Agent, feed
from cutcard.agent.spool import Spool
from cutcard.errors import CutcardError
from cutcard.v1.reader_pb2_grpc import ReaderServiceServicer, add_ReaderServiceServicer_to_server
from cutcard_drivers import port
from cutcard_drivers.codecs import ssi
from cutcard_drivers.line import readable
from cutcard_drivers.port import PortSettings
from tests.drivers.lines import PATIENCE_S, free_port, pseudo_terminal


class Call:
    def __init__(self, context):
        self.context, self.reads = context, []
        self.ending = asyncio.get_running_loop().create_future()

    async def say(self, **fields):
        await self.context.write(pb.FeedResponse(**fields))

    async def hear(self, until):
        """Every read so far, once a message meets the condition."""
        while True:
            request = await self.context.read()
            self.reads += [
                (read.sequence, read.card or pb.ReadKind.Name(read.kind)[10:]) for read in request.reads
            ]
            if until(request):
                return self.reads

    async def hear_reads(self, count):
        return await self.hear(lambda _: len(self.reads) >= count)

    def end(self, code=grpc.StatusCode.UNAVAILABLE):
        self.ending.set_result(code)


class Node(ReaderServiceServicer):
    def __init__(self):
        self.calls = asyncio.Queue()

    async def Feed(self, _, context):
        call = Call(context)
        call.hello = (await context.read()).hello
        self.calls.put_nowait(call)
        await context.abort(await call.ending, "the test said so")

    async def accept(self, stored=0):
        call = await self.calls.get()
        await call.say(stored=stored)
        return call


@asynccontextmanager
async def serving():
    node, server = Node(), grpc.aio.server()
    add_ReaderServiceServicer_to_server(node, server)
    node.address = f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
    await server.start()
    try:
        yield node
    finally:
        await server.stop(None)


@pytest.fixture
async def node():
    async with serving() as node:
        yield node


@pytest.fixture
def line():
    with pseudo_terminal() as ends:
        yield ends


@pytest.fixture
def start(node, line, tmp_path):
    def start(protocol="beetek", addresses=None, **options):
        settings = PortSettings(protocol, line[1])
        return Agent("t1", settings, tmp_path / "spool", addresses or [node.address], **options)

    return start


def draw(line, *cards):
    line[0].write("".join(f"[Game]<Card:{card.upper()}>" for card in cards).encode())


async def test_what_was_not_stored_is_sent_again_and_nothing_else(node, line, start):
    async with start(token="sesame") as agent:
        call = await node.accept()
        assert ("authorization", "Bearer sesame") in call.context.invocation_metadata()
        draw(line, "As", "2s")
        assert await call.hear_reads(3) == [(1, "GAP"), (2, "As"), (3, "2s")]
        call.end()
        draw(line, "3s")
        again = await node.accept(stored=2)
        assert again.hello == call.hello
        assert await again.hear_reads(2) == [(3, "2s"), (4, "3s")]
        await again.say(stored=4, probe=1)
        await again.hear(lambda request: request.heartbeat.probe == 1)
        assert agent.waiting == 0


async def test_a_probe_is_answered_after_the_reads_seen_before_it(node, line, start):
    async with start():
        call = await node.accept()
        for probe in range(1, 31):
            draw(line, "As", "2s")
            await call.say(probe=probe)
            reads = await call.hear(lambda request, probe=probe: request.heartbeat.probe == probe)
            assert len(reads) == 1 + 2 * probe


async def test_a_backlog_goes_in_batches_before_the_first_heartbeat(node, start, tmp_path):
    with closing(Spool(tmp_path / "spool" / "t1.spool")) as spool:
        for _ in range(501):
            spool.append(pb.Read(kind=pb.READ_KIND_CARD, card="As"))
    async with start():
        call = await node.accept()
        first, second = await call.context.read(), await call.context.read()
    assert (len(first.reads), first.HasField("heartbeat")) == (500, False)
    assert [read.kind for read in second.reads] == [pb.READ_KIND_CARD, pb.READ_KIND_GAP]
    assert second.heartbeat.reader_up


async def test_a_lost_port_is_a_gap_and_then_a_heartbeat(node, line, start):
    async with start():
        call = await node.accept()
        await call.hear(lambda request: request.heartbeat.reader_up)
        line[0].close()
        assert await call.hear(lambda request: not request.heartbeat.reader_up) == [(1, "GAP"), (2, "GAP")]


async def test_ssi_is_acknowledged_without_the_service_and_not_doubled_by_a_restart(node, line, start):
    for resent in (0, 1):
        async with start("ssi", [f"127.0.0.1:{free_port()}"]):
            line[0].write(ssi.packet(0xF3, 0, resent, b"\x031010"))
            assert await asyncio.to_thread(line[0].read, 1) == b"\0"
            assert await asyncio.to_thread(line[0].read, 64) == ssi.ACK
    async with start("ssi"):
        call = await node.accept()
        assert await call.hear_reads(4) == [(1, "GAP"), (2, "As"), (3, "GAP"), (4, "GAP")]


async def test_a_read_that_cannot_be_spooled_is_not_acknowledged_and_stops_the_agent(line, start):
    with pytest.raises(CutcardError, match="cannot write the spool"):
        async with start("ssi") as agent:
            agent._spool._db.execute("PRAGMA query_only = ON")
            line[0].write(ssi.packet(0xF3, 0, 0, b"\x031010"))
            await agent.wait()
    assert not readable([line[0].fileno()], 0)


async def test_a_slow_disk_does_not_double_a_card_that_stays_in_view(node, line, start, monkeypatch):
    # The port's clock moves only when the test says: 0.3 s for each repeat that the scanner sends.
    clock = SimpleNamespace(now_s=0.0)
    monkeypatch.setattr(port, "time", SimpleNamespace(monotonic=lambda: clock.now_s))
    disk, append = threading.Event(), Spool.append
    async with start("barcode") as agent:
        call = await node.accept()
        monkeypatch.setattr(Spool, "append", lambda *arguments: disk.wait() and append(*arguments))
        try:
            for _ in range(4):
                line[0].write(b"1010\r")
                heard = threading.Event()
                agent._port.sync(heard.set)
                assert await asyncio.to_thread(heard.wait, PATIENCE_S)
                clock.now_s += 0.3
        finally:
            disk.set()
        line[0].write(b"4130\r")
        assert await call.hear_reads(3) == [(1, "GAP"), (2, "As"), (3, "Kd")]


async def test_a_journal_that_has_forgotten_the_stream_gets_a_gap_first(node, line, start):
    async with start():
        call = await node.accept()
        draw(line, "As", "2s")
        await call.hear_reads(3)
        await call.say(stored=2)
        call.end()
        await node.accept(stored=0)
        renewed = await node.accept()
        assert renewed.hello.stream != call.hello.stream
        assert await renewed.hear_reads(2) == [(1, "GAP"), (2, "2s")]


async def test_a_spool_put_back_from_a_copy_does_not_reuse_its_numbers(node, line, start, tmp_path):
    Spool(tmp_path / "spool" / "t1.spool").close()
    shutil.copytree(tmp_path / "spool", tmp_path / "copy")
    async with start():
        first = await node.accept()
        await first.hear_reads(1)
    shutil.copytree(tmp_path / "copy", tmp_path / "spool", dirs_exist_ok=True)
    async with start():
        await node.accept(stored=1)
        renewed = await node.accept()
        assert renewed.hello.stream != first.hello.stream
        assert (await renewed.hear_reads(1))[0] == (1, "GAP")


@pytest.mark.parametrize("answers_hello", [False, True])
async def test_dead_and_stuck_nodes_are_left_for_the_next(node, start, monkeypatch, answers_hello):
    monkeypatch.setattr(feed, "_ANSWER_TIMEOUT_S", 0.5)
    monkeypatch.setattr(feed, "HEARTBEAT_S", 0.1)
    async with serving() as stuck, start(addresses=[f"127.0.0.1:{free_port()}", stuck.address, node.address]):
        await (stuck.accept() if answers_hello else stuck.calls.get())
        assert (await node.calls.get()).hello.table == "t1"


async def test_a_refusal_stops_the_agent_only_at_the_start(node, start):
    async with start() as agent:
        (await node.calls.get()).end(grpc.StatusCode.UNAUTHENTICATED)
        with pytest.raises(CutcardError, match="refused the agent: the test said so"):
            await agent.wait()
    async with start() as agent:
        call = await node.accept()
        await agent.connected.wait()
        call.end(grpc.StatusCode.UNAUTHENTICATED)
        assert len(await (await node.accept()).hear_reads(2)) == 2


@pytest.mark.parametrize(
    ("table", "address", "message"),
    [("../t1", "127.0.0.1:1", "not a table id"), ("t1", "pit", "write HOST:PORT")],
)
def test_wrong_arguments_are_named(table, address, message, tmp_path):
    with pytest.raises(CutcardError, match=message):
        Agent(table, PortSettings("beetek", "/dev/null"), tmp_path, [address])
