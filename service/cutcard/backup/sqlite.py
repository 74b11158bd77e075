"""Reads or makes a whole data directory."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from cutcard.accounts.schema import ACCOUNTS
from cutcard.accounts.sqlite import open_file
from cutcard.backup.ends import COUNT
from cutcard.journal.files import sync, write_private
from cutcard.journal.sql import schema
from cutcard.journal.sql.migrations import Schema
from cutcard.journal.sql.relations import SQLITE, Relation
from cutcard.journal.sql.schema import JOURNAL
from cutcard.journal.sqlite.directory import (
    ACCOUNTS_FILE,
    JOURNAL_FILE,
    KEY_FILE,
    LOCK_FILE,
    PARTIAL_FILE,
    DirectoryLock,
    make_directory,
)
from cutcard.journal.sqlite.file import Connection, connect, explained
from cutcard.journal.sqlite.migrating import OneConnection, blank, find_stage
from cutcard.journal.sqlite.store import SqliteStore
from cutcard.journal.store import StoreError

_PAGES_PER_STEP = 2048
# What a new file system, or an attempt that failed, leaves in a directory.
_HARMLESS = ("lost+found", LOCK_FILE)


class DirectorySource:
    def __init__(self, store: SqliteStore, journal: Connection, accounts: Connection) -> None:
        self.info = store.info
        self.is_backup = store.is_backup
        self.journal = journal
        self.accounts = accounts
        self._store = store

    def count(self) -> tuple[int, int]:
        [(tables, records)] = self.journal.execute(COUNT)
        return tables, records

    def rows(self, part: Schema, relation: Relation) -> Iterator[tuple[Any, ...]]:
        connection = self.accounts if part is ACCOUNTS else self.journal
        stage = find_stage(OneConnection(connection), part, self._store.path)
        select = f"SELECT {relation.names} FROM {relation.name}"
        cursor = connection.execute(part.as_latest(stage, SQLITE, select))
        yield from iter(cursor.fetchone, None)
        self.check_undisturbed()

    def check_undisturbed(self) -> None:
        if self._store.reader.outdated(self.journal):
            raise StoreError(f"a service opened {self._store.path} while it was being copied: try again")


@contextmanager
def read_directory(directory: Path, *, alone: bool) -> Iterator[DirectorySource]:
    with ExitStack() as opened:
        store = opened.enter_context(closing(SqliteStore(directory, write=False, simulated=None)))
        if alone:
            opened.callback(DirectoryLock(directory, write=False).release)
        with explained(store.path):
            journal = opened.enter_context(closing(store.reader.connect()))
            # The first read fixes the moment. Without it the backup API would start again after every commit.
            journal.execute("BEGIN")
            journal.execute(schema.READ_IDENTITY).fetchall()
        # Read later than the journal, so that every player in that has their details. They are taken into
        # memory, since nobody can change them while they are being read.
        accounts = opened.enter_context(closing(connect(None)))
        path = directory / ACCOUNTS_FILE
        if path.exists():
            open_file(directory, write=False).close()
            with explained(path), closing(connect(path, "mode=ro")) as file:
                file.backup(accounts)
        else:
            accounts.deserialize(blank(ACCOUNTS))
        yield DirectorySource(store, journal, accounts)


class DirectorySink:
    def __init__(self, directory: Path, journal: Connection, accounts: Connection) -> None:
        self._directory = directory
        self._journal = journal
        self._accounts = accounts

    def load(self, part: Schema, relation: Relation, rows: Iterable[tuple[Any, ...]]) -> None:
        connection = self._accounts if part is ACCOUNTS else self._journal
        connection.execute("BEGIN")
        connection.executemany(relation.insert, rows)
        connection.execute("COMMIT")

    def load_pages(self, source: DirectorySource, report: Callable[[float], None]) -> None:
        """Takes both files through SQLite's backup API, so the copy has the format of its source."""
        source.accounts.backup(self._accounts)
        source.journal.backup(
            self._journal, pages=_PAGES_PER_STEP, progress=lambda _, left, total: report(1 - left / total)
        )
        source.check_undisturbed()
        # The pages bring WAL mode with them, and only one file is going to be renamed.
        self._journal.execute("PRAGMA journal_mode = DELETE").fetchall()
        # Pages are copied unread, damaged or not.
        [(verdict,)] = self._journal.execute("PRAGMA quick_check(1)")
        if verdict != "ok":
            raise sqlite3.DatabaseError(f"the journal is damaged ({verdict[:200]!r})")

    def load_key(self, content: bytes) -> None:
        write_private(self._directory / KEY_FILE, content)


@contextmanager
def write_directory(directory: Path, identity: schema.Identity) -> Iterator[DirectorySink]:
    make_directory(directory)
    partial = directory / PARTIAL_FILE
    _check_empty(directory)
    with ExitStack() as locked:
        locked.callback(DirectoryLock(directory).release)
        _check_empty(directory)
        try:
            write_private(partial, blank(JOURNAL))
            open_file(directory, write=True).close()
            with (
                closing(connect(partial)) as journal,
                closing(connect(directory / ACCOUNTS_FILE)) as accounts,
            ):
                yield DirectorySink(directory, journal, accounts)
                journal.execute("DELETE FROM store")
                journal.execute(schema.WRITE_IDENTITY, identity)
            sync(partial)
            sync(directory)
        except BaseException:
            # The partial file goes last: while it is there, nothing takes the rest for a store.
            for name in (KEY_FILE, ACCOUNTS_FILE, PARTIAL_FILE):
                for ending in ("-journal", "-wal", "-shm", ""):
                    (directory / f"{name}{ending}").unlink(missing_ok=True)
            raise
        partial.rename(directory / JOURNAL_FILE)
        sync(directory)


def _check_empty(directory: Path) -> None:
    if (directory / PARTIAL_FILE).exists():
        raise StoreError(f"{directory} holds an unfinished backup or restore: remove it, and try again")
    if any(path.name not in _HARMLESS for path in directory.iterdir()):
        raise StoreError(f"{directory} is not empty, and nothing is ever overwritten: give a new directory")
