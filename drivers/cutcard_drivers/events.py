"""What a reader can report, whatever its wire format."""

from dataclasses import dataclass, field
from enum import StrEnum

MAX_RAW_BYTES = 512
DECK = tuple(rank + suit for suit in "shdc" for rank in "A23456789TJQK")


class Kind(StrEnum):
    CARD = "card"
    MISREAD = "misread"  # A card went by, or may have, and its face is not known.
    CUT_CARD = "cut_card"
    ALARM = "alarm"
    STATUS = "status"
    GAP = "gap"  # Any number of reads may have been lost.
    NOISE = "noise"  # Bytes that cost no read.


@dataclass(frozen=True, slots=True)
class ReaderEvent:
    """One report. `card` and `raw` are secret, so they are left out of the repr.

    `detail` is published and logged: it is the driver's own wording, never text from the line.
    """

    kind: Kind
    card: str = field(default="", repr=False)
    detail: str = ""
    raw: bytes = field(default=b"", repr=False)
    # Tells a codec that acknowledges reads which one has been stored.
    receipt: int = field(default=0, compare=False, repr=False)
    # The reader has just booted, so it was blind for a while.
    restarted: bool = field(default=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "raw", bytes(self.raw[:MAX_RAW_BYTES]))
