"""Holds a reader's port for an installer's tool, and hands over what it hears in turn."""

import math
import queue
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Self

from cutcard_drivers import DriverError
from cutcard_drivers.events import Kind, ReaderEvent
from cutcard_drivers.port import PortSettings, ReaderPort

_MAX_QUEUED = 10_000
# A signal does not always wake a thread that waits on a lock.
_POLL_S = 0.1


class Listener:
    """Entering raises DriverError if the port cannot be opened. A later loss is told to `on_connection`."""

    def __init__(self, settings: PortSettings, on_connection: Callable[[str], None]) -> None:
        self._on_connection = on_connection
        self._stopping = False
        self._heard: queue.Queue[ReaderEvent | bytes | tuple[bool, str]] = queue.Queue(_MAX_QUEUED)
        put = self._heard.put
        self._port = ReaderPort(settings, put, lambda up, why: put((up, why)), on_bytes=put)

    def __enter__(self) -> Self:
        self._port.start()
        match self._heard.get():
            case (False, str(why)):
                self._port.close()
                raise DriverError(why)
        return self

    def __exit__(self, *_: object) -> None:
        self._port.close()

    def stop(self) -> None:
        """End `hear`, after what has been heard so far. Safe in a signal handler."""
        self._stopping = True

    def hear(self, idle_s: float = math.inf) -> Iterator[ReaderEvent | bytes]:
        """Bytes as they come, each followed by its events, until `stop` or a lull after a card."""
        any_card, heard_s = False, 0.0
        while not self._stopping:
            with suppress(queue.Empty):
                for heard in self._next(_POLL_S):
                    any_card = any_card or (isinstance(heard, ReaderEvent) and heard.kind is Kind.CARD)
                    yield heard
                    # A tag that lies on the reader keeps the bytes coming, with nothing new in them.
                    heard_s = time.monotonic() if isinstance(heard, ReaderEvent) else heard_s
            if any_card and time.monotonic() - heard_s > idle_s:
                break
        for _ in range(self._heard.qsize()):
            yield from self._next(0)

    def _next(self, timeout_s: float) -> Iterator[ReaderEvent | bytes]:
        match self._heard.get(timeout=timeout_s):
            case (_, str(why)):
                self._on_connection(why)
            case bytes(data):
                yield data
            case ReaderEvent() as event:
                yield event
                self._port.stored(event)
