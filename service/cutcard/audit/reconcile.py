"""Compares the journal's transfers with a wallet's statement. Both go to a scratch database on disk."""

import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from enum import StrEnum
from functools import partial

from cutcard.audit.records import parse, readable, sound_rows
from cutcard.currencies import journaled_places
from cutcard.errors import CutcardError
from cutcard.journal.store import Damaged, Row, Store
from cutcard.journal.times import possible_spans
from cutcard.table import HELD, settling_ids, wager_of
from cutcard.wallet.protocols.calls import OPERATIONS, Operation, transaction_uuid
from cutcard.wallet.protocols.units import in_wire_units
from cutcard.wallet.statements.reading import Line

MAX_LISTED = 10_000
# A statement may reach this far past the period, so that it need not be cut at the same millisecond.
MARGIN_MS = 24 * 3600 * 1000
# How many revisions of a held wager's payout are looked for among the rows that the journal lacks.
_LOST_REVISIONS = 10

_SCHEMA = """
CREATE TABLE journal (
    id TEXT PRIMARY KEY, uuid TEXT, call TEXT, reference TEXT, round TEXT, player TEXT, currency TEXT,
    amount INTEGER, asked INTEGER, debited INTEGER, settled_outside INTEGER DEFAULT 0
);
CREATE TABLE statement (
    uuid TEXT PRIMARY KEY, line INTEGER, call TEXT, currency TEXT, amount INTEGER, user TEXT
);
CREATE TABLE repeats (uuid TEXT, line INTEGER, call TEXT, currency TEXT, amount INTEGER, user TEXT);
CREATE TABLE held (wager TEXT PRIMARY KEY, round TEXT, player TEXT);
CREATE TABLE lost (uuid TEXT PRIMARY KEY, id TEXT, wager TEXT, round TEXT, player TEXT);
"""
_INDEXES = """
CREATE INDEX by_uuid ON journal (uuid);
CREATE INDEX undone ON journal (reference) WHERE call = 'rollback';
CREATE INDEX by_wager ON lost (wager);
"""
# Each transfer that was asked for or has a line, with that line, and the same for what it refers to.
_PAIRS = """
SELECT j.*, s.line, s.call AS line_call, s.currency AS line_currency, s.amount AS line_amount, s.user,
    EXISTS (SELECT 1 FROM journal WHERE call = 'rollback' AND reference = j.id) AS undone,
    EXISTS (SELECT 1 FROM journal WHERE call = 'rollback' AND reference = j.id AND settled_outside)
        AS undone_outside,
    r.call AS ref_call, r.asked AS ref_asked, r.debited AS ref_debited,
    r.settled_outside AS ref_settled_outside, rs.line AS ref_line, rs.user AS ref_user
FROM journal j LEFT JOIN statement s ON s.uuid = j.uuid
    LEFT JOIN journal r ON r.id = j.reference LEFT JOIN statement rs ON rs.uuid = r.uuid
WHERE j.asked OR s.line ORDER BY j.rowid
"""
_EXTRAS = """
SELECT s.*, 'repeated' AS kind, j.id, j.round, j.player FROM repeats s LEFT JOIN journal j USING (uuid)
UNION ALL
SELECT s.*, 'unknown', l.id, l.round, l.player
FROM statement s LEFT JOIN journal j USING (uuid) LEFT JOIN lost l ON l.uuid = s.uuid
WHERE j.id IS NULL
"""
_NOTE_LOST = """
INSERT INTO lost SELECT uuid, ?2, ?3, ?4, ?5 FROM statement
WHERE uuid = ?1 AND NOT EXISTS (SELECT 1 FROM journal WHERE uuid = ?1)
"""


