"""The reading half of a store, in SQL that both databases take."""

import heapq
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from typing import Any

from google.protobuf.message import DecodeError

from cutcard import v1 as pb
from cutcard.journal.index import escape, lookup_key, unescape
from cutcard.journal.integrity.rows import check_payments, checked, damaged, parse
from cutcard.journal.sealing.opener import Opener
from cutcard.journal.sealing_key import SealingKeys
from cutcard.journal.sql.archived import Archived
from cutcard.journal.sql.database import Database, Rows, hop
from cutcard.journal.sql.reader import PAGE_ROWS, as_bytes, as_text, bounded, table_named
from cutcard.journal.sql.round_index import RoundIndex
from cutcard.journal.store import (
    Archive,
    ClockJump,
    KeyEntry,
    OutboxItem,
    Row,
    Span,
    StoredBookmark,
    StoreInfo,
)

_ROW = "SELECT sequence, time_ms, record, leaf, peak, has_snapshot, checkpoint FROM records"
_SPAN = "SELECT tbl, sequence, fingerprint, wrapped, published FROM spans"
_OUTBOX = "SELECT time_ms, tbl, sequence, place, transfer, parked FROM outbox"


class Queries(RoundIndex):
    """See `Store` for what each method means. Each is a walk down an index, however long the history."""

    info: StoreInfo
    has_outbox = has_gaming_days = True
    verified_when_opened = False

    def __init__(self, database: Database, name: str, sealing: SealingKeys | None = None) -> None:
        super().__init__(database, name)
        self.sealing = sealing
        self._opener = Opener(self._span, sealing)
        self._archived = Archived(database, lambda: self.info.id)
        self.archive: Archive = self._archived

    def tables(self) -> list[str]:
        hops = (
            f"{hop('tbl', relation)} SELECT name FROM hop WHERE name IS NOT NULL"
            for relation in ("records", "blocks")
        )
        return [unescape(name) for name in sorted({str(name) for sql in hops for (name,) in self._run(sql)})]

    def head(self, table: str) -> int:
        # A table's last records are never archived. If they are lost, it must still not pass for a new one.
        [heads] = self._run(
            "SELECT (SELECT max(sequence) FROM records WHERE tbl = ?),"
            " (SELECT max(sequence) FROM blocks WHERE tbl = ?)",
            [escape(table)] * 2,
        )
        return max((self._whole(head, table) for head in heads if head is not None), default=0)

    def rows(self, table: str, first: int = 1, last: int | None = None) -> Iterator[Row]:
        due = max(first, 1)
        for row in self.stored_rows(table, due, last):
            if row.sequence != due:
                raise damaged(table, due, "is missing")
            yield checked(row)
            due += 1
        # The log may simply end here, and may have grown since.
        if last is not None and due <= last and due <= self.head(table) and not self.hashes(table, [due]):
            raise damaged(table, due, "is missing")

    def row(self, table: str, sequence: int) -> Row:
        for row in self.rows(table, sequence, sequence):
            return row
        raise damaged(table, sequence, "is missing")

    def stored_rows(self, table: str, first: int = 1, last: int | None = None) -> Iterator[Row]:
        last = bounded(last)
        while first <= last:
            page = self._run(
                f"{_ROW} WHERE tbl = ? AND sequence BETWEEN ? AND ? ORDER BY sequence LIMIT {PAGE_ROWS}",
                [escape(table), bounded(first), last],
            )
            for found in page:
                row = self._row(table, found)
                if row.sequence > first:
                    yield from self._archived.rows(table, first, row.sequence - 1)
                yield row
                first = row.sequence + 1
            if len(page) < PAGE_ROWS:
                yield from self._archived.rows(table, first, last)
                return

    def last_rows(self, table: str, limit: int, at_most: int | None = None) -> list[Row]:
        page = self._run(
            f"{_ROW} WHERE tbl = ? AND sequence <= ? ORDER BY sequence DESC LIMIT ?",
            [escape(table), bounded(at_most), limit],
        )
        return [self._row(table, found) for found in page]

    def hashes(self, table: str, sequences: Sequence[int]) -> dict[int, tuple[bytes, bytes]]:
        wanted = [bounded(sequence) for sequence in sequences]
        found = self._among(
            "SELECT sequence, leaf, peak FROM records WHERE tbl = ? AND sequence", wanted, escape(table)
        )
        kept = {sequence: (as_bytes(leaf), as_bytes(peak)) for sequence, leaf, peak in found}
        return kept | self._archived.hashes(table, [each for each in wanted if each not in kept])

    def last_snapshot(self, table: str, at_most: int | None = None) -> Row | None:
        row = self._last("has_snapshot = 1", "snapshots", table, at_most)
        if row and not checked(row).has_snapshot:
            raise damaged(table, row.sequence, "is listed as a snapshot, and has none")
        return row

    def last_checkpoint(self, table: str, at_most: int | None = None) -> Row | None:
        return self._last("checkpoint <> ''", "checkpoints", table, at_most)

    def sealed_from(self, table: str) -> int | None:
        return next((span.first for span in self.unpublished_spans(table)), None)

    def unpublished_spans(self, table: str | None = None) -> list[Span]:
        where, values = ("", []) if table is None else ("AND tbl = ?", [escape(table)])
        found = self._run(f"{_SPAN} WHERE length(published) = 0 {where} ORDER BY tbl, sequence", values)
        return self._spans(found)

    def sealing_fingerprints(self) -> list[str]:
        return [as_text(each) for (each,) in self._run("SELECT fingerprint FROM sealing_keys ORDER BY place")]

    def clock_jumps(self, table: str | None = None) -> list[ClockJump]:
        where, values = ("", []) if table is None else ("WHERE tbl = ?", [escape(table)])
        found = self._run(
            f"SELECT tbl, sequence, time_ms, from_ms FROM clock_jumps {where} ORDER BY tbl, sequence", values
        )
        return [ClockJump(*(self._whole(number, name) for number in numbers)) for name, *numbers in found]

    def sequence_at(self, table: str, time_ms: int, stretch: range) -> int:
        # Within a stretch the times never go back, so they need no index of their own.
        low, high = stretch.start, stretch.stop
        while low < high:
            middle = (low + high) // 2
            if self._is_before(table, middle, time_ms):
                low = middle + 1
            else:
                high = middle
        return low

    def shoe_retired_at(self, shoe: str) -> int | None:
        found = self._run("SELECT tbl, sequence FROM retired_shoes WHERE shoe = ?", [lookup_key(shoe)])
        if not found:
            return None
        # The answer gives away the shoe's secret cards, so the index's word is not enough.
        row = self.row(table_named(found[0][0]), self._whole(found[0][1], found[0][0]))
        if not any(e.HasField("shoe_retired") and e.shoe_retired.shoe == shoe for e in parse(row).events):
            raise damaged(row.table, row.sequence, "did not retire the shoe that the index says")
        return row.sequence

    def outbox(self, table: str) -> list[OutboxItem]:
        return self._as_ordered(self.stored_outbox(table))

    def stored_outbox(self, table: str) -> list[OutboxItem]:
        return self._items(self._run(f"{_OUTBOX} WHERE tbl = ? ORDER BY sequence, place", [escape(table)]))

    def outbox_item(self, transfer_id: str) -> OutboxItem | None:
        found = self._items(self._run(f"{_OUTBOX} WHERE id = ?", [lookup_key(transfer_id)]))
        self._as_ordered(found)
        return found[0] if found else None

    def parked(self, tables: Sequence[str], limit: int, prefixes: Sequence[str] = ("",)) -> list[OutboxItem]:
        starts = [escape(prefix) for prefix in prefixes]
        whose = " OR ".join(f"substr(player, 1, {len(start)}) = ?" for start in starts)
        select = f"{_OUTBOX} WHERE parked <> '' AND ({whose})"
        oldest = f"ORDER BY time_ms, tbl, sequence, place LIMIT {bounded(max(limit, 0))}"
        if not tables:
            return self._items(self._run(f"{select} {oldest}", starts))
        found = self._among(
            f"{select} AND tbl", [escape(table) for table in set(tables)], *starts, ending=oldest
        )
        return self._items(heapq.nsmallest(limit, found))

    def owed_to(self, players: Collection[str]) -> list[OutboxItem]:
        found = self._among(f"{_OUTBOX} WHERE player", [lookup_key(player) for player in set(players)])
        return self._items(sorted(found, key=lambda row: row[1:4]))

    def was_settled_outside(self, transfer_id: str) -> bool:
        return bool(self._run("SELECT 1 FROM settled_outside WHERE id = ?", [lookup_key(transfer_id)]))

    def owes(self, player: str) -> bool:
        return bool(self._run("SELECT 1 FROM outbox WHERE player = ? LIMIT 1", [lookup_key(player)]))

    def keys(self) -> list[KeyEntry]:
        found = self._run("SELECT verifier, handover FROM signing_keys ORDER BY place")
        return [KeyEntry(as_text(key), as_text(handover)) for key, handover in found]

    def last_bookmarks(self) -> dict[str, int]:
        found = self._run(
            f"{hop('operator', 'bookmarks')}"
            " SELECT name, (SELECT max(place) FROM bookmarks WHERE operator = name)"
            " FROM hop WHERE name IS NOT NULL"
        )
        return {as_text(name): self._whole(place, "bookmarks") for name, place in found}

    def bookmark(self, operator: str, place: int) -> StoredBookmark | None:
        found = self._run(
            "SELECT body, note FROM bookmarks WHERE operator = ? AND place = ?", [escape(operator), place]
        )
        return StoredBookmark(operator, place, *map(as_text, found[0])) if found else None

    def _last(self, condition: str, mark: str, table: str, at_most: int | None) -> Row | None:
        found = self._run(
            f"{_ROW} WHERE tbl = ? AND sequence <= ? AND {condition} ORDER BY sequence DESC LIMIT 1",
            [escape(table), bounded(at_most)],
        )
        row = self._row(table, found[0]) if found else None
        return self._archived.last_with(mark, table, row.sequence if row else 0, bounded(at_most)) or row

    def _is_before(self, table: str, sequence: int, time_ms: int) -> bool:
        """A missing record counts as the next that is there."""
        found = self._run(
            "SELECT sequence, time_ms FROM records WHERE tbl = ? AND sequence >= ? ORDER BY sequence LIMIT 1",
            [escape(table), sequence],
        )
        kept = found and found[0][0] == sequence
        if not kept and (before := self._archived.is_before(table, sequence, time_ms)) is not None:
            return before
        return bool(found) and self._whole(found[0][1], table) < time_ms

    def _span(self, table: str, first: int) -> Span | None:
        found = self._run(f"{_SPAN} WHERE tbl = ? AND sequence = ?", [escape(table), bounded(first)])
        return next(iter(self._spans(found)), None)

    def _spans(self, found: Rows) -> list[Span]:
        return [
            Span(
                table_named(table), self._whole(first, table), as_text(name), as_bytes(wrapped), as_bytes(key)
            )
            for table, first, name, wrapped, key in found
        ]

    def _items(self, found: Rows) -> list[OutboxItem]:
        items = []
        for time_ms, stored_table, sequence, _, data, parked in found:
            table = table_named(stored_table)
            place = (self._whole(sequence, table), self._whole(time_ms, table))
            try:
                transfer = pb.Transfer.FromString(as_bytes(data))
            except DecodeError:
                raise damaged(table, sequence, "has something in the outbox that is no transfer") from None
            items.append(OutboxItem(table, *place, transfer, unescape(as_text(parked))))
        return items

    def _as_ordered(self, items: list[OutboxItem]) -> list[OutboxItem]:
        for (table, sequence), of_one_record in groupby(items, lambda item: (item.table, item.sequence)):
            check_payments(self.row(table, sequence), of_one_record)
        return items

    def _row(self, table: str, found: tuple[Any, ...]) -> Row:
        sequence, time_ms, record, leaf, peak, has_snapshot, checkpoint = found
        opened = self._opener.open(table, self._whole(sequence, table), as_bytes(record))
        return Row(
            table,
            sequence,
            self._whole(time_ms, table),
            opened or b"",
            as_bytes(leaf),
            as_bytes(peak),
            has_snapshot == 1,
            as_text(checkpoint),
            sealed=opened is None,
        )
