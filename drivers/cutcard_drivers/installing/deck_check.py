"""Compares the cards that went through a reader with full decks, or with the card table's own cards."""

from collections import Counter

from cutcard_drivers.events import DECK, Kind, ReaderEvent
from cutcard_drivers.tags import Tag, TagTable


class DeckCheck:
    """With no number of `decks` it expects one, or else every card of the set that most tags are of."""

    def __init__(self, decks: int | None, table: TagTable | None = None) -> None:
        self._decks = decks
        self._table = table or {}
        self._faces: Counter[str] = Counter()
        self._tags: dict[str, None] = {}
        self.failed_reads = 0

    def take(self, event: ReaderEvent) -> None:
        if event.kind in (Kind.MISREAD, Kind.GAP):
            self.failed_reads += 1
        elif event.kind is Kind.CARD and not (event.physical and event.physical.tag in self._tags):
            self._faces[event.card] += 1
            if event.physical:
                self._tags[event.physical.tag] = None

    @property
    def cards(self) -> int:
        return self._faces.total()

    @property
    def expected(self) -> Counter[str]:
        if self._table and self._decks is None:
            return Counter(tag.card for tag in self._own_set().values())
        return Counter(DECK * (self._decks or 1))

    @property
    def missing(self) -> list[str]:
        return _in_deck_order(self.expected - self._own_faces())

    @property
    def extra(self) -> list[str]:
        return _in_deck_order(self._faces - (self._own_faces() & self.expected))

    @property
    def missing_tags(self) -> list[Tag]:
        """The very cards, as far as they can be told: a set may have more decks than are being checked."""
        missing, own = Counter(self.missing), self._own_set()
        unseen = [tag for tag_id, tag in own.items() if tag_id not in self._tags and tag.card in missing]
        in_hand = {own[tag_id].deck for tag_id in self._tags if tag_id in own}
        found = []
        for card, count in missing.items():
            candidates = [tag for tag in unseen if tag.card == card]
            if len(candidates) > count:
                candidates = [tag for tag in candidates if tag.deck in in_hand]
            found += candidates if len(candidates) <= count else []
        return found

    @property
    def foreign_tags(self) -> list[Tag]:
        own = self._own_set()
        return [self._table[tag_id] for tag_id in self._tags if tag_id in self._table and tag_id not in own]

    def _own_faces(self) -> Counter[str]:
        return self._faces - Counter(tag.card for tag in self.foreign_tags)

    def _own_set(self) -> TagTable:
        seen = [self._table[tag_id] for tag_id in self._tags if tag_id in self._table]
        sets = Counter(tag.card_set for tag in seen or self._table.values())
        name = max(sets, key=sets.__getitem__, default="")
        return {tag_id: tag for tag_id, tag in self._table.items() if tag.card_set == name}


def _in_deck_order(cards: Counter[str]) -> list[str]:
    return [card for card in DECK for _ in range(cards[card])]
