"""The updates of all the tables, thinned to what the pit view draws.

The console shares an event loop with the tables, and JSON is slow to make: every card of 200 tables
would cost them more than the game does.
"""

from cutcard import v1 as pb
from cutcard.audit.incidents import MAX_UPDATES, Incidents


class Digest:
    def __init__(self) -> None:
        self._states: dict[str, pb.TableState] = {}
        self._updates: list[pb.Update] = []
        self._not_running: set[str] = set()
        self._incidents = Incidents()

    def add(self, batch: pb.WatchTablesResponse) -> None:
        for update in batch.updates:
            if events := self._incidents.among(update.events):
                self._updates.append(
                    pb.Update(
                        table=update.table, sequence=update.sequence, time_ms=update.time_ms, events=events
                    )
                )
        del self._updates[:-MAX_UPDATES]
        self._states.update((state.table, state) for state in batch.states)
        self._not_running.difference_update(state.table for state in batch.states)
        for table in batch.not_running:
            self._not_running.add(table)
            self._states.pop(table, None)

    def take(self, max_states: int) -> pb.WatchTablesResponse:
        """The incidents, and the states that have waited longest, those of halted tables first."""
        tables = sorted(self._states, key=lambda table: not self._states[table].HasField("halt"))[:max_states]
        batch = pb.WatchTablesResponse(
            updates=self._updates,
            states=[_outline(self._states.pop(table)) for table in tables],
            not_running=sorted(self._not_running),
        )
        self._updates, self._not_running = [], set()
        return batch


def outline_list(page: pb.ListTablesResponse) -> pb.ListTablesResponse:
    return pb.ListTablesResponse(tables=map(_outline, page.tables), next_page_token=page.next_page_token)


def _outline(state: pb.TableState) -> pb.TableState:
    due, seating = state.due, state.settings.rules.seating
    return pb.TableState(
        table=state.table,
        title=state.title,
        sequence=state.sequence,
        status=state.status,
        next_status=state.next_status,
        due=pb.Due(kind=due.kind, seat=due.seat, face_down=due.face_down) if state.HasField("due") else None,
        dealer=state.dealer,
        settings=pb.Settings(rules=pb.Rules(seating=seating)) if seating else None,
        seats=[pb.SeatState(seat=seat.seat) for seat in state.seats],
        shoe=state.shoe if state.HasField("shoe") else None,
        halt=state.halt if state.HasField("halt") else None,
        irregularities=state.irregularities[-1:],
        overdue=state.overdue,
        proposals=[
            pb.Proposal(id=each.id, standing=pb.RoundResult(round=each.standing.round))
            for each in state.proposals
        ],
        reader_up=state.reader_up,
        rounds_per_hour=state.rounds_per_hour,
        node=state.node,
        damage=state.damage,
    )


def _proposal(proposal: pb.Proposal) -> pb.Proposal:
    return pb.Proposal(id=proposal.id, standing=pb.RoundResult(round=proposal.standing.round))
