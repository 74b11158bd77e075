"""One table's task: take inputs in order, commit their records, and only then answer and publish."""

import asyncio
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Protocol, TypeVar

from cutcard import v1 as pb
from cutcard.accounts.store import Accounts
from cutcard.journal.committer import Committer
from cutcard.journal.store import Store
from cutcard.phrases import Fixed, phrase
from cutcard.refusal import Refused, unavailable
from cutcard.runtime.ops.metrics import Metrics
from cutcard.runtime.runner.committed import Committed
from cutcard.runtime.runner.countdown import Countdown
from cutcard.runtime.runner.inbox import ROOM, Inbox
from cutcard.runtime.runner.marks import Marker
from cutcard.runtime.runner.observer import Observer
from cutcard.runtime.runner.past_rounds import look_up, needs_lookup
from cutcard.runtime.runner.questions import Questions
from cutcard.runtime.runner.reader import NoReader, Reader
from cutcard.runtime.runner.recorder import Recorder
from cutcard.runtime.runner.recovery import Recovered
from cutcard.runtime.runner.retries import Repeater, request_key
from cutcard.runtime.runner.turns import Answer, Job, party_of
from cutcard.table import Timer
from cutcard.wallet.line import Pace
from cutcard.wording import fill

T = TypeVar("T")

# The node's other tables wait while one table takes this many inputs.
_MAX_BATCH = 100
_AFTER_A_FULL_TURN_S, _GATHER_S = 0.001, 0.01
# A supervisor must be within reach even when the reader is not.
_ACTS_THAT_DO_NOT_WAIT = (pb.ACT_CALL_SUPERVISOR, pb.ACT_CUT_CARD)
_FOR_WALLETS = ("wallet", "follow")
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
        self._recorder = Recorder(table_id, recovered, around.marker, around.long_rest_ms)
        self._repeater = Repeater(around.store, table_id)
        self._questions = Questions(table_id)
        self._loop = asyncio.get_running_loop()
        self._observer = Observer(table_id, self.table, around.metrics)
        self._inbox = Inbox(around.grace_ms / 1000, self._is_early, lambda: self.table.most_players)
        self._debits = Pace()
        self._countdown = Countdown(self._on_expiry, self._is_put_off)
        # What must not be answered until the finished records are on disk.
        self._after_commit: list[tuple[Job, Callable[[], None]]] = []
        # The job last taken from the inbox, which a fault would otherwise leave unanswered.
        self._in_hand: Job | None = None
        self._waiter: asyncio.Future[None] | None = None
        # While subscribers are being told, they all share one state.
        self._delivering = False
        self._shared_state: pb.TableState | None = None
        self._link_known = self._frozen = self._stopping = self._ended = False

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
            raise Refused(pb.REASON_OUTSIDE_LIMITS, phrase("engine-lacks-side-bets"))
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
        if self._recorder.clock_jump():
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
        return not self._recorder.uncommitted and not self._ended

    async def ask(self, question: Callable[[], T]) -> T:
        """Answers at a moment when the table is idle."""
        if self.idle:
            return question()
        return await self._questions.ask(question, in_vain=self._ended)

    def state(self) -> pb.TableState:
        """Only while the table is idle, as in `ask` and a subscriber's `deliver`. Do not change it."""
        if not self._delivering:
            return self._state()
        if self._shared_state is None:
            self._shared_state = self._state()
        return self._shared_state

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
        outcome = await self.ask(lambda: self.table.preview(self._recorder.stamp(given)))
        fill(outcome)
        return outcome

    # The task

    async def run(self) -> None:
        try:
            while True:
                await self._fill()
                self._recorder.finish()
                if self._recorder.uncommitted:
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
        return _GATHER_S if self._recorder.is_rush and len(self._inbox) < _MAX_BATCH else 0.0

    @property
    def _must_store_reads(self) -> bool:
        return self._inbox.reads_waiting > 0 and not self.reader.resends

    @property
    def _taken(self) -> int:
        return self._recorder.taken + len(self._after_commit)

    async def _fill(self) -> None:
        if jump := self._recorder.clock_jump():
            self._apply(Job(pb.Input(clock_jumped=jump), time.monotonic()))
        now_s = time.monotonic()
        # The start comes first, since after a restore it holds what the backlog pays.
        if self.table.has_backlog and self._recorder.started:
            self._apply(Job(pb.Input(carry_on=pb.CarryOn()), now_s))
            return
        if stranded := self._inbox.stranded(now_s):
            for act in stranded:
                act.tell(unavailable(phrase("table-waits-for-agent", table=self.id)))
            # The reader remembers only so many syncs.
            if timer := self._inbox.unsynced_timer:
                self._sync(timer)
        while self._taken < _MAX_BATCH and (job := self._inbox.next(now_s)):
            self._in_hand = job
            if job.key and (first := self._requests.sequence_of(job.key)):
                self._after_commit.append((job, partial(self._repeater.repeat, job, first)))
            elif not (job.key and needs_lookup(job.input)):
                self._apply(job)
            elif self._recorder.taken:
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
            job.tell(refusal)
        else:
            return True
        return False

    def _is_early(self, job: Job) -> bool:
        return not (job.key and self._requests.sequence_of(job.key)) and self.table.is_early(job.input)

    def _apply(self, job: Job) -> None:
        if refused := self._recorder.apply(job):
            self._after_commit.append((job, partial(job.tell, refused)))

    def _publish(self) -> None:
        records, done = self._recorder.hand_over()
        later, self._after_commit = self._after_commit, []
        self.published = self._log.size
        try:
            self._follow_timer()
            for committed in records:
                self._around.on_committed(committed)
            if records:
                self._deliver(records)
            for job, committed in done:
                job.tell(committed)
            for _, reply in later:
                reply()
        except Exception:
            # For `_end` to answer.
            self._recorder.uncommitted, self._after_commit = done, later
            raise
        self._questions.answer()
        self._observer.committed(done)

    def _deliver(self, records: list[Committed]) -> None:
        self._delivering = True
        try:
            for subscriber in tuple(self.subscribers):
                subscriber.deliver(self, records)
        finally:
            self._delivering, self._shared_state = False, None

    def _state_changed(self) -> None:
        # With records finished, the commit will bring the new state.
        if self.idle:
            self._deliver([])

    def _follow_timer(self) -> None:
        if self._frozen or self._stopping or self._ended:
            self._countdown.follow(None)
        elif not self._recorder.uncommitted:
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
        taken = [*self._recorder.jobs, *(job for job, _ in self._after_commit)]
        for job in filter(None, (*taken, self._in_hand, *self._inbox.clear())):
            job.tell(refusal)
        for subscriber in tuple(self.subscribers):
            subscriber.detach(self)
