"""The Angel Eye II-EX shoe: numbered frames with an XOR check, each sent three times."""

import re
from functools import reduce
from operator import xor

from cutcard_drivers.driver import Codec, Driver, Voice
from cutcard_drivers.events import MAX_RAW_BYTES, Kind, ReaderEvent

_START, _END = 0x05, 0x03
_COPIES = 3
_MAX_FRAME_BYTES = 64
_HEAD = re.compile(rb"\x05[0-9]")
# A break on the line reads as NUL, which the XOR cannot see.
_SHAPE = re.compile(rb"\x05[0-9](?![DdE].*\x00)[^\x00]", re.DOTALL)
_TAIL = re.compile(rb"\x03[0-9A-F]{2}")
_WITHHELD = 0x80
_CARDS = {
    0x80 | suit_number << 4 | rank_number: rank + suit
    for suit_number, suit in enumerate("dcsh", 1)
    for rank_number, rank in enumerate("A23456789TJQK", 1)
}
_UNREADABLE = 1
_ERRORS = {
    2: "overdraw",
    3: "button",
    4: "card pushed back",
    5: "card pushed back",
    6: "code mismatch",
    7: "timeout",
}
_STATUSES = {
    "P": "standby",
    "I": "a withheld card was told",
    "i": "a withheld card was told",
    "e": "error cleared",
    "G": "baccarat result",
    "L": "lock",
    "M": "setting",
}


def _check(body: bytes) -> bytes:
    return b"%02X" % reduce(xor, body, 0)


class AngelCodec(Codec):
    # The next frame's number shows whether noise hid one.
    harmless_noise_bytes = MAX_RAW_BYTES

    def __init__(self) -> None:
        self._buffer = bytearray()
        self._last = b""
        self._copies_due = 0  # Of the last good frame.
        self._damaged = 0  # Frames seen in pieces since the last good one.
        self._next_number: int | None = None  # Unknown after a gap that has been reported.
        self._copies_after_pause: int | None = None

    def feed(self, data: bytes, now_s: float | None = None) -> list[ReaderEvent]:
        events: list[ReaderEvent] = []
        buffer = self._buffer
        for byte in data:
            buffer.append(byte)
            if frame := self._frame_at_end():
                events += self._discard(len(buffer) - len(frame))
                events += self._accept(frame)
                buffer.clear()
            elif len(buffer) >= 4 * _MAX_FRAME_BYTES:
                events += self._discard(3 * _MAX_FRAME_BYTES)
        return events

    def flush(self) -> list[ReaderEvent]:
        events = self._discard(len(self._buffer))
        # The next frame's number would show the loss too, but only once another card had been drawn.
        if self._damaged > self._copies_due:
            events.append(ReaderEvent(Kind.GAP, detail="no copy of a frame arrived whole"))
            self._next_number = None
        self._damaged = self._copies_due = self._copies_after_pause = 0
        return events

    def opened(self) -> None:
        self._next_number = None

    def _frame_at_end(self) -> bytes | None:
        buffer = self._buffer
        if len(buffer) < 6 or buffer[-3] != _END:
            return None
        start = buffer.rfind(_START, -_MAX_FRAME_BYTES, -5)
        if start < 0:
            return None
        frame = bytes(buffer[start:])
        return frame if _SHAPE.match(frame) and frame[-2:] == _check(frame[1:-2]) else None

    def _discard(self, count: int) -> list[ReaderEvent]:
        if not count:
            return []
        raw = bytes(self._buffer[:count])
        del self._buffer[:count]
        self._damaged += max(len(_HEAD.findall(raw)), len(_TAIL.findall(raw)))
        return [ReaderEvent(Kind.NOISE, detail="bytes that are not a whole frame", raw=raw)]

    def _accept(self, frame: bytes) -> list[ReaderEvent]:
        damaged, self._damaged = self._damaged, 0
        if frame == self._last and not self._said_anew():
            self._copies_due = max(0, self._copies_due - damaged - 1)
            return []
        events = []
        if self._skipped(frame, damaged):
            events.append(ReaderEvent(Kind.GAP, detail="the shoe skipped a sequence number"))
        own_damaged = max(0, damaged - self._copies_due)
        self._copies_due = 0 if frame == self._last else max(0, _COPIES - 1 - own_damaged)
        self._last, self._next_number, self._copies_after_pause = frame, int(frame[1:2]) % 9 + 1, None
        return [*events, _event(frame)]

    def _said_anew(self) -> bool:
        """A full set of copies after a pause is a new frame that equals the last, such as a second boot."""
        if self._copies_after_pause is None:
            return False
        self._copies_after_pause += 1
        return self._copies_after_pause == _COPIES

    def _skipped(self, frame: bytes, damaged: int) -> bool:
        number = int(frame[1:2])
        if self._next_number is None or number == 0:
            return damaged >= self._copies_due + _COPIES
        return number != self._next_number


def _event(frame: bytes) -> ReaderEvent:
    letter, payload = chr(frame[2]), frame[3:-3]
    match letter:
        case "D" | "d" if len(payload) == 2 and payload[1] in _CARDS:
            return ReaderEvent(Kind.CARD, card=_CARDS[payload[1]], raw=frame)
        case "D" | "d" if payload[1:] == bytes([_WITHHELD]):
            detail = "the shoe withheld the card: set it to tell each card as it is drawn"
            return ReaderEvent(Kind.MISREAD, detail=detail, raw=frame)
        case "D" | "d":
            return ReaderEvent(Kind.MISREAD, detail="the shoe drew a card that has no known code", raw=frame)
        case "R":
            # Public decoders disagree on whether a card comes out with it.
            detail = "the shoe reported a redeal, and a card may have come out"
            return ReaderEvent(Kind.MISREAD, detail=detail, raw=frame)
        case "E":
            code = payload[0] & 0x3F if payload else 0
            if code == _UNREADABLE:
                return ReaderEvent(Kind.MISREAD, detail="the shoe could not read a card", raw=frame)
            return ReaderEvent(Kind.ALARM, detail=f"shoe error: {_ERRORS.get(code, 'unknown')}", raw=frame)
        case "C":
            return ReaderEvent(Kind.CUT_CARD, raw=frame)
        case "S":
            return ReaderEvent(Kind.STATUS, detail="boot", raw=frame, restarted=True)
        case _:
            return ReaderEvent(Kind.STATUS, detail=_STATUSES.get(letter, "unknown frame"), raw=frame)


class AngelVoice(Voice):
    copies = _COPIES
    has_cut_card = True
    has_checksum = True

    def __init__(self) -> None:
        self._number = 0
        self._bytes = {card: byte for byte, card in _CARDS.items()}

    def card(self, card: str) -> bytes:
        return self._frame(b"D" + bytes([0xC0, self._bytes[card]]))

    def misread(self) -> bytes:
        return self._frame(b"E" + bytes([0x80 | _UNREADABLE]))

    def cut_card(self) -> bytes:
        return self._frame(b"C")

    def repeat(self, frame: bytes) -> bytes:
        return frame

    def _frame(self, content: bytes) -> bytes:
        self._number = self._number % 9 + 1
        body = b"%d%b%c" % (self._number, content, _END)
        return bytes([_START]) + body + _check(body)


DRIVER = Driver("Angel Eye II-EX (experimental for blackjack)", 4800, lambda _: AngelCodec(), AngelVoice)
