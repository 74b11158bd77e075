"""A record in the making. At a crowded table, players' inputs that arrive together share one."""

from collections.abc import Sequence

from cutcard import v1 as pb
from cutcard.runtime.runner.committed import is_private
from cutcard.runtime.runner.turns import Job, Party
from cutcard.table import SEATS, Table


def may_share(table: Table, job: Job) -> bool:
    is_players = job.party is Party.PLAYERS or job.input.HasField("wallet_answer")
    return is_players and table.most_players > len(SEATS)


def ends_sharing(events: Sequence[pb.Event]) -> bool:
    """Prompts are numbered by record, so a record may move the game on only once."""
    return not all(map(is_private, events))


class Draft:
    def __init__(self) -> None:
        self.parts: list[tuple[Job, list[pb.Event]]] = []

    def record(self) -> pb.Record:
        first = self.parts[0][0].input
        if len(self.parts) == 1:
            return pb.Record(input=first, events=self.parts[0][1])
        record = pb.Record(input=pb.Input(sequence=first.sequence, time_ms=first.time_ms))
        for job, events in self.parts:
            record.input.batch.inputs.append(job.input)
            record.events.extend(events)
            record.batch_events.append(len(events))
        return record
