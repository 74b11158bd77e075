"""What every store offers. All calls block, and may come from any thread."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from cutcard import v1 as pb
from cutcard.errors import CutcardError
from cutcard.journal.index import Change, IndexEntry
from cutcard.journal.sealing_key import SealingKeys

WAY_OUT = "Stop the service and run `cutcard audit salvage`, or restore a backup"
# Records are archived so many at a time. A power of two, so that each block is a perfect subtree.
BLOCK_RECORDS = 256


class StoreError(CutcardError):
    """The store is missing, foreign, damaged or in use."""


class NoJournal(StoreError):
    """There is no journal at the location."""


class InUse(StoreError):
    """Another process is writing the data directory."""


class Damaged(StoreError):
    """Something stored does not match its hash or its checksum. The text names it, and the way out."""

    # The record, if it is one.
    sequence = 0


class BadBlock(Damaged):
    """A block is missing from the archive, or has been changed there."""


class Sealed(StoreError):
    """The record's shoe is still in use, and the store was opened without the sealing key."""


class WrongSealingKey(StoreError):
    """The store was opened with a sealing key, but not with the one that it needs."""


class StoreAway(StoreError):
    """The database cannot be reached. The same call may be tried again."""


class ArchiveAway(StoreAway):
    """The archive cannot be reached, or refuses. That says nothing of what is in it."""

    # The one that was wanted, if any.
    block: "Block | None" = None


class StoreFailed(StoreError):
    """A write failed in a way that must not be retried, such as a failed fsync or a full disk."""


class Fenced(StoreError):
    """The batch was not stored: another node has the table, or the batch does not continue the stored log."""


@dataclass(frozen=True, slots=True)
class StoreInfo:
    id: str
    # Eight hex digits, made afresh by a restore.
    lineage: str
    simulated: bool
    # Several nodes may use the store at once.
    shared: bool


@dataclass(slots=True)
class Row:
    """One stored record. Do not change it: it is not frozen only because that makes it slow to build."""

    table: str
    sequence: int
    time_ms: int
    # A serialised pb.Record. These very bytes are hashed.
    record: bytes
    leaf: bytes
    # The hash of the largest perfect subtree that ends with this leaf: enough to build any proof quickly.
    peak: bytes
    has_snapshot: bool
    # The signed note for the tree up to and including this record, or "".
    checkpoint: str
    # What it does to the index and the outbox, if that is known already. It saves parsing the record again.
    changes: Sequence[Change] | None = field(default=None, compare=False, repr=False)
    # In a row that is being written: what is stored in the record's place, if anything.
    ciphertext: bytes = field(default=b"", compare=False, repr=False)
    # In a row that was read: it takes the sealing key, and so `record` is empty.
    sealed: bool = False


@dataclass(frozen=True, slots=True)
class Span:
    """A run of one table's records that are sealed with one key."""

    table: str
    first: int
    # Of the sealing key that wrapped the span's own key.
    fingerprint: str
    wrapped: bytes
    # The span's own key, once its secrets are over. Empty until then.
    published: bytes


@dataclass(frozen=True, slots=True)
class Block:
    """What the store keeps of a block of records that is in the archive."""

    table: str
    last: int
    earliest_ms: int
    latest_ms: int
    # How many of its records have one.
    snapshots: int
    checkpoints: int
    # Of its last record.
    leaf: bytes
    peak: bytes
    # The SHA-256 and the length of its file.
    digest: bytes
    size: int

    @property
    def first(self) -> int:
        return self.last - BLOCK_RECORDS + 1


@dataclass(frozen=True, slots=True)
class ClockJump:
    """The record that starts a new stretch of time."""

    sequence: int
    time_ms: int
    from_ms: int


@dataclass(frozen=True, slots=True)
class KeyEntry:
    """A key that signs, or once signed, the store's checkpoints."""

    # The verifier key.
    key: str
    # The signed note that hands over to it from the key before; "" for the first.
    handover: str


