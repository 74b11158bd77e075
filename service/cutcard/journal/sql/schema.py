"""The tables of the journal, and the statements that change them. SQLite and PostgreSQL share both."""

import secrets

from cutcard.journal.index import Kind
from cutcard.journal.sql.migrations import Schema, Step
from cutcard.journal.sql.relations import Relation
from cutcard.journal.store import StoreError, StoreInfo

# The one row of IDENTITY.
Identity = tuple[str, str, int, int]

IDENTITY = Relation("store", "id:text lineage:text simulated:int is_backup:int", "id")
# In order of arrival, so that a commit for many tables fills a few pages at the end of the file.
RECORDS = Relation(
    "records",
    "tbl:text sequence:int time_ms:int record:blob leaf:blob peak:blob has_snapshot:int checkpoint:text",
    "tbl, sequence",
    ("(tbl, sequence) WHERE has_snapshot = 1", "(tbl, sequence) WHERE checkpoint <> ''"),
    clustered=False,
)
BOOKMARKS = Relation(
    "bookmarks", "operator:text place:int body:text note:text", "operator, place", clustered=False
)
# A salvage drops the rows whose `tbl` and `sequence` it has cut. These must stay, so they have other names.
STORE_LOG = Relation(
    "store_log",
    "place:int lineage:text time_ms:int of_table:text size:int root:blob peak:blob checkpoint:text",
    "place",
    ("(of_table, lineage, size)",),
    clustered=False,
)
COSIGNATURES = Relation("cosignatures", "witness:text place:int line:text", "witness, place")
# The fields of a `store.Block`. `sequence` is its last record.
BLOCKS = Relation(
    "blocks",
    "tbl:text sequence:int earliest_ms:int latest_ms:int snapshots:int checkpoints:int"
    " leaf:blob peak:blob digest:blob size:int",
    "tbl, sequence",
)
_FORMAT_1 = (
    RECORDS,
    IDENTITY,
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
JOURNAL = Schema(
    "journal",
    int.from_bytes(b"CUTJ"),
    _FORMAT_1,
    # A new table or column is a `Step` at the end of this list. So is a change to CHANGES, even with neither:
    # PostgreSQL's functions are replaced only when a step is taken.
    steps=(
        Step("last amendments", columns=("rounds.last_amendment:int",)),
        Step(
            "clock jumps",
            tables=(
                Relation("clock_jumps", "tbl:text sequence:int time_ms:int from_ms:int", "tbl, sequence"),
            ),
        ),
        Step(
            "transfers' outcomes",
            tables=(Relation("outcomes", "round:text sequence:int tbl:text", "round, sequence"),),
        ),
        Step("gaming days", tables=(BOOKMARKS,)),
        Step(
            "sealing",
            tables=(
                Relation(
                    "spans",
                    "tbl:text sequence:int fingerprint:text wrapped:blob published:blob",
                    "tbl, sequence",
                    ("(tbl, sequence) WHERE length(published) = 0",),
                ),
                Relation("sealing_keys", "place:int fingerprint:text", "place"),
            ),
        ),
        Step("witnesses", tables=(STORE_LOG, COSIGNATURES)),
        Step("archive", tables=(BLOCKS, Relation("places", "place:text added:int", "place"))),
    ),
)

# `new` has the fields of an `index.Change`, and the `tbl`, `sequence` and `time_ms` of its record.
# Every INSERT names its columns, so that a step may add more.
# No clash in what is only derived may fail a commit that other tables share.
CHANGES = {
    Kind.ROUND: "INSERT INTO rounds (round, tbl, first_sequence, last_sequence, ended_ms)"
    " VALUES (new.name, new.tbl, new.number, new.sequence, new.time_ms) ON CONFLICT DO NOTHING",
    Kind.TAG: "INSERT INTO round_tags (tag, ended_ms, tbl, sequence, round)"
    " VALUES (new.detail, new.time_ms, new.tbl, new.sequence, new.name) ON CONFLICT DO NOTHING",
    # Noted twice, so that the loss of one line cannot bring back a result that was amended.
    Kind.AMEND: "INSERT INTO amendments (round, sequence, tbl)"
    " VALUES (new.name, new.sequence, new.tbl) ON CONFLICT DO NOTHING;"
    " UPDATE rounds SET last_amendment = new.sequence WHERE round = new.name",
    Kind.RETIRE: "INSERT INTO retired_shoes (shoe, tbl, sequence)"
    " VALUES (new.name, new.tbl, new.sequence) ON CONFLICT DO NOTHING",
    Kind.OUTSIDE: "INSERT INTO settled_outside (id, tbl, sequence)"
    " VALUES (new.name, new.tbl, new.sequence) ON CONFLICT DO NOTHING",
    Kind.JUMP: "INSERT INTO clock_jumps (tbl, sequence, time_ms, from_ms)"
    " VALUES (new.tbl, new.sequence, new.time_ms, new.number) ON CONFLICT DO NOTHING",
    Kind.OUTCOME: "INSERT INTO outcomes (round, sequence, tbl)"
    " VALUES (new.name, new.sequence, new.tbl) ON CONFLICT DO NOTHING",
    Kind.OWE: "INSERT INTO outbox (id, tbl, sequence, place, time_ms, player, transfer, parked)"
    " VALUES (new.name, new.tbl, new.sequence, new.number, new.time_ms, new.detail, new.data, '')"
    " ON CONFLICT DO NOTHING",
    Kind.PARK: "UPDATE outbox SET parked = new.detail WHERE id = new.name",
    Kind.DROP: "DELETE FROM outbox WHERE id = new.name",
    Kind.SPAN: "INSERT INTO spans (tbl, sequence, fingerprint, wrapped, published)"
    " VALUES (new.tbl, new.sequence, new.name, new.data, substr(new.data, 1, 0))"
    " ON CONFLICT (tbl, sequence) DO UPDATE"
    " SET fingerprint = excluded.fingerprint, wrapped = excluded.wrapped, published = excluded.published",
    Kind.PUBLISH: "UPDATE spans SET published = new.data WHERE tbl = new.tbl AND sequence = new.number",
}

READ_IDENTITY = "SELECT id, lineage, simulated, is_backup FROM store"
WRITE_IDENTITY = IDENTITY.insert
ADD_BOOKMARK = f"{BOOKMARKS.insert} ON CONFLICT DO NOTHING"
ADD_FINGERPRINT = "INSERT INTO sealing_keys (place, fingerprint) VALUES (?, ?) ON CONFLICT DO NOTHING"
ADD_KEY = "INSERT INTO signing_keys (place, verifier, handover) VALUES (?, ?, ?) ON CONFLICT DO NOTHING"


def new_lineage() -> str:
    return secrets.token_hex(4)


def new_identity(simulated: bool) -> Identity:
    return secrets.token_hex(8), new_lineage(), int(simulated), 0


def check_mark(info: StoreInfo, simulated: bool | None, name: str) -> None:
    if simulated is None or simulated == info.simulated:
        return
    found, wanted = ("simulated", "live") if info.simulated else ("live", "simulated")
    raise StoreError(f"{name} is a {found} journal, and cannot take {wanted} play: give another location")
