"""An event loop on which time passes only when nothing is left to do, and nothing runs on another thread."""

import asyncio
import selectors
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")

# Every turn of the loop takes this long, or a wait that rounding left a hair short would spin for ever.
_TURN_S = 1e-6
_START_S = 1_800_000_000


class Clock(selectors.SelectSelector):
    """As a selector it never blocks: it moves on to the moment that the loop would wait for."""

    def __init__(self) -> None:
        super().__init__()
        self.now_s = 0.0
        # How far the wall clock has jumped.
        self.skew_s = 0.0

    def monotonic(self) -> float:
        return self.now_s

    def time_ns(self) -> int:
        return int((_START_S + self.skew_s + self.now_s) * 1e9)

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        if timeout is None:
            raise RuntimeError("every task waits, and no timer is set")
        self.now_s += timeout + _TURN_S
        return []


class VirtualLoop(asyncio.SelectorEventLoop):
    """It needs `time.monotonic` to be the clock's."""

    def run_in_executor(self, executor: Any, func: Callable[..., T], *args: Any) -> asyncio.Future[T]:  # type: ignore[override]
        future: asyncio.Future[T] = self.create_future()

        def work() -> None:
            if not future.cancelled():
                try:
                    future.set_result(func(*args))
                except Exception as error:
                    future.set_exception(error)

        self.call_soon(work)
        return future
