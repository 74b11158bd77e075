"""Compares the cards that went through a reader with full decks."""

from collections import Counter

from cutcard_drivers.events import DECK, Kind, ReaderEvent


class DeckCheck:
    def __init__(self, decks: int) -> None:
        self._expected = Counter(DECK * decks)
        self._seen: Counter[str] = Counter()
        self.failed_reads = 0

    def take(self, event: ReaderEvent) -> None:
        if event.kind is Kind.CARD:
            self._seen[event.card] += 1
        elif event.kind in (Kind.MISREAD, Kind.GAP):
            self.failed_reads += 1

    @property
    def cards(self) -> int:
        return self._seen.total()

    @property
    def missing(self) -> list[str]:
        return _in_deck_order(self._expected - self._seen)

    @property
    def extra(self) -> list[str]:
        return _in_deck_order(self._seen - self._expected)


def _in_deck_order(cards: Counter[str]) -> list[str]:
    return [card for card in DECK for _ in range(cards[card])]
