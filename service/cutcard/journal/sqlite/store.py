"""The journal in a data directory, on SQLite."""

import functools
import re
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import astuple
from pathlib import Path

from cutcard.journal.files import write_private
from cutcard.journal.index import Kind, changes_in, escape, lookup_key
from cutcard.journal.sealing_key import SealingKeys
from cutcard.journal.sql import archived, schema
from cutcard.journal.sql.database import Rows
from cutcard.journal.sql.queries import Queries
from cutcard.journal.sql.schema import JOURNAL
from cutcard.journal.sql.store_log import SqlStoreLog
from cutcard.journal.sqlite.directory import JOURNAL_FILE, PARTIAL_FILE, DirectoryLock, make_directory
from cutcard.journal.sqlite.file import Connection, ReadConnection, connect, explained
from cutcard.journal.sqlite.migrating import as_latest, blank, find_stage, migrate
from cutcard.journal.store import (
    Batch,
    Block,
    KeyEntry,
    Leases,
    NoJournal,
    StoredBookmark,
    StoreError,
    StoreFailed,
    StoreInfo,
    StoreLog,
    join_batches,
)

# Python gives up the GIL several times for every statement, and for every row of `executemany`, and may wait
# milliseconds to get it back from a busy event loop. So a whole commit is one INSERT into a view, whose
# triggers hand each step to its table.
_STEP = ("kind", "tbl", "sequence", "time_ms", "name", "detail", "number", "data", "leaf", "peak")
_RECORD = "record"
_STEPS = {
    _RECORD: f"INSERT INTO records ({schema.RECORDS.names})"
    " VALUES (new.tbl, new.sequence, new.time_ms, new.data, new.leaf, new.peak, new.number, new.detail)",
    **{kind.value: statement for kind, statement in schema.CHANGES.items()},
}
_DEFINITIONS = "SELECT type, name, sql FROM sqlite_master"
_HEX = re.compile("[0-9a-f]+")
_MAX_STEPS = 1024
_PAGES_FREED_AT_ONCE = 128
# Between two writes for the archive, so that the tables' commits get the lock.
_PAUSE_S = 0.002
_INCREMENTAL = 2
_MAX_NOTED_HEADS = 100_000
WRITER_SETTINGS = (
    "synchronous = FULL",
    # On macOS a plain fsync leaves the data in the drive's cache.
    "fullfsync = ON",
    "temp_store = MEMORY",
    # In KiB. It holds the last index page of a few thousand tables, and more would only fill with history.
    "cache_size = -12288",
    "wal_autocheckpoint = 4000",
    f"journal_size_limit = {64 << 20}",
)


