"""Checks a store's round index and outbox, which no signature covers, against its records."""

import os
from collections import Counter
from collections.abc import Iterator
from hashlib import blake2b

from cutcard import v1 as pb
from cutcard.journal.index import IndexEntry, Kind, changes_in, changes_of
from cutcard.journal.store import OutboxItem, Row, Store

_SUBJECTS = {
    Kind.ROUND: "where rounds are",
    Kind.TAG: "the players, dealers, shoes or slips of rounds",
    Kind.AMEND: "which rounds were amended",
    Kind.RETIRE: "which shoes are retired",
}


class IndexCheck:
    """Give it each table's records from the first, then ask for the faults. The service may run meanwhile.

    It keeps a sum of keyed hashes for each table, so its memory does not grow with the records.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        # Unknown to whoever edited the store, who therefore cannot make two faults cancel out.
        self._key = os.urandom(16)
        self._sums: Counter[tuple[str, Kind]] = Counter()
        self._read: dict[str, int] = {}

    def add(self, row: Row, record: pb.Record) -> None:
        self._read[row.table] = row.sequence
        for change in changes_of(record):
            if change.kind in _SUBJECTS:
                time_ms = row.time_ms if change.kind in (Kind.ROUND, Kind.TAG) else 0
                self._sums[row.table, change.kind] += self._hash(
                    IndexEntry(row.table, row.sequence, time_ms, change)
                )

    def faults(self) -> Iterator[tuple[str, str]]:
        """Each table that is at fault, and how. Reads the whole index once."""
        sums = Counter(self._sums)
        furthest: dict[str, int] = {}
        for entry in self._store.index_entries():
            furthest[entry.table] = max(entry.sequence, furthest.get(entry.table, 0))
            if entry.sequence <= self._read.get(entry.table, 0):
                sums[entry.table, entry.change.kind] -= self._hash(entry)
        for (table, kind), difference in sorted(sums.items()):
            if difference:
                yield table, f"the search index disagrees with the records on {_SUBJECTS[kind]}"
        for table, sequence in sorted(furthest.items()):
            if sequence > self._store.head(table):
                yield table, f"the search index names record {sequence}, which is not in the log"
        for table in sorted(self._read):
            for item in self._store.outbox(table):
                if not self._ordered(item):
                    yield table, f"the outbox holds a transfer that record {item.sequence} did not order"

    def _hash(self, entry: IndexEntry) -> int:
        return int.from_bytes(blake2b(repr(entry).encode(), digest_size=16, key=self._key).digest())

    def _ordered(self, item: OutboxItem) -> bool:
        return any(
            change.kind is Kind.OWE and pb.Transfer.FromString(change.data) == item.transfer
            for row in self._store.rows(item.table, item.sequence, item.sequence)
            for change in changes_in(row.record)
        )
