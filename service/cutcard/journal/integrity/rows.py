"""Checks one stored record against its hash, and what is stored beside it against the record."""

from collections.abc import Iterable, Iterator

from google.protobuf.message import DecodeError

from cutcard import v1 as pb
from cutcard.journal.store import WAY_OUT, Damaged, OutboxItem, Row, Sealed
from cutcard.journal.tlog.merkle import leaf_hash


class DamagedRecord(Damaged):
    table = ""


def damaged(table: str, sequence: int, problem: str) -> Damaged:
    """The problem must quote nothing from the record, which may hold a secret card."""
    damage = DamagedRecord(
        f"the journal is damaged: record {sequence} of table {table!r} {problem}. {WAY_OUT}"
    )
    damage.table, damage.sequence = table, sequence
    return damage


def require_open(row: Row) -> None:
    if row.sealed:
        raise Sealed(
            f"record {row.sequence} of table {row.table!r} is sealed until its shoe is retired:"
            " give --sealing-key"
        )


def parse(row: Row) -> pb.Record:
    require_open(row)
    try:
        return pb.Record.FromString(row.record)
    except DecodeError:
        raise damaged(row.table, row.sequence, "cannot be read") from None


def checked(row: Row) -> Row:
    open_checked(row)
    return row


def open_checked(row: Row) -> pb.Record:
    require_open(row)
    if leaf_hash(row.record) != row.leaf:
        raise damaged(row.table, row.sequence, "does not match its hash")
    record = parse(row)
    # A damaged index in the database can lead to another record, whose own hash is sound.
    if (record.table, record.input.sequence) != (row.table, row.sequence):
        raise damaged(row.table, row.sequence, "has another record in its place")
    if (record.input.time_ms, record.HasField("snapshot")) != (row.time_ms, row.has_snapshot):
        raise damaged(row.table, row.sequence, "does not match the time or the snapshot mark beside it")
    return record


def check_payments(row: Row, items: Iterable[OutboxItem]) -> None:
    """Each item must be, field for field, a transfer that the record ordered."""
    ordered = list(_transfers(parse(row)))
    if any(item.transfer not in ordered for item in items):
        raise damaged(row.table, row.sequence, "did not order the transfer that the outbox holds for it")


def _transfers(record: pb.Record) -> Iterator[pb.Transfer]:
    return (event.transfer for event in record.events if event.HasField("transfer"))
