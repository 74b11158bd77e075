"""A seeded source of chance that counts the faults it deals out."""

import random
from collections import Counter


class Chance(random.Random):
    def __init__(self, seed: str, counts: Counter[str] | None = None) -> None:
        super().__init__(seed)
        self.counts: Counter[str] = Counter() if counts is None else counts
        self._name = seed

    def fork(self, name: str) -> "Chance":
        """A source of its own for one actor, so that its draws do not depend on anyone else's."""
        return Chance(f"{self._name} {name}", self.counts)

    def one_in(self, times: float) -> bool:
        return self.random() * times < 1

    def happens(self, rate: float) -> bool:
        """A rate of 0 takes no draw, so a trait that is turned off shifts nothing."""
        return rate > 0 and self.random() < rate

    def strikes(self, fault: str, rate: float) -> bool:
        """`fault` is counted under that name, as `group.what`."""
        if struck := self.happens(rate):
            self.counts[fault] += 1
        return struck
