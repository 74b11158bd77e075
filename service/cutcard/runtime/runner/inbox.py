"""Chooses the order of a table's inputs, so that a race between a card and a command never becomes a slip.

It does no I/O and reads no clock. The rules:
- Reads keep their order, and so do the dealer's acts.
- An act or a timer first waits for the reader to hand over all that it saw before (a sync).
- A read or an act that comes too early waits a grace for the input that would make it due.
- No grace ends while commands are being turned away, or before their callers have had time to retry.
- `end` and timers never overtake a read that was seen before them, so that an overdraw is on record first.
- A timer, an act or the end of a grace waits for the commands that came before it, and for no later one.
  Of one caller's, it waits for only as many as the table's players could have reason to send.
- Callers take turns, and each has room of its own.
"""

import math
from collections import Counter, deque
from collections.abc import Callable, Container

from cutcard import v1 as pb
from cutcard.runtime.runner.countdown import catch_up_s
from cutcard.runtime.runner.turns import Job, Party, Turns

# How many commands one caller may have waiting. A full table's players all bet at the same moment.
ROOM = {Party.PLAYERS: 50_000, Party.DEALER: 1_000, Party.PIT: 1_000}
# The rest of a caller's backlog goes after the deadline, and so delays nobody else.
AHEAD_OF_A_DEADLINE, AHEAD_FOR_EACH_PLAYER = 1_000, 4
# An act that has waited this long for a silent reader is handed back to its caller.
SYNC_TIMEOUT_S = 5.0
# Long enough for a client to find the table again and send its command once more.
RETRY_WINDOW_S = 2.0


