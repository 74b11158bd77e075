"""The end of one table's log. A start asks much of the same few records, so they are fetched only once."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from cutcard import v1 as pb
from cutcard.journal.integrity.rows import damaged, open_checked, parse
from cutcard.journal.store import Row, Store
from cutcard.journal.tlog.merkle import Frontier, Span
from cutcard.journal.tlog.proofs import edge_spans, span_hashes

_PAGE_ROWS = 256


class Tail:
    """Answers as the store would, with the same checks, and asks it for whatever is before `page`."""

    def __init__(self, store: Store, table: str, head: int, page_rows: int = _PAGE_ROWS) -> None:
        self.store = store
        self.table = table
        self.head = head
        # Newest first, from the head and with no hole. Nothing in it has been checked: see `open`.
        self.page: list[Row] = []
        for row in store.last_rows(table, page_rows, head) if head and page_rows else ():
            if row.sequence != head - len(self.page):
                break
            self.page.append(row)
        # The last record that is not in the page; 0 if it has the whole log.
        self.before_page = head - len(self.page)
        self._opened: dict[int, pb.Record] = {}
        self._earlier_hashes: dict[int, tuple[bytes, bytes]] = {}

    def open(self, row: Row) -> pb.Record:
        """The record in a row of the page, once it has been checked. Do not change it."""
        if (record := self._opened.get(row.sequence)) is None:
            record = self._opened[row.sequence] = open_checked(row)
        return record

    def records(self, first: int) -> Iterator[tuple[Row, pb.Record]]:
        """From that one to the head, each of them checked."""
        for row in self.store.rows(self.table, first, self.before_page) if first <= self.before_page else ():
            yield row, parse(row)
        for row in reversed(self.page[: self.head - first + 1]):
            yield row, self.open(row)

    def last_time_ms(self) -> int:
        return next((row.time_ms for row, _ in self.records(self.head)), 0) if self.head else 0

    def last_snapshot(self) -> int:
        """The record that has it, or 0. It is checked when `records` gives it."""
        row = self._last(lambda row: row.has_snapshot, self.store.last_snapshot)
        return row.sequence if row else 0

    def last_checkpoint(self) -> Row | None:
        return self._last(lambda row: bool(row.checkpoint), self.store.last_checkpoint)

    def frontier_at(self, size: int) -> Frontier:
        return Frontier(size, self.subtrees(edge_spans(size)))

    def subtrees(self, spans: Sequence[Span]) -> list[bytes]:
        """Their hashes, as they are stored."""
        return span_hashes(spans, self._hashes)

    def _last(self, marked: Callable[[Row], bool], ask: Callable[[str, int], Row | None]) -> Row | None:
        found = next(filter(marked, self.page), None)
        return found or (ask(self.table, self.before_page) if self.before_page else None)

    def _hashes(self, sequences: list[int]) -> Mapping[int, tuple[bytes, bytes]]:
        earlier = self._earlier_hashes
        if wanted := [each for each in sequences if each <= self.before_page and each not in earlier]:
            earlier |= self.store.hashes(self.table, wanted)
            if missing := [each for each in wanted if each not in earlier]:
                raise damaged(self.table, missing[0], "is missing")
        rows = (self.page[self.head - each] for each in sequences if each > self.before_page)
        return earlier | {row.sequence: (row.leaf, row.peak) for row in rows}
