"""One call to `ReaderService.Feed`: the spool's reads go out, and word of what is stored comes back."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress

import grpc

from cutcard import v1 as pb
from cutcard.agent.spool import Spool
from cutcard.client.failures import Unavailable, from_status
from cutcard.errors import CutcardError
from cutcard.v1.reader_pb2_grpc import ReaderServiceStub

# Probes keep the order of reads, so this only shows that the agent is there. A node hears it from each table.
HEARTBEAT_S = 3.0
_MAX_BATCH = 500
# Pings find a frozen process. This finds a node that answers them and does nothing else.
_ANSWER_TIMEOUT_S = 5.0


class Displaced(CutcardError):
    """The table takes its cards from another agent, or from none."""


class FeedCall:
    """`sync(done)` must call `done` on the loop, once every read seen so far is in the spool."""

    def __init__(
        self,
        channel: grpc.aio.Channel,
        metadata: tuple[tuple[str, str], ...],
        spool: Spool,
        reader_up: Callable[[], bool],
        sync: Callable[[Callable[[], None]], None],
    ) -> None:
        self._call = ReaderServiceStub(channel).Feed(metadata=metadata)
        self._spool = spool
        self._reader_up = reader_up
        self._sync = sync
        self._news = asyncio.Event()
        self._probe_asked = self._probe_synced = 0
        self._owed_since_s = 0.0
        self.sent = 0

    async def open(self, table: str) -> int:
        """Say hello, and learn the last read of the spool's stream that the journal has."""
        try:
            async with asyncio.timeout(_ANSWER_TIMEOUT_S):
                await self._write(pb.FeedRequest(hello=pb.Hello(table=table, stream=self._spool.stream)))
                response = await self._read()
        except TimeoutError:
            raise Unavailable(f"no answer in {_ANSWER_TIMEOUT_S:g} s") from None
        self._take_probe(response.probe)
        return response.stored

    async def run(self, until: Coroutine[None, None, None]) -> None:
        """Carry reads until that returns. A failed call raises `Unavailable`, `Refused` or `Displaced`."""
        self.sent = self._spool.stored
        tasks = [asyncio.create_task(work) for work in (self._listen(), self._speak(), until)]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            outcomes = await asyncio.gather(*tasks, return_exceptions=True)
        for outcome in outcomes:
            if isinstance(outcome, Exception):
                raise outcome

    def wake(self) -> None:
        """There is a new read, or the port has opened or closed."""
        self._news.set()

    def close(self) -> None:
        self._call.cancel()

    async def _listen(self) -> None:
        while True:
            response = await self._read()
            self._owed_since_s = time.monotonic()
            self._spool.trim(min(response.stored, self.sent))
            self._take_probe(response.probe)

    def _take_probe(self, probe: int) -> None:
        def synced() -> None:
            self._probe_synced = max(self._probe_synced, probe)
            self.wake()

        if probe > self._probe_asked:
            self._probe_asked = probe
            self._sync(synced)

    async def _speak(self) -> None:
        while True:
            self._news.clear()
            if self._spool.stored >= self.sent:
                self._owed_since_s = time.monotonic()
            elif time.monotonic() - self._owed_since_s > _ANSWER_TIMEOUT_S:
                raise Unavailable(f"no read was stored in {_ANSWER_TIMEOUT_S:g} s")
            request = pb.FeedRequest(reads=self._spool.after(self.sent, _MAX_BATCH))
            self.sent += len(request.reads)
            # A heartbeat vouches for every read before it, so it goes only with the end of a backlog.
            if len(request.reads) == _MAX_BATCH:
                await self._write(request)
                continue
            request.heartbeat.CopyFrom(pb.Heartbeat(reader_up=self._reader_up(), probe=self._probe_synced))
            await self._write(request)
            with suppress(TimeoutError):
                async with asyncio.timeout(HEARTBEAT_S):
                    await self._news.wait()

    async def _write(self, request: pb.FeedRequest) -> None:
        # Reading tells why the call failed.
        with suppress(grpc.aio.AioRpcError, asyncio.InvalidStateError):
            await self._call.write(request)

    async def _read(self) -> pb.FeedResponse:
        try:
            response = await self._call.read()
        except grpc.aio.AioRpcError as error:
            if error.code() == grpc.StatusCode.FAILED_PRECONDITION:
                raise Displaced(from_status(error)) from None
            raise from_status(error) from None
        if not isinstance(response, pb.FeedResponse):
            raise Unavailable("the service ended the feed")
        return response
