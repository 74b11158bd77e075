"""Gives a table its inputs, and makes a record of each with its events.

At a crowded table, players' inputs that arrive together share one record.
"""

from collections.abc import Sequence

from cutcard import v1 as pb
from cutcard.phrases import phrase
from cutcard.refusal import Refused
from cutcard.runtime.ops.tuning import make_room_for
from cutcard.runtime.rate_limit import Bucket
from cutcard.runtime.runner.committed import Committed, is_private, refusal_in
from cutcard.runtime.runner.marks import Marker
from cutcard.runtime.runner.recovery import Recovered
from cutcard.runtime.runner.retries import Request
from cutcard.runtime.runner.table_clock import TableClock
from cutcard.runtime.runner.turns import Job, Party
from cutcard.table import SEATS
from cutcard.wording import fill

_SNAPSHOT_EVERY = 100
_REFUSALS_JOURNALED_PER_SECOND, _REFUSALS_JOURNALED_IN_A_BURST = 5, 50
_BETTOR = pb.Input.DESCRIPTOR.fields_by_name["bettor"]

_Part = tuple[Job, list[pb.Event]]


class Recorder:
    def __init__(self, table_id: str, recovered: Recovered, marker: Marker, long_rest_ms: int) -> None:
        # The records that wait for the commit, and the answer to each of their inputs.
        self.records: list[Committed] = []
        self.uncommitted: list[tuple[Job, Committed]] = []
        self.started = False
        self._id = table_id
        self._table = recovered.table
        self._log = recovered.log
        self._requests = recovered.requests
        self._marker = marker
        last_ms = self._log.last_time_ms
        self._clock = TableClock(last_ms, rested_too_long=0 < last_ms <= long_rest_ms)
        self._refusals = {
            party: Bucket(_REFUSALS_JOURNALED_PER_SECOND, _REFUSALS_JOURNALED_IN_A_BURST) for party in Party
        }
        # The record in the making.
        self._draft: list[_Part] = []
        self._since_snapshot = 0

    @property
    def taken(self) -> int:
        """How many inputs are not yet on disk."""
        return len(self._draft) + len(self.uncommitted)

    @property
    def jobs(self) -> list[Job]:
        return [job for job, _ in (*self._draft, *self.uncommitted)]

    @property
    def is_rush(self) -> bool:
        """Inputs have shared records, and the last of those has not moved the game on."""
        return len(self.uncommitted) > len(self.records) and not _ends_sharing(self.records[-1].events)

    def clock_jump(self) -> pb.ClockJumped | None:
        return self._clock.jump() if self._table.engine.journals_clock_jumps else None

    def stamp(self, given: pb.Input) -> pb.Input:
        given.sequence = self._log.size + 1
        self._clock.stamp(given)
        return given

    def apply(self, job: Job) -> Refused | None:
        """Gives a refusal that stays out of the journal."""
        table, given, timer, shares = self._table, job.input, self._table.timer, self._may_share(job)
        if shares and self._draft:
            first = self._draft[0][0].input
            given.sequence, given.time_ms = first.sequence, first.time_ms
        else:
            self.finish()
            self.stamp(given)
        if given.HasField("timeout") and not (timer and timer.id == given.timeout.timer):
            return None
        if given.read.HasField("physical"):
            self._marker.mark(given.read.physical, table.mark_scope)
        try:
            events = table.apply(given)
        except Exception:
            job.tell(Refused(pb.REASON_INTERNAL, phrase("table-failed", table=self._id)))
            raise
        if refusal := refusal_in(events):
            if job.key and not self._journals_refusal(job):
                return Refused.of(refusal)
            # It is for its caller alone. It changed nothing, so it can as well be the next record.
            if self._draft:
                self.finish()
                self.stamp(given)
        self._draft.append((job, events))
        self.started |= given.HasField("start")
        if job.key:
            request = Request(job.key, given.caller, job.party, given.sequence, given.time_ms)
            self._requests.remember(request, table.most_players)
        if not shares or _ends_sharing(events) or table.timer is not timer or table.has_backlog:
            self.finish()
        return None

    def finish(self) -> None:
        if not self._draft:
            return
        record = _record_of(self._draft)
        record.engine = self._table.engine.number
        events = [event for _, caused in self._draft for event in caused]
        kinds = {event.WhichOneof("kind") for event in events}
        self._since_snapshot += 1
        wanted = self._since_snapshot >= _SNAPSHOT_EVERY or "round_ended" in kinds
        if wanted and (snapshot := self._table.snapshot()) is not None:
            record.snapshot.CopyFrom(snapshot)
            self._since_snapshot = 0
        row = self._log.add(record, self._table)
        if "round_opened" in kinds:
            self._requests.round_opened(row.sequence)
            make_room_for(self._table.most_players)
        worded = [fill(event) for event in events]
        whole = Committed(self._id, row.sequence, row.time_ms, record.input.caller, worded, row.checkpoint)
        parts, self._draft = self._draft, []
        self.records.append(whole)
        for job, caused in parts:
            self.uncommitted.append((job, whole if len(parts) == 1 else whole.part(job.input.caller, caused)))

    def hand_over(self) -> tuple[list[Committed], list[tuple[Job, Committed]]]:
        """Gives `records` and `uncommitted`, once they are on disk, and forgets them."""
        done, self.records, self.uncommitted = (self.records, self.uncommitted), [], []
        return done

    def _may_share(self, job: Job) -> bool:
        is_players = job.party is Party.PLAYERS or job.input.HasField("wallet_answer")
        return is_players and self._table.most_players > len(SEATS)

    def _journals_refusal(self, job: Job) -> bool:
        # An older node would replay the command without its bettor, and might accept it.
        if (job.input.bettor.blocked or job.input.bettor.limits) and not self._table.engine.has(_BETTOR):
            return False
        return self._refusals[job.party].take()


def _ends_sharing(events: Sequence[pb.Event]) -> bool:
    """Prompts are numbered by record, so a record may move the game on only once."""
    return not all(map(is_private, events))


def _record_of(parts: Sequence[_Part]) -> pb.Record:
    first = parts[0][0].input
    if len(parts) == 1:
        return pb.Record(input=first, events=parts[0][1])
    record = pb.Record(input=pb.Input(sequence=first.sequence, time_ms=first.time_ms))
    for job, events in parts:
        record.input.batch.inputs.append(job.input)
        record.events.extend(events)
        record.batch_events.append(len(events))
    return record