@dataclass(frozen=True, slots=True)
class StoredBookmark:
    """It proves nothing until `books.bookmarks` has opened it."""

    operator: str
    place: int
    body: str
    note: str


@dataclass(frozen=True, slots=True)
class RoundEntry:
    """Where an ended round is. The index is derived from the records, and proves nothing by itself."""

    round: str
    table: str
    first_sequence: int
    last_sequence: int
    ended_ms: int
    # The records that amended it since, in order.
    amendments: tuple[int, ...] = ()
    # One of those, if the round's line names it and the index of amendments lacks it.
    unindexed: int = 0


@dataclass(frozen=True, slots=True)
class RoundQuery:
    """Rounds that match every field given. Times are those at which rounds ended; `until_ms` is left out."""

    tables: tuple[str, ...] = ()
    player: str = ""
    dealer: str = ""
    shoe: str = ""
    # A code, or "any".
    irregularity: str = ""
    since_ms: int | None = None
    until_ms: int | None = None
    # Rounds that any of its players played.
    operator: str = ""


@dataclass(frozen=True, slots=True)
class OutboxItem:
    """A win or a rollback that the wallet has not yet taken."""

    table: str
    # The record that ordered it.
    sequence: int
    time_ms: int
    transfer: pb.Transfer
    # Why it is parked; "" while it is not.
    parked: str = ""


@dataclass(slots=True)
class Batch:
    """Consecutive records of one table, stored with their index and outbox changes, or not at all."""

    table: str
    epoch: int
    rows: list[Row] = field(default_factory=list)


def join_batches(batches: Sequence[Batch]) -> tuple[list[Batch], set[str]]:
    """One batch for each table that has rows, and apart from those, the tables whose rows have a hole."""
    joined: dict[str, Batch] = {}
    broken = set()
    for batch in batches:
        if not batch.rows:
            continue
        if before := joined.get(batch.table):
            if batch.rows[0].sequence != before.rows[-1].sequence + 1:
                broken.add(batch.table)
            batch = Batch(batch.table, before.epoch, before.rows + batch.rows)
        joined[batch.table] = batch
    return [batch for table, batch in joined.items() if table not in broken], broken


@dataclass(frozen=True, slots=True)
class Member:
    """A running node."""

    # New for each run of the process.
    incarnation: str
    name: str
    address: str
    # It is handing its tables over, and takes no more.
    leaving: bool = False
    # The tables in its config that it is able to run.
    tables: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class Roster:
    """The live nodes, and the leases that they hold."""

    members: dict[str, Member]
    # Table to (incarnation, epoch).
    leases: dict[str, tuple[str, int]]
    # The seconds left to each member that has been silent for a third of its lease.
    late: dict[str, float] = field(default_factory=dict, compare=False)


class Leases(Protocol):
    """Who may write each table. A lease lasts as long as its holder's heartbeat, by the database's clock."""

    def beat(self, member: Member, ttl_ms: int) -> Roster:
        """Renews the member's heartbeat, and with it all its leases."""

    def acquire(self, incarnation: str, tables: Sequence[str]) -> dict[str, int]:
        """Takes those tables that are free, already its own or held by a lapsed node, each with a new epoch.

        A member whose own heartbeat has lapsed gets none.
        """

    def release(self, table: str, epoch: int) -> None:
        """Frees the table, unless it has passed to a later epoch."""

    def leave(self, incarnation: str) -> None:
        """Ends the member's heartbeat."""


@dataclass(frozen=True, slots=True)
class LogEntry:
    """One leaf of the store log: a table's checkpoint, or with no table, only the time."""

    # Counted from 1.
    place: int
    lineage: str
    time_ms: int
    table: str = ""
    size: int = 0
    root: bytes = b""
    # As in `Row`.
    peak: bytes = b""
    checkpoint: str = ""


