"""A rate limit that allows a burst."""

import time


class Bucket:
    def __init__(self, per_second: float, burst: float) -> None:
        self._per_second = per_second
        self._burst = self._level = burst
        self._filled_s = time.monotonic()

    def take(self) -> bool:
        now_s = time.monotonic()
        level = self._level + (now_s - self._filled_s) * self._per_second
        if level < 1:
            return False
        self._level, self._filled_s = (level if level < self._burst else self._burst) - 1, now_s
        return True