class Inbox:
    def __init__(
        self, grace_s: float, is_early: Callable[[Job], bool], most_players: Callable[[], int]
    ) -> None:
        self._most_players = most_players
        self._grace_s = grace_s
        self._is_early = is_early
        self._reads: deque[Job] = deque()
        self._acts: deque[Job] = deque()
        # The service's own few inputs, such as the start.
        self._first: deque[Job] = deque()
        self._others = Turns()
        self._waiting: Counter[tuple[str, Party]] = Counter()
        self._lanes_in_acts: Counter[object] = Counter()
        self._timer: Job | None = None
        self._reads_arrived = 0
        self._reads_at_timer = 0
        # No grace ends before this.
        self._held_until_s = 0.0
        self._seen_due: Job | None = None

    def __len__(self) -> int:
        return self._waiting.total()

    def has_room(self, job: Job) -> bool:
        return self._waiting[job.input.caller, job.party] < ROOM[job.party]

    @property
    def reads_waiting(self) -> int:
        return len(self._reads)

    @property
    def unsynced_timer(self) -> Job | None:
        return self._timer if self._timer and self._timer.reads_before is None else None

    def hold(self, until_s: float = math.inf) -> None:
        """Judges nothing as early before then."""
        self._held_until_s = until_s

    def hold_for_retries(self, now_s: float) -> None:
        self.hold(now_s + RETRY_WINDOW_S if self._grace_s else 0.0)

    def add_read(self, job: Job) -> None:
        self._reads.append(self._enter(job))
        self._reads_arrived += 1

    def add_act(self, job: Job) -> None:
        """It waits for `synced`."""
        self._acts.append(self._enter(job))
        self._lanes_in_acts[job.lane] += 1

    def add_other(self, job: Job) -> None:
        if job.lane is not None and job.lane in self._lanes_in_acts:
            job.reads_before, job.synced_s = 0, job.arrived_s
            self.add_act(job)
        elif job.party is Party.SERVICE and not job.input.HasField("wallet_answer"):
            self._first.append(self._enter(job))
        else:
            self._others.add(self._enter(job))

    def put_back(self, job: Job) -> None:
        """Undoes the `next` that gave this command."""
        self._first.appendleft(self._enter(job))

    def set_timer(self, job: Job | None) -> None:
        """It waits for `synced`."""
        self._timer = job
        self._reads_at_timer = self._reads_arrived

    def synced(self, job: Job, now_s: float) -> None:
        if job.reads_before is not None:
            return
        # Reads that come in a prompt sync were seen at about the deadline, and get the benefit of the doubt.
        prompt_timer = job is self._timer and now_s - job.arrived_s < self._grace_s
        job.reads_before = self._reads_at_timer if prompt_timer else self._reads_arrived
        job.synced_s = now_s

    def next(self, now_s: float) -> Job | None:
        if self._reads and not self._is_early(self._reads[0]):
            return self._pop(self._reads)
        if self._first:
            return self._pop(self._first)
        timer = self._timer
        if not (timer or self._reads or self._acts):
            return self._other(math.inf) if self._others else None
        expired = (
            timer if timer and timer.reads_before is not None and not self._behind_a_read(timer) else None
        )
        if (act := self._timely_act()) and not (expired and expired.arrived_s < act.arrived_s):
            return self._other_before(act, act.arrived_s) or self._pop(self._acts)
        if expired:
            if other := self._other_before(expired, expired.arrived_s):
                return other
            self._timer = None
            return expired
        due_s, queue = self._held()
        if queue and now_s >= due_s:
            first_seen, self._seen_due = queue[0] is not self._seen_due, queue[0]
            if not (first_seen and (wait_s := catch_up_s(now_s - due_s))):
                return self._other_before(queue[0], due_s) or self._pop(queue)
            self.hold(now_s + wait_s)
        # What comes after a deadline waits with the timer for a prompt sync, but not for a silent reader.
        closing = timer and timer.reads_before is None and now_s < timer.arrived_s + self._grace_s
        return self._other(timer.arrived_s if timer and closing else math.inf)

    def stranded(self, now_s: float) -> list[Job]:
        """Removes the acts that have waited too long for the reader, and the commands in line behind them."""
        if self._acts and not self._ready_act() and now_s >= self._acts[0].arrived_s + SYNC_TIMEOUT_S:
            stranded = [self._pop(self._acts) for _ in range(len(self._acts))]
            if self._held_until_s < now_s + RETRY_WINDOW_S:
                self.hold_for_retries(now_s)
            return stranded
        return []

    def wake_at_s(self) -> float | None:
        """When `next` or `stranded` will give something, if nothing else arrives."""
        if not (self._timer or self._reads or self._acts):
            return None
        due_s, queue = self._held()
        moments = [due_s] if queue else [self._acts[0].arrived_s + SYNC_TIMEOUT_S] if self._acts else []
        if (timer := self.unsynced_timer) and self._others.has_any():
            moments.append(timer.arrived_s + self._grace_s)
        return min(moments, default=None)

    def clear(self) -> list[Job]:
        jobs = [*self._reads, *self._acts, *self._first, *self._others]
        for held in (self._reads, self._acts, self._first, self._waiting, self._lanes_in_acts):
            held.clear()
        self._others, self._timer = Turns(), None
        return jobs

    def _enter(self, job: Job) -> Job:
        self._waiting[job.input.caller, job.party] += 1
        return job

    def _pop(self, queue: deque[Job]) -> Job:
        job = queue.popleft()
        self._waiting[job.input.caller, job.party] -= 1
        if queue is self._acts:
            self._lanes_in_acts[job.lane] -= 1
            if not self._lanes_in_acts[job.lane]:
                del self._lanes_in_acts[job.lane]
        return job

    def _other(self, by_s: float, but: Container[str] = ()) -> Job | None:
        if job := self._others.take(by_s, but):
            self._waiting[job.input.caller, job.party] -= 1
        return job

    def _other_before(self, job: Job, moment_s: float) -> Job | None:
        """The next command that the job must wait for, if there is one."""
        waited_for = job.waited_for = job.waited_for or Counter()
        most = AHEAD_OF_A_DEADLINE + AHEAD_FOR_EACH_PLAYER * self._most_players()
        spent = {caller for caller, count in waited_for.items() if count >= most}
        if job.lane is not None:
            spent.discard(job.input.caller)
        if other := self._other(moment_s, spent) if self._others.has_any(moment_s, spent) else None:
            waited_for[other.input.caller] += 1
        return other

    def _timely_act(self) -> Job | None:
        act = self._ready_act()
        if not act or self._is_early(act):
            return None
        return None if act.input.command.act.act == pb.ACT_END and self._behind_a_read(act) else act

    def _ready_act(self) -> Job | None:
        return self._acts[0] if self._acts and self._acts[0].reads_before is not None else None

    def _behind_a_read(self, job: Job) -> bool:
        return self._reads_arrived - len(self._reads) < (job.reads_before or 0)

    def _held(self) -> tuple[float, deque[Job] | None]:
        """The queue whose early head has been waiting longest, and when its grace ends."""
        act = self._ready_act()
        if self._reads and (not act or self._behind_a_read(act)):
            due_s = max(self._reads[0].arrived_s + self._grace_s, self._held_until_s)
            # An act that came within the grace may yet make the card due, however slow its sync is.
            if not act and self._acts and self._acts[0].arrived_s <= due_s:
                return 0.0, None
            return due_s, self._reads
        return (max(act.synced_s + self._grace_s, self._held_until_s), self._acts) if act else (0.0, None)
