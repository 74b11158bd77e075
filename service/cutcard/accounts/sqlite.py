"""The accounts in a data directory, in a file of their own."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from cutcard.accounts.schema import ACCOUNTS
from cutcard.journal.files import write_private
from cutcard.journal.sql.database import Database, Pool, Rows
from cutcard.journal.sql.schema import JOURNAL
from cutcard.journal.sqlite.directory import ACCOUNTS_FILE, JOURNAL_FILE, DirectoryLock, make_directory
from cutcard.journal.sqlite.file import Connection, ReadConnection, connect, explained
from cutcard.journal.sqlite.migrating import OneConnection, as_latest, blank, find_stage, migrate
from cutcard.journal.store import StoreError


def open_file(directory: Path, *, write: bool) -> Database:
    path = directory / ACCOUNTS_FILE
    if not path.exists():
        if not write:
            return no_accounts()
        make_directory(directory)
        write_private(path, blank(ACCOUNTS))
    with ExitStack() as opened:
        file = opened.enter_context(closing(SharedFile(path)))
        if write and find_stage(file, ACCOUNTS, path) != ACCOUNTS.latest:
            _migrate(file, directory)
        database = file if write else as_latest(file, ACCOUNTS, path)
        opened.pop_all()
    return database


def no_accounts() -> Database:
    """Empty, and in memory."""
    connection = connect(None)
    connection.deserialize(blank(ACCOUNTS))
    return OneConnection(connection)


def _migrate(file: "SharedFile", directory: Path) -> None:
    with ExitStack() as held:
        # An older service could not write to tables with new columns. It runs only on an older journal.
        if _has_older_journal(directory):
            try:
                held.callback(DirectoryLock(directory).release)
            except StoreError as error:
                raise StoreError(
                    f"{file.path} has an older format, and cannot be migrated now: {error}"
                ) from None
        with explained(file.path), closing(file.connect()) as connection:
            migrate(connection, ACCOUNTS, file.path)


def _has_older_journal(directory: Path) -> bool:
    path = directory / JOURNAL_FILE
    with closing(ReadConnection(path)) as journal:
        return path.exists() and find_stage(journal, JOURNAL, path) != JOURNAL.latest


class SharedFile:
    """A small database that several processes may change, and that keeps no trace of what is deleted."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._pool = Pool(self.connect, 1)

    def run(self, sql: str, values: Sequence[object] = ()) -> Rows:
        with explained(self.path), self._pool.lend() as connection:
            return connection.execute(sql, values).fetchall()

    def close(self) -> None:
        self._pool.close()

    def connect(self) -> Connection:
        connection = connect(self.path)
        try:
            # Not WAL: that keeps old pages about, and before SQLite 3.51.3 two writers could corrupt it.
            connection.executescript(
                "PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON"
            )
        except BaseException:
            connection.close()
            raise
        return connection
