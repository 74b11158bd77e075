"""What a driver supplies: a codec for the host's end of the line, and a voice for the emulator's."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from cutcard_drivers.events import ReaderEvent
from cutcard_drivers.framing import Framing

CardTable = Mapping[str, str]
"""From the code that a reader sends, in upper case, to the card."""


class Codec(ABC):
    """Turns bytes into events. It does no I/O, reads no clock, and holds a bounded number of bytes."""

    quiet_s = 1.0
    """After this much silence an unfinished frame is given up, by `flush`."""
    harmless_noise_bytes = 14
    """A longer burst of noise could be all that is left of a read, so the port reports a gap after it."""
    wake_up = b""
    """Sent before each answer, to a reader that may be asleep."""
    wake_up_s = 0.0
    """How long the answer then waits."""

    @abstractmethod
    def feed(self, data: bytes, now_s: float | None = None) -> list[ReaderEvent]:
        """Decode a fragment that arrived at `now_s` on a monotonic clock; a capture has no times."""

    @abstractmethod
    def flush(self) -> list[ReaderEvent]:
        """The line fell quiet or ended: account for whatever is unfinished."""

    def opened(self) -> None:  # noqa: B027 - most formats carry nothing over
        """The line was opened, or opened again. The port itself reports what that may have cost."""

    def stored(self, event: ReaderEvent) -> None:  # noqa: B027 - most readers need no answer
        """The event is on disk, so the reader may be told to forget it."""

    def take_output(self) -> bytes:
        """The bytes now due to the reader."""
        return b""


class Voice(ABC):
    """Makes the frames that a reader would send."""

    copies = 1
    """How many times each frame is sent."""
    equal_spacing_s = 0.0
    """The pause without which two equal reads would be taken for one."""
    answer_timeout_s = 0.0
    """How long the reader waits for the host's answer; zero if it expects none."""
    out_of_view_s = 0.0
    """For a reader of tags, which linger in view: how long one must be gone before it counts again."""
    has_cut_card = False
    has_checksum = False

    @abstractmethod
    def card(self, card: str) -> bytes: ...

    @abstractmethod
    def misread(self) -> bytes: ...

    def cut_card(self) -> bytes:
        return b""

    def repeat(self, frame: bytes) -> bytes:
        """The frame as it is sent again; empty if the host could not tell that from a new read."""
        return b""

    def with_wrong_checksum(self, frame: bytes) -> bytes:
        """Empty if a bit flipped in the frame's third byte from the end will do."""
        return b""

    def answer(self, received: bytes) -> bool | None:
        """Whether the host has accepted the frame, or None if it has not said yet."""
        return None


@dataclass(frozen=True)
class Driver:
    """A kind of reader. The line is always 8 data bits, no parity and one stop bit."""

    title: str
    baud: int
    codec: Callable[[CardTable], Codec]
    voice: Callable[[], Voice] | None = None
    uses_card_table: bool = False
    line_codec: Callable[[Path | None, Framing], Codec] | None = None
    """For a built-in reader of lines: makes the codec from the card table's file and the line's settings."""
