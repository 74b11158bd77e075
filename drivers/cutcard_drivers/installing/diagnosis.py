"""Guesses why a line's bytes do not decode: another protocol, another speed, another deck, or a setting."""

import re

from cutcard_drivers import DriverError
from cutcard_drivers.codecs.barcode import UNKNOWN_CODE
from cutcard_drivers.codecs.lines import LineCodec
from cutcard_drivers.codecs.rfid import UNKNOWN_TAG
from cutcard_drivers.driver import Codec
from cutcard_drivers.events import Kind, ReaderEvent
from cutcard_drivers.framing import LINE_ENDS
from cutcard_drivers.installing import advice
from cutcard_drivers.port import make_codec
from cutcard_drivers.registry import lookup, protocols

_SAMPLE_BYTES = 2048
_FEWEST_BYTES = 4
_TEXT = bytes(range(0x20, 0x7F)) + b"\t\r\n\x02\x03"
_HEX_DUMP = re.compile(rb"(?:[0-9A-Fa-f]{2}\s+){6}")
_UNKNOWN = {
    UNKNOWN_CODE: "these codes name no card: list the deck's codes in a --card-table",
    UNKNOWN_TAG: "these tags name no card: make a --card-table with `cutcard reader enrol`",
}


class Diagnosis:
    """Keeps the latest bytes of a line. The codec is only asked which codes it knows."""

    def __init__(self, protocol: str, codec: Codec) -> None:
        self._lines = codec if isinstance(codec, LineCodec) else None
        self._repeats = advice.Repeats()
        # None once there are events that the lines have not been searched for.
        self._setting: str | None = ""
        self._protocol = protocol
        self._sample = b""
        self._kinds: set[Kind] = set()
        self._unknown = ""
        self._all_bytes = self._noise_bytes = 0

    def take_bytes(self, data: bytes) -> None:
        self._sample = (self._sample + data)[-_SAMPLE_BYTES:]
        self._all_bytes += len(data)

    def take_event(self, event: ReaderEvent, now_s: float | None = None) -> None:
        """A capture has no times."""
        if self._lines and now_s is not None:
            self._repeats.take(event, now_s)
        self._setting = None
        self._kinds.add(event.kind)
        self._noise_bytes += len(event.raw) if event.kind is Kind.NOISE else 0
        self._unknown = _UNKNOWN.get(event.detail, self._unknown)

    def hint(self) -> str:
        """What to try; empty if the line looks well, or there is too little to go on."""
        if setting := self._missing_setting():
            return setting
        if Kind.CARD in self._kinds or len(self._sample) < _FEWEST_BYTES:
            return ""
        for other in protocols():
            if other != self._protocol and self._reads_as(other):
                return f"these bytes look like {other}, not {self._protocol}"
        if self._noise_bytes and _HEX_DUMP.search(self._sample):
            return "this looks like bytes written out in hex: `xxd -r -p` turns those into raw bytes"
        if hint := self._line_hint():
            return hint
        return self._unknown

    def _missing_setting(self) -> str:
        if self._setting is None and self._lines and Kind.MISREAD in self._kinds:
            any_read = Kind.CARD in self._kinds or self._unknown == _UNKNOWN[UNKNOWN_TAG]
            self._setting = advice.for_lines(self._lines, self._sample, any_read=any_read)
        return self._setting or self._repeats.advice

    def _line_hint(self) -> str:
        driver = lookup(self._protocol)
        mostly_noise = 2 * self._noise_bytes > self._all_bytes
        if not _is_text(self._sample):
            should_be_text = driver.voice is not None and _is_text(driver.voice().card("As"))
            if mostly_noise or (should_be_text and Kind.MISREAD in self._kinds):
                return (
                    "the bytes look like a wrong speed: set the reader to 8 data bits and no parity, and "
                    f"try --baud 4800, 9600, 19200 or 115200 ({self._protocol} is usually {driver.baud})"
                )
        elif mostly_noise:
            return f"the speed looks right, but the text is not {self._protocol}: check the reader's mode"
        elif (
            driver.uses_card_table and Kind.MISREAD in self._kinds and not set(self._sample) & set(LINE_ENDS)
        ):
            return "no line end follows the code: set the scanner to send CR or LF after it"
        return ""

    def _reads_as(self, protocol: str) -> bool:
        try:
            events = make_codec(protocol).feed(self._sample)
        except DriverError:
            return False
        return any(event.kind is Kind.CARD for event in events)


def _is_text(data: bytes) -> bool:
    """Allows for the garbage that opening a port may yield."""
    return len(data.translate(None, _TEXT)) <= len(data) // 5
