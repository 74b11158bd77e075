"""The tables of a store, and the statements that change them. SQLite and PostgreSQL share both."""

import secrets
from dataclasses import dataclass

from cutcard.journal.index import Kind
from cutcard.journal.store import StoreError, StoreInfo

FORMAT = 1

# The one row of IDENTITY.
Identity = tuple[str, str, int, int]


@dataclass(frozen=True, slots=True)
class Dialect:
    text: str
    blob: str
    # Ends the definition of a table that is stored in the order of its key.
    clustered: str


SQLITE = Dialect("TEXT", "BLOB", " WITHOUT ROWID")
POSTGRES = Dialect('TEXT COLLATE "C"', "BYTEA", "")


@dataclass(frozen=True, slots=True)
class Relation:
    name: str
    # Each is "name:type", and a type that ends in "?" may be null.
    columns: str
    # The first columns: SQLite 3.40 wrongly finds damage in a clustered table whose key is elsewhere.
    key: str
    # Each is what follows the table's name in CREATE INDEX.
    indexes: tuple[str, ...] = ()
    clustered: bool = True

    @property
    def names(self) -> list[str]:
        return [column.partition(":")[0] for column in self.columns.split()]

    @property
    def kinds(self) -> list[str]:
        return [column.partition(":")[2] for column in self.columns.split()]

    def create(self, dialect: Dialect) -> list[str]:
        types = {"text": dialect.text, "blob": dialect.blob, "int": "BIGINT"}
        columns = ", ".join(
            f"{name} {types[kind.rstrip('?')]}{'' if kind.endswith('?') else ' NOT NULL'}"
            for name, kind in zip(self.names, self.kinds, strict=True)
        )
        ending = dialect.clustered if self.clustered else ""
        return [
            f"CREATE TABLE {self.name} ({columns}, PRIMARY KEY ({self.key})){ending}",
            *(f"CREATE INDEX {self.name}_{n} ON {self.name} {on}" for n, on in enumerate(self.indexes, 1)),
        ]


# In order of arrival, so that a commit for many tables fills a few pages at the end of the file.
RECORDS = Relation(
    "records",
    "tbl:text sequence:int time_ms:int record:blob leaf:blob peak:blob has_snapshot:int checkpoint:text",
    "tbl, sequence",
    ("(tbl, sequence) WHERE has_snapshot = 1", "(tbl, sequence) WHERE checkpoint <> ''"),
    clustered=False,
)
# Everything that a backup carries over unchanged.
CONTENTS = (
    RECORDS,
    Relation("signing_keys", "place:int verifier:text handover:text", "place"),
    Relation("rounds", "round:text tbl:text first_sequence:int last_sequence:int ended_ms:int", "round"),
    Relation(
        "round_tags", "tag:text ended_ms:int tbl:text sequence:int round:text", "tag, ended_ms, tbl, sequence"
    ),
    Relation("amendments", "round:text sequence:int tbl:text", "round, sequence"),
    Relation("retired_shoes", "shoe:text tbl:text sequence:int", "shoe"),
    Relation("settled_outside", "id:text tbl:text sequence:int", "id"),
    Relation(
        "outbox",
        "id:text tbl:text sequence:int place:int time_ms:int player:text transfer:blob parked:text",
        "id",
        ("(tbl, sequence, place)", "(player)", "(time_ms, tbl, sequence, place) WHERE parked <> ''"),
    ),
)
IDENTITY = Relation("store", "id:text lineage:text simulated:int is_backup:int", "id")
ACCOUNTS = (
    Relation(
        "tokens",
        "id:text place:int digest:blob name:text role:text tables:text created_ms:int revoked_ms:int?",
        "id",
    ),
    Relation("players", "reference:text name:text wallet_user:text wallet_token:text", "reference"),
)

# `new` has the fields of an `index.Change`, and the `tbl`, `sequence` and `time_ms` of its record.
# No clash in what is only derived may fail a commit that other tables share.
CHANGES = {
    Kind.ROUND: "INSERT INTO rounds VALUES (new.name, new.tbl, new.number, new.sequence, new.time_ms)"
    " ON CONFLICT DO NOTHING",
    Kind.TAG: "INSERT INTO round_tags VALUES (new.detail, new.time_ms, new.tbl, new.sequence, new.name)"
    " ON CONFLICT DO NOTHING",
    Kind.AMEND: "INSERT INTO amendments VALUES (new.name, new.sequence, new.tbl) ON CONFLICT DO NOTHING",
    Kind.RETIRE: "INSERT INTO retired_shoes VALUES (new.name, new.tbl, new.sequence) ON CONFLICT DO NOTHING",
    Kind.OUTSIDE: "INSERT INTO settled_outside VALUES (new.name, new.tbl, new.sequence)"
    " ON CONFLICT DO NOTHING",
    Kind.OWE: "INSERT INTO outbox"
    " VALUES (new.name, new.tbl, new.sequence, new.number, new.time_ms, new.detail, new.data, '')"
    " ON CONFLICT DO NOTHING",
    Kind.PARK: "UPDATE outbox SET parked = new.detail WHERE id = new.name",
    Kind.DROP: "DELETE FROM outbox WHERE id = new.name",
}

READ_IDENTITY = "SELECT id, lineage, simulated, is_backup FROM store"
WRITE_IDENTITY = "INSERT INTO store VALUES (?, ?, ?, ?)"
ADD_KEY = "INSERT INTO signing_keys VALUES (?, ?, ?) ON CONFLICT DO NOTHING"


def new_lineage() -> str:
    return secrets.token_hex(4)


def new_identity(simulated: bool) -> Identity:
    return secrets.token_hex(8), new_lineage(), int(simulated), 0


def check_format(version: int, name: str) -> None:
    if version > FORMAT:
        raise StoreError(
            f"{name} has format {version}, and this cutcard reads format {FORMAT}: upgrade cutcard"
        )
    if version != FORMAT:
        raise StoreError(f"{name} is damaged: it has no format version")


def check_mark(info: StoreInfo, simulated: bool | None, name: str) -> None:
    if simulated is None or simulated == info.simulated:
        return
    found, wanted = ("simulated", "live") if info.simulated else ("live", "simulated")
    raise StoreError(f"{name} is a {found} journal, and cannot take {wanted} play: give another location")
