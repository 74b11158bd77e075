"""Reads stored records, and finds events in them."""

from collections.abc import Iterator

from cutcard import v1 as pb
from cutcard.journal.integrity.rows import damaged, parse
from cutcard.journal.store import Row, Store

__all__ = ["has_event", "parse", "records", "stored_row", "table_of"]


def records(store: Store, table: str, first: int, last: int) -> Iterator[pb.Record]:
    return map(parse, store.rows(table, first, last))


def stored_row(store: Store, table: str, sequence: int) -> Row:
    """Not checked against its hash."""
    for row in store.stored_rows(table, sequence, sequence):
        return row
    raise damaged(table, sequence, "is missing")


def has_event(record: pb.Record, kind: str) -> bool:
    return any(event.HasField(kind) for event in record.events)  # type: ignore[arg-type]


def table_of(round_or_shoe: str) -> str:
    """An id is the table, the lineage and a number."""
    return round_or_shoe.rsplit("-", 2)[0]
