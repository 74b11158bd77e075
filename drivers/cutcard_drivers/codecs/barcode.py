"""A serial scanner or RFID reader that prints one code to a line."""

import re

from cutcard_drivers.card_table import NO_READ, STANDARD
from cutcard_drivers.driver import CardTable, Codec, Driver, Voice
from cutcard_drivers.events import Kind, ReaderEvent

DEBOUNCE_S = 0.5
UNKNOWN_CODE = "the code is not in the card table"
STANDARD_CODES = {card: code.encode() for code, card in STANDARD.items()}

_MAX_LINE_BYTES = 256
_AIM_PREFIX = re.compile(r"\A\][A-Za-z][0-9A-Za-z]")
_PADDING = b" \t\x02\x03"
_PRINTABLE = bytes(range(0x20, 0x7F))
_TRACE_OF_A_CODE = re.compile(rb"[0-9A-Za-z][^0-9A-Za-z]?[0-9A-Za-z]")


def read_code(text: bytes, table: CardTable, raw: bytes) -> ReaderEvent:
    """The card that a scanned code stands for, or a misread."""
    scanned = text.strip(_PADDING).decode("ascii", errors="replace").upper()
    code = _AIM_PREFIX.sub("", scanned)
    if card := table.get(scanned) or table.get(code):
        return ReaderEvent(Kind.CARD, card=card, raw=raw)
    detail = "the scanner could not read a card" if code == NO_READ else UNKNOWN_CODE
    return ReaderEvent(Kind.MISREAD, detail=detail, raw=raw)


class BarcodeCodec(Codec):
    def __init__(self, table: CardTable) -> None:
        self._table = table
        self._longest_code = max(map(len, table))
        self._shortest_code = min(len(NO_READ), *map(len, table))
        self._line = bytearray()
        self._dropped_a_code = False  # From the start of a line too long to hold.
        self._in_view: dict[Kind, tuple[bytes, float]] = {}

    def feed(self, data: bytes, now_s: float | None = None) -> list[ReaderEvent]:
        events: list[ReaderEvent] = []
        for byte in data:
            if byte in b"\r\n":
                events += self._end_line(now_s)
                continue
            self._line.append(byte)
            if len(self._line) >= 2 * _MAX_LINE_BYTES:
                dropped = bytes(self._line[:_MAX_LINE_BYTES])
                del self._line[:_MAX_LINE_BYTES]
                self._dropped_a_code = self._dropped_a_code or bool(_TRACE_OF_A_CODE.search(dropped))
                events.append(ReaderEvent(Kind.NOISE, detail="a line that does not end", raw=dropped))
        return events

    def flush(self) -> list[ReaderEvent]:
        events = self._leftover(bytes(self._line))
        self._line.clear()
        return events

    def _end_line(self, now_s: float | None) -> list[ReaderEvent]:
        raw = bytes(self._line)
        text = raw.strip(_PADDING)
        garbage = text.rstrip(_PRINTABLE)
        code = text[len(garbage) :]
        read = read_code(code, self._table, raw)
        # After garbage a short code could be the tail of a longer one, so only a full-length one is trusted.
        whole = read.kind is Kind.CARD and len(code) >= self._longest_code
        if not code or ((garbage or self._dropped_a_code) and not whole):
            # Whatever its bytes, a line with room for a code was a read.
            events = self._leftover(raw, is_read=bool(code) or len(text) >= self._shortest_code)
        else:
            events = self._leftover(garbage)
            if not self._still_in_view(read.kind, code, now_s):
                events.append(read)
        self._line.clear()
        return events

    def _leftover(self, raw: bytes, *, is_read: bool = False) -> list[ReaderEvent]:
        if is_read or self._dropped_a_code or _TRACE_OF_A_CODE.search(raw):
            self._dropped_a_code = False
            return [ReaderEvent(Kind.MISREAD, detail="a code was damaged, or its line never ended", raw=raw)]
        if not raw.strip(_PADDING):
            return []
        return [ReaderEvent(Kind.NOISE, detail="bytes that are not a code", raw=raw)]

    def _still_in_view(self, kind: Kind, code: bytes, now_s: float | None) -> bool:
        """Each repeat restarts the wait, and a failed read between two repeats does not end it."""
        if now_s is None:
            return False
        last = self._in_view.get(kind)
        repeated = last is not None and last[0] == code and now_s - last[1] < DEBOUNCE_S
        if kind is Kind.CARD and not repeated:
            self._in_view.clear()
        self._in_view[kind] = code, now_s
        return repeated


class BarcodeVoice(Voice):
    equal_spacing_s = DEBOUNCE_S + 0.15

    def card(self, card: str) -> bytes:
        return STANDARD_CODES[card] + b"\r\n"

    def misread(self) -> bytes:
        return NO_READ.encode() + b"\r\n"

    def repeat(self, frame: bytes) -> bytes:
        return frame


DRIVER = Driver("barcode scanner or RFID reader", 9600, BarcodeCodec, BarcodeVoice, uses_card_table=True)
