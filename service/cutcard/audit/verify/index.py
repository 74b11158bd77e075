"""Holds a store's index and outbox against the records that they were derived from."""

from collections.abc import Iterable, Iterator

from cutcard import v1 as pb
from cutcard.audit.records import has_event
from cutcard.audit.verify.evidence import Indexed
from cutcard.audit.wrong import Wrong
from cutcard.journal.index import Kind, changes_of
from cutcard.journal.store import OutboxItem

_TIMED = (Kind.JUMP, Kind.ROUND, Kind.TAG)
_INDEXED = (*_TIMED, Kind.AMEND, Kind.OUTCOME, Kind.RETIRE, Kind.OUTSIDE)


class Derived:
    """Search and reports go by the index, so a round that is missing from it is hidden."""

    def __init__(self, index: Iterator[Indexed], outbox: Iterable[OutboxItem]) -> None:
        self._index = index
        self._next = next(index, None)
        self._owed = sorted(outbox, key=lambda item: item.sequence, reverse=True)

    def take(self, record: pb.Record, *, signed: bool) -> None:
        sequence = record.input.sequence
        # Nothing else is indexed, which spares a closer look at most records.
        indexed = signed or has_event(record, "transfer_outcome") or _settles(record)
        if not indexed and (not self._next or self._next.sequence > sequence) and not self._owed:
            return
        found = set()
        while self._next and self._next.sequence <= sequence:
            found.add(self._next)
            self._next = next(self._index, None)
        wanted = _index_of(record) if indexed else set()
        if missing := wanted - found:
            row = min(missing)
            raise Wrong(
                f"the index lacks its {row.kind} entry for {row.name}, so searches and reports are wrong"
            )
        if found - wanted:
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
