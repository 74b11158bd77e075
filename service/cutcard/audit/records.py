"""Opens stored records, and finds events in them."""

from collections.abc import Iterator

from google.protobuf.message import DecodeError

from cutcard import v1 as pb
from cutcard.journal.store import Row, Store, StoreError


def damaged(table: str, sequence: int, problem: str) -> StoreError:
    return StoreError(
        f"the journal is damaged: record {sequence} of table {table!r} {problem}. Run `cutcard audit verify`"
    )


def parse(row: Row) -> pb.Record:
    try:
        return pb.Record.FromString(row.record)
    except DecodeError:
        raise damaged(row.table, row.sequence, "cannot be read") from None


def records(store: Store, table: str, first: int, last: int) -> Iterator[pb.Record]:
    return map(parse, store.rows(table, first, last))


def row_at(store: Store, table: str, sequence: int) -> Row:
    for row in store.rows(table, sequence, sequence):
        return row
    raise damaged(table, sequence, "is missing")


def has_event(record: pb.Record, kind: str) -> bool:
    return any(event.HasField(kind) for event in record.events)  # type: ignore[arg-type]


def table_of(round_or_shoe: str) -> str:
    """An id is the table, the lineage and a number."""
    return round_or_shoe.rsplit("-", 2)[0]
