"""Which of a table's records may go to the archive."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from cutcard.journal.archive.blocks import block_end
from cutcard.journal.integrity.rows import parse
from cutcard.journal.store import BLOCK_RECORDS, Row, Sealed, Store
from cutcard.journal.times import spans

# A table starts from its last snapshot, and remembers the requests of two rounds.
KEPT_SNAPSHOTS = 3


def due_records(store: Store, table: str, until_ms: int) -> range:
    """From the first that the database holds, to the end of the last block that may be old enough."""
    first = store.archive.first_kept(table) or 1
    last = _last_free(store, table)
    if first + BLOCK_RECORDS - 1 <= last:
        last = min(last, max((span.stop - 1 for span in spans(store, table, None, until_ms)), default=0))
    return range(first, last - last % BLOCK_RECORDS + 1)


def due_blocks(store: Store, table: str, due: range, held: Callable[[str], None]) -> Iterator[range]:
    """The records of each block. `held` is told of each that must stay for now."""
    owed = {block_end(item.sequence): item.transfer.id for item in store.stored_outbox(table)}
    last = 0
    while (first := store.archive.first_kept(table, last + 1)) and (last := block_end(first)) in due:
        records = range(last - BLOCK_RECORDS + 1, last + 1)
        if last in owed:
            # It is checked against its record at every start, which must not depend on the archive.
            held(
                f"Records {records.start} to {last} of table {table} stay until the wallet has taken the"
                f" transfer {owed[last]}."
            )
        else:
            yield records


def _last_free(store: Store, table: str) -> int:
    """The last record that the table does not need, and up to which no card is still secret."""
    sealed = store.sealed_from(table)
    rest = store.last_snapshot(table, sealed and sealed - 1)
    kept = 1
    while rest and (kept < KEPT_SNAPSHOTS or _has_secrets(store, rest)):
        rest, kept = store.last_snapshot(table, rest.sequence - 1), kept + 1
    return rest.sequence - 1 if rest else 0


def _has_secrets(store: Store, rest: Row) -> bool:
    snapshot = parse(rest).snapshot
    if not (snapshot.shoe.drawn or snapshot.queue):
        return False
    with suppress(Sealed):
        return store.shoe_retired_at(snapshot.shoe.id) is None
    return True
