"""The updates of all the tables, thinned to what the pit view draws.

The console shares an event loop with the tables, and JSON is slow to make: every card of 200 tables
would cost them more than the game does.
"""

from cutcard import v1 as pb

MAX_UPDATES = 100

_NOTABLE = frozenset(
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


class Digest:
    def __init__(self) -> None:
        self._states: dict[str, pb.TableState] = {}
        self._updates: list[pb.Update] = []

    def add(self, batch: pb.WatchTablesResponse) -> None:
        for update in batch.updates:
            if events := [event for event in update.events if event.WhichOneof("kind") in _NOTABLE]:
                self._updates.append(
                    pb.Update(
                        table=update.table, sequence=update.sequence, time_ms=update.time_ms, events=events
                    )
                )
        del self._updates[:-MAX_UPDATES]
        self._states.update((state.table, state) for state in batch.states)

    def take(self, max_states: int) -> pb.WatchTablesResponse:
        """The notable events, and the states that have waited longest, those of halted tables first."""
        tables = sorted(self._states, key=lambda table: not self._states[table].HasField("halt"))[:max_states]
        batch = pb.WatchTablesResponse(
            updates=self._updates, states=[_outline(self._states.pop(table)) for table in tables]
        )
        self._updates = []
        return batch


def outline_list(page: pb.ListTablesResponse) -> pb.ListTablesResponse:
    return pb.ListTablesResponse(tables=map(_outline, page.tables), next_page_token=page.next_page_token)


def _outline(state: pb.TableState) -> pb.TableState:
    return pb.TableState(
        table=state.table,
        title=state.title,
        sequence=state.sequence,
        status=state.status,
        next_status=state.next_status,
        due=pb.Due(kind=state.due.kind, seat=state.due.seat) if state.HasField("due") else None,
        dealer=state.dealer,
        seats=[pb.SeatState(seat=seat.seat) for seat in state.seats],
        shoe=state.shoe if state.HasField("shoe") else None,
        halt=state.halt if state.HasField("halt") else None,
        irregularities=state.irregularities[-1:],
        overdue=state.overdue,
        proposal=pb.Proposal(id=state.proposal.id) if state.HasField("proposal") else None,
        reader_up=state.reader_up,
        rounds_per_hour=state.rounds_per_hour,
        node=state.node,
        damage=state.damage,
    )
