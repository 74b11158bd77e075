"""Connections to PostgreSQL that give up in seconds on a dead server, and come back by themselves."""

import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.rows import TupleRow

from cutcard.journal.location import describe
from cutcard.journal.sql.database import Pool, Rows
from cutcard.journal.store import Damaged, StoreAway, StoreError
from cutcard.text import printable

# A URL may set any of these otherwise.
_DEFAULTS = {
    "application_name": "cutcard",
    "connect_timeout": "3",
    "keepalives_idle": "2",
    "keepalives_interval": "1",
    "keepalives_count": "3",
    "tcp_user_timeout": "5000",
}
_SESSION = """
SET search_path = cutcard;
SET statement_timeout = {timeout_ms};
-- Each step of a function must see what was committed while the step before it waited for a lock.
SET default_transaction_isolation = 'read committed';
SET default_transaction_read_only = {read_only};
-- Every statement here is a walk down an index, but a plan made while a table was empty would not know that.
SET enable_seqscan = off;
SET enable_bitmapscan = off;
SET jit = off;
SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'
"""
# How much longer than its own timeout a server may stay silent.
_SILENCE_MARGIN_S = 1.0
# libpq gives no code for a refused connection.
_REFUSALS = (
    "does not exist",
    "authentication failed",
    "no password",
    "pg_hba.conf",
    "invalid ",
    "permission denied",
)


class _Silence(psycopg.OperationalError):
    pass


class Connection(psycopg.Connection[TupleRow]):
    patience_s = 5.0
    used = False

    def wait(self, gen: Generator[Any, Any, Any], *args: Any, **kwargs: Any) -> Any:
        """psycopg would wait for ever on a frozen server, whose kernel still answers keepalives."""
        return super().wait(self._impatient(gen), *args, **kwargs)

    def _impatient(self, steps: Generator[Any, Any, Any]) -> Generator[Any, Any, Any]:
        heard = time.monotonic()
        try:
            wanted = next(steps)
            while True:
                ready = yield wanted
                if ready:
                    heard = time.monotonic()
                elif time.monotonic() - heard > self.patience_s:
                    raise _Silence(f"no answer in {self.patience_s:g} s")
                wanted = steps.send(ready)
        except StopIteration as end:
            return end.value


class Connections:
    """A pool of connections. Every statement sent over it must be safe to repeat."""

    def __init__(self, url: str, *, write: bool, size: int, timeout_s: float) -> None:
        self.name = describe(url)
        self._options = {**_DEFAULTS, **_parse(url), "client_encoding": "UTF8"}
        if write:
            # With several hosts in the URL, this finds the primary.
            self._options.setdefault("target_session_attrs", "read-write")
        self._session = _SESSION.format(timeout_ms=int(timeout_s * 1000), read_only="off" if write else "on")
        self._patience_s = timeout_s + _SILENCE_MARGIN_S
        self._pool = Pool(self.connect, size)

    def connect(self) -> Connection:
        connection = self._dial()
        try:
            connection.execute(self._session)
        except BaseException:
            connection.close()
            raise
        return connection

    def _dial(self) -> Connection:
        # A client-side cursor sends a statement as one message, and the server commits it without hearing
        # from the client again. So a process that is paused, at whatever point, holds no lock.
        connection = Connection.connect(
            psycopg.conninfo.make_conninfo(**self._options),
            autocommit=True,
            cursor_factory=psycopg.ClientCursor,
        )
        connection.patience_s = self._patience_s
        return connection

    def _require_own_sessions(self) -> None:
        """Looks before anything is set, since a pooler would pass the settings on to its other clients."""
        with self.explained(), closing(self._dial()) as one:
            first = _backend(one)
            if first == one.info.backend_pid:
                return
            # A pooler that shares its server processes either moves a client, or lends one process to both.
            with closing(self._dial()) as other:
                again, others, last = _backend(one), {_backend(other), _backend(other)}, _backend(one)
        if not first == again == last or len(others) > 1 or first in others:
            raise StoreError(
                f"{self.name} is behind a pooler in transaction or statement mode, and cutcard needs a"
                " session for each connection: connect directly, or set pool_mode = session"
            )

    def reach(self) -> None:
        """Makes a first connection, and tells a wrong URL from a server that is away."""
        try:
            self._require_own_sessions()
            [(encoding,)] = self.run("SHOW server_encoding")
        except StoreAway as error:
            if any(words in str(error) for words in _REFUSALS):
                raise StoreError(str(error)) from None
            raise
        if encoding not in ("UTF8", "SQL_ASCII"):
            raise StoreError(f"{self.name} has the encoding {encoding}: make a database with ENCODING 'UTF8'")

    def run(self, sql: str, values: Sequence[object] = ()) -> Rows:
        statement = sql.replace("?", "%s") if values else sql
        with self.explained():
            was_idle = False
            try:
                with self._pool.lend() as connection:
                    was_idle, connection.used = connection.used, True
                    return _fetch(connection, statement, values)
            except psycopg.OperationalError as error:
                if not was_idle or isinstance(error, _Silence) or (error.sqlstate or "57P")[:3] != "57P":
                    raise
            # The server went while that connection lay idle, and may well be back.
            self._pool.drop_idle()
            with self._pool.lend() as connection:
                connection.used = True
                return _fetch(connection, statement, values)

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except psycopg.Error as error:
            # Only the primary message: the details quote the statement, which may hold a secret card.
            cause = printable(" ".join((error.diag.message_primary or str(error)).split())[:300])
            if _will_pass(error):
                raise StoreAway(f"cannot reach {self.name}: {cause}") from None
            if isinstance(error, psycopg.errors.DataCorrupted | psycopg.errors.IndexCorrupted):
                raise Damaged(f"{self.name} is damaged: {cause}. Restore a backup") from None
            raise StoreError(f"cannot use {self.name}: {cause}") from None

    def close(self) -> None:
        self._pool.close()


def _fetch(connection: Connection, statement: str, values: Sequence[object]) -> Rows:
    cursor = connection.execute(statement, values or None)
    result = cursor.pgresult
    return cursor.fetchall() if result and result.ntuples else []


def _backend(connection: Connection) -> int:
    [(pid,)] = _fetch(connection, "SELECT pg_backend_pid()", ())
    return int(pid)


def _will_pass(error: psycopg.Error) -> bool:
    # A primary that has just been made a standby refuses writes, and the next connection finds the new one.
    if isinstance(error, psycopg.errors.ReadOnlySqlTransaction):
        return True
    # Class 54 is a limit on the statement, which would be just as large the next time.
    return isinstance(error, psycopg.OperationalError) and not (error.sqlstate or "").startswith("54")


def _parse(url: str) -> dict[str, str]:
    rest = url.strip().partition("://")[2]
    try:
        options = {key: str(value) for key, value in conninfo_to_dict(f"postgresql://{rest}").items()}
    except (psycopg.Error, UnicodeError):
        options = None
    # libpq would take the end of such a password for the host or the database, and quote it in its errors.
    if options is None or "\0" in rest or set(rest.rpartition("@")[0]) & set("@/"):
        raise StoreError(
            f"{describe(url)} is not a PostgreSQL URL: write postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
            "with options that libpq knows, and any @ / ? or % in a name or password as %40 %2F %3F or %25"
        )
    return options