class StoreLog(Protocol):
    """The log that witnesses cosign. A witness is named by its key. Nothing is checked as it is read."""

    def last(self) -> LogEntry | None: ...

    def entry(self, place: int) -> LogEntry | None: ...

    def entries(self, first: int, last: int) -> Iterator[LogEntry]: ...

    def first_covering(self, table: str, lineage: str, sequence: int) -> LogEntry | None:
        """The first entry of that lineage that covers the table's record."""

    def tables_ahead(self, lineage: str) -> list[str]:
        """Those whose latest checkpoint no entry of that lineage covers."""

    def append(self, entries: Sequence[LogEntry]) -> bool:
        """Stores them all durably, or none if another writer has taken the first one's place."""

    def witnesses(self) -> list[str]: ...

    def cosignatures(self, witness: str, first: int, limit: int) -> list[tuple[int, str]]:
        """From that place on: each place that the witness cosigned, with its line."""

    def cosigned_to(self, witness: str) -> int: ...

    def add_cosignature(self, witness: str, place: int, line: str) -> None:
        """Unless it has one there."""


class Archive(Protocol):
    """Which records have left the database. The store's own methods read them like any others."""

    def places(self) -> list[str]:
        """Where blocks have been put, the latest place first."""

    def blocks(self, table: str, first: int = 1, last: int | None = None) -> Iterator[Block]:
        """Those that hold any of these records, in order."""

    def last_block(self, table: str) -> Block | None: ...

    def first_kept(self, table: str, start: int = 1) -> int | None:
        """The first record from `start` on that is in the database."""

    def fetch(self, block: Block, place: str) -> bytes:
        """Reads the block's file afresh, and checks its digest. Raises BadBlock or ArchiveAway."""


