"""A table of a store, described once for SQLite and PostgreSQL."""

from dataclasses import dataclass

from cutcard.journal.sql.database import marks


@dataclass(frozen=True, slots=True)
class Dialect:
    # Before a table's name, it means the stored table and nothing else of that name.
    namespace: str
    blob: str
    empty_blob: str
    # Follows TEXT, so that text is sorted by its bytes.
    collation: str
    # Ends the definition of a table that is stored in the order of its key.
    clustered: str


SQLITE = Dialect("main", "BLOB", "x''", "", " WITHOUT ROWID")
POSTGRES = Dialect("cutcard", "BYTEA", "''", ' COLLATE "C"', "")


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    # "text", "blob" or "int".
    kind: str
    nullable: bool

    @classmethod
    def parse(cls, written: str) -> "Column":
        """From "name:type". A type that ends in "?" may be null."""
        name, _, kind = written.partition(":")
        return cls(name, kind.rstrip("?"), kind.endswith("?"))

    def type(self, dialect: Dialect) -> str:
        return {"text": "TEXT", "blob": dialect.blob, "int": "BIGINT"}[self.kind]

    def definition(self, dialect: Dialect) -> str:
        collation = dialect.collation if self.kind == "text" else ""
        return f"{self.name} {self.type(dialect)}{collation}{'' if self.nullable else ' NOT NULL'}"

    def default(self, dialect: Dialect) -> str:
        """What it holds in a row that was written without it."""
        return "NULL" if self.nullable else {"text": "''", "blob": dialect.empty_blob, "int": "0"}[self.kind]


@dataclass(frozen=True, slots=True)
class Relation:
    name: str
    # Each as `Column.parse` takes it, with spaces between.
    written: str
    # The first columns: SQLite 3.40 wrongly finds damage in a clustered table whose key is elsewhere.
    key: str
    # Each is what follows the table's name in CREATE INDEX.
    indexes: tuple[str, ...] = ()
    clustered: bool = True

    @property
    def columns(self) -> list[Column]:
        return [Column.parse(each) for each in self.written.split()]

    @property
    def names(self) -> str:
        return ", ".join(column.name for column in self.columns)

    @property
    def insert(self) -> str:
        return f"INSERT INTO {self.name} ({self.names}) VALUES ({marks(self.columns)})"

    def create(self, dialect: Dialect) -> list[str]:
        columns = ", ".join(column.definition(dialect) for column in self.columns)
        ending = dialect.clustered if self.clustered else ""
        return [
            f"CREATE TABLE {self.name} ({columns}, PRIMARY KEY ({self.key})){ending}",
            *(f"CREATE INDEX {self.name}_{n} ON {self.name} {on}" for n, on in enumerate(self.indexes, 1)),
        ]