class Kind(StrEnum):
    MISSING = "missing"
    UNDELIVERED = "undelivered"
    PARKED = "parked"
    HELD = "held"
    ALREADY_SETTLED = "already_settled"
    AMOUNT = "amount"
    FELL_SHORT = "fell_short"
    CURRENCY = "currency"
    CALL = "kind"
    USER = "user"
    NOT_TAKEN = "not_taken"
    UNMATCHED_ROLLBACK = "unmatched_rollback"
    UNDOES_SETTLED_OUTSIDE = "undoes_settled_outside"
    ALSO_SETTLED_OUTSIDE = "also_settled_outside"
    REPEATED = "repeated"
    UNKNOWN = "unknown"


MEANINGS = {
    Kind.MISSING: "the statement lacks it",
    Kind.UNDELIVERED: "it is still in the outbox",
    Kind.PARKED: "the wallet refused it, and it waits for a supervisor",
    Kind.HELD: "it is held after a restore, and the statement shows no other end to its wager",
    Kind.ALREADY_SETTLED: (
        "it is held, and the wallet settled its wager in records that were lost: do not send it"
    ),
    Kind.AMOUNT: "the amounts differ",
    Kind.FELL_SHORT: "the wallet took back less than the win, as when the balance has run out",
    Kind.CURRENCY: "the currencies differ",
    Kind.CALL: "the statement has it as another kind of transaction",
    Kind.USER: "it went to another user than the transaction that it refers to",
    Kind.NOT_TAKEN: "the wallet took a stake that it said it had refused",
    Kind.UNMATCHED_ROLLBACK: "the wallet moved money to undo a transaction that it never booked",
    Kind.UNDOES_SETTLED_OUTSIDE: "it undoes a win that was paid outside the wallet: take that back too",
    Kind.ALSO_SETTLED_OUTSIDE: "it was booked, and settled outside too: the money may have moved twice",
    Kind.REPEATED: "the statement has it more than once",
    Kind.UNKNOWN: "the journal has no such transfer",
}


@dataclass(frozen=True, slots=True)
class Difference:
    """Amounts are in the wallet's unit. What one side does not have is None."""

    kind: Kind
    transaction_uuid: str
    call: str
    currency: str
    transfer: str | None
    round: str | None
    player: str | None
    journal_amount: int | None
    line: int | None
    statement_amount: int | None


@dataclass(frozen=True)
class Reconciliation:
    transfers: int
    lines: int
    # Transfers that a supervisor marked so, and that the statement therefore need not have.
    settled_outside: int
    differences: int
    # The first MAX_LISTED.
    listed: tuple[Difference, ...]
    # By table, the records that could not be read. Their transfers are among the differences, as unknown.
    damaged: Mapping[str, list[int]]

    @property
    def ok(self) -> bool:
        return not (self.differences or self.damaged)


def reconcile(
    store: Store,
    statement: Iterable[Line],
    minor_digits: Mapping[str, int],
    tables: Collection[str] = (),
    since_ms: int | None = None,
    until_ms: int | None = None,
    operator: str | None = None,
) -> Reconciliation:
    """The statement must have the transfers of that operator and those tables (or all), in that period.

    `until_ms` is left out.
    """
    if strangers := set(tables) - set(store.tables()):
        raise CutcardError(f"the journal has no table {min(strangers)[:50]!r}")
    try:
        with closing(sqlite3.connect("")) as db:
            db.row_factory = sqlite3.Row
            db.executescript(_SCHEMA)
            # The statement goes first: a fault in it then shows before the long read of the journal.
            for line in statement:
                values = (line.uuid, line.number, line.operation, line.currency, line.amount, line.user)
                if not db.execute(
                    "INSERT OR IGNORE INTO statement VALUES (?, ?, ?, ?, ?, ?)", values
                ).rowcount:
                    db.execute("INSERT INTO repeats VALUES (?, ?, ?, ?, ?, ?)", values)
            damaged: dict[str, list[int]] = {}
            for row in _rows(store, since_ms, until_ms, damaged):
                in_time = (since_ms or 0) <= row.time_ms and (until_ms is None or row.time_ms < until_ms)
                _note(db, row, in_time and (not tables or row.table in tables), minor_digits, operator)
            db.executescript(_INDEXES)
            _name_lost(db)
            return _compare(db, store, damaged)
    except sqlite3.OperationalError as error:
        raise CutcardError(f"cannot use a scratch file: {error}. Set TMPDIR to a place with room") from None


