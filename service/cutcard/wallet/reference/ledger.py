"""The reference wallet's books, and the protocol's rules as a wallet must keep them."""

import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Self

from cutcard.clock import now_ms
from cutcard.errors import CutcardError
from cutcard.wallet.protocols import Call, Operation, Status, Trait, registry

APPLICATION_ID = 0x43435741
# Format 1 had neither `protocol` nor `closed`, and spoke hub88.
FORMAT = 2
MAX_BALANCE = 2**63 - 1

_SCHEMA = f"""
BEGIN;
CREATE TABLE accounts (
    user TEXT NOT NULL, currency TEXT NOT NULL, balance INTEGER NOT NULL, PRIMARY KEY (user, currency)
);
CREATE TABLE transactions (
    uuid TEXT NOT NULL UNIQUE, call TEXT NOT NULL, reference TEXT NOT NULL, user TEXT NOT NULL,
    game TEXT NOT NULL, round TEXT NOT NULL, currency TEXT NOT NULL, amount INTEGER NOT NULL,
    moved INTEGER NOT NULL, time_ms INTEGER NOT NULL
);
CREATE INDEX undone ON transactions (reference) WHERE call = 'rollback';
PRAGMA application_id = {APPLICATION_ID};
COMMIT;
"""
_FORMAT_2 = """
CREATE TABLE protocol (name TEXT NOT NULL);
CREATE TABLE closed (
    user TEXT NOT NULL, currency TEXT NOT NULL, round TEXT NOT NULL, PRIMARY KEY (user, currency, round)
);
PRAGMA user_version = 2
"""
_COLUMNS = "uuid, call, reference, user, game, round, currency, amount, moved, time_ms"


@dataclass(frozen=True, slots=True)
class Transaction:
    """What makes a repeat identical. The token is no part of it, since it may be renewed between attempts."""

    uuid: str
    operation: str
    reference: str
    user: str
    game: str
    round: str
    currency: str
    amount: int

    @classmethod
    def of(cls, call: Call, decimal_places: int) -> Self:
        named = (call.id, call.operation, call.reference, call.account.user, call.game, call.round)
        return cls(*named, call.currency, int(call.amount.scaleb(decimal_places)))


@dataclass(frozen=True, slots=True)
class Booking:
    transaction: Transaction
    # What it did to the balance.
    moved: int
    time_ms: int


