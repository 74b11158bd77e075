"""The store log and its cosignatures, in SQL that both databases take."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import astuple, replace
from typing import Any

from cutcard.journal.index import escape, unescape
from cutcard.journal.sql.database import Rows, hop, marks
from cutcard.journal.sql.schema import COSIGNATURES, STORE_LOG
from cutcard.journal.store import Damaged, LogEntry, StoreError

_Run = Callable[[str, Sequence[object]], Rows]
_PAGE_ROWS = 1024
_SELECT = f"SELECT {STORE_LOG.names} FROM store_log"
_TYPES = (int, str, int, str, int, bytes, bytes, str)


class SqlStoreLog:
    """See `StoreLog` for what each method means."""

    def __init__(self, read: _Run, write: _Run) -> None:
        self._read = read
        self._write = write

    def last(self) -> LogEntry | None:
        return self._one("ORDER BY place DESC")

    def entry(self, place: int) -> LogEntry | None:
        return self._one("WHERE place = ?", place)

    def entries(self, first: int, last: int) -> Iterator[LogEntry]:
        sql = f"{_SELECT} WHERE place BETWEEN ? AND ? ORDER BY place LIMIT {_PAGE_ROWS}"
        while page := self._read(sql, [first, last]):
            yield from map(_entry, page)
            first = page[-1][0] + 1

    def first_covering(self, table: str, lineage: str, sequence: int) -> LogEntry | None:
        where = "WHERE of_table = ? AND lineage = ? AND size >= ? ORDER BY size"
        return self._one(where, escape(table), escape(lineage), sequence)

    def tables_ahead(self, lineage: str) -> list[str]:
        found = self._read(
            f"{hop('tbl', 'records')} SELECT name FROM hop"
            " WHERE (SELECT max(sequence) FROM records WHERE tbl = name AND checkpoint <> '')"
            " > coalesce((SELECT max(size) FROM store_log WHERE of_table = name AND lineage = ?), 0)",
            [lineage],
        )
        return [unescape(str(name)) for (name,) in found]

    def append(self, entries: Sequence[LogEntry]) -> bool:
        rows = [astuple(replace(entry, table=escape(entry.table))) for entry in entries]
        # One statement, so that a writer whose first place is taken stores none of the others.
        statement = STORE_LOG.insert + f", ({marks(rows[0])})" * (len(rows) - 1)
        try:
            self._write(statement, [value for row in rows for value in row])
        except StoreError:
            if (stored := self.entry(entries[-1].place) or self.entry(entries[0].place)) is None:
                raise
            return stored == entries[-1]
        return True

    def witnesses(self) -> list[str]:
        found = self._read(
            f"{hop('witness', 'cosignatures')} SELECT name FROM hop WHERE name IS NOT NULL", []
        )
        return [str(name) for (name,) in found]

    def cosignatures(self, witness: str, first: int, limit: int) -> list[tuple[int, str]]:
        found = self._read(
            "SELECT place, line FROM cosignatures WHERE witness = ? AND place >= ? ORDER BY place LIMIT ?",
            [witness, first, limit],
        )
        return [(_place(place), str(line)) for place, line in found]

    def cosigned_to(self, witness: str) -> int:
        [(place,)] = self._read("SELECT max(place) FROM cosignatures WHERE witness = ?", [witness])
        return _place(place or 0)

    def add_cosignature(self, witness: str, place: int, line: str) -> None:
        self._write(f"{COSIGNATURES.insert} ON CONFLICT DO NOTHING", [witness, place, line])

    def _one(self, ending: str, *values: object) -> LogEntry | None:
        found = self._read(f"{_SELECT} {ending} LIMIT 1", values)
        return _entry(found[0]) if found else None


def _entry(row: tuple[Any, ...]) -> LogEntry:
    # SQLite lets an edit put a value of any type in any column.
    if tuple(map(type, row)) != _TYPES:
        raise Damaged(f"the store log is damaged at entry {row[0]!r:.40}")
    place, lineage, time_ms, table, *rest = row
    return LogEntry(place, lineage, time_ms, unescape(table), *rest)


def _place(value: object) -> int:
    if not isinstance(value, int):
        raise Damaged(f"the store log is damaged: a cosignature has {value!r:.40} in place of a number")
    return value
