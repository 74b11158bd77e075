"""Sorts what the records are held against, on disk: outside checkpoints, the store log and the index."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from cutcard.journal.store import LogEntry, Store, StoreError
from cutcard.journal.tlog.checkpoint_file import read_checkpoints
from cutcard.journal.tlog.notes import Checkpoint, NoteError, Origin
from cutcard.journal.witnessing.entries import ORIGIN

_MAX_INT = 2**63 - 1


class Witnessed(NamedTuple):
    """What an outside checkpoint says of one table."""

    size: int
    lineage: str
    root: bytes


class Logged(NamedTuple):
    """What an entry of the store log says of one table."""

    size: int
    place: int
    lineage: str
    root: bytes
    # When each demanded witness first cosigned it.
    cosigned_ms: tuple[int | None, ...]


class Indexed(NamedTuple):
    """A row of the index, in the terms of `journal.index.Change`."""

    sequence: int
    kind: str
    name: str
    detail: str
    number: int
    time_ms: int


@dataclass(slots=True)
class Sorted:
    """What was found in the files of checkpoints."""

    own: int = 0
    of_the_store_log: list[Checkpoint] = field(default_factory=list)
    of_other_stores: int = 0
    damaged: int = 0
    first_damage: str = ""

    def note_damage(self, problem: str) -> None:
        self.damaged += 1
        self.first_damage = self.first_damage or problem


class Evidence:
    """A scratch file that one process fills, and any number then read."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def add_checkpoints(
        self, store_id: str, paths: Iterable[Path], more: Iterable[Checkpoint] = ()
    ) -> Sorted:
        """`more` are held against the log too, but are not counted."""
        found, uncounted = Sorted(), Sorted()
        rows = chain(
            _witnessed(store_id, (each for path in paths for each in _read(path, found)), found),
            _witnessed(store_id, more, uncounted),
        )
        self._fill("witnessed", ("size", "lineage", "root"), rows)
        return found

    def add_index(self, store: Store) -> None:
        rows = (
            (table, sequence, str(kind), name, detail, number, time_ms)
            for table, sequence, time_ms, (kind, name, detail, number, _) in store.index_entries()
        )
        self._fill("indexed", Indexed._fields, rows)

    def add_store_log(self, entries: Iterable[tuple[LogEntry, dict[int, int]]]) -> None:
        """Each comes with the time at which each witness, by its number, cosigned the log at that size."""
        with self._writing() as scratch:
            scratch.execute("CREATE TABLE logged (tbl, size, place, lineage, root)")
            scratch.execute("CREATE TABLE cosigned (witness, place, time_ms, PRIMARY KEY (witness, place))")
            for entry, times in entries:
                if entry.table:
                    row = entry.table, entry.size, entry.place, entry.lineage, entry.root
                    scratch.execute("INSERT INTO logged VALUES (?, ?, ?, ?, ?)", row)
                for witness, time_ms in times.items():
                    scratch.execute("INSERT INTO cosigned VALUES (?, ?, ?)", (witness, entry.place, time_ms))
            scratch.execute("CREATE INDEX logged_order ON logged (tbl, size, place)")

    def logged(self, table: str, witnesses: int) -> Iterator[Logged]:
        first = (
            ", (SELECT time_ms FROM cosigned WHERE witness = ? AND place >= l.place ORDER BY place LIMIT 1)"
        )
        query = f"SELECT size, place, lineage, root{first * witnesses} FROM logged l WHERE tbl = ?"
        for size, place, lineage, root, *times in self._select(
            f"{query} ORDER BY size, place", *range(witnesses), table
        ):
            yield Logged(size, place, lineage, root, tuple(times))

    def logged_tables(self) -> list[str]:
        return [table for (table,) in self._select("SELECT DISTINCT tbl FROM logged")]

    def witnessed(self, table: str) -> Iterator[Witnessed]:
        query = "SELECT DISTINCT size, lineage, root FROM witnessed WHERE tbl = ? ORDER BY size"
        return map(Witnessed._make, self._select(query, table))

    def witnessed_roots(self, table: str, size: int, lineage: str) -> set[bytes]:
        query = "SELECT root FROM witnessed WHERE tbl = ? AND size = ? AND lineage = ?"
        return {root for (root,) in self._select(query, table, size, lineage)}

    def sizes(self, table: str, first: int, last: int, *, logged: bool) -> frozenset[int]:
        """Those, from `first` to `last`, at which a checkpoint or the store log has a root of the table."""
        bounds = min(first, _MAX_INT), min(last, _MAX_INT)
        return frozenset(
            size
            for name in ("witnessed", "logged")[: 1 + logged]
            for (size,) in self._select(
                f"SELECT size FROM {name} WHERE tbl = ? AND size BETWEEN ? AND ?", table, *bounds
            )
        )

    def indexed(self, table: str, records: range) -> Iterator[Indexed]:
        query = (
            f"SELECT {', '.join(Indexed._fields)} FROM indexed WHERE tbl = ? AND sequence BETWEEN ? AND ?"
            " ORDER BY sequence"
        )
        return map(Indexed._make, self._select(query, table, records.start, records.stop - 1))

    def witnessed_heads(self) -> dict[str, int]:
        return dict(self._select("SELECT tbl, max(size) FROM witnessed GROUP BY tbl"))

    def indexed_heads(self) -> dict[str, int]:
        return dict(self._select("SELECT tbl, max(sequence) FROM indexed GROUP BY tbl"))

    def _fill(self, name: str, columns: tuple[str, ...], rows: Iterable[tuple[object, ...]]) -> None:
        with self._writing() as scratch:
            scratch.execute(f"CREATE TABLE {name} (tbl, {', '.join(columns)})")
            scratch.executemany(f"INSERT INTO {name} VALUES (?{', ?' * len(columns)})", rows)
            scratch.execute(f"CREATE INDEX {name}_order ON {name} (tbl, {columns[0]})")

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self._path)) as scratch:
                scratch.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
                yield scratch
                scratch.commit()
        except sqlite3.OperationalError as error:
            raise StoreError(
                f"cannot write in {self._path.parent} ({error}): set TMPDIR to a roomier place"
            ) from None

    def _select(self, query: str, *values: object) -> Iterator[Any]:
        with closing(sqlite3.connect(self._path)) as scratch:
            yield from scratch.execute(query, values)


def _read(path: Path, found: Sorted) -> Iterator[Checkpoint]:
    seen = False
    for checkpoint in read_checkpoints(path, found.note_damage):
        seen = True
        yield checkpoint
    if not seen:
        raise NoteError(f"{path} holds no checkpoint: give the file that `checkpoint_file` names, or a copy")


def _witnessed(
    store_id: str, checkpoints: Iterable[Checkpoint], found: Sorted
) -> Iterator[tuple[object, ...]]:
    for checkpoint in checkpoints:
        try:
            origin = Origin.parse(checkpoint.origin)
        except NoteError:
            origin = None
        if (whole := ORIGIN.fullmatch(checkpoint.origin)) and whole[1] == store_id:
            found.of_the_store_log.append(checkpoint)
        elif origin is None or origin.store != store_id:
            found.of_other_stores += 1
        else:
            found.own += 1
            yield origin.table, min(checkpoint.size, _MAX_INT), origin.lineage, checkpoint.root
