"""Zebra's Simple Serial Interface: scanned codes in checked packets that the host acknowledges."""

import re
from dataclasses import replace

from cutcard_drivers.card_table import MAX_CODE_CHARS, NO_READ
from cutcard_drivers.codecs.barcode import STANDARD_CODES, read_code
from cutcard_drivers.driver import CardTable, Codec, Driver, Voice
from cutcard_drivers.events import MAX_RAW_BYTES, Kind, ReaderEvent

_SCANNER, _HOST = 0, 4
_OP_ACK, _OP_NAK, _OP_DECODE = 0xD0, 0xD1, 0xF3
_RESENT, _CONTINUED = 1, 2
_CODE_128 = 3
_HEADER_BYTES = 4
_TRIES = 3
_MAX_PACKET_BYTES = 257
_MAX_OUTPUT_BYTES = 64
_TRACE_OF_A_READ = re.compile(rb"\xf3\x00|[0-9A-F]{4}|NR")


def packet(opcode: int, source: int, status: int, data: bytes = b"") -> bytes:
    body = bytes([_HEADER_BYTES + len(data), opcode, source, status]) + data
    return body + (-sum(body) & 0xFFFF).to_bytes(2)


ACK = packet(_OP_ACK, _HOST, 0)
NAK = packet(_OP_NAK, _HOST, 0, b"\x01")


def _marked(frame: bytes, *, resent: bool) -> bytes:
    return packet(frame[1], frame[2], frame[3] & ~_RESENT | resent, frame[4:-2])


def _one_byte_apart(one: bytes, other: bytes) -> bool:
    return len(one) == len(other) and sum(a != b for a, b in zip(one, other, strict=True)) == 1


