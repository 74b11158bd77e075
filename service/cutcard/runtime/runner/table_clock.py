"""Gives a table's records their times, and notices when the wall clock jumps."""

import time

from cutcard import v1 as pb
from cutcard.clock import now_ms

# A smaller step back only makes time stand still for that long.
JUMP_MS = 60_000
# With the service stopped nothing tells a jump forward from a long rest. This is longer than most rests.
LONGEST_REST_MS = 30 * 24 * 3_600_000


class TableClock:
    def __init__(self, last_ms: int, *, rested_too_long: bool) -> None:
        """`last_ms` is the time of the table's last record, or 0."""
        self._last_ms = last_ms
        self._offset_ms = clock_offset_ms()
        self._rested_from_ms = last_ms if rested_too_long else 0
        # A jump is signed, so it must follow the start, which names the key and the lineage.
        self._started = False

    def jump(self) -> pb.ClockJumped | None:
        """One that has not been journaled yet."""
        if not self._started:
            return None
        if self._rested_from_ms:
            return pb.ClockJumped(from_ms=self._rested_from_ms)
        now, moved_ms = now_ms(), clock_offset_ms() - self._offset_ms
        if abs(moved_ms) > JUMP_MS:
            return pb.ClockJumped(from_ms=now - moved_ms)
        return pb.ClockJumped(from_ms=self._last_ms) if now < self._last_ms - JUMP_MS else None

    def stamp(self, given: pb.Input) -> None:
        kind = given.WhichOneof("kind")
        self._started |= kind == "start"
        if kind == "clock_jumped":
            self._last_ms, self._offset_ms, self._rested_from_ms = 0, clock_offset_ms(), 0
        given.time_ms = self._last_ms = max(now_ms(), self._last_ms)


def clock_offset_ms() -> int:
    """Only setting the wall clock changes this. Slewing it slews the monotonic clock too."""
    return now_ms() - int(time.monotonic() * 1000)
