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
class PhysicalCard:
    """Which of the cards of one face was read."""

    # The same each time that this card is read, and secret for as long as the decks are in use.
    tag: str = field(repr=False)
    card_set: str = ""
    # The line has only just been opened, so the card may have been in view since an earlier read.
    may_linger: bool = False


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
    # With it, leave `raw` empty: `raw` is journaled, and a tag must not be.
    physical: PhysicalCard | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "raw", bytes(self.raw[:MAX_RAW_BYTES]))
