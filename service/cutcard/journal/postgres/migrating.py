"""Makes a part of the store in PostgreSQL, finds its format, and migrates it under running nodes."""

import time
from collections.abc import Iterable, Sequence

import psycopg

from cutcard.journal.postgres.schema import FUNCTIONS, ONLY_IN_POSTGRES
from cutcard.journal.sql.database import Database
from cutcard.journal.sql.migrations import FORMAT, TAKEN, AsLatest, Schema, Stage, literal
from cutcard.journal.sql.relations import POSTGRES, Relation
from cutcard.journal.sql.schema import JOURNAL
from cutcard.journal.store import StoreAway, StoreError

# Two nodes that start at once take turns on this advisory lock, which lasts for one statement.
SETUP_LOCK = int.from_bytes(b"cutcard")
# Other nodes' commits queue behind a migration that waits for a table, so it soon gives way, and tries again.
LOCK_WAIT_MS = 200
LOCK_RETRY_S = 1.0
LOCK_PATIENCE_S = 30.0


def find_stage(database: Database, schema: Schema, name: str) -> Stage | None:
    """None if that part has not been made. Refuses a store that this version cannot use."""
    found = database.run(
        "SELECT relname::text, has_schema_privilege(n.oid, 'USAGE') FROM pg_class c"
        " JOIN pg_namespace n ON n.oid = c.relnamespace WHERE nspname = 'cutcard'"
    )
    if not found:
        return None
    if not found[0][1]:
        raise StoreError(f"this user may not use the schema cutcard in {name}: grant it USAGE and SELECT")
    if ("format", True) not in found:
        raise StoreError(f"{name} has a schema called cutcard that is not a journal: use another database")
    stage = _stage(database, schema, name)
    return stage if any((relation.name, True) in found for relation in schema.format_1) else None


def as_latest(database: Database, schema: Schema, name: str) -> Database:
    return AsLatest(database, schema, POSTGRES, lambda: _stage(database, schema, name))


def migrate(database: Database, schema: Schema, name: str) -> None:
    """Makes the part if it is missing. One statement does it all, so a node that dies leaves no half."""
    if schema is not JOURNAL:
        migrate(database, JOURNAL, name)
    give_up = time.monotonic() + LOCK_PATIENCE_S
    while (stage := find_stage(database, schema, name)) != schema.latest:
        try:
            database.run(_script(schema, create=stage is None))
        except StoreAway as error:
            if not isinstance(error.__context__, psycopg.errors.LockNotAvailable):
                raise
            if time.monotonic() > give_up:
                raise StoreAway(
                    f"cannot migrate {name}: a long transaction, such as a backup, is using its tables."
                    " Nothing was changed: start again when that has ended"
                ) from None
            time.sleep(LOCK_RETRY_S)


def _stage(database: Database, schema: Schema, name: str) -> Stage:
    return schema.stage(database, database.run("SELECT coalesce(max(version), 0) FROM format")[0][0], name)


def _script(schema: Schema, *, create: bool) -> str:
    """Each part of it asks again whether it is needed, since another node may have held the lock first."""
    model = schema.format_1[0].name
    tables = [statement for relation in schema.format_1 for statement in relation.create(POSTGRES)]
    body = [
        f"PERFORM pg_advisory_xact_lock({SETUP_LOCK})",
        f"SET LOCAL lock_timeout = {LOCK_WAIT_MS}",
    ]
    if create:
        body += [
            _unless("pg_namespace WHERE nspname = 'cutcard'", ["CREATE SCHEMA cutcard"]),
            _unless(_table(model), [*tables, *(ONLY_IN_POSTGRES if schema is JOURNAL else ())]),
        ]
    body += [
        f"IF (SELECT max(version) FROM format) > {FORMAT} THEN RETURN; END IF",
        _unless(_table(TAKEN.name), [*TAKEN.create(POSTGRES), *_grants([TAKEN], "format")]),
        *(
            _unless(
                f"migrations WHERE part = '{schema.part}' AND step = {literal(step.name)}",
                [*step.statements(schema.part, POSTGRES), *_grants(step.tables, model)],
            )
            for step in schema.steps
        ),
        *(FUNCTIONS if schema is JOURNAL else ()),
        f"UPDATE format SET version = {FORMAT} WHERE version < {FORMAT}",
    ]
    return "DO $setup$ DECLARE given RECORD; BEGIN\n" + ";\n".join(body) + ";\nEND $setup$"


def _table(name: str) -> str:
    # A query of the catalogs sees what the other node has just committed, where a cached name may not.
    return f"pg_tables WHERE schemaname = 'cutcard' AND tablename = '{name}'"


def _unless(exists: str, statements: Sequence[str]) -> str:
    return f"IF NOT EXISTS (SELECT FROM {exists}) THEN {'; '.join(statements)}; END IF"


def _grants(relations: Iterable[Relation], model: str) -> list[str]:
    """Each role may do with a new table what it may with the model, so that an auditor can still read."""
    return [
        f"""FOR given IN
            SELECT privilege_type, CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END AS who
            FROM pg_class, aclexplode(relacl) WHERE oid = 'cutcard.{model}'::regclass
        LOOP EXECUTE 'GRANT ' || given.privilege_type || ' ON {relation.name} TO ' || given.who; END LOOP"""
        for relation in relations
    ]
