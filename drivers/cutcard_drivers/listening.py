"""Holds a reader's port for an installer's tool, and hands over what it hears in turn."""

import queue
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Self

from cutcard_drivers import DriverError
from cutcard_drivers.events import Kind, ReaderEvent
from cutcard_drivers.port import PortSettings, ReaderPort

_MAX_QUEUED = 10_000


class Listener:
    """Entering raises DriverError if the port cannot be opened. A later loss is told to `on_link`."""

    def __init__(self, settings: PortSettings, on_link: Callable[[str], None]) -> None:
        self._on_link = on_link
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

    def hear(self, idle_s: float | None = None) -> Iterator[ReaderEvent | bytes]:
        """Bytes as they come, each followed by its events, until Ctrl-C or a silence after a card."""
        with suppress(KeyboardInterrupt, queue.Empty):
            timeout_s = None
            while True:
                match self._heard.get(timeout=timeout_s):
                    case (_, str(why)):
                        self._on_link(why)
                    case bytes(data):
                        yield data
                    case ReaderEvent() as event:
                        yield event
                        self._port.stored(event)
                        if event.kind is Kind.CARD:
                            timeout_s = idle_s
