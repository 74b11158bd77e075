"""Sets up the log: JSON lines for a collector, readable lines for a terminal."""

import logging
import math
import select
import sys
import time
import traceback
from contextlib import suppress
from typing import TextIO

import structlog
from structlog.typing import EventDict, Processor, WrappedLogger

from cutcard.text import printable

_PATIENCE_S = 0.1


def configure_logging(level: str = "info", stream: TextIO | None = None) -> None:
    stream = stream or sys.stderr
    renderers: list[Processor] = (
        [_defuse, structlog.dev.ConsoleRenderer()]
        if stream.isatty()
        else [structlog.processors.JSONRenderer()]
    )
    writer = _Writer(stream)
    structlog.configure(
        processors=[
            writer.admit,
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso", utc=True),
            *renderers,
        ],
        wrapper_class=structlog.make_filtering_bound_logger(level.lower()),
        logger_factory=lambda *_: writer,
    )
    logging.basicConfig(level=logging.WARNING, handlers=[_Libraries()], force=True)


def fault(error: BaseException) -> dict[str, object]:
    """What the log may say of an unexpected error: its type and its place. Its text could quote a card."""
    frames = traceback.extract_tb(error.__traceback__)[-8:]
    return {"error": type(error).__name__, "at": [f"{at.filename}:{at.lineno} {at.name}" for at in frames]}


def _defuse(_: WrappedLogger, __: str, line: EventDict) -> EventDict:
    return {key: printable(value) if isinstance(value, str) else value for key, value in line.items()}


class _Writer:
    """A full disk, a closed pipe or a collector that has stopped reading must not stop a table."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._is_file = stream.seekable()
        self._dropped = 0
        self._waited_at_s = -math.inf

    def admit(self, _: WrappedLogger, __: str, line: EventDict) -> EventDict:
        if not (self._has_room(0) or self._wait_for_room()):
            self._dropped += 1
            raise structlog.DropEvent
        if self._dropped:
            line["lines_dropped"], self._dropped = self._dropped, 0
        return line

    def _wait_for_room(self) -> bool:
        """It waits once a second at most, and not again for a collector that has let a line be dropped."""
        if self._dropped or time.monotonic() < self._waited_at_s + 1:
            return False
        self._waited_at_s = time.monotonic()
        return self._has_room(_PATIENCE_S)

    def _has_room(self, wait_s: float) -> bool:
        """For 4 kB, which is several times the usual line. A longer one may still have to wait."""
        try:
            return self._is_file or bool(select.select((), (self._stream,), (), wait_s)[1])
        except (OSError, ValueError):
            return False

    def msg(self, line: str) -> None:
        with suppress(OSError, ValueError):
            self._stream.write(line + "\n")
            self._stream.flush()

    debug = info = warning = error = critical = msg


class _Libraries(logging.Handler):
    """Brings the warnings of libraries into the same log."""

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info[1] if record.exc_info else None
        # asyncio's further lines show the failed task, and with it the error's text.
        summary = record.getMessage().partition("\n")[0]
        structlog.get_logger().warning(summary, library=record.name, **(fault(error) if error else {}))
