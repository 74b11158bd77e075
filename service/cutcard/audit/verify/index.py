"""Holds a store's index and outbox against the records that they were derived from."""

from collections.abc import Iterable, Iterator, Set

from cutcard import v1 as pb
from cutcard.audit.verify.evidence import Indexed
from cutcard.audit.wrong import Wrong
from cutcard.journal.index import Change, IndexEntry, Kind, changes_of
from cutcard.journal.store import OutboxItem, Store

_TIMED = (Kind.JUMP, Kind.ROUND, Kind.TAG)
_INDEXED = (*_TIMED, Kind.AMEND, Kind.OUTCOME, Kind.RETIRE, Kind.OUTSIDE)
_NOTHING: Set[Indexed] = frozenset()


class Scanned:
    """One table's part of the whole index, in order."""

    def __init__(self, entries: Iterator[Indexed]) -> None:
        self._entries = entries
        self._next = next(entries, None)

    def take(self, sequence: int, wanted: Set[Indexed]) -> Set[Indexed]:
        if not self._next or self._next.sequence > sequence:
            return _NOTHING
        found = set()
        while self._next and self._next.sequence <= sequence:
            found.add(self._next)
            self._next = next(self._entries, None)
        return found


class LookedUp:
    """Takes no longer on a long history, but cannot see an entry that should not be there."""

    def __init__(self, store: Store, table: str) -> None:
        self._store = store
        self._table = table

    def take(self, sequence: int, wanted: Set[Indexed]) -> Set[Indexed]:
        return {each for each in wanted if self._has(each)} if wanted else _NOTHING

    def _has(self, entry: Indexed) -> bool:
        change = Change(Kind(entry.kind), entry.name, entry.detail, entry.number)
        return self._store.is_indexed(IndexEntry(self._table, entry.sequence, entry.time_ms, change))


class Derived:
    """Search and reports go by the index, so a round that is missing from it is hidden."""

    def __init__(self, index: Scanned | LookedUp, outbox: Iterable[OutboxItem]) -> None:
        self._index = index
        self._owed = sorted(outbox, key=lambda item: item.sequence, reverse=True)

    def take(self, record: pb.Record, kinds: Set[str | None], *, signed: bool) -> None:
        sequence = record.input.sequence
        # Nothing else is indexed, which spares a closer look at most records.
        indexed = signed or "transfer_outcome" in kinds or ("player_event" in kinds and _settles(record))
        wanted = _index_of(record) if indexed else _NOTHING
        if (found := self._index.take(sequence, wanted)) != wanted:
            if missing := wanted - found:
                row = min(missing)
                raise Wrong(
                    f"the index lacks its {row.kind} entry for {row.name}, so searches and reports are wrong"
                )
            raise Wrong("the index has an entry that it does not bear out, so searches and reports are wrong")
        while self._owed and self._owed[-1].sequence <= sequence:
            transfer = self._owed.pop().transfer
            if transfer.kind == pb.TRANSFER_KIND_DEBIT or pb.Event(transfer=transfer) not in record.events:
                raise Wrong(f"the outbox holds a transfer that it did not order, {transfer.id[:80]!r}")


def _index_of(record: pb.Record) -> set[Indexed]:
    sequence, time_ms = record.input.sequence, record.input.time_ms
    return {
        Indexed(sequence, kind, name, detail, number, time_ms if kind in _TIMED else 0)
        for kind, name, detail, number, _ in changes_of(record)
        if kind in _INDEXED
    }


def _settles(record: pb.Record) -> bool:
    return any(event.player_event.HasField("settled") for event in record.events[:])
