"""Makes an SQLite file, finds its format, and migrates it."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from cutcard.journal.sql.database import Database, Rows
from cutcard.journal.sql.migrations import TAKEN, AsLatest, Schema, Stage
from cutcard.journal.sql.relations import SQLITE
from cutcard.journal.sql.schema import WRITE_IDENTITY
from cutcard.journal.sqlite.file import Connection, connect
from cutcard.journal.store import StoreError


class OneConnection:
    """A connection as a `Database`, for statements that must share its transaction."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def run(self, sql: str, values: Sequence[object] = ()) -> Rows:
        return self._connection.execute(sql, values).fetchall()

    def close(self) -> None:
        self._connection.close()


def blank(schema: Schema, stage: Stage | None = None, identity: Sequence[object] = ()) -> bytes:
    """The bytes of a new database, so that its file can appear whole."""
    with closing(connect(None)) as connection:
        # So that the file can shrink while it is in use. It must be chosen before anything is written.
        connection.execute("PRAGMA auto_vacuum = INCREMENTAL")
        connection.execute(f"PRAGMA application_id = {schema.application_id}")
        for relation in schema.format_1:
            for statement in relation.create(SQLITE):
                connection.execute(statement)
        for statement in _statements(schema, Stage(1), stage or schema.latest):
            connection.execute(statement)
        if identity:
            connection.execute(WRITE_IDENTITY, identity)
        return connection.serialize()


def find_stage(database: Database, schema: Schema, path: Path) -> Stage:
    if path.stat().st_size == 0:
        raise StoreError(f"{path} is damaged: it is empty. Restore a backup")
    [(application_id, version)] = database.run("SELECT * FROM pragma_application_id, pragma_user_version")
    if application_id != schema.application_id:
        raise StoreError(f"{path} is not a cutcard file of that name: it is some other SQLite database")
    return schema.stage(database, version, str(path))


def as_latest(database: Database, schema: Schema, path: Path) -> Database:
    return AsLatest(database, schema, SQLITE, lambda: find_stage(database, schema, path))


def migrate(connection: Connection, schema: Schema, path: Path) -> None:
    """In one transaction, so that a kill leaves the file as it was or wholly migrated."""
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        stage = find_stage(OneConnection(connection), schema, path)
        for statement in _statements(schema, stage, schema.latest):
            connection.execute(statement)


def _statements(schema: Schema, old: Stage, new: Stage) -> Iterator[str]:
    if old.format == 1 < new.format:
        yield from TAKEN.create(SQLITE)
    for step in new.steps:
        if step not in old.steps:
            yield from step.statements(schema.part, SQLITE)
    # Written even if it is the same, so that a file that cannot be written is found out at the start.
    yield f"PRAGMA user_version = {new.format}"
