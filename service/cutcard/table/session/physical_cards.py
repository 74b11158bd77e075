"""The very cards that have left a shoe, where the reader can tell one from another of the same face."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Self

from cutcard import v1 as pb
from cutcard.engines import MARK_BYTES

# More than a shoe and a halt's queue hold together, so only cards of another set can reach it.
_MAX_MARKS = 2_000


class Sighting(Enum):
    NEW = auto()
    # It is out already, and lies near the reader.
    REPEAT = auto()
    # It came out in an earlier round, and has come out again.
    RETURNED = auto()
    FOREIGN = auto()


@dataclass(slots=True)
class PhysicalCards:
    """Each card is known by its mark, which means nothing outside one shoe."""

    # The set of the first card out, and the key that the latest mark was made with.
    card_set: str = ""
    key: int = 0
    # Ordered, so that a snapshot is the same each time.
    earlier: dict[bytes, None] = field(default_factory=dict)
    # Those seen since the last round ended, each with the read that brought it.
    recent: dict[bytes, int] = field(default_factory=dict)
    # How often known cards have gone back into a continuous shuffler. Marks are made anew each time.
    rounds_returned: int = 0

    def can_compare(self, card: pb.PhysicalCard) -> bool:
        return card.key == self.key or not (self.earlier or self.recent)

    def see(self, card: pb.PhysicalCard, read: int) -> Sighting:
        mark, self.key = card.mark, card.key
        if mark in self.recent or (card.may_linger and mark in self.earlier):
            return Sighting.REPEAT
        if not (self.earlier or self.recent or self.rounds_returned):
            self.card_set = card.card_set
        if len(self.earlier) + len(self.recent) < _MAX_MARKS:
            self.recent[mark] = read
        if card.card_set != self.card_set:
            return Sighting.FOREIGN
        return Sighting.RETURNED if mark in self.earlier else Sighting.NEW

    def forget(self, read: int) -> None:
        """The read was false, so its card is still in the shoe."""
        self.recent = {mark: brought for mark, brought in self.recent.items() if brought != read}

    def end_round(self) -> None:
        self.earlier.update(dict.fromkeys(self.recent))
        self.recent.clear()

    def put_back(self) -> None:
        self.rounds_returned += bool(self.earlier)
        self.earlier.clear()

    def save(self, shoe: pb.Snapshot.Shoe) -> None:
        if self.key or self.earlier or self.recent:
            saved = shoe.physical
            saved.card_set, saved.key, saved.rounds_returned = self.card_set, self.key, self.rounds_returned
            saved.earlier, saved.recent = b"".join(self.earlier), b"".join(self.recent)
            saved.recent_reads.extend(self.recent.values())

    @classmethod
    def restored(cls, shoe: pb.Snapshot.Shoe) -> Self:
        saved = shoe.physical
        recent = dict(zip(_marks(saved.recent), saved.recent_reads, strict=True))
        return cls(
            saved.card_set, saved.key, dict.fromkeys(_marks(saved.earlier)), recent, saved.rounds_returned
        )


def _marks(joined: bytes) -> list[bytes]:
    return [joined[start : start + MARK_BYTES] for start in range(0, len(joined), MARK_BYTES)]
