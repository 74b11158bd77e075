"""One SQLite file: connecting to it, and saying what is wrong with it."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from cutcard.journal.sql.database import Pool, Rows
from cutcard.journal.store import Damaged, StoreError

MAX_READERS = 8
BUSY_TIMEOUT_S = 10
# For RETURNING.
_OLDEST_SQLITE = (3, 35)


class Connection(sqlite3.Connection):
    # The state of the file when this connection took it to be at rest.
    rest: tuple[int, int] | None = None


def connect(path: Path | None, options: str = "mode=rw") -> Connection:
    """A connection to a file that exists, or to a database in memory."""
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise StoreError(f"this Python has SQLite {sqlite3.sqlite_version}, and cutcard needs 3.35 or later")
    connection = sqlite3.connect(
        f"{path.absolute().as_uri()}?{options}" if path else ":memory:",
        uri=True,
        timeout=BUSY_TIMEOUT_S,
        isolation_level=None,
        check_same_thread=False,
        factory=Connection,
    )
    connection.text_factory = lambda data: data.decode(errors="replace")
    return connection


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    # SQLite's message about a damaged schema quotes the damage, which need not be UTF-8.
    except (sqlite3.Error, UnicodeDecodeError) as error:
        cause = f"({str(error)[:200]!r})"
        match getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF:
            case sqlite3.SQLITE_NOTADB:
                problem = "is not a cutcard file, or its start is damaged"
            case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_ERROR:
                raise Damaged(f"{path} is damaged {cause}. Restore a backup") from None
            case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_READONLY | sqlite3.SQLITE_PERM:
                problem = "cannot be opened by this user: check its permissions and its directory's"
            case _:
                problem = "cannot be used"
        raise StoreError(f"{path} {problem} {cause}") from None


class ReadConnection:
    """Read-only connections to a journal. They never wait for its writer."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._wal = Path(f"{os.path.realpath(path)}-wal")
        self._pool = Pool(self.connect, MAX_READERS)

    def connect(self) -> Connection:
        # Even a read-only connection makes two files beside a journal that no process has open, and fails
        # where it cannot. An immutable one makes none, but is right only for as long as nobody writes.
        rest = self._rest()
        connection = connect(self._path, "immutable=1&mode=ro" if rest else "mode=ro")
        connection.rest = rest
        return connection

    def outdated(self, connection: Connection) -> bool:
        """Whether a writer has come that the connection cannot see, so that what it read may be wrong."""
        return connection.rest is not None and connection.rest != self._rest()

    def run(self, sql: str, values: Sequence[object] = ()) -> Rows:
        while True:
            try:
                with explained(self._path), self._pool.lend() as connection:
                    try:
                        return connection.execute(sql, values).fetchall()
                    finally:
                        if self.outdated(connection):
                            raise _Outdated
            except _Outdated:
                continue

    def close(self) -> None:
        self._pool.close()

    def _rest(self) -> tuple[int, int] | None:
        try:
            if self._wal.exists():
                return None
            status = self._path.stat()
        except OSError as error:
            raise StoreError(f"cannot read {self._path}: {error.strerror}") from None
        return status.st_mtime_ns, status.st_size


class _Outdated(Exception):
    pass