def journaled_currencies(store: Store) -> dict[str, int]:
    """The decimal places of each currency, as the tables last had them."""
    ends = ((table, readable(store, table, store.head(table))) for table in store.tables())
    snapshots = filter(None, (store.last_snapshot(table, last) for table, last in ends))
    offered = (limits for row in snapshots for limits in parse(row).snapshot.settings.limits)
    return {each.currency: each.decimal_places for each in offered if each.HasField("decimal_places")}


def _rows(
    store: Store, since_ms: int | None, until_ms: int | None, damaged: dict[str, list[int]]
) -> Iterator[Row]:
    """A salvaged journal may keep damaged records, and must be reconciled all the same."""

    def note(table: str, damage: Damaged) -> None:
        damaged.setdefault(table, []).append(damage.sequence)

    since_ms, until_ms = since_ms and since_ms - MARGIN_MS, until_ms and until_ms + MARGIN_MS
    for table in store.tables():
        for span in possible_spans(store, table, since_ms, until_ms):
            yield from sound_rows(store, table, span, partial(note, table))


def _note(
    db: sqlite3.Connection, row: Row, asked: bool, minor_digits: Mapping[str, int], operator: str | None
) -> None:
    record = parse(row)
    if record.input.HasField("wallet_answer"):
        answer = record.input.wallet_answer
        db.execute(
            "UPDATE journal SET debited = ? WHERE id = ? AND debited IS NOT 1", (answer.debited, answer.wager)
        )
    for event in record.events:
        if event.HasField("transfer") and OPERATIONS[event.transfer.kind] is not Operation.CLOSE:
            it = event.transfer
            if operator not in (None, it.operator):
                continue
            amount = in_wire_units(it.amount, it.currency, journaled_places(it), minor_digits)
            named = (it.id, transaction_uuid(it.id), OPERATIONS[it.kind], it.reference, it.round, it.player)
            db.execute(
                "INSERT OR IGNORE INTO journal VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, 0)",
                (*named, it.currency, amount, asked),
            )
        elif event.transfer_parked.cause == HELD:
            it = event.transfer_parked.transfer
            db.execute("INSERT OR IGNORE INTO held VALUES (?, ?, ?)", (wager_of(it.id), it.round, it.player))
        elif (ruling := event.ruling_made.ruling.resolve_transfer).settled_outside:
            db.execute("UPDATE journal SET settled_outside = 1 WHERE id = ?", (ruling.transfer,))


def _name_lost(db: sqlite3.Connection) -> None:
    """Finds the rows that settled a held wager after the backup. Their ids come from the wager's."""
    for held in db.execute("SELECT * FROM held"):
        ids = settling_ids(held["wager"], _LOST_REVISIONS)
        db.executemany(_NOTE_LOST, ((transaction_uuid(id), id, *held) for id in ids))


def _compare(db: sqlite3.Connection, store: Store, damaged: Mapping[str, list[int]]) -> Reconciliation:
    transfers, outside = db.execute(
        "SELECT count(*), total(settled_outside) FROM journal WHERE asked"
    ).fetchone()
    [lines] = db.execute(
        "SELECT (SELECT count(*) FROM statement) + (SELECT count(*) FROM repeats)"
    ).fetchone()
    if not transfers and not lines:
        raise CutcardError(
            "there is nothing to compare: no transfer in that period, and no row in the statement"
        )
    listed: list[Difference] = []
    count = 0
    for difference in _differences(db, store):
        count += 1
        if count <= MAX_LISTED:
            listed.append(difference)
    return Reconciliation(transfers, lines, int(outside), count, tuple(listed), damaged)


