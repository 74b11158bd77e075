"""Searches and walks the round index, in SQL that both databases take."""

import heapq
from collections.abc import Iterator

from cutcard.journal.index import EVERY_ROUND, Change, IndexEntry, Kind, escape, lookup_key, tag, unescape
from cutcard.journal.sql.database import Rows, marks
from cutcard.journal.sql.reader import MAX_VALUES, PAGE_ROWS, Reader, as_text, bounded, table_named
from cutcard.journal.store import Damaged, RoundEntry, RoundQuery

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


class RoundIndex(Reader):
    """See `Store` for what each method means."""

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
        if tags and len(tables) <= MAX_VALUES:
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
        return sorted((self._whole(sequence, table), unescape(as_text(name))) for sequence, name in found)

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
                        table_named(table), self._whole(sequence, table), time_ms, Change(kind, *change)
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

    def operators(self) -> list[str]:
        prefix = tag("operator", "")
        found = self._run(
            "WITH RECURSIVE hop(name) AS (SELECT min(tag) FROM round_tags WHERE tag > ? UNION ALL"
            " SELECT (SELECT min(tag) FROM round_tags WHERE tag > name) FROM hop WHERE name LIKE ?)"
            " SELECT name FROM hop WHERE name LIKE ?",
            [prefix, f"{prefix}%", f"{prefix}%"],
        )
        return [unescape(as_text(name).removeprefix(prefix)) for (name,) in found]

    def _tagged(
        self, tags: list[str], tables: list[str], query: RoundQuery, limit: int, after: RoundEntry | None
    ) -> Rows:
        """`t` is the tag's line, and `r` its round's. A player of a crowd is tagged before the round ends."""
        lead_ms = _MAX_PAYOUT_TIME_MS if query.player else 0
        since_ms, until_ms = bounded(query.since_ms or 0), bounded(query.until_ms)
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
            [*values, bounded(max(limit, 0))],
        )

    def _place_of(self, walked: str, entry: RoundEntry, lead_ms: int) -> tuple[int, str, int]:
        """Where a round comes in the walk of a tag, which it need not have."""
        ended_ms, table, last = bounded(entry.ended_ms), escape(entry.table), bounded(entry.last_sequence)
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
