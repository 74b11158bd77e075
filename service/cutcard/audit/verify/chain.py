"""Checks one table's hashes, signatures, keys and lineage, a record at a time."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from typing import NamedTuple

from google.protobuf.message import DecodeError

from cutcard import v1 as pb
from cutcard.audit.segment import HashedRecord, Segment, hashed_record
from cutcard.audit.verify.verdict import TableVerdict
from cutcard.audit.wrong import Wrong
from cutcard.journal.log import SALT_BYTES, calls_for_checkpoint
from cutcard.journal.store import KeyEntry, Row
from cutcard.journal.tlog.key_handovers import Handover, trusted_keys
from cutcard.journal.tlog.merkle import Frontier, leaf_hash, verify_inclusion
from cutcard.journal.tlog.notes import Checkpoint, NoteError, Origin, Verifier


@dataclass(frozen=True, slots=True)
class Trust:
    """Whose signatures count, and for which store."""

    store: str
    keys: frozenset[Verifier]
    # The journal's own list, oldest first.
    succession: tuple[str, ...]


class Mark(NamedTuple):
    """The tree as one record left it."""

    size: int
    root: bytes
    lineage: str
    time_ms: int
    # Empty if the record is not signed.
    checkpoint: str
    sealed: bool


def trust_in(store: str, listed: Sequence[KeyEntry], given: Iterable[Verifier] = ()) -> Trust:
    """The given keys and those that they vouch for. With none given, the journal's word is taken."""
    roots = list(given)
    if not roots and listed:
        try:
            roots = [Verifier.parse(listed[-1].key)]
        except NoteError:
            roots = []
    keys = trusted_keys(roots, (entry.handover for entry in listed))
    return Trust(store, frozenset(keys), tuple(entry.key for entry in listed))


def key_list_problem(listed: Sequence[KeyEntry]) -> str:
    """Empty if each key follows from the one before. `show`, `key show` and the service go by this list."""
    before = None
    for place, entry in enumerate(listed, 1):
        try:
            key = Verifier.parse(entry.key)
            if before:
                handover = Handover.parse(entry.handover)
                sound = (handover.old, handover.new) == (before, key) and key.signed(entry.handover)
            else:
                sound = not entry.handover
        except NoteError:
            sound = False
        if not sound or entry.key != str(key):
            return f"the list of signing keys is damaged at key {place}"
        before = key
    return ""


def open_record(table: str, hashed: HashedRecord, sequence: int) -> pb.Record:
    """The record, if it is the one that belongs at that place."""
    if hashed.sequence != sequence:
        raise Wrong(f"it is missing: record {hashed.sequence} is in its place")
    try:
        record = pb.Record.FromString(hashed.record)
    except DecodeError:
        raise Wrong("its bytes are not a record") from None
    if (record.table, record.input.sequence) != (table, sequence):
        raise Wrong(f"it says that it is record {record.input.sequence} of table {record.table[:40]!r}")
    return record


