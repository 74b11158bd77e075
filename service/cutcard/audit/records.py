"""Reads stored records, and finds events in them."""

from collections.abc import Callable, Iterator

from cutcard import v1 as pb
from cutcard.journal.archive.blocks import block_end
from cutcard.journal.integrity.rows import damaged, parse
from cutcard.journal.store import BadBlock, Damaged, Row, Store

__all__ = [
    "first_unreadable",
    "has_event",
    "parse",
    "readable",
    "records",
    "sound_rows",
    "stored_row",
    "table_of",
]


def records(store: Store, table: str, first: int, last: int) -> Iterator[pb.Record]:
    return map(parse, store.rows(table, first, last))


def first_unreadable(store: Store, table: str) -> int | None:
    """Where the sealed records start, if there are any and the store was opened without their key."""
    return None if store.sealing else store.sealed_from(table)


def readable(store: Store, table: str, last: int) -> int:
    """That record, or else the last before it that can be read."""
    first = first_unreadable(store, table)
    return last if first is None else min(last, first - 1)


def sound_rows(store: Store, table: str, span: range, on_damage: Callable[[Damaged], None]) -> Iterator[Row]:
    """Goes round each record that is damaged or missing."""
    while span:
        try:
            yield from store.rows(table, span.start, span.stop - 1)
            return
        except Damaged as damage:
            if damage.sequence not in span and not isinstance(damage, BadBlock):
                raise
            on_damage(damage)
            last = block_end(damage.sequence) if isinstance(damage, BadBlock) else damage.sequence
            span = range(last + 1, span.stop)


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
