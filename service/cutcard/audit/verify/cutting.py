"""Cuts a table's log into pieces at the ends of rounds, whether it is in a store or in a bundle."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import chain
from pathlib import Path

from google.protobuf.message import DecodeError

from cutcard import v1 as pb
from cutcard.audit.records import has_event
from cutcard.audit.segment import HashedRecord, Segment, hashed_record
from cutcard.audit.verify.evidence import Evidence
from cutcard.audit.verify.index import Derived, LookedUp, Scanned
from cutcard.audit.verify.piece import Piece
from cutcard.audit.verify.sealed import sealed_rows
from cutcard.audit.wrong import Wrong
from cutcard.errors import CutcardError
from cutcard.journal.opening import open_store
from cutcard.journal.store import BadBlock, Damaged, OutboxItem, Store
from cutcard.journal.tlog.merkle import Frontier
from cutcard.journal.tlog.proofs import frontier_at

PIECE_RECORDS = 2_000
# A bundle's pieces are held in memory. If no round ends within the most, the rest is checked as it is read.
_PIECE_BYTES = 2 << 20
_MOST_BYTES = 32 << 20
_BYTES_BESIDE_A_RECORD = 300
# A row slipped in before a table's first must be seen too.
_BEFORE_ALL = -(2**63)

Read = Callable[[], tuple[Segment, Derived | None]]
# Makes a piece of the records from one number to another, with all that does not depend on the cut.
Make = Callable[[Read, int, int], Piece]


@dataclass(frozen=True, slots=True)
class Cut:
    first: int = 1
    # The right edge of the tree of the records before it.
    edge: tuple[bytes, ...] = ()


class SharedStore:
    """An open store that pickles: another process opens it again, once."""

    def __init__(self, location: str, store: Store) -> None:
        self._opening = location, store.sealing.path if store.sealing else None
        self._store: Store | None = store

    def __getstate__(self) -> dict[str, object]:
        return {"_opening": self._opening, "_store": None}

    def get(self) -> Store:
        return self._store or _reopened(*self._opening)


@cache
def _reopened(location: str, sealing_key: Path | None) -> Store:
    return open_store(location, sealing_key=sealing_key)


@dataclass(frozen=True, slots=True)
class StoredLog:
    store: SharedStore
    table: str
    start: Cut
    # The last record that can be read, and the last of all.
    last: int
    head: int
    # Has the whole index, sorted. With none, each entry is looked up in the store.
    evidence: Evidence | None = None

    def pieces(self, make: Make, outbox: list[OutboxItem]) -> Iterator[Piece]:
        start, reach = self.start, PIECE_RECORDS
        while start.first + reach < self.last:
            if cut := last_cut(self.store.get(), self.table, start.first, start.first + reach):
                yield self._piece(make, start, cut.first, cut.first, outbox)
                start, reach = cut, PIECE_RECORDS
            else:
                reach *= 2
        yield self._piece(make, start, self.last, self.head, outbox)

    def _piece(self, make: Make, start: Cut, last: int, head: int, outbox: list[OutboxItem]) -> Piece:
        resumes = start.first > 1
        own = range(start.first + 1 if resumes else _BEFORE_ALL, last + 1)
        read = partial(self._read, start, own, head, [item for item in outbox if item.sequence in own])
        return replace(make(read, start.first, head), resumes=resumes)

    def _read(self, start: Cut, own: range, head: int, owed: list[OutboxItem]) -> tuple[Segment, Derived]:
        store, table, last = self.store.get(), self.table, own.stop - 1

        def records() -> Iterator[HashedRecord]:
            try:
                yield from map(hashed_record, store.stored_rows(table, min(start.first, own.start), last))
            except BadBlock as bad:
                raise Wrong(str(bad), bad.sequence) from None

        sealed = sealed_rows(store, table, last + 1, head)
        index = Scanned(self.evidence.indexed(table, own)) if self.evidence else LookedUp(store, table)
        return Segment(table, start.first, last, start.edge, records(), sealed=sealed), Derived(index, owed)


def last_cut(store: Store, table: str, after: int, at_most: int) -> Cut | None:
    """Nothing is checked here. Damage gives no cut, and the piece that holds it will name it."""
    with suppress(Damaged):
        while (row := store.last_checkpoint(table, at_most)) and after < row.sequence <= at_most:
            if _ends_a_round(row.record):
                return Cut(row.sequence, frontier_at(store, table, row.sequence - 1).peaks)
            at_most = row.sequence - 1
    return None


def bundle_pieces(segment: Segment, make: Make) -> Iterator[Piece]:
    """Each piece but the last has the records that it claims to have. The last has all that are left."""
    start, records = Cut(segment.first, segment.edge), iter(segment.records)
    held: list[HashedRecord] = []

    def piece(last: int, its_records: Iterable[HashedRecord]) -> Piece:
        part = replace(segment, first=start.first, last=last, edge=start.edge, records=its_records)
        made = make(partial(_given, part), start.first, last)
        apart = made.apart and isinstance(its_records, list)
        return replace(made, resumes=start.first > segment.first, apart=apart)

    if segment.head or len(segment.edge) != (segment.first - 1).bit_count():
        yield piece(segment.last, records)
        return
    tree, size = Frontier(segment.first - 1, segment.edge), 0
    try:
        for hashed in records:
            held.append(hashed)
            size += _bytes_of(hashed)
            if size > _MOST_BYTES or not tree.size + 1 == hashed.sequence <= segment.last:
                break
            full = len(held) > PIECE_RECORDS or (size > _PIECE_BYTES and len(held) > 1)
            if full and hashed.checkpoint and _ends_a_round(hashed.record):
                yield piece(hashed.sequence, held)
                start, held, size = Cut(hashed.sequence, tree.peaks), [hashed], 0
            tree.append(hashed.leaf)
        else:
            yield piece(segment.last, held)
            return
    except (Wrong, CutcardError) as damage:
        records = _raising(damage)
    yield piece(segment.last, chain(held, records))


def _ends_a_round(data: bytes) -> bool:
    try:
        record = pb.Record.FromString(data)
    except DecodeError:
        return False
    return record.HasField("snapshot") and has_event(record, "round_ended")


def _bytes_of(hashed: HashedRecord) -> int:
    size = _BYTES_BESIDE_A_RECORD + len(hashed.record) + len(hashed.leaf) + len(hashed.checkpoint)
    return size + sum(_BYTES_BESIDE_A_RECORD + len(each) for each in hashed.path) if hashed.path else size


def _given(segment: Segment) -> tuple[Segment, None]:
    return segment, None


def _raising(damage: Exception) -> Iterator[HashedRecord]:
    """What stopped the reading must come in its turn, since a record before it may be wrong too."""
    yield from ()
    raise damage
