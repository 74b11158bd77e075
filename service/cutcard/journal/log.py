"""The growing end of one table's log: it salts, hashes, signs and seals records, ready to be committed."""

import os
from collections.abc import Iterator, Set
from typing import Self

from cutcard import engines
from cutcard import v1 as pb
from cutcard.journal.index import changes_of
from cutcard.journal.integrity.tail import Tail
from cutcard.journal.integrity.tree import proven_tree
from cutcard.journal.sealing.sealer import Sealer, Secrets
from cutcard.journal.store import Batch, Row, Store
from cutcard.journal.tlog.merkle import Frontier, leaf_hash
from cutcard.journal.tlog.notes import Origin, Signer, sign_checkpoint

SALT_BYTES = 16
_SALTS_AT_ONCE = 32


def calls_for_checkpoint(record: pb.Record, kinds: Set[str | None] | None = None) -> bool:
    """`kinds` are those of its events, if known, which spares a look at most records."""
    signed_kinds = engines.numbered(record.engine).signed_kinds
    if kinds is not None and "status_changed" not in kinds:
        return not signed_kinds.isdisjoint(kinds)
    # A slice is quicker to walk than protobuf's own container.
    for event in record.events[:]:
        kind = event.WhichOneof("kind")
        if kind in signed_kinds:
            return True
        if kind == "status_changed" and event.status_changed.status == pb.TABLE_STATUS_CLOSED:
            return True
    return False


def _salts() -> Iterator[bytes]:
    """Asking the system gives up the GIL, and a busy node would change threads for every record."""
    while True:
        drawn = os.urandom(SALT_BYTES * _SALTS_AT_ONCE)
        for start in range(0, len(drawn), SALT_BYTES):
            yield drawn[start : start + SALT_BYTES]


class Log:
    """For one thread at a time. If a commit fails, open the log again: it is then ahead of the store."""

    def __init__(
        self,
        origin: Origin,
        signer: Signer,
        epoch: int,
        tree: Frontier,
        last_time_ms: int,
        sealer: Sealer | None = None,
    ) -> None:
        self.table = origin.table
        self.last_time_ms = last_time_ms
        self._origin = str(origin)
        self._signer = signer
        self._epoch = epoch
        self._tree = tree
        self._sealer = sealer
        self._added: list[Row] = []
        self._salts = _salts()

    @classmethod
    def open(cls, store: Store, table: str, signer: Signer, epoch: int = 0) -> Self:
        """Blocks, and raises Damaged. Reads the log's end, back to its last snapshot at least."""
        tail = Tail(store, table, store.head(table))
        return cls.after(store, table, signer, epoch, proven_tree(tail), tail.last_time_ms())

    @classmethod
    def after(
        cls, store: Store, table: str, signer: Signer, epoch: int, tree: Frontier, last_time_ms: int
    ) -> Self:
        """Blocks. For a caller who has read the log's end, and proven its tree."""
        sealer = Sealer(store.sealing, store.unpublished_spans(table)) if store.sealing else None
        return cls(
            Origin(store.info.id, store.info.lineage, table), signer, epoch, tree, last_time_ms, sealer
        )

    @property
    def size(self) -> int:
        return self._tree.size

    def add(self, record: pb.Record, table: Secrets | None = None) -> Row:
        """Sets the record's table and salt, and adds it to the tree. Publish nothing of it uncommitted.

        `table` is as the record left it. Without its word, the record is taken to be secret.
        """
        sequence, time_ms = record.input.sequence, record.input.time_ms
        if sequence != self._tree.size + 1:
            raise ValueError(
                f"record {sequence} cannot follow record {self._tree.size} of table {self.table}"
            )
        record.table = self.table
        record.salt = next(self._salts)
        data = record.SerializeToString()
        leaf = leaf_hash(data)
        peak = self._tree.append(leaf)
        note = ""
        if calls_for_checkpoint(record):
            note = sign_checkpoint(self._signer, self._origin, sequence, self._tree.root())
        changes = changes_of(record)
        ciphertext = self._sealer.seal(record, data, table, changes) if self._sealer else b""
        row = Row(
            self.table,
            sequence,
            time_ms,
            data,
            leaf,
            peak,
            record.HasField("snapshot"),
            note,
            changes,
            ciphertext,
        )
        self._added.append(row)
        self.last_time_ms = time_ms
        return row

    def take(self) -> Batch:
        """The rows added since the last call."""
        rows, self._added = self._added, []
        return Batch(self.table, self._epoch, rows)
