"""What `barcode` and `rfid` share: finding the code in each line, and accounting for all other bytes."""

import re
from abc import abstractmethod

from cutcard_drivers import DriverError
from cutcard_drivers.driver import Codec
from cutcard_drivers.events import Kind, ReaderEvent
from cutcard_drivers.framing import LINE_ENDS, PADDING, Framing, as_sent

_MAX_LINE_BYTES = 256
_PRINTABLE = bytes(range(0x20, 0x7F))
_TRACE_OF_A_CODE = re.compile(rb"[0-9A-Za-z][^0-9A-Za-z]?[0-9A-Za-z]")


class LineCodec(Codec):
    def __init__(self, framing: Framing, shortest_code: int) -> None:
        self._prefix = as_sent(framing.prefix)
        self._ignored = {as_sent(line) for line in framing.ignore}
        self._shortest_code = shortest_code
        self._line = bytearray()
        self._dropped_a_code = False  # From the start of a line too long to hold.
        if any(self.knows(self.without_prefix(line)) for line in self._ignored):
            raise DriverError("a line to ignore is a card's code, so that card would be lost: leave it out")

    @abstractmethod
    def knows(self, code: bytes) -> bool:
        """Whether it names a card."""

    @abstractmethod
    def could_be_code(self, text: bytes) -> bool:
        """Whether it could be a read, or the remains of one. If not, it is the reader's own talk."""

    def has_form_of_code(self, text: bytes) -> bool:
        """Whether its form alone shows it to be a code, with no card table to ask."""
        return False

    @abstractmethod
    def _is_whole(self, code: bytes) -> bool:
        """Whether it names a card, and cannot be the tail of a longer code."""

    @abstractmethod
    def _read(self, code: bytes, raw: bytes, now_s: float | None) -> list[ReaderEvent]: ...

    def _kept(self, raw: bytes) -> bytes:
        """What an event may hold of these bytes."""
        return raw

    def feed(self, data: bytes, now_s: float | None = None) -> list[ReaderEvent]:
        events: list[ReaderEvent] = []
        for byte in data:
            if byte in LINE_ENDS:
                if self._line or self._dropped_a_code:
                    events += self._end_line(now_s)
                continue
            self._line.append(byte)
            if len(self._line) >= 2 * _MAX_LINE_BYTES:
                dropped = bytes(self._line[:_MAX_LINE_BYTES])
                del self._line[:_MAX_LINE_BYTES]
                self._dropped_a_code = self._dropped_a_code or bool(_TRACE_OF_A_CODE.search(dropped))
                events.append(
                    ReaderEvent(Kind.NOISE, detail="a line that does not end", raw=self._kept(dropped))
                )
        return events

    def flush(self) -> list[ReaderEvent]:
        raw = bytes(self._line)
        self._line.clear()
        return [] if self.ignores(raw) else self._leftover(raw)

    def ignores(self, line: bytes) -> bool:
        text = line.strip(PADDING).upper()
        return not self._dropped_a_code and not self._ignored.isdisjoint((text, self.without_prefix(text)))

    def without_prefix(self, line: bytes) -> bytes:
        """Stray bytes may come before the prefix, but no text. A prefix with no code stays."""
        text = line.strip(PADDING)
        start = text.upper().find(self._prefix) if self._prefix else -1
        before, code = text[:start], text[start + len(self._prefix) :].lstrip(PADDING)
        if start < 0 or not code or before.strip(PADDING)[-1:].isalnum():
            return text
        return before + code

    def _end_line(self, now_s: float | None) -> list[ReaderEvent]:
        raw = bytes(self._line)
        self._line.clear()
        if self.ignores(raw):
            return []
        text = self.without_prefix(raw)
        garbage = text.rstrip(_PRINTABLE)
        code = text[len(garbage) :]
        if not code or ((garbage or self._dropped_a_code) and not self._is_whole(code)):
            # Whatever its bytes, a line with room for a code was a read.
            return self._leftover(raw, is_read=bool(code) or len(text) >= self._shortest_code)
        return self._leftover(garbage) + self._read(code, raw, now_s)

    def _leftover(self, raw: bytes, *, is_read: bool = False) -> list[ReaderEvent]:
        if is_read or self._dropped_a_code or _TRACE_OF_A_CODE.search(raw):
            self._dropped_a_code = False
            detail = "a code was damaged, or its line never ended"
            return [ReaderEvent(Kind.MISREAD, detail=detail, raw=self._kept(raw))]
        if not raw.strip(PADDING):
            return []
        return [ReaderEvent(Kind.NOISE, detail="bytes that are not a code", raw=self._kept(raw))]