class SsiCodec(Codec):
    """Packets have no start mark, so every likely header is followed up: noise cannot hide a good packet."""

    # Longer than the scanner's wait for an answer, after which it sends the packet again.
    quiet_s = 3.0
    # A read is lost only with all three of its tries, and a card's packet has 11 bytes or more.
    harmless_noise_bytes = _TRIES * 11 - 1
    # A sleeping scanner wakes at its first byte, and then hears nothing for 10 ms.
    wake_up = b"\0"
    wake_up_s = 0.015

    def __init__(self, table: CardTable) -> None:
        self._table = table
        self._buffer = bytearray()
        self._position = 0
        self._lengths_ending_at: dict[int, list[int]] = {}
        self._output = bytearray()
        self._last = b""  # The last packet accepted, as first sent.
        self._receipt = 0
        self._last_stored = True
        self._text = self._text_raw = b""  # Of a code that is continued in the next packet.
        self._damaged = b""  # What may have been a read, until it is sent again.

    def feed(self, data: bytes, now_s: float | None = None) -> list[ReaderEvent]:
        events: list[ReaderEvent] = []
        buffer = self._buffer
        for byte in data:
            buffer.append(byte)
            self._position += 1
            if byte < 0x10 and len(buffer) >= _HEADER_BYTES:
                self._note_header()
            if lengths := self._lengths_ending_at.pop(self._position, None):
                events += self._complete(lengths)
            if len(buffer) >= 2 * _MAX_PACKET_BYTES:
                events += self._discard(_MAX_PACKET_BYTES)
        return events

    def flush(self) -> list[ReaderEvent]:
        events = self._discard(len(self._buffer))
        self._lengths_ending_at.clear()
        return events + self._give_up()

    def opened(self) -> None:
        # Answers meant for an earlier line could be taken for answers on this one.
        self._output.clear()

    def stored(self, event: ReaderEvent) -> None:
        # An ACK names no packet: a late one would be taken for the answer to a newer read.
        if event.receipt == self._receipt and not self._last_stored:
            self._last_stored = True
            self._send(ACK)

    def take_output(self) -> bytes:
        output = bytes(self._output)
        self._output.clear()
        return output

    def _send(self, answer: bytes) -> None:
        if len(self._output) < _MAX_OUTPUT_BYTES:
            self._output += answer

    def _note_header(self) -> None:
        length, opcode, source, _ = self._buffer[-_HEADER_BYTES:]
        if length >= _HEADER_BYTES and opcode >= 0x80 and source in (_SCANNER, _HOST):
            end = self._position - _HEADER_BYTES + length + 2
            self._lengths_ending_at.setdefault(end, []).append(length + 2)

    def _complete(self, lengths: list[int]) -> list[ReaderEvent]:
        frames = [bytes(self._buffer[-length:]) for length in lengths]
        for frame in frames:
            if (sum(frame[:-2]) + int.from_bytes(frame[-2:])) & 0xFFFF == 0:
                events = self._discard(len(self._buffer) - len(frame))
                self._buffer.clear()
                self._lengths_ending_at.clear()
                return events + self._accept(frame)
        # The bytes stay, since a good packet may have begun inside a truncated one.
        if any(frame[2] == _SCANNER for frame in frames):
            self._send(NAK)
        return []

    def _discard(self, count: int) -> list[ReaderEvent]:
        if not count:
            return []
        raw = bytes(self._buffer[:count])
        del self._buffer[:count]
        if _TRACE_OF_A_READ.search(raw):
            self._damaged = raw
        return [ReaderEvent(Kind.NOISE, detail="bytes that are not a whole packet", raw=raw)]

    def _give_up(self) -> list[ReaderEvent]:
        lost = self._damaged or self._text_raw
        self._damaged = self._text = self._text_raw = b""
        if not lost:
            return []
        return [ReaderEvent(Kind.MISREAD, detail="a read was damaged and not sent again", raw=lost)]

    def _accept(self, frame: bytes) -> list[ReaderEvent]:
        if frame[2] == _HOST or frame[1] in (_OP_ACK, _OP_NAK):
            return []
        # A new packet, or more damaged tries than this one can have had, means that the scanner gave one up.
        if not frame[3] & _RESENT or self._damaged.count(bytes([_OP_DECODE, _SCANNER])) >= _TRIES:
            return (self._give_up() if self._damaged else []) + self._read(frame)
        damaged, self._damaged = self._damaged, b""
        if _marked(frame, resent=False) != self._last:
            return self._read(frame)
        return self._resent_equal(frame, damaged)

    def _resent_equal(self, frame: bytes, damaged: bytes) -> list[ReaderEvent]:
        """The last read again, unless what came damaged in between was the first try of an equal card."""
        attempt = damaged[-len(frame) :]
        was_first, was_resent = _one_byte_apart(attempt, self._last), _one_byte_apart(attempt, frame)
        if was_first and not was_resent:
            return self._read(frame)
        if self._last_stored:
            self._send(ACK)
        if damaged and (was_first or not was_resent):
            return [ReaderEvent(Kind.GAP, detail="a resent packet may have been a new read", raw=frame)]
        return []

    def _read(self, frame: bytes) -> list[ReaderEvent]:
        self._last = _marked(frame, resent=False)
        self._receipt += 1
        if frame[1] != _OP_DECODE:
            self._last_stored = True
            self._send(ACK)
            return [ReaderEvent(Kind.STATUS, detail="scanner message", raw=frame)]
        text = (self._text + frame[5:-2])[: 2 * MAX_CODE_CHARS]
        raw = (self._text_raw + frame)[:MAX_RAW_BYTES]
        if frame[3] & _CONTINUED:
            self._text, self._text_raw, self._last_stored = text, raw, True
            self._send(ACK)
            return []
        self._text, self._text_raw, self._last_stored = b"", b"", False
        return [replace(read_code(text.rstrip(b"\r\n"), self._table, raw), receipt=self._receipt)]


class SsiVoice(Voice):
    answer_timeout_s = 2.0
    has_checksum = True

    def card(self, card: str) -> bytes:
        return packet(_OP_DECODE, _SCANNER, 0, bytes([_CODE_128]) + STANDARD_CODES[card])

    def misread(self) -> bytes:
        return packet(_OP_DECODE, _SCANNER, 0, b"\0" + NO_READ.encode())

    def repeat(self, frame: bytes) -> bytes:
        return _marked(frame, resent=True)

    def answer(self, received: bytes) -> bool | None:
        if ACK in received:
            return True
        return False if NAK in received else None


DRIVER = Driver("Zebra scanner in SSI mode", 9600, SsiCodec, SsiVoice, uses_card_table=True)
