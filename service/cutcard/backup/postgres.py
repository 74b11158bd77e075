"""Reads or makes a whole store in PostgreSQL, each in one transaction."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

from cutcard.accounts.schema import ACCOUNTS
from cutcard.backup.ends import COUNT
from cutcard.journal.postgres.connections import Connection, Connections
from cutcard.journal.postgres.migrating import find_stage, migrate
from cutcard.journal.postgres.store import SETUP_TIMEOUT_S, identify
from cutcard.journal.sql import schema
from cutcard.journal.sql.database import Rows
from cutcard.journal.sql.migrations import Schema
from cutcard.journal.sql.relations import POSTGRES, Relation
from cutcard.journal.sql.schema import JOURNAL
from cutcard.journal.store import StoreError, StoreInfo

_COPY_TIMEOUT_S = 7 * 24 * 3600
_TYPES = {"text": "text", "blob": "bytea", "int": "int8"}


class _OneConnection:
    """A connection as a `Database`, for statements that must share its transaction."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def run(self, sql: str, values: Sequence[object] = ()) -> Rows:
        return self._connection.execute(sql.replace("?", "%s"), values or None).fetchall()

    def close(self) -> None:
        self._connection.close()


class DatabaseSource:
    is_backup = False

    def __init__(self, info: StoreInfo, pool: Connections, connection: Connection) -> None:
        self.info = info
        self._pool = pool
        self._connection = connection

    def count(self) -> tuple[int, int]:
        [(tables, records)] = self._connection.execute(COUNT)
        return int(tables), int(records)

    def rows(self, part: Schema, relation: Relation) -> Iterator[tuple[Any, ...]]:
        stage = find_stage(_OneConnection(self._connection), part, self._pool.name)
        if stage is None:
            return
        select = part.as_latest(stage, POSTGRES, f"SELECT {relation.names} FROM {relation.name}")
        statement = f"COPY ({select}) TO STDOUT (FORMAT BINARY)"
        with self._pool.explained(), self._connection.cursor().copy(statement) as copy:
            copy.set_types([_TYPES[column.kind] for column in relation.columns])
            yield from copy.rows()


@contextmanager
def read_database(url: str, *, alone: bool) -> Iterator[DatabaseSource]:
    info = identify(url, create=False, simulated=None)
    pool = Connections(url, write=False, size=1, timeout_s=_COPY_TIMEOUT_S)
    with pool.explained(), closing(pool.connect()) as connection:
        connection.execute("BEGIN ISOLATION LEVEL REPEATABLE READ")
        running = connection.execute("SELECT name FROM members WHERE expires > now()").fetchone()
        if alone and running:
            raise StoreError(f"{pool.name} is in use by the node {running[0]}: stop every node first")
        yield DatabaseSource(info, pool, connection)


class DatabaseSink:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def load(self, part: Schema, relation: Relation, rows: Iterable[tuple[Any, ...]]) -> None:
        statement = f"COPY {relation.name} ({relation.names}) FROM STDIN"
        with self._connection.cursor().copy(statement) as copy:
            for row in rows:
                copy.write_row(row)


@contextmanager
def write_database(url: str, identity: schema.Identity) -> Iterator[DatabaseSink]:
    with closing(Connections(url, write=True, size=1, timeout_s=SETUP_TIMEOUT_S)) as setup:
        setup.reach()
        # Asked before migrating too, so that a store that is refused stays in its own format.
        if find_stage(setup, JOURNAL, setup.name) and setup.run(schema.READ_IDENTITY):
            raise _occupied(setup.name, "a journal")
        migrate(setup, ACCOUNTS, setup.name)
    pool = Connections(url, write=True, size=1, timeout_s=_COPY_TIMEOUT_S)
    with pool.explained(), closing(pool.connect()) as connection:
        connection.execute("BEGIN")
        for name in (schema.IDENTITY.name, *ACCOUNTS.relations(), *JOURNAL.relations()):
            if connection.execute(f"SELECT 1 FROM {name} LIMIT 1").fetchall():
                raise _occupied(pool.name, name if name in ACCOUNTS.relations() else "a journal")
        # This goes first, so that a node that starts meanwhile waits, and makes no store of its own.
        connection.execute(schema.WRITE_IDENTITY.replace("?", "%s"), identity)
        yield DatabaseSink(connection)
        connection.execute("COMMIT")


def _occupied(name: str, what: str) -> StoreError:
    return StoreError(f"{name} already holds {what}, and nothing is ever overwritten: give a new database")
