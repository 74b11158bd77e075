"""The reading half of a store, in SQL that both databases take."""

import heapq
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Any

from google.protobuf.message import DecodeError

from cutcard import v1 as pb
from cutcard.journal.index import EVERY_ROUND, Change, IndexEntry, Kind, escape, lookup_key, tag, unescape
from cutcard.journal.integrity.rows import check_payments, checked, damaged, parse
from cutcard.journal.sealing.opener import Opener
from cutcard.journal.sealing_key import SealingKeys
from cutcard.journal.sql.archived import Archived
from cutcard.journal.sql.database import Database, Rows, hop, marks
from cutcard.journal.store import (
    WAY_OUT,
    Archive,
    ClockJump,
    Damaged,
    KeyEntry,
    OutboxItem,
    RoundEntry,
    RoundQuery,
    Row,
    Span,
    StoredBookmark,
    StoreInfo,
)

PAGE_ROWS = 256
_MAX_INT = 2**63 - 1
_MAX_VALUES = 500
_ROW = "SELECT sequence, time_ms, record, leaf, peak, has_snapshot, checkpoint FROM records"
# From a crowd's first payout to the end of its round, an outage included.
_MAX_PAYOUT_TIME_MS = 24 * 3_600_000
_HAS_TAG = (
    "(coalesce((SELECT 1 FROM round_tags o WHERE o.tag = ? AND o.ended_ms = r.ended_ms"
    " AND o.tbl = t.tbl AND o.sequence = r.last_sequence), 0) = 1)"
)
_ROUND = "SELECT round, tbl, first_sequence, last_sequence, ended_ms FROM rounds"
# For each kind: its relation, that relation's key, and the fields of an IndexEntry after the table.
_INDEX = {
    Kind.ROUND: ("rounds", "round", "last_sequence, ended_ms, round, '', first_sequence"),
    Kind.TAG: ("round_tags", "tag, ended_ms, tbl, sequence", "sequence, ended_ms, round, tag"),
    Kind.AMEND: ("amendments", "round, sequence", "sequence, 0, round"),
    Kind.OUTCOME: ("outcomes", "round, sequence", "sequence, 0, round"),
    Kind.RETIRE: ("retired_shoes", "shoe", "sequence, 0, shoe"),
    Kind.JUMP: ("clock_jumps", "tbl, sequence", "sequence, time_ms, '', '', from_ms"),
    Kind.OUTSIDE: ("settled_outside", "id", "sequence, 0, id"),
}
_SPAN = "SELECT tbl, sequence, fingerprint, wrapped, published FROM spans"
_OUTBOX = "SELECT time_ms, tbl, sequence, place, transfer, parked FROM outbox"


