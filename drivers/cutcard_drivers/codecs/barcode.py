"""A serial scanner that prints one code to a line. A code names a face, so repeats are told by time."""

import re
from pathlib import Path

from cutcard_drivers.card_table import NO_READ, STANDARD, load
from cutcard_drivers.codecs.lines import LineCodec
from cutcard_drivers.driver import CardTable, Driver, Voice
from cutcard_drivers.events import Kind, ReaderEvent
from cutcard_drivers.framing import PADDING, PLAIN, Framing

DEBOUNCE_S = 0.5
UNKNOWN_CODE = "the code is not in the card table"
STANDARD_CODES = {card: code.encode() for code, card in STANDARD.items()}

_AIM_PREFIX = re.compile(r"\A\][A-Za-z][0-9A-Za-z]")


def read_code(text: bytes, table: CardTable, raw: bytes) -> ReaderEvent:
    """The card that a scanned code stands for, or a misread."""
    scanned = text.strip(PADDING).decode("ascii", errors="replace").upper()
    code = _AIM_PREFIX.sub("", scanned)
    if card := table.get(scanned) or table.get(code):
        return ReaderEvent(Kind.CARD, card=card, raw=raw)
    detail = "the scanner could not read a card" if code == NO_READ else UNKNOWN_CODE
    return ReaderEvent(Kind.MISREAD, detail=detail, raw=raw)


class BarcodeCodec(LineCodec):
    def __init__(self, table: CardTable, framing: Framing = PLAIN) -> None:
        self._table = table
        self._code_lengths = range(min(map(len, table)), max(map(len, table)) + 1)
        self._repeat_s = framing.repeat_s(DEBOUNCE_S)
        self._in_view: dict[Kind, tuple[bytes, float]] = {}
        super().__init__(framing, min(len(NO_READ), self._code_lengths[0]))

    def knows(self, code: bytes) -> bool:
        return read_code(code, self._table, b"").kind is Kind.CARD

    def could_be_code(self, text: bytes) -> bool:
        has_digit = any(byte in b"0123456789" for byte in text)
        return text.upper() == NO_READ.encode() or (has_digit and len(text) >= self._code_lengths[0] - 1)

    def _is_whole(self, code: bytes) -> bool:
        return self.knows(code) and len(code) >= self._code_lengths[-1]

    def _read(self, code: bytes, raw: bytes, now_s: float | None) -> list[ReaderEvent]:
        read = read_code(code, self._table, raw)
        return [] if self._still_in_view(read.kind, code, now_s) else [read]

    def _still_in_view(self, kind: Kind, code: bytes, now_s: float | None) -> bool:
        """Each repeat restarts the wait, and a failed read between two repeats does not end it."""
        if now_s is None:
            return False
        last = self._in_view.get(kind)
        repeated = last is not None and last[0] == code and now_s - last[1] < self._repeat_s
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


def _codec(table: Path | None, framing: Framing) -> BarcodeCodec:
    return BarcodeCodec(load(table) if table else STANDARD, framing)


DRIVER = Driver("barcode scanner", 9600, BarcodeCodec, BarcodeVoice, uses_card_table=True, line_codec=_codec)