class Store(Protocol):
    info: StoreInfo
    archive: Archive
    log: StoreLog
    # None unless `info.shared` and open for writing.
    # An unshared store is locked by its one writer, and ignores epochs.
    leases: Leases | None
    # With these, sealed records read like any other, and new ones are sealed.
    sealing: SealingKeys | None
    # A store that was filled from a bundle has neither, and no tree. It was verified whole as it was opened.
    has_outbox: bool
    has_gaming_days: bool
    verified_when_opened: bool

    def commit(self, batches: Sequence[Batch], delivered: Sequence[str] = ()) -> set[str]:
        """Stores the batches and drops the delivered transfers, durably. Returns the tables that were fenced.

        After StoreAway, call it again with the same batches: rows that are already there count as stored.
        Batches of one table must be in order, and of one epoch.
        """

    def tables(self) -> list[str]: ...

    def head(self, table: str) -> int:
        """The table's last sequence number; 0 if it has no records."""

    def rows(self, table: str, first: int = 1, last: int | None = None) -> Iterator[Row]:
        """The rows from `first` to `last`, fetched a page at a time with no transaction held open between.

        Raises Damaged at one that is missing or does not match its hash, and Sealed at one that cannot be
        opened. So do `row` and `last_snapshot`.
        """

    def row(self, table: str, sequence: int) -> Row: ...

    def stored_rows(self, table: str, first: int = 1, last: int | None = None) -> Iterator[Row]:
        """As `rows`, with no check. Only for what judges the rows itself."""

    def last_rows(self, table: str, limit: int, at_most: int | None = None) -> list[Row]:
        """The last of `stored_rows`, newest first, with none from the archive."""

    def hashes(self, table: str, sequences: Sequence[int]) -> dict[int, tuple[bytes, bytes]]:
        """The leaf and the peak of each of those records that exists."""

    def last_snapshot(self, table: str, at_most: int | None = None) -> Row | None: ...

    def last_checkpoint(self, table: str, at_most: int | None = None) -> Row | None: ...

    def sealed_from(self, table: str) -> int | None:
        """The first record whose key is not published, if any. Every later one is sealed too."""

    def unpublished_spans(self, table: str | None = None) -> list[Span]:
        """Those of one table, in order, or those of all."""

    def sealing_fingerprints(self) -> list[str]:
        """Of the sealing keys that the store has been served with, oldest first."""

    def add_sealing_fingerprint(self, position: int, fingerprint: str) -> None:
        """Unless that place is taken."""

    def clock_jumps(self, table: str | None = None) -> list[ClockJump]:
        """Those of one table, in order, or those of all."""

    def sequence_at(self, table: str, time_ms: int, stretch: range) -> int:
        """The stretch's first record at or after that time, or else its stop. Takes logarithmic time."""

    def round(self, round_id: str) -> RoundEntry | None: ...

    def rounds(self, query: RoundQuery, limit: int, after: RoundEntry | None = None) -> list[RoundEntry]:
        """One page, newest first. `after` is the last entry of the page before."""

    def outcomes(self, round_id: str) -> list[int]:
        """The records that say what became of the round's transfers, in order. Engine 1 wrote none."""

    def amendments(self, table: str, records: range) -> list[tuple[int, str]]:
        """Each of those records that amended a round, in order, with that round."""

    def tag_from(self, tag: str) -> str:
        """The first of the round index's tags that is not before this one, or ""."""

    def index_entries(self) -> Iterator[IndexEntry]:
        """The whole round index, in no useful order, a page at a time."""

    def is_indexed(self, entry: IndexEntry) -> bool:
        """Whether `index_entries` would give it."""

    def shoe_retired_at(self, shoe: str) -> int | None:
        """The sequence number of the record that retired the shoe."""

    def outbox(self, table: str) -> list[OutboxItem]:
        """The table's undelivered transfers, in the order that they were made.

        Raises Damaged if one is not as its record ordered. So does `outbox_item`.
        """

    def stored_outbox(self, table: str) -> list[OutboxItem]:
        """As `outbox`, with no check. Nothing may be paid from it."""

    def outbox_item(self, transfer_id: str) -> OutboxItem | None: ...

    def parked(self, tables: Sequence[str], limit: int, prefixes: Sequence[str] = ("",)) -> list[OutboxItem]:
        """The oldest parked transfers of those tables, or of all if none is named.

        Only those of players whose references start with one of the prefixes.
        """

    def owed_to(self, players: Collection[str]) -> list[OutboxItem]:
        """The undelivered transfers of those players, in the order that each table made them."""

    def was_settled_outside(self, transfer_id: str) -> bool:
        """Whether a supervisor ruled that the transfer's money moved by other means than the wallet."""

    def owes(self, player: str) -> bool:
        """Whether any transfer for the player is undelivered."""

    def keys(self) -> list[KeyEntry]:
        """Oldest first. The list proves nothing by itself: see `key_handovers.trusted_keys`."""

    def damage(self, *, whole_file: bool = True) -> str:
        """What is wrong with the database's own structure, which reading every row would not show; or "".

        Without `whole_file`, only the definitions of its tables are looked at.
        """

    def add_key(self, position: int, entry: KeyEntry) -> None:
        """Puts the entry at that place in `keys`, unless the place is taken."""

    def move_to_archive(self, place: str, blocks: Sequence[Block]) -> None:
        """Remembers the place, and then lists each block in the transaction that deletes its rows."""

    def shrink(self, *, alone: bool) -> None:
        """Gives back the space of deleted rows. With `alone` it may rewrite files, if no node runs."""

    def spare_bytes(self) -> int:
        """What `shrink` has yet to give back, as far as that is known."""

    def operators(self) -> list[str]:
        """The named operators whose players have ended a round."""

    def last_bookmarks(self) -> dict[str, int]:
        """The place of each operator's last bookmark."""

    def bookmark(self, operator: str, place: int) -> StoredBookmark | None: ...

    def add_bookmark(self, bookmark: StoredBookmark) -> None:
        """Unless its place is taken."""

    def close(self) -> None: ...