class Queries:
    """See `Store` for what each method means. Each is a walk down an index, however long the history."""

    info: StoreInfo

    def __init__(self, database: Database, name: str, sealing: SealingKeys | None = None) -> None:
        self.sealing = sealing
        self._opener = Opener(self._span, sealing)
        self._run = database.run
        self._name = name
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
        last = _bounded(last)
        while first <= last:
            page = self._run(
                f"{_ROW} WHERE tbl = ? AND sequence BETWEEN ? AND ? ORDER BY sequence LIMIT {PAGE_ROWS}",
                [escape(table), _bounded(first), last],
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
            [escape(table), _bounded(at_most), limit],
        )
        return [self._row(table, found) for found in page]

    def hashes(self, table: str, sequences: Sequence[int]) -> dict[int, tuple[bytes, bytes]]:
        wanted = [_bounded(sequence) for sequence in sequences]
        found = self._among(
            "SELECT sequence, leaf, peak FROM records WHERE tbl = ? AND sequence", wanted, escape(table)
        )
        kept = {sequence: (_bytes(leaf), _bytes(peak)) for sequence, leaf, peak in found}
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
        return [_text(each) for (each,) in self._run("SELECT fingerprint FROM sealing_keys ORDER BY place")]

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

    def round(self, round_id: str) -> RoundEntry | None:
        found = self._entries(self._run(f"{_ROUND} WHERE round = ?", [lookup_key(round_id)]))
        return found[0] if found else None

    def rounds(self, query: RoundQuery, limit: int, after: RoundEntry | None = None) -> list[RoundEntry]:
        # The first tag is walked and the others are looked up, so the likeliest to be rare comes first.
        # A player's must, since it may be on an earlier record than the round's others.
        fields = {
            "player": query.player,
            "shoe": query.shoe,
            "irregularity": query.irregularity,
            "dealer": query.dealer,
            "operator": query.operator,
        }
        tags = [tag(field, value) for field, value in fields.items() if value]
        tables = sorted(set(query.tables))
        if tags and len(tables) <= _MAX_VALUES:
            found = self._tagged(tags, tables, query, limit, after)
        else:
            walks = [[*tags, tag("table", table)] for table in tables] or [[EVERY_ROUND]]
            pages = (each for walk in walks for each in self._tagged(walk, [], query, limit, after))
            found = heapq.nlargest(limit, pages, key=lambda each: (each[4], each[1], each[3]))
        return self._entries(found)

    def outcomes(self, round_id: str) -> list[int]:
        sql = "SELECT tbl, sequence FROM outcomes WHERE round = ? ORDER BY sequence"
        return [self._whole(sequence, table) for table, sequence in self._run(sql, [lookup_key(round_id)])]

    def amendments(self, table: str, records: range) -> list[tuple[int, str]]:
        # They are few, so they need no index by table.
        found = self._run(
            "SELECT sequence, round FROM amendments WHERE tbl = ? AND sequence >= ? AND sequence < ?",
            [escape(table), records.start, records.stop],
        )
        return sorted((self._whole(sequence, table), unescape(_text(name))) for sequence, name in found)

    def tag_from(self, tag: str) -> str:
        found = self._run("SELECT tag FROM round_tags WHERE tag >= ? ORDER BY tag LIMIT 1", [tag])
        return str(found[0][0]) if found else ""

    def index_entries(self) -> Iterator[IndexEntry]:
        for kind, (relation, key, fields) in _INDEX.items():
            width, where = key.count(",") + 1, ""
            after: tuple[object, ...] = ()
            while page := self._run(
                f"SELECT {key}, tbl, {fields} FROM {relation} {where} ORDER BY {key} LIMIT {4 * PAGE_ROWS}",
                after,
            ):
                for table, sequence, time_ms, *change in (found[width:] for found in page):
                    yield IndexEntry(
                        _table_named(table), self._whole(sequence, table), time_ms, Change(kind, *change)
                    )
                # Damaged text does not read back as it is stored, and could lead to one page for ever.
                if page[-1][:width] == after:
                    raise Damaged(f"{self._name} is damaged: its round index is out of order")
                after = page[-1][:width]
                where = f"WHERE ({key}) > ({marks(after)})"

    def is_indexed(self, entry: IndexEntry) -> bool:
        relation, _, fields = _INDEX[entry.change.kind]
        values = escape(entry.table), entry.sequence, entry.time_ms, *entry.change[1:]
        # The fields that a kind does not keep are constants.
        kept = {
            name: value
            for name, value in zip(["tbl", *fields.split(", ")], values, strict=False)
            if name.isidentifier()
        }
        where = " AND ".join(f"{name} = ?" for name in kept)
        return bool(self._run(f"SELECT 1 FROM {relation} WHERE {where}", list(kept.values())))

    def shoe_retired_at(self, shoe: str) -> int | None:
        found = self._run("SELECT tbl, sequence FROM retired_shoes WHERE shoe = ?", [lookup_key(shoe)])
        if not found:
            return None
        # The answer gives away the shoe's secret cards, so the index's word is not enough.
        row = self.row(_table_named(found[0][0]), self._whole(found[0][1], found[0][0]))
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
        oldest = f"ORDER BY time_ms, tbl, sequence, place LIMIT {_bounded(max(limit, 0))}"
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
        return [KeyEntry(_text(key), _text(handover)) for key, handover in found]

    def operators(self) -> list[str]:
        prefix = tag("operator", "")
        found = self._run(
            "WITH RECURSIVE hop(name) AS (SELECT min(tag) FROM round_tags WHERE tag > ? UNION ALL"
            " SELECT (SELECT min(tag) FROM round_tags WHERE tag > name) FROM hop WHERE name LIKE ?)"
            " SELECT name FROM hop WHERE name LIKE ?",
            [prefix, f"{prefix}%", f"{prefix}%"],
        )
        return [unescape(_text(name).removeprefix(prefix)) for (name,) in found]

    def last_bookmarks(self) -> dict[str, int]:
        found = self._run(
            f"{hop('operator', 'bookmarks')}"
            " SELECT name, (SELECT max(place) FROM bookmarks WHERE operator = name)"
            " FROM hop WHERE name IS NOT NULL"
        )
        return {_text(name): self._whole(place, "bookmarks") for name, place in found}

    def bookmark(self, operator: str, place: int) -> StoredBookmark | None:
        found = self._run(
            "SELECT body, note FROM bookmarks WHERE operator = ? AND place = ?", [escape(operator), place]
        )
        return StoredBookmark(operator, place, *map(_text, found[0])) if found else None

    def _among(self, select: str, values: Sequence[object], *before: object, ending: str = "") -> Rows:
        found: Rows = []
        for start in range(0, len(values), _MAX_VALUES):
            some = values[start : start + _MAX_VALUES]
            found += self._run(f"{select} IN ({marks(some)}) {ending}", [*before, *some])
        return found

    def _last(self, condition: str, mark: str, table: str, at_most: int | None) -> Row | None:
        found = self._run(
            f"{_ROW} WHERE tbl = ? AND sequence <= ? AND {condition} ORDER BY sequence DESC LIMIT 1",
            [escape(table), _bounded(at_most)],
        )
        row = self._row(table, found[0]) if found else None
        return self._archived.last_with(mark, table, row.sequence if row else 0, _bounded(at_most)) or row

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
        found = self._run(f"{_SPAN} WHERE tbl = ? AND sequence = ?", [escape(table), _bounded(first)])
        return next(iter(self._spans(found)), None)

    def _spans(self, found: Rows) -> list[Span]:
        return [
            Span(_table_named(table), self._whole(first, table), _text(name), _bytes(wrapped), _bytes(key))
            for table, first, name, wrapped, key in found
        ]

    def _tagged(
        self, tags: list[str], tables: list[str], query: RoundQuery, limit: int, after: RoundEntry | None
    ) -> Rows:
        """`t` is the tag's line, and `r` its round's. A player of a crowd is tagged before the round ends."""
        lead_ms = _MAX_PAYOUT_TIME_MS if query.player else 0
        since_ms, until_ms = _bounded(query.since_ms or 0), _bounded(query.until_ms)
        # One upper bound, so that the walk starts there whichever of the two is the tighter.
        below = (until_ms, "", 0)
        if after:
            below = min(below, self._place_of(tags[0], after, lead_ms))
        where = "t.tag = ? AND t.ended_ms >= ? AND (t.ended_ms, t.tbl, t.sequence) < (?, ?, ?)"
        values = [tags[0], max(since_ms - lead_ms, 0), *below]
        if query.player:
            # One who also had a seat has a second line, at the round's end.
            where += " AND r.ended_ms >= ? AND r.ended_ms < ?"
            where += f" AND (t.sequence = r.last_sequence OR NOT {_HAS_TAG})"
            values += [since_ms, until_ms, tags[0]]
        for other in tags[1:]:
            where += f" AND {_HAS_TAG}"
            values.append(other)
        if tables:
            where += f" AND t.tbl IN ({marks(tables)})"
            values += map(escape, tables)
        return self._run(
            "SELECT t.round, t.tbl, r.first_sequence, coalesce(r.last_sequence, t.sequence),"
            " coalesce(r.ended_ms, t.ended_ms) FROM round_tags t LEFT JOIN rounds r ON r.round = t.round"
            f" WHERE {where} ORDER BY t.ended_ms DESC, t.tbl DESC, t.sequence DESC LIMIT ?",
            [*values, _bounded(max(limit, 0))],
        )

    def _place_of(self, walked: str, entry: RoundEntry, lead_ms: int) -> tuple[int, str, int]:
        """Where a round comes in the walk of a tag, which it need not have."""
        ended_ms, table, last = _bounded(entry.ended_ms), escape(entry.table), _bounded(entry.last_sequence)
        if lead_ms and (
            found := self._run(
                "SELECT ended_ms, sequence FROM round_tags t WHERE tag = ? AND ended_ms BETWEEN ? AND ?"
                " AND tbl = ? AND (SELECT last_sequence FROM rounds r WHERE r.round = t.round) = ?"
                " ORDER BY ended_ms DESC, sequence DESC LIMIT 1",
                [walked, max(ended_ms - lead_ms, 0), ended_ms, table, last],
            )
        ):
            return found[0][0], table, found[0][1]
        return ended_ms, table, last

    def _entries(self, found: Rows) -> list[RoundEntry]:
        amended: dict[str, list[int]] = {}
        names = [each[0] for each in found]
        # Read first, so that an amendment which is made between the two is not taken for damage.
        latest: dict[str, int] = dict(
            self._among("SELECT round, last_amendment FROM rounds WHERE last_amendment <> 0 AND round", names)
        )
        for name, sequence in sorted(
            self._among("SELECT round, sequence FROM amendments WHERE round", names)
        ):
            amended.setdefault(name, []).append(sequence)
        unindexed = {name: last for name, last in latest.items() if last not in amended.get(name, ())}
        for name, last in unindexed.items():
            amended.setdefault(name, []).append(last)
        return [
            RoundEntry(
                unescape(name),
                unescape(table),
                self._whole(first, table),
                self._whole(last, table),
                self._whole(ended_ms, table),
                tuple(amended.get(name, ())),
                unindexed.get(name, 0),
            )
            for name, table, first, last, ended_ms in found
        ]

    def _items(self, found: Rows) -> list[OutboxItem]:
        items = []
        for time_ms, stored_table, sequence, _, data, parked in found:
            table = _table_named(stored_table)
            place = (self._whole(sequence, table), self._whole(time_ms, table))
            try:
                transfer = pb.Transfer.FromString(_bytes(data))
            except DecodeError:
                raise damaged(table, sequence, "has something in the outbox that is no transfer") from None
            items.append(OutboxItem(table, *place, transfer, unescape(_text(parked))))
        return items

    def _as_ordered(self, items: list[OutboxItem]) -> list[OutboxItem]:
        for (table, sequence), of_one_record in groupby(items, lambda item: (item.table, item.sequence)):
            check_payments(self.row(table, sequence), of_one_record)
        return items

    def _row(self, table: str, found: tuple[Any, ...]) -> Row:
        sequence, time_ms, record, leaf, peak, has_snapshot, checkpoint = found
        opened = self._opener.open(table, self._whole(sequence, table), _bytes(record))
        return Row(
            table,
            sequence,
            self._whole(time_ms, table),
            opened or b"",
            _bytes(leaf),
            _bytes(peak),
            has_snapshot == 1,
            _text(checkpoint),
            sealed=opened is None,
        )

    def _whole(self, value: object, table: str) -> int:
        if not isinstance(value, int):
            raise Damaged(
                f"{self._name} is damaged: table {table!r} has {value!r:.40} in place of a number. {WAY_OUT}"
            )
        return value


@lru_cache(maxsize=4096)
def _table_named(stored: object) -> str:
    """Another spelling of a name would be missed by a search, so it must not pass for that table."""
    name = unescape(_text(stored))
    return name if escape(name) == stored else repr(stored)


def _bounded(number: int | None) -> int:
    """The nearest number that a database can hold. None is no upper limit."""
    return _MAX_INT if number is None else max(-_MAX_INT, min(number, _MAX_INT))


# SQLite lets an edit put a value of any type in any column. It is handed on, for the audit to find it wrong.
def _bytes(value: object) -> bytes:
    return value if isinstance(value, bytes) else str(value).encode()


def _text(value: object) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)
