"""Chooses the order of a table's inputs, so that a race between a card and a command never becomes a slip.

It does no I/O and reads no clock. The rules:
- Reads keep their order, and so do the dealer's acts.
- An act or a timer first waits for the reader to hand over all that it saw before (a sync).
- A read or an act that comes too early waits a grace for the input that would make it due.
- No grace ends while commands are being turned away, or before their callers have had time to retry.
- `end` and timers never overtake a read that was seen before them, so that an overdraw is on record first.
- Anything else that has arrived goes before a timer.
"""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from cutcard import v1 as pb
from cutcard.refusal import Refused
from cutcard.runtime.runner.committed import Committed
from cutcard.runtime.runner.countdown import catch_up_s

# An act that has waited this long for a silent reader is handed back to its caller.
SYNC_TIMEOUT_S = 5.0
# Long enough for a client to find the table again and send its command once more.
RETRY_WINDOW_S = 2.0

Answer = Callable[[Committed | Refused], None]


@dataclass(slots=True)
class Job:
    input: pb.Input
    arrived_s: float
    # Told the outcome, exactly once.
    answer: Answer | None = None
    # A command's request key.
    key: str = ""
    # Commands of one lane are taken in the order sent.
    lane: object = None
    # The number of reads that had arrived when the reader confirmed that it held no more. None until then.
    reads_before: int | None = None
    synced_s: float = 0.0


class Inbox:
    def __init__(self, grace_s: float, is_early: Callable[[Job], bool]) -> None:
        self._grace_s = grace_s
        self._is_early = is_early
        self._reads: deque[Job] = deque()
        self._acts: deque[Job] = deque()
        self._others: deque[Job] = deque()
        self._timer: Job | None = None
        self._reads_arrived = 0
        self._reads_at_timer = 0
        # No grace ends before this.
        self._held_until_s = 0.0
        self._given_catch_up: Job | None = None

    def __len__(self) -> int:
        return len(self._reads) + len(self._acts) + len(self._others)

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
        self._reads.append(job)
        self._reads_arrived += 1

    def add_act(self, job: Job) -> None:
        """It waits for `synced`."""
        self._acts.append(job)

    def add_other(self, job: Job) -> None:
        if job.lane is not None and any(act.lane is job.lane for act in self._acts):
            job.reads_before, job.synced_s = 0, job.arrived_s
            self._acts.append(job)
        else:
            self._others.append(job)

    def put_back(self, job: Job) -> None:
        """Undoes the `next` that gave this command."""
        self._others.appendleft(job)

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
            return self._reads.popleft()
        if self._others:
            return self._others.popleft()
        if act := self._ready_act():
            ends = act.input.command.act.act == pb.ACT_END
            if not self._is_early(act) and not (ends and self._behind_a_read(act)):
                return self._acts.popleft()
        timer = self._timer
        if timer and timer.reads_before is not None and not self._behind_a_read(timer):
            self._timer = None
            return timer
        due_s, queue = self._held()
        if not queue or now_s < due_s:
            return None
        if queue[0] is not self._given_catch_up and (wait_s := catch_up_s(now_s - due_s)):
            self._given_catch_up = queue[0]
            self.hold(now_s + wait_s)
            return None
        return queue.popleft()

    def stranded(self, now_s: float) -> list[Job]:
        """Removes the acts that have waited too long for the reader, and the commands in line behind them."""
        if self._acts and not self._ready_act() and now_s >= self._acts[0].arrived_s + SYNC_TIMEOUT_S:
            stranded, self._acts = list(self._acts), deque()
            if self._held_until_s < now_s + RETRY_WINDOW_S:
                self.hold_for_retries(now_s)
            return stranded
        return []

    def wake_at_s(self) -> float | None:
        """When `next` or `stranded` will give something, if nothing else arrives."""
        due_s, queue = self._held()
        if queue:
            return due_s
        return self._acts[0].arrived_s + SYNC_TIMEOUT_S if self._acts else None

    def clear(self) -> list[Job]:
        jobs = [*self._reads, *self._acts, *self._others]
        self._reads, self._acts, self._others, self._timer = deque(), deque(), deque(), None
        return jobs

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
