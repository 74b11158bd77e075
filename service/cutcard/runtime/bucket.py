"""A rate limit that allows a burst."""

import time


class Bucket:
    def __init__(self, per_second: float, burst: float) -> None:
        self._per_second = per_second
        self._burst = self._level = burst
        self._filled_s = time.monotonic()

    def take(self) -> bool:
        if self._level < 1:
            now_s = time.monotonic()
            self._level = min(self._burst, self._level + (now_s - self._filled_s) * self._per_second)
            self._filled_s = now_s
            if self._level < 1:
                return False
        self._level -= 1
        return True
