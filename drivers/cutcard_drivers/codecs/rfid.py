"""A reader that reports the id of each tag in view, again and again. An id is one physical card.

An id is as secret as its card for as long as the decks are in use, so no event keeps the line's bytes.
"""

import itertools
import math
import random
from collections import OrderedDict
from pathlib import Path

from cutcard_drivers import tags
from cutcard_drivers.codecs.lines import LineCodec
from cutcard_drivers.driver import Driver, Voice
from cutcard_drivers.events import DECK, Kind, PhysicalCard, ReaderEvent
from cutcard_drivers.framing import PLAIN, Framing
from cutcard_drivers.tags import Tag, TagTable

# A reader may report a tag only once a second, and miss it now and then.
REPEAT_S = 3.0
UNKNOWN_TAG = "the tag is not in the card table"
_NOT_AN_ID = "the reader sent a line that is not a tag's id"
_BAD_CHECKSUM = "a tag's checksum was wrong, and no good copy followed"

_GOOD_COPY_S = 1.5
_SHORTEST_REAL_DIGITS = 8
_MAX_DOUBTED = 16
_MAX_UNKNOWN_IN_VIEW = 32
_MIN_KNOWN_IN_VIEW = 4096
# An emulated id is these digits, a byte for the face, and four bytes of serial number.
_EMULATED = "ECCA"
_EMULATED_DIGITS = 14
_EMULATED_FACES = {f"{_EMULATED}{index:02X}": Tag(card) for index, card in enumerate(DECK)}


class _View:
    """The ids seen lately. A capture has no times, so in one they never leave."""

    def __init__(self, repeat_s: float, most: int) -> None:
        self._repeat_s, self._most = repeat_s, most
        self._seen_s: OrderedDict[str, float] = OrderedDict()

    def __contains__(self, tag_id: str) -> bool:
        return tag_id in self._seen_s

    def enters(self, tag_id: str, now_s: float | None) -> bool:
        """Notes a sighting. True unless the id was in view already."""
        seen_s = self._seen_s
        while now_s is not None and seen_s and now_s - next(iter(seen_s.values())) >= self._repeat_s:
            seen_s.popitem(last=False)
        entered = seen_s.pop(tag_id, None) is None
        seen_s[tag_id] = now_s or 0.0
        if len(seen_s) > self._most:
            seen_s.popitem(last=False)
        return entered


