"""The sealed end of a table's log, as a check that has no sealing key meets it."""

from collections.abc import Iterator

from cutcard.audit.wrong import Wrong
from cutcard.journal.store import Row, Store
from cutcard.text import some_of

_MAX_ROUNDS_NAMED = 5


def sealed_rows(store: Store, table: str, first: int, last: int) -> Iterator[Row]:
    """Nobody may hide old records from a check by taking their published key away."""
    due, opened_since = first, False
    for row in store.stored_rows(table, first, last):
        if not (row.sealed or opened_since):
            # The service may have retired the shoe a moment ago.
            if store.sealed_from(table) == first:
                raise Wrong(f"it is sealed, and record {row.sequence} is not: its key was removed", first)
            opened_since = True
        due += 1
        yield row
    if due <= last:
        raise Wrong(f"it is missing: the records should run to {last}", due)


def sealed_notes(store: Store, table: str, records: range) -> list[str]:
    notes = [
        f"Records {records.start} to {records.stop - 1} are sealed. Their hashes fit the checkpoints,"
        " but they were not read, and their money is not counted. Give --sealing-key."
    ]
    entries = filter(None, (store.round(name) for _, name in store.amendments(table, records)))
    if amended := sorted({entry.round for entry in entries if entry.last_sequence < records.start}):
        some = some_of(amended, _MAX_ROUNDS_NAMED)
        notes.append(f"Sealed records amend {some}, whose results are therefore not verified.")
    return notes