class Ledger:
    """For one thread at a time. An account opens at first sight. Money is in the protocol's smallest unit."""

    def __init__(
        self,
        path: Path | None,
        opening_balance: int = 0,
        *,
        write: bool = True,
        protocol: str = registry.DEFAULT,
    ) -> None:
        """A file keeps the protocol that it was made for, and can be written for no other."""
        self._opening_balance = opening_balance
        uri = f"{path.absolute().as_uri()}?mode={'rwc' if write else 'ro'}" if path else ":memory:"
        try:
            # It holds players' balances. SQLite would make it readable by all.
            if path and write and not path.exists():
                path.touch(mode=0o600)
            self._db = sqlite3.connect(uri, uri=True, check_same_thread=False)
            try:
                self.protocol = self._prepare(path, write, protocol)
                self._traits = registry.lookup(self.protocol).traits
            except BaseException:
                self._db.close()
                raise
        except (sqlite3.Error, OSError) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            raise CutcardError(f"cannot open the wallet's database {path}: {reason}") from None

    def _prepare(self, path: Path | None, write: bool, protocol: str) -> str:
        new = write and not self._db.execute("SELECT 1 FROM sqlite_master").fetchone()
        if new:
            self._db.execute("PRAGMA journal_mode = WAL")
            self._db.executescript(_SCHEMA)
        if self._db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise CutcardError(f"{path} is not the database of a reference wallet")
        [format] = self._db.execute("PRAGMA user_version").fetchone()
        if format > FORMAT:
            raise CutcardError(f"{path} was written by a newer cutcard: upgrade to read it")
        self._db.execute("PRAGMA synchronous = FULL")
        if format == FORMAT:
            kept = str(self._db.execute("SELECT name FROM protocol").fetchone()[0])
        else:
            kept = "hub88" if format == 1 else protocol
        if write and kept != protocol:
            raise CutcardError(f"{path} holds books for the protocol {kept}: give {protocol} another file")
        if write and format < FORMAT:
            with self._db:
                for statement in ("BEGIN", *_FORMAT_2.split(";")):
                    self._db.execute(statement)
                self._db.execute("INSERT INTO protocol VALUES (?)", (kept,))
        return kept

    def balance(self, user: str, currency: str) -> int:
        query = "SELECT balance FROM accounts WHERE user = ? AND currency = ?"
        row = self._db.execute(query, (user, currency)).fetchone()
        return int(row[0]) if row else self._opening_balance

    def balance_after(self, booked: Transaction) -> int:
        """As it was just after the transaction was booked."""
        query = """
            SELECT moved FROM transactions
            WHERE rowid > (SELECT rowid FROM transactions WHERE uuid = ?) AND user = ? AND currency = ?
        """
        since = self._db.execute(query, (booked.uuid, booked.user, booked.currency))
        return self.balance(booked.user, booked.currency) - sum(int(moved) for (moved,) in since)

    def book(self, *transactions: Transaction, closes: Sequence[str] = ()) -> Status:
        """Books all or none, each at most once, durably. `closes` is a user, a currency and a round."""
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            for transaction in transactions:
                if (status := self._book(transaction)) is not Status.OK:
                    self._db.rollback()
                    return status
            if closes:
                self._db.execute("INSERT OR IGNORE INTO closed VALUES (?, ?, ?)", closes)
            return Status.OK

    def open_rounds(self) -> list[tuple[str, str, str]]:
        """Each user, currency and round with a bet that nothing has closed."""
        query = (
            "SELECT user, currency, round FROM transactions WHERE call = 'bet' EXCEPT SELECT * FROM closed"
        )
        return self._db.execute(query).fetchall()

    def bookings(self) -> Iterator[Booking]:
        """All of them, oldest first."""
        return map(_booking, self._db.execute(f"SELECT {_COLUMNS} FROM transactions ORDER BY rowid"))

    def close(self) -> None:
        self._db.close()

    def _book(self, new: Transaction) -> Status:
        if earlier := self._find(new.uuid):
            repeat = earlier.transaction == new or Trait.REFUSES_DUPLICATES not in self._traits
            return Status.OK if repeat else Status.DUPLICATE_TRANSACTION
        moved = self._movement(new)
        if isinstance(moved, Status):
            return moved
        balance = self.balance(new.user, new.currency) + moved
        # Only a bet is refused for want of money. Taking back a win leaves a debt, or stops at zero.
        if balance < 0 and new.operation == Operation.BET:
            return Status.NOT_ENOUGH_MONEY
        if balance < 0 and Trait.STOPS_AT_ZERO in self._traits:
            balance, moved = 0, moved - balance
        if abs(balance) > MAX_BALANCE:
            return Status.LIMIT_REACHED
        self._db.execute("REPLACE INTO accounts VALUES (?, ?, ?)", (new.user, new.currency, balance))
        self._db.execute(
            "INSERT INTO transactions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", (*astuple(new), moved, now_ms())
        )
        return Status.OK

    def _movement(self, new: Transaction) -> int | Status:
        if self._is_undone(new.uuid):
            # Its rollback overtook it.
            return Status.DUPLICATE_TRANSACTION
        if new.operation == Operation.BET:
            return -new.amount
        if new.operation == Operation.WIN and Trait.WIN_NEEDS_BET not in self._traits:
            return new.amount
        earlier = self._find(new.reference)
        if earlier is None:
            return 0 if new.operation == Operation.ROLLBACK else Status.TRANSACTION_DOES_NOT_EXIST
        if earlier.transaction.user != new.user or earlier.transaction.operation == Operation.ROLLBACK:
            return Status.TRANSACTION_DOES_NOT_EXIST
        if earlier.transaction.currency != new.currency:
            return Status.WRONG_CURRENCY
        if new.operation == Operation.ROLLBACK:
            return 0 if self._is_undone(new.reference) else -earlier.moved
        if earlier.transaction.operation != Operation.BET or self._is_undone(new.reference):
            return Status.TRANSACTION_DOES_NOT_EXIST
        return new.amount

    def _find(self, uuid: str) -> Booking | None:
        row = self._db.execute(f"SELECT {_COLUMNS} FROM transactions WHERE uuid = ?", (uuid,)).fetchone()
        return _booking(row) if row else None

    def _is_undone(self, uuid: str) -> bool:
        query = "SELECT 1 FROM transactions WHERE call = 'rollback' AND reference = ?"
        return self._db.execute(query, (uuid,)).fetchone() is not None


def _booking(row: tuple[str, str, str, str, str, str, str, int, int, int]) -> Booking:
    return Booking(Transaction(*row[:8]), *row[8:])
