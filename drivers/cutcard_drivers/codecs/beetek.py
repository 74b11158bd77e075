"""The Bee-Tek electronic shoe: `[Mode]<Message>` in ASCII, with no checksum and no dependable line end."""

import re

from cutcard_drivers.card_table import parse_card
from cutcard_drivers.driver import Codec, Driver, Voice
from cutcard_drivers.events import Kind, ReaderEvent

_MAX_FRAME_BYTES = 200
_DEALING_MODES = (b"Game", b"Manual Burn Cards")
_FRAME = re.compile(rb"(?:\[([^\[\]<>]{0,40})\][\s\0]{0,8})?<([^\[\]<>]{0,120})>\Z")
_CARD = re.compile(rb"Card:((?:10|[2-9TJQKA])[SHDC])", re.IGNORECASE)
_STATUS_WORD = re.compile(rb"W0x[0-9A-Fa-f]{1,8}")
_ALARM_CODE = re.compile(rb"Alarm:(E\d{1,2})(?: |\Z)")
# What is left of a card or a failed read that lost its start, its middle or its end.
_TRACE_OF_A_READ = re.compile(rb"\[Ga|\[Man|ame\]|rds\]|<Ca|ard:|[02-9TJQKA][SHDC]>|Not Read|<Game>|\]<Al")
# Plain words, and not what one fault could make of a card's message or a failed read's.
_OTHER_NEWS = re.compile(rb"(?!.?ga|.*(?:card|read|me.?\Z))[a-z][a-z0-9 :=,._-]{2,}", re.IGNORECASE)


class BeetekCodec(Codec):
    def __init__(self) -> None:
        self._buffer = bytearray()

    def feed(self, data: bytes, now_s: float | None = None) -> list[ReaderEvent]:
        events: list[ReaderEvent] = []
        buffer = self._buffer
        for byte in data:
            buffer.append(byte)
            if byte == ord(">") and (frame := self._frame_at_end()):
                events += _leftover(frame.string[: frame.start()])
                events.append(_message(frame[1], frame[2], frame[0]))
                buffer.clear()
            elif len(buffer) >= 2 * _MAX_FRAME_BYTES:
                events += _leftover(bytes(buffer[:_MAX_FRAME_BYTES]))
                del buffer[:_MAX_FRAME_BYTES]
        return events

    def flush(self) -> list[ReaderEvent]:
        events = _leftover(bytes(self._buffer))
        self._buffer.clear()
        return events

    def _frame_at_end(self) -> re.Match[bytes] | None:
        body = self._buffer.rfind(b"<")
        if body < 0:
            return None
        held = bytes(self._buffer)
        return _FRAME.match(held, max(held.rfind(b"[", 0, body), 0)) or _FRAME.match(held, body)


def _message(mode: bytes | None, body: bytes, raw: bytes) -> ReaderEvent:
    dealing = mode in _DEALING_MODES
    if card := _CARD.fullmatch(body):
        if dealing:
            return ReaderEvent(Kind.CARD, card=parse_card(card[1].decode()) or "", raw=raw)
        return ReaderEvent(Kind.MISREAD, detail="a card came without a dealing mode before it", raw=raw)
    if b"card not read" in body.lower() or body == b"Game" or (dealing and body.startswith(b"Alarm:E3")):
        return ReaderEvent(Kind.MISREAD, detail="the shoe could not read a card", raw=raw)
    if _STATUS_WORD.fullmatch(body):
        return ReaderEvent(Kind.STATUS, detail="status word", raw=raw)
    if body.startswith(b"Alarm:") and not _CARD.search(body):
        code = _ALARM_CODE.match(body)
        return ReaderEvent(
            Kind.ALARM, detail=f"shoe alarm {code[1].decode()}" if code else "shoe alarm", raw=raw
        )
    if _TRACE_OF_A_READ.search(b"<" + body + b">"):
        return ReaderEvent(Kind.MISREAD, detail="a card's message was damaged", raw=raw)
    if dealing and not _OTHER_NEWS.fullmatch(body):
        return ReaderEvent(Kind.MISREAD, detail="an unknown message came where a card would", raw=raw)
    return ReaderEvent(Kind.STATUS if mode else Kind.NOISE, detail="unknown message", raw=raw)


def _leftover(raw: bytes) -> list[ReaderEvent]:
    if _TRACE_OF_A_READ.search(raw):
        return [ReaderEvent(Kind.MISREAD, detail="a card's message was damaged or cut short", raw=raw)]
    noise = raw.strip()
    return [ReaderEvent(Kind.NOISE, detail="bytes outside any message", raw=noise)] if noise else []


class BeetekVoice(Voice):
    def card(self, card: str) -> bytes:
        return f"[Manual Burn Cards]<Card:{card.upper()}>\r\n".encode()

    def misread(self) -> bytes:
        return b"[Game]<Alarm:E3 Card Not Read>\r\n"


DRIVER = Driver("Bee-Tek electronic shoe", 9600, lambda _: BeetekCodec(), BeetekVoice)
