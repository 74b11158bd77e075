"""One table's task: take inputs in order, commit their records, and only then answer and publish."""

import asyncio
import math
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from typing import Protocol, TypeVar

from cutcard import v1 as pb
from cutcard.accounts.store import Accounts
from cutcard.journal.committer import Committer
from cutcard.journal.store import Damaged, Store, StoreAway
from cutcard.phrases import Fixed, phrase
from cutcard.refusal import Refused, unavailable
from cutcard.runtime.ops.metrics import Metrics
from cutcard.runtime.rate_limit import Bucket
from cutcard.runtime.runner.committed import Committed, refusal_in, refuse_for
from cutcard.runtime.runner.countdown import Countdown
from cutcard.runtime.runner.drafts import Draft, ends_sharing, may_share
from cutcard.runtime.runner.inbox import ROOM, Inbox
from cutcard.runtime.runner.marks import Marker
from cutcard.runtime.runner.observer import Observer
from cutcard.runtime.runner.past_rounds import look_up, needs_lookup
from cutcard.runtime.runner.reader import NoReader, Reader
from cutcard.runtime.runner.recovery import Recovered
from cutcard.runtime.runner.retries import Request, read_answers, request_key, same_request
from cutcard.runtime.runner.table_clock import TableClock
from cutcard.runtime.runner.turns import Answer, Job, Party, party_of
from cutcard.table import Timer
from cutcard.wallet.line import Pace
from cutcard.wording import fill

T = TypeVar("T")
_Answers = dict[str, tuple[pb.Command, Committed]]

# The node's other tables wait while one table takes this many inputs.
_MAX_BATCH = 100
_AFTER_A_FULL_TURN_S, _GATHER_S = 0.001, 0.01
_SNAPSHOT_EVERY = 100
_REFUSALS_JOURNALED_PER_SECOND, _REFUSALS_JOURNALED_IN_A_BURST = 5, 50
_ASK_TIMEOUT_S = 3.0
# A supervisor must be within reach even when the reader is not.
_ACTS_THAT_DO_NOT_WAIT = (pb.ACT_CALL_SUPERVISOR, pb.ACT_CUT_CARD)
_FOR_WALLETS = ("wallet", "follow")
_BETTOR = pb.Input.DESCRIPTOR.fields_by_name["bettor"]
_NAMED_SIDE_BETS = pb.PlaceBetRequest.DESCRIPTOR.fields_by_name["side_bets"]


class Subscriber(Protocol):
    def deliver(self, runner: "Runner", records: list[Committed]) -> None:
        """Must not block. With no records, only the table's state has changed."""

    def detach(self, runner: "Runner") -> None:
        """The table has stopped here."""


@dataclass(frozen=True, slots=True)
class Surroundings:
    """What the tables of one node share."""

    node: str
    grace_ms: int
    store: Store
    committer: Committer
    metrics: Metrics
    # Hears of every record, before any caller or subscriber does.
    on_committed: Callable[[Committed], None]
    marker: Marker
    accounts: Accounts
    # When the newest log ends, if the whole store has rested for longer than is likely; or else 0.
    long_rest_ms: int = 0


