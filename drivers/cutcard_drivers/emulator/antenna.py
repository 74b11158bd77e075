"""The tags that lie near an emulated reader, and are reported again until they are moved away."""

import random

REPORT_EVERY_S = 0.25
_LONGEST_STAY_S = 1.5
_MOST_IN_VIEW = 3
_MISS_RATE = 0.3


class Antenna:
    """It reads no clock, so a test can run it faster than life."""

    def __init__(self, rng: random.Random, out_of_view_s: float) -> None:
        self._random = rng
        self._out_of_view_s = out_of_view_s
        # For each frame that a host may still remember, when its tag leaves or left.
        self._leaves_s: dict[bytes, float] = {}
        self._near: list[bytes] = []

    @property
    def has_tags(self) -> bool:
        return bool(self._near)

    def lay(self, frame: bytes, now_s: float) -> None:
        self._leaves_s.pop(frame, None)
        while self._leaves_s and self.forgotten_at_s(oldest := next(iter(self._leaves_s))) < now_s:
            del self._leaves_s[oldest]
        self._leaves_s[frame] = now_s + self._random.uniform(0, _LONGEST_STAY_S)
        self._near = [*self._near, frame][-_MOST_IN_VIEW:]

    def report(self, now_s: float) -> bytes:
        """The tags in view take turns in any order, and any of them may be missed."""
        self._near = [frame for frame in self._near if now_s < self._leaves_s.get(frame, 0.0)]
        turns = self._random.sample(self._near, len(self._near))
        return b"".join(frame for frame in turns if self._random.random() >= _MISS_RATE)

    def forgotten_at_s(self, frame: bytes) -> float:
        """From then on, the tag can be read as a card that has just come out."""
        return self._leaves_s[frame] + self._out_of_view_s if frame in self._leaves_s else 0.0
