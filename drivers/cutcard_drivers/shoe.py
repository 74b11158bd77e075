"""A seeded shoe of shuffled cards, to feed an emulated reader."""

import random

from cutcard_drivers import DriverError
from cutcard_drivers.events import DECK

MAX_DECKS = 16
# Seven seats and the dealer use some 22 cards in a round, and very seldom 40.
_MIN_BEHIND_CUT_CARD = 40


class Shoe:
    def __init__(self, decks: int, seed: int) -> None:
        self._random = random.Random(seed)
        self._decks = decks
        self._cards: list[str] = []
        self.shuffle(decks)

    def shuffle(self, decks: int | None = None) -> None:
        """Start again with full decks: as many as before, unless `decks` is given."""
        if decks is not None:
            if not 1 <= decks <= MAX_DECKS:
                raise DriverError(f"a shoe holds 1 to {MAX_DECKS} decks, not {decks}")
            self._decks = decks
        self._cards = list(DECK) * self._decks
        self._random.shuffle(self._cards)

    def draw(self) -> str:
        if not self._cards:
            raise DriverError("the shoe is empty: shuffle it")
        return self._cards.pop()

    @property
    def remaining(self) -> int:
        return len(self._cards)

    @property
    def cut_card_out(self) -> bool:
        """The cut card lies a quarter from the back, or further in if a full round needs more."""
        return self.remaining <= max(_MIN_BEHIND_CUT_CARD, len(DECK) * self._decks // 4)
