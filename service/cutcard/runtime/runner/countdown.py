"""Runs a table's one timer on the monotonic clock."""

import asyncio
from collections.abc import Callable

from cutcard.table import Timer

_STALL_S = 0.02
_MAX_CATCH_UP_S = 1.0
_PUT_OFF_S = 0.1


def catch_up_s(late_s: float) -> float:
    """How much longer to wait, for a deadline noticed this late.

    If this process was held up, a command that came in time may still lie unread in a socket.
    """
    return min(late_s, _MAX_CATCH_UP_S) if late_s > _STALL_S else 0.0


class Countdown:
    def __init__(
        self, on_expiry: Callable[[Timer | None], None], is_put_off: Callable[[Timer], bool]
    ) -> None:
        """`on_expiry` is given the timer when it runs out, and None when that no longer holds."""
        self._on_expiry = on_expiry
        self._is_put_off = is_put_off
        self._loop = asyncio.get_running_loop()
        self._timer: Timer | None = None
        self._handle: asyncio.TimerHandle | None = None
        self._ends_s = 0.0

    def follow(self, timer: Timer | None) -> None:
        """Starts the timer in full, unless it is the one that is running. None stops it."""
        if timer is self._timer or (timer and self._timer and timer.id == self._timer.id):
            return
        self._timer = timer
        self._cancel()
        self._on_expiry(None)
        if timer:
            self._ends_s = self._loop.time() + timer.duration_ms / 1000
            self._handle = self._loop.call_at(self._ends_s, self._ring)

    def _ring(self) -> None:
        if wait_s := catch_up_s(self._loop.time() - self._ends_s):
            self._handle = self._loop.call_later(wait_s, self._run_out)
        else:
            self._run_out()

    def _run_out(self) -> None:
        if self._timer and self._is_put_off(self._timer):
            self._handle = self._loop.call_later(_PUT_OFF_S, self._run_out)
        else:
            self.expire()

    def expire(self) -> None:
        if self._handle:
            self._cancel()
            self._ends_s = 0.0
            self._on_expiry(self._timer)

    @property
    def left_ms(self) -> int:
        """What is left of a timer that moves the game on."""
        if not (self._timer and self._timer.game):
            return 0
        return max(0, round((self._ends_s - self._loop.time()) * 1000))

    def _cancel(self) -> None:
        if self._handle:
            self._handle.cancel()
            self._handle = None