class SqliteStore(Queries):
    leases: Leases | None = None

    def __init__(
        self, directory: Path, *, write: bool, simulated: bool | None, sealing: SealingKeys | None = None
    ) -> None:
        self.path = directory / JOURNAL_FILE
        self.reader = ReadConnection(self.path)
        self._writer: Connection | None = None
        self._writing = threading.Lock()
        self._failure = ""
        self._heads: dict[str, int] = {}
        with ExitStack() as opened:
            if write:
                make_directory(directory)
                opened.callback(DirectoryLock(directory).release)
            # The writer closes after the readers, since the last to close folds the WAL into the file.
            opened.callback(self._close_writer)
            opened.callback(self.reader.close)
            self._find(directory, create=write, simulated=bool(simulated))
            super().__init__(as_latest(self.reader, JOURNAL, self.path), str(self.path), sealing)
            self.info, self.is_backup = self._identify()
            self.log: StoreLog = SqlStoreLog(self._run, self._write_log)
            schema.check_mark(self.info, simulated, str(directory))
            if write:
                self._open_writer(directory)
            self._opened = opened.pop_all()

    def commit(self, batches: Sequence[Batch], delivered: Sequence[str] = ()) -> set[str]:
        with self._write() as writer:
            joined, fenced = join_batches(batches)
            values: list[object] = []
            for batch in joined:
                if batch.rows[0].sequence == self._known_head(batch.table) + 1:
                    self._heads[batch.table] = batch.rows[-1].sequence
                    _add_steps(values, batch)
                elif not self._has(batch):
                    fenced.add(batch.table)
            for transfer in delivered:
                values += (Kind.DROP.value, "", 0, 0, lookup_key(transfer), "", 0, 0, 0, 0)
            _take_steps(writer, values)
            return fenced

    def damage(self, *, whole_file: bool = True) -> str:
        with closing(connect(None)) as model:
            model.deserialize(blank(JOURNAL, find_stage(self.reader, JOURNAL, self.path)))
            wanted = set(model.execute(_DEFINITIONS))
        found = set(self.reader.run(_DEFINITIONS))
        # An index or a table that someone added does no harm. A trigger could change what is written.
        if odd := wanted - found or {each for each in found if each[0] == "trigger"}:
            return f"{JOURNAL_FILE} is damaged: {min(odd)[1][:80]!r} is not as cutcard defines it"
        if not whole_file:
            return ""
        [(finding,)] = self.reader.run("PRAGMA integrity_check(1)")
        return "" if finding == "ok" else f"{JOURNAL_FILE} is damaged: {' '.join(finding.split())[:200]}"

    def add_key(self, position: int, entry: KeyEntry) -> None:
        with self._write() as writer:
            writer.execute(schema.ADD_KEY, (position, entry.key, entry.handover))

    def add_sealing_fingerprint(self, position: int, fingerprint: str) -> None:
        with self._write() as writer:
            writer.execute(schema.ADD_FINGERPRINT, (position, fingerprint))

    def add_bookmark(self, bookmark: StoredBookmark) -> None:
        with self._write() as writer:
            writer.execute(schema.ADD_BOOKMARK, astuple(bookmark))

    def move_to_archive(self, place: str, blocks: Sequence[Block]) -> None:
        with self._write() as writer:
            writer.execute(*archived.adding(place))
        for block in blocks:
            with self._write() as writer, writer:
                writer.execute("BEGIN IMMEDIATE")
                for statement in archived.moving(block):
                    writer.execute(*statement)
            time.sleep(_PAUSE_S)

    def shrink(self, *, alone: bool) -> None:
        [(mode,)] = self.reader.run("SELECT * FROM pragma_auto_vacuum")
        if mode == _INCREMENTAL:
            while self.spare_bytes():
                with self._write() as writer:
                    # `execute` would take one step of it, which frees one page.
                    writer.executescript(f"PRAGMA incremental_vacuum({_PAGES_FREED_AT_ONCE})")
                time.sleep(_PAUSE_S)
            with self._write() as writer:
                writer.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
        elif alone and self.spare_bytes():
            # A file of the first release cannot shrink in steps until it has been written anew.
            with self._write() as writer:
                writer.executescript("PRAGMA temp_store = FILE; PRAGMA auto_vacuum = INCREMENTAL; VACUUM")

    def spare_bytes(self) -> int:
        [(pages, size)] = self.reader.run("SELECT * FROM pragma_freelist_count, pragma_page_size")
        return int(pages * size)

    def close(self) -> None:
        self._opened.close()

    def _find(self, directory: Path, *, create: bool, simulated: bool) -> None:
        try:
            if self.path.exists():
                return
        except OSError as error:
            raise StoreError(f"cannot read {directory}: {error.strerror}") from None
        if (directory / PARTIAL_FILE).exists():
            raise StoreError(
                f"{directory} holds an unfinished backup or restore: remove it, and make it again"
            )
        if Path(f"{self.path}-wal").exists():
            raise StoreError(f"{directory} is damaged: {JOURNAL_FILE} is gone. Restore a backup")
        if directory.is_file():
            raise StoreError(f"{directory} is a file: give the data directory")
        if not create:
            why = f"it has no {JOURNAL_FILE}" if directory.exists() else "there is no such directory"
            raise NoJournal(f"there is no journal in {directory}: {why}")
        write_private(self.path, blank(JOURNAL, identity=schema.new_identity(simulated)))

    def _identify(self) -> tuple[StoreInfo, bool]:
        match self.reader.run(schema.READ_IDENTITY):
            case [(str(store_id), str(lineage), simulated, is_backup)] if _HEX.fullmatch(store_id + lineage):
                return StoreInfo(store_id, lineage, bool(simulated), shared=False), bool(is_backup)
        raise StoreError(f"{self.path} is damaged: it does not say which store it is")

    def _open_writer(self, directory: Path) -> None:
        if self.is_backup:
            raise StoreError(f"{directory} is a backup: put it into service with `cutcard audit restore`")
        with explained(self.path):
            self._writer = writer = connect(self.path)
            if writer.execute("PRAGMA journal_mode = WAL").fetchall() != [("wal",)]:
                raise StoreError(f"{directory} cannot hold a write-ahead log: use a local disk")
            for setting in WRITER_SETTINGS:
                writer.execute(f"PRAGMA {setting}").fetchall()
            migrate(writer, JOURNAL, self.path)
            writer.execute(
                f"CREATE TEMP VIEW steps ({', '.join(_STEP)}) AS SELECT 0{', 0' * (len(_STEP) - 1)}"
            )
            for kind, statement in _STEPS.items():
                writer.execute(
                    f"CREATE TEMP TRIGGER step_{kind} INSTEAD OF INSERT ON steps"
                    f" WHEN new.kind = '{kind}' BEGIN {statement}; END"
                )

    def _close_writer(self) -> None:
        with self._writing:
            if self._writer:
                self._writer.close()
                self._writer = None

    @contextmanager
    def _write(self) -> Iterator[Connection]:
        with self._writing:
            if self._failure:
                raise StoreFailed(self._failure)
            if self._writer is None:
                raise StoreError(f"{self.path} is not open for writing")
            try:
                yield self._writer
            except BaseException as error:
                # After a failed fsync the system may have dropped the pages, and call a retry a success.
                self._failure = f"cannot write {self.path}: {error}. Check the disk, then start cutcard again"
                if isinstance(error, sqlite3.Error | StoreError):
                    raise StoreFailed(self._failure) from None
                raise

    def _write_log(self, sql: str, values: Sequence[object]) -> Rows:
        with self._write() as writer:
            return writer.execute(sql, values).fetchall()

    def _known_head(self, table: str) -> int:
        if table not in self._heads:
            self._heads[table] = self.head(table)
        return self._heads[table]

    def head(self, table: str) -> int:
        head = super().head(table)
        # A table asks before its first commit, which then need not. With one writer, the first answer
        # stays true until that writer changes it.
        if self._writer and len(self._heads) < _MAX_NOTED_HEADS:
            self._heads.setdefault(table, head)
        return head

    def _has(self, batch: Batch) -> bool:
        last = batch.rows[-1]
        return self.hashes(batch.table, [last.sequence]) == {last.sequence: (last.leaf, last.peak)}


def _add_steps(values: list[object], batch: Batch) -> None:
    table = escape(batch.table)
    for row in batch.rows:
        place = (table, row.sequence, row.time_ms)
        stored = row.ciphertext or row.record
        values += (_RECORD, *place, "", row.checkpoint, int(row.has_snapshot), stored, row.leaf, row.peak)
        for kind, *fields in changes_in(row.record) if row.changes is None else row.changes:
            values += (str(kind), *place, *fields, 0, 0)


def _take_steps(writer: Connection, values: list[object]) -> None:
    most = _MAX_STEPS * len(_STEP)
    several = len(values) > most
    if several:
        writer.execute("BEGIN IMMEDIATE")
    for start in range(0, len(values), most):
        some = values[start : start + most]
        count = len(some) // len(_STEP)
        # Steps of no kind round the count up, so that a few prepared statements serve every commit.
        idle = -count % (1 << max(count.bit_length() - 3, 0))
        writer.execute(_insert(count + idle), some + [0] * (idle * len(_STEP)))
    if several:
        writer.execute("COMMIT")


@functools.cache
def _insert(count: int) -> str:
    return "INSERT INTO steps VALUES " + ",".join([f"({','.join('?' * len(_STEP))})"] * count)