def _differences(db: sqlite3.Connection, store: Store) -> Iterator[Difference]:
    held = {
        owed.transfer.id
        for table in store.tables()
        for owed in store.stored_outbox(table)
        if owed.parked == HELD
    }
    for it in db.execute(_PAIRS):
        kind = _fault_in_line(it) if it["line"] else _fault_in_absence(it)
        if it["id"] in held:
            kind = _fault_in_held(db, it, kind)
        elif kind is Kind.MISSING and (owed := store.outbox_item(it["id"])):
            kind = Kind.PARKED if owed.parked else Kind.UNDELIVERED
        if kind:
            yield _difference(kind, it, it["amount"], it["line_amount"])
    for it in db.execute(_EXTRAS):
        yield _difference(Kind(it["kind"]), it, None, it["amount"])


def _difference(kind: Kind, it: sqlite3.Row, journal: int | None, statement: int | None) -> Difference:
    named = (it["uuid"], it["call"], it["currency"], it["id"], it["round"], it["player"])
    return Difference(kind, *named, journal, it["line"], statement)


def _fault_in_held(db: sqlite3.Connection, it: sqlite3.Row, found: Kind | None) -> Kind | None:
    if it["line"]:
        return found
    if db.execute("SELECT 1 FROM lost WHERE wager = ?", (wager_of(it["id"]),)).fetchone():
        return Kind.ALREADY_SETTLED
    return Kind.HELD if found is Kind.MISSING else found


def _fault_in_line(it: sqlite3.Row) -> Kind | None:
    if it["line_call"] != it["call"]:
        return Kind.CALL
    if it["line_currency"] != it["currency"]:
        return Kind.CURRENCY
    if it["ref_call"] == Operation.WIN and it["ref_line"] and abs(it["line_amount"]) < it["amount"]:
        # What was settled outside is then the rest.
        return None if it["settled_outside"] else Kind.FELL_SHORT
    if it["settled_outside"]:
        return Kind.ALSO_SETTLED_OUTSIDE if it["line_amount"] else None
    if it["call"] == Operation.ROLLBACK and not it["ref_line"]:
        if it["ref_settled_outside"] and it["amount"]:
            return Kind.UNDOES_SETTLED_OUTSIDE
        if it["ref_asked"] and not it["ref_settled_outside"]:
            return Kind.UNMATCHED_ROLLBACK if it["line_amount"] else None
        if not it["line_amount"] and not _undoes_money(it):
            return None
    if it["line_amount"] not in _spellings(it):
        return Kind.AMOUNT
    if it["ref_line"] and it["user"] != it["ref_user"]:
        return Kind.USER
    if it["debited"] == 0 and not it["undone"]:
        return Kind.NOT_TAKEN
    return None


def _spellings(it: sqlite3.Row) -> tuple[int, ...]:
    """An amount is written with no sign, or with the sign of what it did to the balance."""
    takes = it["call"] == Operation.BET or (
        it["call"] == Operation.ROLLBACK and it["ref_call"] != Operation.BET
    )
    return (it["amount"], -it["amount"]) if takes else (it["amount"],)


def _fault_in_absence(it: sqlite3.Row) -> Kind | None:
    if it["settled_outside"] or not it["amount"]:
        return None
    match it["call"]:
        case Operation.BET:
            needed = it["debited"] and (it["undone_outside"] or not it["undone"])
        case Operation.ROLLBACK if it["ref_settled_outside"]:
            return Kind.UNDOES_SETTLED_OUTSIDE
        case Operation.ROLLBACK:
            # A bet and its rollback may both be absent: the money is then where it should be.
            needed = it["ref_line"] or (_undoes_money(it) and not (it["ref_asked"] and it["ref_debited"]))
        case _:
            needed = True
    return Kind.MISSING if needed else None


def _undoes_money(rollback: sqlite3.Row) -> bool:
    """False for the rollback of a bet that may never have reached the wallet."""
    return bool(rollback["ref_call"] != Operation.BET or rollback["ref_debited"])
