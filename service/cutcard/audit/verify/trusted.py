"""Checkpoints up to which the auditor has verified before, and the little that is needed from before them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from cutcard import v1 as pb
from cutcard.audit.verify.evidence import Logged
from cutcard.audit.wrong import Wrong
from cutcard.journal.integrity.rows import check_payments, parse
from cutcard.journal.integrity.tree import prove_rows
from cutcard.journal.positions import amendment_records
from cutcard.journal.store import Damaged, OutboxItem, Row, Store
from cutcard.journal.tlog.checkpoint_file import read_checkpoints
from cutcard.journal.tlog.notes import Checkpoint, NoteError
from cutcard.journal.tlog.proofs import frontier_at
from cutcard.journal.witnessing import proofs as store_log
from cutcard.journal.witnessing.entries import ORIGIN

_ROWS_AT_ONCE = 64


@dataclass(slots=True)
class Trusted:
    """The last checkpoint that a file has of each table, and of the store log."""

    tables: dict[str, Checkpoint] = field(default_factory=dict)
    log: Checkpoint | None = None

    @classmethod
    def read(cls, path: Path, store_id: str) -> "Trusted":
        trusted, seen = cls(), False
        for checkpoint in read_checkpoints(path):
            seen = True
            match checkpoint.origin.split("/"):
                case ["cutcard", store, lineage, table] if store == store_id and lineage and table:
                    trusted.tables[table] = checkpoint
                case [_, store, _] if store == store_id and ORIGIN.fullmatch(checkpoint.origin):
                    trusted.log = checkpoint
        if not trusted.all():
            problem = "only checkpoints of other journals" if seen else "no checkpoint"
            raise NoteError(
                f"{path} holds {problem}: give the file that --save-checkpoint wrote for this one"
            )
        return trusted

    def all(self) -> list[Checkpoint]:
        return [*self.tables.values(), *filter(None, [self.log])]

    def fit(self, store: Store) -> bool:
        """Whether the store's hashes give every one of these roots. It reads no record."""
        try:
            if self.log and store_log.frontier_at(store, self.log.size).root() != self.log.root:
                return False
            return all(
                each.size <= store.head(table) and frontier_at(store, table, each.size).root() == each.root
                for table, each in self.tables.items()
            )
        except Damaged:
            return False


def require_replaceable(path: Path) -> None:
    """Saving must not destroy evidence, such as the service's own file of every checkpoint."""
    if not path.exists():
        return
    origins: set[str] = set()
    for checkpoint in read_checkpoints(path):
        if checkpoint.origin in origins:
            raise NoteError(
                f"{path} has a history of checkpoints, which saving would lose: give another file"
            )
        origins.add(checkpoint.origin)


class Past:
    """One table's earlier records. Each that is used is first proved to be under the trusted checkpoint."""

    def __init__(self, store: Store, table: str, trusted: Trusted, last: int) -> None:
        self._store = store
        self._table = table
        self._checkpoint = trusted.tables.get(table)
        self._log = trusted.log
        self._last = last

    def recall(self, round_id: str) -> Iterator[pb.Event]:
        """The events of the records that paid the round, and of those that have amended it."""
        try:
            entry = self._store.round(round_id)
            if entry is None or entry.table != self._table or not 0 < entry.last_sequence <= self._last:
                raise Wrong(f"it rules on round {round_id}, which the index does not have before it")
            ending = self._events(range(entry.last_sequence, entry.last_sequence + 1))
            first = max((event.round_ended.payouts_sequence for event in ending), default=0)
            yield from self._events(range(first or entry.last_sequence, entry.last_sequence + 1))
            for last in entry.amendments:
                if last <= self._last:
                    yield from self._events(amendment_records(self._store, self._table, last))
        except Damaged as damage:
            raise Wrong(f"it rules on round {round_id}, and {damage}") from None

    def check_owed(self, outbox: list[OutboxItem]) -> None:
        for item in outbox:
            if self._checkpoint and self._last and item.sequence <= self._last:
                try:
                    [row] = self._rows(range(item.sequence, item.sequence + 1))
                    check_payments(row, [item])
                except Damaged as damage:
                    raise Wrong(f"the outbox holds a transfer for it, and {damage}", item.sequence) from None

    def last_logged(self, first: int) -> list[Logged]:
        """The table's last entry in the trusted part of the store log, if it covers that record."""
        if not (log := self._log):
            return []
        lineage, found = log.origin.rpartition("/")[2], None
        try:
            while (entry := self._store.log.first_covering(self._table, lineage, first)) and (
                entry.place <= log.size
            ):
                found, first = entry, entry.size + 1
            if found and not store_log.includes(self._store, log, found):
                raise Wrong(f"entry {found.place} of the store log is not under the trusted checkpoint")
        except Damaged as damage:
            raise Wrong(str(damage)) from None
        return [Logged(found.size, found.place, found.lineage, found.root, ())] if found else []

    def _events(self, records: range) -> Iterator[pb.Event]:
        return (event for row in self._rows(records) for event in parse(row).events)

    def _rows(self, records: range) -> Iterator[Row]:
        for start in records[::_ROWS_AT_ONCE]:
            rows = list(self._store.rows(self._table, start, min(start + _ROWS_AT_ONCE, records.stop) - 1))
            if not rows or not self._checkpoint:
                raise Damaged(f"there is no record {start}")
            prove_rows(self._store, rows, self._checkpoint)
            yield from rows
