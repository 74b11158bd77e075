"""The steps from format 1 to today's, and reading a store that has not taken them.

A step only adds, so it takes no longer on a long history, rewrites no record, and leaves older nodes running.
A new store is made in format 1 and takes the same steps.
"""

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from cutcard.journal.sql.database import Database, Rows
from cutcard.journal.sql.relations import Column, Dialect, Relation
from cutcard.journal.store import StoreError

FORMAT = 2
# The steps that a store has taken. Format 1 lacks this table.
TAKEN = Relation("migrations", "part:text step:text", "part, step")


@dataclass(frozen=True, slots=True)
class Step:
    """For example `Step("operators", tables=(Relation(...),), columns=("tokens.operator:text",))`.

    Stores remember its name, so a step is never changed or removed. In the rows that are already there, and
    in those that older nodes write, a new column is null, or else 0 or empty.
    """

    name: str
    tables: tuple[Relation, ...] = ()
    columns: tuple[str, ...] = ()

    def statements(self, part: str, dialect: Dialect) -> Iterator[str]:
        for relation in self.tables:
            yield from relation.create(dialect)
        for written in self.columns:
            table, _, rest = written.partition(".")
            column = Column.parse(rest)
            definition = f"{column.definition(dialect)} DEFAULT {column.default(dialect)}"
            yield f"ALTER TABLE {table} ADD COLUMN {definition}"
        yield f"INSERT INTO migrations VALUES ('{part}', {literal(self.name)})"


@dataclass(frozen=True, slots=True)
class Stage:
    """How far a store has come."""

    format: int
    steps: tuple[Step, ...] = ()


@dataclass(slots=True)
class Schema:
    """The tables of one part of a store: the journal, or the accounts."""

    part: str
    # Marks its SQLite file.
    application_id: int
    format_1: tuple[Relation, ...]
    steps: tuple[Step, ...]

    @property
    def latest(self) -> Stage:
        return Stage(FORMAT, self.steps)

    def relations(self, stage: Stage | None = None) -> dict[str, Relation]:
        """By name, as they are at that stage, or else today."""
        found = {relation.name: relation for relation in self.format_1}
        for step in (stage or self.latest).steps:
            found |= {relation.name: relation for relation in step.tables}
            for written in step.columns:
                table, _, column = written.partition(".")
                found[table] = dataclasses.replace(found[table], written=f"{found[table].written} {column}")
        return found

    def stage(self, database: Database, version: int, name: str) -> Stage:
        """Of a store that says it has that format. Refuses one that a later cutcard has changed."""
        check_format(version, name)
        if version == 1:
            return Stage(1)
        taken = {step for (step,) in database.run("SELECT step FROM migrations WHERE part = ?", [self.part])}
        if unknown := taken - {step.name for step in self.steps}:
            raise StoreError(
                f"{name} has taken the step {min(map(str, unknown))[:80]!r},"
                " which this cutcard does not know: upgrade cutcard"
            )
        return Stage(version, tuple(step for step in self.steps if step.name in taken))

    def as_latest(self, stage: Stage, dialect: Dialect, query: str) -> str:
        """The query, made to run on a store at that stage as if the store had taken every step."""
        stored, stand_ins = self.relations(stage), []
        for name, relation in self.relations().items():
            if stored.get(name) == relation:
                continue
            has = stored[name].columns if name in stored else []
            values = ", ".join(
                each.name if each in has else f"CAST({each.default(dialect)} AS {each.type(dialect)})"
                for each in relation.columns
            )
            rows = f"FROM {dialect.namespace}.{name}" if has else "WHERE 1 = 0"
            stand_ins.append(f"{name} ({relation.names}) AS NOT MATERIALIZED (SELECT {values} {rows})")
        if not stand_ins:
            return query
        for opening in ("WITH RECURSIVE ", "WITH "):
            if query.startswith(opening):
                return f"{opening}{', '.join(stand_ins)}, {query.removeprefix(opening)}"
        return f"WITH {', '.join(stand_ins)} {query}"


class AsLatest:
    """Reads a store of any format as one of today's, and writes nothing, not even a temporary view."""

    def __init__(
        self, database: Database, schema: Schema, dialect: Dialect, find_stage: Callable[[], Stage]
    ) -> None:
        self._database = database
        self._schema = schema
        self._dialect = dialect
        self._find_stage = find_stage
        self._stage = find_stage()

    def run(self, sql: str, values: Sequence[object] = ()) -> Rows:
        while (stage := self._stage).steps != self._schema.steps:
            rows = self._database.run(self._schema.as_latest(stage, self._dialect, sql), values)
            # A service may have migrated the store since, and filled what the stand-ins hide.
            self._stage = self._find_stage()
            if self._stage == stage:
                return rows
        return self._database.run(sql, values)

    def close(self) -> None:
        self._database.close()


def check_format(version: int, name: str) -> None:
    if version > FORMAT:
        raise StoreError(
            f"{name} has format {version}, and this cutcard reads formats 1 to {FORMAT}: upgrade cutcard"
        )
    if version < 1:
        raise StoreError(f"{name} is damaged: it has no format version")


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