class RfidCodec(LineCodec):
    """With no card table it knows the emulator's tags."""

    quiet_s = _GOOD_COPY_S

    def __init__(self, table: TagTable | None = None, framing: Framing = PLAIN) -> None:
        self._table = table
        lengths = set(map(len, table)) if table else {_EMULATED_DIGITS}
        self._longest_id = max(lengths)
        self._repeat_s = framing.repeat_s(REPEAT_S)
        self._known = _View(self._repeat_s, max(len(table or ()), _MIN_KNOWN_IN_VIEW))
        self._unknown = _View(self._repeat_s, _MAX_UNKNOWN_IN_VIEW)
        # Ids that came with a wrong checksum, and when each stops waiting for a good copy.
        self._doubted: dict[str, float] = {}
        # Until then, a tag may have come into view while nobody listened. None until the time is known.
        self._settled_s: float | None = -math.inf
        super().__init__(framing, min(lengths))

    def opened(self) -> None:
        self._settled_s = None

    def feed(self, data: bytes, now_s: float | None = None) -> list[ReaderEvent]:
        if now_s is None:
            return super().feed(data)
        if self._settled_s is None:
            self._settled_s = now_s + self._repeat_s
        events = super().feed(data, now_s)
        return events + self._give_up([each for each, until_s in self._doubted.items() if until_s <= now_s])

    def flush(self) -> list[ReaderEvent]:
        return self._give_up(list(self._doubted)) + super().flush()

    def knows(self, code: bytes) -> bool:
        return bool(self._id_in(_digits(code)))

    def could_be_code(self, text: bytes) -> bool:
        return sum(byte in b"0123456789ABCDEF" for byte in text.upper()) >= self._shortest_code - 2 and any(
            byte in b"0123456789" for byte in text
        )

    def has_form_of_code(self, text: bytes) -> bool:
        return len(_digits(text)) >= _SHORTEST_REAL_DIGITS

    def _is_whole(self, code: bytes) -> bool:
        return len(self._id_in(_digits(code))) == self._longest_id

    def _kept(self, raw: bytes) -> bytes:
        # The port judges a burst of noise by its length.
        return bytes(len(raw))

    def _tag(self, tag_id: str) -> Tag | None:
        if self._table is not None:
            return self._table.get(tag_id)
        return _EMULATED_FACES.get(tag_id[:-8]) if len(tag_id) == _EMULATED_DIGITS else None

    def _id_in(self, digits: str) -> str:
        """The known id that these are, with or without a checksum; or ""."""
        return next((tag_id for tag_id in (digits, digits[:-2]) if self._tag(tag_id)), "")

    def _read(self, code: bytes, raw: bytes, now_s: float | None) -> list[ReaderEvent]:
        digits = _digits(code)
        tag_id = self._id_in(digits)
        if (tag := self._tag(tag_id)) is None:
            if digits and not self._unknown.enters(digits, now_s):
                return []
            return [ReaderEvent(Kind.MISREAD, detail=UNKNOWN_TAG if digits else _NOT_AN_ID)]
        if tag_id != digits and not tags.ends_in_checksum(digits):
            self._doubted.setdefault(tag_id, (now_s or 0.0) + _GOOD_COPY_S)
            return self._give_up(list(self._doubted)[:-_MAX_DOUBTED])
        events = []
        if self._doubted.pop(tag_id, None) is not None:
            events.append(ReaderEvent(Kind.NOISE, detail="a copy with a wrong checksum"))
        if self._known.enters(tag_id, now_s):
            # A card that came out before this one must not be dealt after it.
            events += self._give_up([each for each in self._doubted if each not in self._known])
            may_linger = now_s is not None and now_s < (self._settled_s or 0.0)
            physical = PhysicalCard(tag_id, tag.card_set, may_linger)
            events.append(ReaderEvent(Kind.CARD, card=tag.card, physical=physical))
        return events

    def _give_up(self, tag_ids: list[str]) -> list[ReaderEvent]:
        for tag_id in tag_ids:
            del self._doubted[tag_id]
        return [ReaderEvent(Kind.MISREAD, detail=_BAD_CHECKSUM) for _ in tag_ids]


def _digits(code: bytes) -> str:
    return tags.parse_id(code.decode("ascii", errors="replace"))


class RfidVoice(Voice):
    """With a card table, it takes the tags of each face in turn. With none, every card has a new tag."""

    copies = 2
    has_checksum = True
    out_of_view_s = REPEAT_S + 0.5

    def __init__(self, table: TagTable | None = None) -> None:
        # Not seeded: an emulator that is started again must not repeat the ids of the shoe in use.
        self._serials = itertools.count(random.getrandbits(31))
        by_face: dict[str, list[str]] = {}
        for tag_id, tag in (table or {}).items():
            by_face.setdefault(tag.card, []).append(tag_id)
        self._turns = {card: itertools.cycle(tag_ids) for card, tag_ids in by_face.items()}

    def card(self, card: str) -> bytes:
        if not self._turns:
            return self._new_tag(DECK.index(card))
        return frame(next(self._turns[card])) if card in self._turns else self.misread()

    def misread(self) -> bytes:
        return self._new_tag(0xFF)

    def repeat(self, frame: bytes) -> bytes:
        return frame

    def with_wrong_checksum(self, frame: bytes) -> bytes:
        return b"%b%02X%b" % (frame[:-3], int(frame[-3:-1], 16) ^ 1, frame[-1:])

    def _new_tag(self, face: int) -> bytes:
        return frame(f"{_EMULATED}{face:02X}{next(self._serials):08X}")


def frame(tag_id: str) -> bytes:
    return f"\x02{tag_id}{tags.checksum(tag_id)}\x03".encode()


def _codec(table: Path | None, framing: Framing) -> RfidCodec:
    return RfidCodec(tags.load(table) if table else None, framing)


DRIVER = Driver(
    "RFID reader that reports each tag's id",
    9600,
    lambda _: RfidCodec(),
    RfidVoice,
    uses_card_table=True,
    line_codec=_codec,
)
