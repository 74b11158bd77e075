"""Guesses why a line's bytes do not decode: another protocol, another speed, or another deck."""

import re

from cutcard_drivers import DriverError
from cutcard_drivers.codecs.barcode import UNKNOWN_CODE
from cutcard_drivers.events import Kind, ReaderEvent
from cutcard_drivers.port import make_codec
from cutcard_drivers.registry import lookup, protocols

_SAMPLE_BYTES = 2048
_FEWEST_BYTES = 4
_TEXT = bytes(range(0x20, 0x7F)) + b"\t\r\n\x02\x03"
_HEX_DUMP = re.compile(rb"(?:[0-9A-Fa-f]{2}\s+){6}")


class Diagnosis:
    """Keeps the latest bytes of a line on which no card has been read yet."""

    def __init__(self, protocol: str) -> None:
        self._protocol = protocol
        self._sample = b""
        self._kinds: set[Kind] = set()
        self._unknown_code = False
        self._all_bytes = self._noise_bytes = 0

    def take_bytes(self, data: bytes) -> None:
        self._sample = (self._sample + data)[-_SAMPLE_BYTES:]
        self._all_bytes += len(data)

    def take_event(self, event: ReaderEvent) -> None:
        self._kinds.add(event.kind)
        self._noise_bytes += len(event.raw) if event.kind is Kind.NOISE else 0
        self._unknown_code = self._unknown_code or event.detail == UNKNOWN_CODE

    def hint(self) -> str:
        """What to try; empty if the line looks well, or there is too little to go on."""
        if Kind.CARD in self._kinds or len(self._sample) < _FEWEST_BYTES:
            return ""
        for other in protocols():
            if other != self._protocol and self._reads_as(other):
                return f"these bytes look like {other}, not {self._protocol}"
        if self._noise_bytes and _HEX_DUMP.search(self._sample):
            return "this looks like bytes written out in hex: `xxd -r -p` turns those into raw bytes"
        if hint := self._line_hint():
            return hint
        return (
            "these codes name no card: list the deck's codes in a --card-table" if self._unknown_code else ""
        )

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
        elif driver.uses_card_table and Kind.MISREAD in self._kinds and not set(self._sample) & set(b"\r\n"):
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
