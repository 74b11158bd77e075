"""A run of one table's records with all that is needed to check it, from a store or from a bundle."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cutcard import v1 as pb
from cutcard.journal.store import Row


class HashedRecord(NamedTuple):
    sequence: int
    record: bytes
    leaf: bytes
    checkpoint: str
    # The audit path to the segment's `head`, if it has one.
    path: tuple[bytes, ...] | None = None
    # From a store: the row, whose other columns must agree with the record.
    row: Row | None = None


@dataclass(frozen=True, slots=True)
class Segment:
    table: str
    # The run starts at the table's first record, or at one with a snapshot.
    first: int
    last: int
    # The right edge of the tree of the records before `first`.
    edge: tuple[bytes, ...]
    # The run. With a `head`, later records that amended its round may follow.
    records: Iterable[HashedRecord]
    # A later checkpoint, which each record's `path` leads to.
    head: str = ""
    # The proofs that witnesses cosigned the round, which are tied to `head`.
    cosigned: Sequence[pb.CosignedEntry] = ()
    # The rows after `last` that are sealed, from a store that was opened without their key.
    sealed: Iterable[Row] = ()


def hashed_record(row: Row, path: tuple[bytes, ...] | None = None) -> HashedRecord:
    return HashedRecord(row.sequence, row.record, row.leaf, row.checkpoint, path, row)
