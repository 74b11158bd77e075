"""The events that a supervisor should hear of, picked from a stream or from the end of the journal."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from cutcard import v1 as pb
from cutcard.journal.integrity.rows import parse
from cutcard.journal.store import Damaged, Store

MAX_UPDATES = 100
_RECORDS_OF_A_TABLE, _RECORDS_IN_ALL = 2_000, 10_000

_ALWAYS = frozenset(
    {
        "irregularity",
        "halted",
        "halt_extended",
        "ruling_made",
        "ruling_proposed",
        "proposal_closed",
        "transfer_parked",
    }
)


class Incidents:
    """Of the wallet's answers it picks only those to a transfer that a supervisor has sent again."""

    def __init__(self) -> None:
        self._sent_again: set[str] = set()

    def among(self, events: Iterable[pb.Event]) -> list[pb.Event]:
        return [event for event in events if self._is_incident(event)]

    def _is_incident(self, event: pb.Event) -> bool:
        kind = event.WhichOneof("kind")
        if kind != "transfer_outcome":
            return kind in _ALWAYS
        state, transfer = event.transfer_outcome.state, event.transfer_outcome.transfer.id
        if state == pb.TRANSFER_STATE_OWED:
            self._sent_again.add(transfer)
            return False
        was_sent_again = transfer in self._sent_again
        self._sent_again.discard(transfer)
        return was_sent_again and state == pb.TRANSFER_STATE_TAKEN


def latest(store: Store, tables: Sequence[str]) -> list[pb.Update]:
    """Oldest first. The work does not grow with the journal."""
    depth = min(_RECORDS_OF_A_TABLE, _RECORDS_IN_ALL // max(len(tables), 1))
    found = (update for table in tables for update in _of_table(store, table, depth))
    return heapq.nlargest(MAX_UPDATES, found, key=lambda update: (update.time_ms, update.sequence))[::-1]


def _of_table(store: Store, table: str, depth: int) -> Iterator[pb.Update]:
    incidents, head = Incidents(), store.head(table)
    # The pit is told of damage by the table's state.
    with suppress(Damaged):
        for row in store.rows(table, max(1, head - depth + 1), head):
            if events := incidents.among(parse(row).events):
                yield pb.Update(table=table, sequence=row.sequence, time_ms=row.time_ms, events=events)