class Chain:
    def __init__(self, segment: Segment, trust: Trust, verdict: TableVerdict) -> None:
        if len(segment.edge) != (segment.first - 1).bit_count():
            raise Wrong("the hashes of the records before it are incomplete")
        self.tree = Frontier(segment.first - 1, segment.edge)
        # Unknown in a segment that starts late, until its first checkpoint.
        self.lineage = ""
        self.key: Verifier | None = None
        # The first record that took up a key that had been replaced.
        self.went_back_at = 0
        self._segment = segment
        self._trust = trust
        self._verdict = verdict
        self._time_ms = self._signed_to = 0
        self.head = self._signed(segment.head, trust.keys)[0] if segment.head else None

    def take(self, hashed: HashedRecord, record: pb.Record, kinds: Set[str | None]) -> None:
        """`kinds` are those of the record's events."""
        peak = self.tree.append(self.check_leaf(hashed))
        if len(record.salt) != SALT_BYTES:
            raise Wrong("it has no salt")
        input = record.input
        time_ms = input.time_ms
        if time_ms < self._time_ms and "clock_jumped" not in kinds:
            raise Wrong("its time is before that of the record before")
        self._time_ms = time_ms
        if "table_started" in kinds and input.HasField("start"):
            self._start(input.start)
        if hashed.checkpoint:
            self._check_checkpoint(hashed)
        elif calls_for_checkpoint(record, kinds):
            raise Wrong("its signed checkpoint is missing")
        row = hashed.row
        if row and (row.peak, row.time_ms, row.has_snapshot) != (peak, time_ms, record.HasField("snapshot")):
            raise Wrong("the subtree hash, time or snapshot mark stored beside it does not match the records")

    def take_sealed(self, row: Row) -> None:
        """Only its hash and its checkpoint can be checked."""
        if row.sequence != self.tree.size + 1:
            raise Wrong(f"it is missing: record {row.sequence} is in its place")
        if self.tree.append(row.leaf) != row.peak:
            raise Wrong("the subtree hash stored beside it does not match the records")
        if row.checkpoint:
            # The record may be a start, with another key or lineage.
            self.key, self.lineage = None, ""
            self._check_checkpoint(hashed_record(row))

    def mark(self, time_ms: int, checkpoint: str, *, sealed: bool = False) -> Mark:
        return Mark(self.tree.size, self.tree.root(), self.lineage, time_ms, checkpoint, sealed)

    def check_leaf(self, hashed: HashedRecord) -> bytes:
        leaf = leaf_hash(hashed.record)
        if leaf != hashed.leaf:
            raise Wrong("its bytes do not match its hash")
        head = self.head
        if head and not verify_inclusion(leaf, hashed.sequence - 1, head.size, hashed.path or (), head.root):
            raise Wrong(f"its inclusion proof does not lead to the checkpoint at record {head.size}")
        return leaf

    def _start(self, start: pb.Start) -> None:
        try:
            key = Verifier.parse(start.key)
        except NoteError:
            raise Wrong("it starts the table with something that is no key") from None
        if key not in self._trust.keys:
            raise Wrong(f"from here it is signed by {key}, which no trusted key vouches for")
        order = self._trust.succession
        if start.key not in order:
            raise Wrong(f"from here it is signed by {key}, which the list of signing keys lacks")
        if str(self.key) in order and start.key in order[: order.index(str(self.key))]:
            self.went_back_at = self.went_back_at or self.tree.size
        self.key, self.lineage = key, start.lineage
        self._verdict.simulated = start.simulated

    def _check_checkpoint(self, hashed: HashedRecord) -> None:
        checkpoint, origin, self.key = self._signed(
            hashed.checkpoint, [self.key] if self.key else self._trust.keys
        )
        if self.lineage and origin.lineage != self.lineage:
            raise Wrong(f"its checkpoint is of lineage {origin.lineage}, and the log is in {self.lineage}")
        self.lineage = origin.lineage
        if checkpoint.size != hashed.sequence:
            raise Wrong(f"its checkpoint is that of record {checkpoint.size}")
        if checkpoint.root != self.tree.root():
            since = max(self._signed_to + 1, self._segment.first)
            raise Wrong(f"records {since} to {hashed.sequence} are not those that were signed", since)
        self._signed_to = hashed.sequence

    def _signed(self, note: str, keys: Iterable[Verifier]) -> tuple[Checkpoint, Origin, Verifier]:
        try:
            checkpoint = Checkpoint.parse(note)
            origin = Origin.parse(checkpoint.origin)
        except NoteError as error:
            raise Wrong(f"its checkpoint is damaged: {error}") from None
        signer = next((key for key in keys if key.signed(note)), None)
        if signer is None:
            raise Wrong(f"its checkpoint is not signed by {self.key or 'a trusted key'}")
        if (origin.store, origin.table) != (self._trust.store, self._segment.table):
            raise Wrong(f"its checkpoint is of another log, {origin}")
        return checkpoint, origin, signer
