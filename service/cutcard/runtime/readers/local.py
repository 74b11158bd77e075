"""The reader whose port this process holds."""

import asyncio
import secrets
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Protocol

from cutcard import v1 as pb
from cutcard.reads import gap_read, read_of
from cutcard.runtime.runner.turns import Job
from cutcard_drivers.events import ReaderEvent
from cutcard_drivers.port import PortSettings, ReaderPort

# Past this many reads not yet on disk, the reader is left to wait.
MAX_READS_IN_FLIGHT = 1_000
_FIRST_TRY_S = 1.0


class Sink(Protocol):
    """The table's end of a reader."""

    def take_read(self, job: Job) -> None: ...

    def set_link(self, up: bool, why: str) -> None: ...


def gap(stream: str, why: str) -> Job:
    """Stands at the head of a new numbering of reads, since a card may have gone by before it."""
    return Job(pb.Input(read=gap_read(why, stream)), time.monotonic())


class LocalReader:
    resends = False

    def __init__(self, settings: PortSettings, sink: Sink, last_raw: bytes = b"") -> None:
        self.stream = f"port-{secrets.token_hex(6)}"
        self._sink = sink
        self._loop = asyncio.get_running_loop()
        self._count = 0
        self._room = threading.Semaphore(MAX_READS_IN_FLIGHT)
        self._tried = asyncio.Event()
        self._closing: asyncio.Future[None] | None = None
        self._closed = False
        self._port = ReaderPort(settings, self._on_event, self._on_connection, last_stored=last_raw)

    def start(self) -> None:
        self._port.start()

    async def first_try(self) -> None:
        """Waits briefly for the port to open, or to fail to."""
        timeout = self._loop.call_later(_FIRST_TRY_S, self._tried.set)
        await self._tried.wait()
        timeout.cancel()

    def sync(self, done: Callable[[], None]) -> None:
        if self._closed:
            done()
        else:
            self._port.sync(partial(self._post, done))

    async def close(self) -> None:
        if self._closing is None:
            self._room.release(MAX_READS_IN_FLIGHT)
            # Its own thread: in a shared pool, ports that hang would keep all the others waiting.
            thread = ThreadPoolExecutor(1, "closing")
            self._closing = self._loop.run_in_executor(thread, self._port.close)
            thread.shutdown(wait=False)
        await asyncio.shield(self._closing)
        self._closed = True

    def _post(self, call: Callable[[], None]) -> None:
        if not self._closed:
            self._loop.call_soon_threadsafe(call)

    def _on_event(self, event: ReaderEvent) -> None:
        self._room.acquire()
        self._count += 1
        read = read_of(event, self.stream, self._count)
        job = Job(pb.Input(read=read), time.monotonic(), partial(self._on_outcome, event))
        self._post(partial(self._sink.take_read, job))

    def _on_outcome(self, event: ReaderEvent, outcome: object) -> None:
        self._room.release()
        if not isinstance(outcome, Exception):
            self._port.stored(event)

    def _on_connection(self, up: bool, why: str) -> None:
        self._post(partial(self._sink.set_link, up, why))
        self._post(self._tried.set)
