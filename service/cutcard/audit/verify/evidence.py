"""Sorts what the records are to be held against, on disk: outside checkpoints, and the store's index."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from cutcard.journal.store import Store, StoreError
from cutcard.journal.tlog.checkpoint_file import read_checkpoints
from cutcard.journal.tlog.notes import NoteError, Origin


class Witnessed(NamedTuple):
    """What an outside checkpoint says of one table."""

    size: int
    lineage: str
    root: bytes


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

    def add_checkpoints(self, store_id: str, paths: Iterable[Path]) -> Sorted:
        found = Sorted()
        rows = (row for path in paths for row in _witnessed(store_id, path, found))
        self._fill("witnessed", ("size", "lineage", "root"), rows)
        return found

    def add_index(self, store: Store) -> None:
        rows = (
            (table, sequence, str(kind), name, detail, number, time_ms)
            for table, sequence, time_ms, (kind, name, detail, number, _) in store.index_entries()
        )
        self._fill("indexed", Indexed._fields, rows)

    def witnessed(self, table: str) -> Iterator[Witnessed]:
        query = "SELECT DISTINCT size, lineage, root FROM witnessed WHERE tbl = ? ORDER BY size"
        return map(Witnessed._make, self._select(query, table))

    def witnessed_roots(self, table: str, size: int, lineage: str) -> set[bytes]:
        query = "SELECT root FROM witnessed WHERE tbl = ? AND size = ? AND lineage = ?"
        return {root for (root,) in self._select(query, table, size, lineage)}

    def indexed(self, table: str) -> Iterator[Indexed]:
        query = f"SELECT {', '.join(Indexed._fields)} FROM indexed WHERE tbl = ? ORDER BY sequence"
        return map(Indexed._make, self._select(query, table))

    def witnessed_heads(self) -> dict[str, int]:
        return dict(self._select("SELECT tbl, max(size) FROM witnessed GROUP BY tbl"))

    def indexed_heads(self) -> dict[str, int]:
        return dict(self._select("SELECT tbl, max(sequence) FROM indexed GROUP BY tbl"))

    def _fill(self, name: str, columns: tuple[str, ...], rows: Iterable[tuple[object, ...]]) -> None:
        try:
            with closing(sqlite3.connect(self._path)) as scratch:
                scratch.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
                scratch.execute(f"CREATE TABLE {name} (tbl, {', '.join(columns)})")
                scratch.executemany(f"INSERT INTO {name} VALUES (?{', ?' * len(columns)})", rows)
                scratch.execute(f"CREATE INDEX {name}_order ON {name} (tbl, {columns[0]})")
                scratch.commit()
        except sqlite3.OperationalError as error:
            raise StoreError(
                f"cannot write in {self._path.parent} ({error}): set TMPDIR to a roomier place"
            ) from None

    def _select(self, query: str, *values: object) -> Iterator[Any]:
        with closing(sqlite3.connect(self._path)) as scratch:
            yield from scratch.execute(query, values)


def _witnessed(store_id: str, path: Path, found: Sorted) -> Iterator[tuple[object, ...]]:
    seen = False
    for checkpoint in read_checkpoints(path, found.note_damage):
        seen = True
        try:
            origin = Origin.parse(checkpoint.origin)
        except NoteError:
            origin = None
        if origin is None or origin.store != store_id:
            found.of_other_stores += 1
        else:
            found.own += 1
            yield origin.table, min(checkpoint.size, 2**63 - 1), origin.lineage, checkpoint.root
    if not seen:
        raise NoteError(f"{path} holds no checkpoint: give the file that `checkpoint_file` names, or a copy")
