"""Reads or makes a whole store in PostgreSQL, each in one transaction."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from typing import Any

from cutcard.journal.copying import COUNT
from cutcard.journal.postgres.connections import Connection, Connections
from cutcard.journal.postgres.schema import ensure_schema
from cutcard.journal.postgres.store import SETUP_TIMEOUT_S, identify
from cutcard.journal.sql import schema
from cutcard.journal.store import StoreError, StoreInfo

_BULK_TIMEOUT_S = 7 * 24 * 3600
_TYPES = {"text": "text", "blob": "bytea", "int": "int8"}


class DatabaseSource:
    is_backup = False

    def __init__(self, info: StoreInfo, link: Connections, connection: Connection) -> None:
        self.info = info
        self._link = link
        self._connection = connection

    def count(self) -> tuple[int, int]:
        [(tables, records)] = self._connection.execute(COUNT)
        return int(tables), int(records)

    def rows(self, relation: schema.Relation) -> Iterator[tuple[Any, ...]]:
        statement = f"COPY {relation.name} ({', '.join(relation.names)}) TO STDOUT (FORMAT BINARY)"
        with self._link.explained(), self._connection.cursor().copy(statement) as copy:
            copy.set_types([_TYPES[kind.rstrip("?")] for kind in relation.kinds])
            yield from copy.rows()


@contextmanager
def read_database(url: str, *, alone: bool) -> Iterator[DatabaseSource]:
    info = identify(url, create=False, simulated=None)
    link = Connections(url, write=False, size=1, timeout_s=_BULK_TIMEOUT_S)
    with link.explained(), closing(link.connect()) as connection:
        connection.execute("BEGIN ISOLATION LEVEL REPEATABLE READ")
        running = connection.execute("SELECT name FROM members WHERE expires > now()").fetchone()
        if alone and running:
            raise StoreError(f"{link.name} is in use by the node {running[0]}: stop every node first")
        yield DatabaseSource(info, link, connection)


class DatabaseSink:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def load(self, relation: schema.Relation, rows: Iterable[tuple[Any, ...]]) -> None:
        statement = f"COPY {relation.name} ({', '.join(relation.names)}) FROM STDIN"
        with self._connection.cursor().copy(statement) as copy:
            for row in rows:
                copy.write_row(row)


@contextmanager
def write_database(url: str, identity: schema.Identity) -> Iterator[DatabaseSink]:
    with closing(Connections(url, write=True, size=1, timeout_s=SETUP_TIMEOUT_S)) as setup:
        setup.reach()
        ensure_schema(setup, setup.name)
    link = Connections(url, write=True, size=1, timeout_s=_BULK_TIMEOUT_S)
    with link.explained(), closing(link.connect()) as connection:
        connection.execute("BEGIN")
        for relation in (schema.IDENTITY, *schema.ACCOUNTS, *schema.CONTENTS):
            if connection.execute(f"SELECT 1 FROM {relation.name} LIMIT 1").fetchall():
                what = relation.name if relation in schema.ACCOUNTS else "a journal"
                raise StoreError(
                    f"{link.name} already holds {what}, and nothing is ever overwritten: give a new database"
                )
        # This goes first, so that a node that starts meanwhile waits, and makes no store of its own.
        connection.execute(schema.WRITE_IDENTITY.replace("?", "%s"), identity)
        yield DatabaseSink(connection)
        connection.execute("COMMIT")
