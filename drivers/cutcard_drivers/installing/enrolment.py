"""Makes a card table from decks that are passed over a reader of tags in a known order."""

import re
from collections import Counter

from cutcard_drivers import DriverError, tags
from cutcard_drivers.codecs.lines import LineCodec
from cutcard_drivers.events import DECK, Kind, ReaderEvent
from cutcard_drivers.framing import Framing
from cutcard_drivers.tags import Tag, TagTable

ORDER = "ace to king of spades, then of hearts, diamonds and clubs"
_MAX_IDS = 5_000
_SET_NAME = re.compile(rf"\w[\w -]{{0,{tags.MAX_NAME_CHARS - 1}}}")


class Enrolment(LineCodec):
    """Feed it the reader's bytes. Each new id is the next card. Its events are the reads that failed."""

    def __init__(self, decks: int, card_set: str, framing: Framing, earlier: TagTable) -> None:
        """The `earlier` cards, of other sets, go into the new table too."""
        self._card_set = " ".join(card_set.lower().split())
        if card_set and not _SET_NAME.fullmatch(self._card_set):
            raise DriverError(f"a set's name is up to {tags.MAX_NAME_CHARS} letters, digits, spaces and -")
        sets = {tag.card_set for tag in earlier.values()}
        if earlier and ("" in sets or not card_set or self._card_set in sets):
            raise DriverError(
                "to add to a card table, its cards need a set, and these need another: give --set"
            )
        self.wanted = decks * len(DECK)
        self._earlier = earlier
        self._heard: dict[str, None] = {}
        self._ids: list[str] = []
        super().__init__(framing, tags.MIN_ID_DIGITS)

    @property
    def cards(self) -> int:
        return min(len(self._ids), self.wanted)

    def place(self, index: int) -> Tag:
        return Tag(DECK[index % len(DECK)], self._card_set, str(index // len(DECK) + 1))

    def table(self) -> TagTable:
        return {**self._earlier, **{self._ids[index]: self.place(index) for index in range(self.cards)}}

    def knows(self, code: bytes) -> bool:
        return False

    def could_be_code(self, text: bytes) -> bool:
        return True

    def _is_whole(self, code: bytes) -> bool:
        # One of another length is left out later.
        return bool(self._ids and tags.parse_id(code.decode()))

    def _read(self, code: bytes, raw: bytes, now_s: float | None) -> list[ReaderEvent]:
        digits = tags.parse_id(code.decode())
        if not digits:
            return [_failed("a line is not a tag's id: the reader may need --prefix or --ignore")]
        if digits in self._heard or len(self._heard) >= _MAX_IDS:
            return []
        if digits in self._earlier or digits[:-2] in self._earlier:
            return [_failed("this card is in the card table already: take it out")]
        self._heard[digits] = None
        before, self._ids = len(self._ids), _sound_ids(list(self._heard))
        return [] if len(self._ids) > before else [_failed("an id is unlike the others, so it is left out")]


def _failed(detail: str) -> ReaderEvent:
    return ReaderEvent(Kind.MISREAD, detail=detail)


def _sound_ids(heard: list[str]) -> list[str]:
    """A damaged copy must not take a card's place. The majority show the length, and any checksum."""
    [(length, _)] = Counter(map(len, heard)).most_common(1)
    whole = [digits for digits in heard if len(digits) == length]
    checked = [digits[:-2] for digits in whole if tags.ends_in_checksum(digits)]
    return checked if 2 * len(checked) > len(whole) else whole
