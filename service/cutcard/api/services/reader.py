"""The RPC by which an agent sends a table's reads."""

import asyncio
from collections.abc import AsyncIterator

from cutcard import v1 as pb
from cutcard.api.access.admission import MAX_ID_LENGTH, check_text
from cutcard.api.locating import locate
from cutcard.api.rpc import Call, rpc
from cutcard.blackjack.rules.cards import VALUE
from cutcard.phrases import phrase
from cutcard.refusal import Refused, bad_request, unavailable
from cutcard.runtime.readers.remote import AgentConnection, AgentReader
from cutcard_drivers.events import MAX_RAW_BYTES

MAX_READS_IN_A_MESSAGE = 500
MAX_TAG_BYTES = 32
SILENCE_S = 10.0
_KINDS = frozenset(pb.ReadKind.values()) - {pb.READ_KIND_UNSPECIFIED}


@rpc("cutcard.v1.ReaderService/Feed", pb.ROLE_AGENT)
async def feed_table(call: Call, first: pb.FeedRequest) -> None:
    if not first.HasField("hello"):
        raise bad_request("a feed must start with hello")
    check_text("hello.stream", first.hello.stream, MAX_ID_LENGTH, required=True)
    place = await locate(call, first.hello.table)
    if isinstance(place, str):
        return await _relay(call, place, first)
    reader = place.reader
    if not isinstance(reader, AgentReader):
        raise Refused(
            pb.REASON_NOT_DUE, f"table {place.id} takes no agent: its config needs reader = {{agent = true}}"
        )
    connection = reader.attach(first.hello.stream)
    try:
        async with asyncio.TaskGroup() as tasks:
            telling = tasks.create_task(_tell(call, reader, connection))
            async for request in _requests(call, first):
                await reader.take(connection, request)
            telling.cancel()
    finally:
        reader.detach(connection)


async def _relay(call: Call, address: str, first: pb.FeedRequest) -> None:
    # A bad request must end this call, so the requests are read here and go on through a queue.
    passing: asyncio.Queue[pb.FeedRequest] = asyncio.Queue(1)

    async def passed() -> AsyncIterator[pb.FeedRequest]:
        while True:
            yield await passing.get()

    async def answer() -> None:
        async for response in call.stream_from_peer(address, feed_table, passed()):
            await call.send(response)
        raise unavailable(phrase("node-gone"))

    async with asyncio.TaskGroup() as tasks:
        answering = tasks.create_task(answer())
        async for request in _requests(call, first):
            await passing.put(request)
        answering.cancel()


async def _tell(call: Call, reader: AgentReader, connection: AgentConnection) -> None:
    while True:
        await connection.news.wait()
        connection.news.clear()
        if connection.ended:
            raise connection.ended
        await call.send(pb.FeedResponse(stored=reader.stored, probe=connection.probe))


async def _requests(call: Call, request: pb.FeedRequest | None) -> AsyncIterator[pb.FeedRequest]:
    while request is not None:
        _check(request)
        yield request
        try:
            async with asyncio.timeout(SILENCE_S):
                request = await call.receive()
        except TimeoutError:
            raise unavailable(phrase("agent-was-silent", seconds=round(SILENCE_S))) from None


def _check(request: pb.FeedRequest) -> None:
    if len(request.reads) > MAX_READS_IN_A_MESSAGE:
        raise Refused(pb.REASON_LIMIT_EXCEEDED, f"a message holds at most {MAX_READS_IN_A_MESSAGE} reads")
    for read in request.reads:
        read.DiscardUnknownFields()
        if read.kind not in _KINDS or not 0 < read.sequence < 2**63:
            raise bad_request("a read needs a kind, and a sequence number from 1")
        if read.card not in (VALUE if read.kind == pb.READ_KIND_CARD else ("",)):
            raise bad_request(f"read {read.sequence}: only a card's read has a card, written like As or Td")
        if len(read.raw) > MAX_RAW_BYTES:
            raise bad_request(f"read {read.sequence} has more than the limit of {MAX_RAW_BYTES} raw bytes")
        if read.HasField("physical"):
            if not 0 < len(read.physical.tag) <= MAX_TAG_BYTES:
                raise bad_request(
                    f"read {read.sequence}: a physical card's tag has 1 to {MAX_TAG_BYTES} bytes"
                )
            check_text("a card's set", read.physical.card_set, MAX_ID_LENGTH)
        if read.detail:
            check_text("a read's detail", read.detail, 200)


RPCS = (feed_table,)