class Runner:
    def __init__(self, table_id: str, recovered: Recovered, around: Surroundings) -> None:
        self.id = self.title = table_id
        self.table = recovered.table
        self.reader: Reader = NoReader()
        self.reader_up = False
        self.subscribers: set[Subscriber] = set()
        # The last record that is on disk.
        self.published = recovered.log.size
        self._log = recovered.log
        self._requests = recovered.requests
        self._around = around
        last_ms = self._log.last_time_ms
        self._clock = TableClock(last_ms, rested_too_long=0 < last_ms <= around.long_rest_ms)
        self._loop = asyncio.get_running_loop()
        self._observer = Observer(table_id, self.table, around.metrics)
        self._inbox = Inbox(around.grace_ms / 1000, self._is_early, lambda: self.table.most_players)
        self._debits = Pace()
        self._countdown = Countdown(self._on_expiry, self._is_put_off)
        self._refusals = {
            party: Bucket(_REFUSALS_JOURNALED_PER_SECOND, _REFUSALS_JOURNALED_IN_A_BURST) for party in Party
        }
        self._draft = Draft()
        # The records that wait for the commit, and the answer to each of their inputs.
        self._records: list[Committed] = []
        self._sealed: list[tuple[Job, Committed]] = []
        # The records that are being read for retries, which a crowd sends together.
        self._rereading: dict[int, asyncio.Future[_Answers]] = {}
        # What must not be answered until the sealed records are on disk.
        self._after_commit: list[tuple[Job, Callable[[], None]]] = []
        # The job last taken from the inbox, which a fault would otherwise leave unanswered.
        self._in_hand: Job | None = None
        self._asks: list[Callable[[], None]] = []
        self._waiter: asyncio.Future[None] | None = None
        # While subscribers are being told, the one state that they all share.
        self._shared_state: Callable[[], pb.TableState] | None = None
        self._since_snapshot = 0
        self._link_known = self._started = self._frozen = self._stopping = self._ended = False

    # Inputs

    def command(
        self,
        caller: str,
        command: pb.Command,
        answer: Answer,
        lane: object = None,
        bettor: pb.Bettor | None = None,
    ) -> None:
        if self._ended or (self._stopping and not self._must_store_reads):
            raise unavailable(phrase("table-stopping", table=self.id))
        if self._frozen:
            raise unavailable(phrase("store-away"))
        # A released node would replay the record without them, so this refusal stays out of the journal.
        if command.place_bet.side_bets and not self.table.engine.has(_NAMED_SIDE_BETS):
            raise Refused(
                pb.REASON_OUTSIDE_LIMITS,
                phrase("engine-lacks-side-bets"),
            )
        given = pb.Input(caller=caller, command=command, bettor=bettor)
        job = Job(given, time.monotonic(), answer, request_key(caller, command), lane, party_of(command))
        if not self._inbox.has_room(job):
            raise Refused(
                pb.REASON_LIMIT_EXCEEDED,
                phrase("too-many-waiting", most=Fixed(ROOM[job.party], 0), table=self.id),
            )
        acts = command.HasField("act") and command.act.act not in _ACTS_THAT_DO_NOT_WAIT
        if (acts or command.HasField("change_shoe")) and self._requests.sequence_of(job.key) is None:
            self._inbox.add_act(job)
            self._sync(job)
        else:
            self._inbox.add_other(job)
        self._wake()

    def tell(self, given: pb.Input, answer: Answer | None = None) -> None:
        """An input from the service itself."""
        if given.wallet_answer.debited:
            self._debits.note()
        self._inbox.add_other(Job(given, time.monotonic(), answer))
        self._wake()

    def take_read(self, job: Job) -> None:
        if not self._ended:
            self._inbox.add_read(job)
            self._wake()

    def set_link(self, up: bool, why: str) -> None:
        if not self._ended and (up != self.reader_up or not self._link_known):
            self.reader_up, self._link_known = up, True
            self._observer.link(up, why)
            self._state_changed()

    def swap_reader(self, reader: Reader) -> None:
        self.reader = reader
        self._countdown.follow(None)
        self._follow_timer()

    def freeze(self, frozen: bool) -> None:
        """While the store is away no timer runs and no grace ends. Afterwards both start again."""
        self._frozen = frozen
        if self._stopping:
            return
        if frozen:
            self._inbox.hold()
        elif self.published:
            self._inbox.hold_for_retries(time.monotonic())
        self._follow_timer()
        self._state_changed()
        self._wake()

    def check_clock(self) -> None:
        """So that a table with nothing to do notices a jump too."""
        if self._clock_jump():
            self._wake()

    def expire_timer(self) -> None:
        self._countdown.expire()

    def stop(self) -> None:
        """`run` returns once each read that has arrived is on disk, or sure to be sent again."""
        self._stopping = True
        # An agent's early card follows the command that it waits for to the table's next owner. Any other
        # has its grace here, and commands are taken until it is stored.
        self._inbox.hold(math.inf if self.reader.resends else 0.0)
        self._follow_timer()
        self._wake()

    # Questions

    @property
    def idle(self) -> bool:
        """The table holds nothing that is not on disk."""
        return not self._sealed and not self._ended

    async def ask(self, question: Callable[[], T]) -> T:
        """Answers at a moment when the table is idle."""
        if self.idle:
            return question()
        answer: asyncio.Future[T] = self._loop.create_future()

        def reply() -> None:
            if not answer.done() and not self._ended:
                try:
                    answer.set_result(question())
                except Exception as error:
                    answer.set_exception(error)

        self._asks.append(reply)
        try:
            return await asyncio.wait_for(answer, 0 if self._ended else _ASK_TIMEOUT_S)
        except TimeoutError:
            raise unavailable(phrase("table-waits-for-store", table=self.id)) from None
        finally:
            with suppress(ValueError):
                self._asks.remove(reply)

    def state(self) -> pb.TableState:
        """Only while the table is idle, as in `ask` and a subscriber's `deliver`. Do not change it."""
        return (self._shared_state or self._state)()

    def _state(self) -> pb.TableState:
        state = fill(self.table.state())
        state.table, state.title, state.node = self.id, self.title, self._around.node
        state.sequence = self.published
        state.time_left_ms = self._countdown.left_ms
        state.reader_up = self.reader_up
        state.rounds_per_hour = self._observer.rounds_per_hour
        return state

    async def preview(self, caller: str, command: pb.Command) -> pb.RulingEffect | pb.Refusal:
        given = pb.Input(caller=caller, command=command)
        if needs_lookup(given):
            await asyncio.to_thread(look_up, self._around.store, self._around.accounts, self.id, given)
        outcome = await self.ask(lambda: self.table.preview(self._stamp(given)))
        fill(outcome)
        return outcome

    # The task

    async def run(self) -> None:
        try:
            while True:
                await self._fill()
                self._seal()
                if self._sealed:
                    await self._around.committer.commit(self._log.take())
                elif self._after_commit:
                    # Refusals and retries need no commit, and a flood of them must not keep the loop.
                    await asyncio.sleep(0)
                else:
                    if self._stopping and not self._must_store_reads:
                        return
                    await self._sleep()
                    continue
                pause_s = self._pause_s()
                self._publish()
                if pause_s:
                    await asyncio.sleep(pause_s)
        finally:
            self._end()

    def _pause_s(self) -> float:
        if self._taken >= _MAX_BATCH or self.table.has_backlog:
            # What every table has just published goes out before the next long turn of this one.
            return _AFTER_A_FULL_TURN_S
        # A crowd's commands are coming in, and a commit for every few would keep the node busy.
        is_rush = len(self._sealed) > len(self._records) and not ends_sharing(self._records[-1].events)
        return _GATHER_S if is_rush and len(self._inbox) < _MAX_BATCH else 0.0

    @property
    def _must_store_reads(self) -> bool:
        return self._inbox.reads_waiting > 0 and not self.reader.resends

    @property
    def _taken(self) -> int:
        return len(self._draft.parts) + len(self._sealed) + len(self._after_commit)

    def _clock_jump(self) -> pb.ClockJumped | None:
        return self._clock.jump() if self.table.engine.journals_clock_jumps else None

    async def _fill(self) -> None:
        if jump := self._clock_jump():
            self._apply(Job(pb.Input(clock_jumped=jump), time.monotonic()))
        now_s = time.monotonic()
        # The start comes first, since after a restore it holds what the backlog pays.
        if self.table.has_backlog and self._started:
            self._apply(Job(pb.Input(carry_on=pb.CarryOn()), now_s))
            return
        if stranded := self._inbox.stranded(now_s):
            for act in stranded:
                _tell(act, unavailable(phrase("table-waits-for-agent", table=self.id)))
            # The reader remembers only so many syncs.
            if timer := self._inbox.unsynced_timer:
                self._sync(timer)
        while self._taken < _MAX_BATCH and (job := self._inbox.next(now_s)):
            self._in_hand = job
            if job.key and (first := self._requests.sequence_of(job.key)):
                self._after_commit.append((job, partial(self._repeat, job, first)))
            elif not (job.key and needs_lookup(job.input)):
                self._apply(job)
            elif self._sealed or self._draft.parts:
                self._inbox.put_back(job)
                return
            elif await self._look_up(job):
                self._apply(job)
            # A page of the backlog is as much as the node's other tables should wait for.
            if self.table.has_backlog:
                return

    async def _look_up(self, job: Job) -> bool:
        try:
            await asyncio.to_thread(look_up, self._around.store, self._around.accounts, self.id, job.input)
        except Refused as refusal:
            _tell(job, refusal)
        except StoreAway:
            _tell(job, unavailable(phrase("store-away")))
        else:
            return True
        return False

    def _stamp(self, given: pb.Input) -> pb.Input:
        given.sequence = self._log.size + 1
        self._clock.stamp(given)
        return given

    def _is_early(self, job: Job) -> bool:
        return not (job.key and self._requests.sequence_of(job.key)) and self.table.is_early(job.input)

    def _apply(self, job: Job) -> None:
        given, timer, shares = job.input, self.table.timer, may_share(self.table, job)
        if shares and self._draft.parts:
            first = self._draft.parts[0][0].input
            given.sequence, given.time_ms = first.sequence, first.time_ms
        else:
            self._seal()
            self._stamp(given)
        if given.HasField("timeout") and not (
            self.table.timer and self.table.timer.id == given.timeout.timer
        ):
            return
        if given.read.HasField("physical"):
            self._around.marker.mark(given.read.physical, self.table.mark_scope)
        try:
            events = self.table.apply(given)
        except Exception:
            _tell(job, Refused(pb.REASON_INTERNAL, phrase("table-failed", table=self.id)))
            raise
        if refusal := refusal_in(events):
            if job.key and not self._journals_refusal(job):
                refused = Refused.of(refusal)
                self._after_commit.append((job, partial(_tell, job, refused)))
                return
            # It is for its caller alone. It changed nothing, so it can as well be the next record.
            if self._draft.parts:
                self._seal()
                self._stamp(given)
        self._draft.parts.append((job, events))
        self._started |= given.HasField("start")
        if job.key:
            request = Request(job.key, given.caller, job.party, given.sequence, given.time_ms)
            self._requests.remember(request, self.table.most_players)
        if not shares or ends_sharing(events) or self.table.timer is not timer or self.table.has_backlog:
            self._seal()

    def _seal(self) -> None:
        if not self._draft.parts:
            return
        record = self._draft.record()
        record.engine = self.table.engine.number
        events = [event for _, caused in self._draft.parts for event in caused]
        kinds = {event.WhichOneof("kind") for event in events}
        self._since_snapshot += 1
        wanted = self._since_snapshot >= _SNAPSHOT_EVERY or "round_ended" in kinds
        if wanted and (snapshot := self.table.snapshot()) is not None:
            record.snapshot.CopyFrom(snapshot)
            self._since_snapshot = 0
        row = self._log.seal(record)
        if "round_opened" in kinds:
            self._requests.round_opened(row.sequence)
        worded = [fill(event) for event in events]
        whole = Committed(self.id, row.sequence, row.time_ms, record.input.caller, worded, row.checkpoint)
        parts, self._draft = self._draft.parts, Draft()
        self._records.append(whole)
        for job, caused in parts:
            self._sealed.append((job, whole if len(parts) == 1 else whole.part(job.input.caller, caused)))

    def _journals_refusal(self, job: Job) -> bool:
        # An older node would replay the command without its bettor, and might accept it.
        if (job.input.bettor.blocked or job.input.bettor.limits) and not self.table.engine.has(_BETTOR):
            return False
        return self._refusals[job.party].take()

    def _publish(self) -> None:
        records, self._records = self._records, []
        done, self._sealed = self._sealed, []
        later, self._after_commit = self._after_commit, []
        self.published = self._log.size
        try:
            self._follow_timer()
            for committed in records:
                self._around.on_committed(committed)
            if records:
                self._deliver(records)
            for job, committed in done:
                _tell(job, committed)
            for _, reply in later:
                reply()
        except Exception:
            # For `_end` to answer.
            self._sealed, self._after_commit = done, later
            raise
        asks, self._asks = self._asks, []
        for reply in asks:
            reply()
        self._observer.committed(done)

    def _deliver(self, records: list[Committed]) -> None:
        self._shared_state = cache(self._state)
        try:
            for subscriber in tuple(self.subscribers):
                subscriber.deliver(self, records)
        finally:
            self._shared_state = None

    def _state_changed(self) -> None:
        # With records sealed, the commit will bring the new state.
        if self.idle:
            self._deliver([])

    def _repeat(self, job: Job, sequence: int) -> None:
        def reply(found: "asyncio.Future[_Answers]") -> None:
            if not found.cancelled() and isinstance(damage := found.exception(), Damaged):
                return _tell(job, refuse_for(damage))
            if found.cancelled() or found.exception():
                return _tell(job, unavailable(phrase("store-away")))
            first, answer = found.result()[job.key]
            if same_request(first, job.input.command):
                return _tell(job, answer)
            reused = "this request id has been used for another command: give each command its own"
            return _tell(job, Refused(pb.REASON_REQUEST_ID_REUSED, reused))

        if sequence not in self._rereading:
            reading = self._loop.run_in_executor(None, read_answers, self._around.store, self.id, sequence)
            reading.add_done_callback(lambda _: self._rereading.pop(sequence))
            self._rereading[sequence] = reading
        self._rereading[sequence].add_done_callback(reply)

    def _follow_timer(self) -> None:
        if self._frozen or self._stopping or self._ended:
            self._countdown.follow(None)
        elif not self._sealed:
            self._countdown.follow(self.table.timer)

    def _is_put_off(self, timer: Timer) -> bool:
        """A wallet's timer is for a slow wallet, and not for the time that a crowd's debits take."""
        return timer.wait in _FOR_WALLETS and self._debits.is_brisk

    def _on_expiry(self, timer: Timer | None) -> None:
        job = Job(pb.Input(timeout=pb.Timeout(timer=timer.id)), time.monotonic()) if timer else None
        self._inbox.set_timer(job)
        if job:
            self._sync(job)

    def _sync(self, job: Job) -> None:
        def synced() -> None:
            self._inbox.synced(job, time.monotonic())
            self._wake()

        self.reader.sync(synced)

    def _wake(self) -> None:
        if self._waiter and not self._waiter.done():
            self._waiter.set_result(None)

    async def _sleep(self) -> None:
        self._waiter = self._loop.create_future()
        wake_at_s = self._inbox.wake_at_s()
        alarm = None if wake_at_s is None else self._loop.call_later(wake_at_s - time.monotonic(), self._wake)
        await self._waiter
        if alarm:
            alarm.cancel()

    def _end(self) -> None:
        self._ended = True
        self._follow_timer()
        self._observer.close()
        refusal = unavailable(phrase("table-has-stopped", table=self.id))
        taken = [job for job, _ in (*self._draft.parts, *self._sealed, *self._after_commit)]
        for job in filter(None, (*taken, self._in_hand, *self._inbox.clear())):
            _tell(job, refusal)
        for subscriber in tuple(self.subscribers):
            subscriber.detach(self)


def _tell(job: Job, outcome: Committed | Refused) -> None:
    if answer := job.answer:
        job.answer = None
        answer(outcome)
