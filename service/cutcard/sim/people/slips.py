"""Which slip a fallible dealer makes, and when."""

import random
from collections.abc import Callable
from typing import TypeAlias

from cutcard import v1 as pb
from cutcard.sim.people.shoe import DealingShoe

_Chance: TypeAlias = Callable[[pb.TableState, DealingShoe], bool]


def _due(*kinds: pb.DueKind.ValueType) -> _Chance:
    return lambda state, _: state.due.kind in kinds


def _dealer_must_draw(state: pb.TableState, _: DealingShoe) -> bool:
    return state.due.kind == pb.DUE_KIND_CARD and state.due.seat == 0 and len(state.dealer_hand.cards) >= 2


# When each slip can be made.
CHANCES: dict[str, _Chance] = {
    "early_draw": _due(pb.DUE_KIND_DECISION, pb.DUE_KIND_REVEAL),
    "missed_peek": _due(pb.DUE_KIND_PEEK),
    "wrongful_peek": _due(pb.DUE_KIND_OFFERS, pb.DUE_KIND_DECISION),
    "overdraw": _due(pb.DUE_KIND_END),
    "underdraw": _dealer_must_draw,
    "early_end": _due(pb.DUE_KIND_DECISION),
    "early_reveal": lambda state, _: state.due.kind == pb.DUE_KIND_DECISION and state.dealer_hand.face_down,
    "wrongful_reveal": _due(pb.DUE_KIND_END),
    "impossible_card": lambda state, shoe: state.due.kind == pb.DUE_KIND_CARD and shoe.spent_card is not None,
    "misread": _due(pb.DUE_KIND_CARD),
    "reader_gap": _due(pb.DUE_KIND_CARD),
    "shoe_empty": lambda state, shoe: state.due.kind == pb.DUE_KIND_CARD and shoe.cut_card_shows,
}
# These have many chances in a round, and should not always take the first.
_ANY_MOMENT = {"early_draw", "wrongful_peek", "early_end", "early_reveal", "misread", "reader_gap"}
_MOMENT_TAKEN = 0.25


class Slips:
    """Each round adds a slip to those to come with a chance of `rate`. The kinds take turns, in a shuffled
    order, and each waits for its moment: an ace to peek under, say, or the end of a shoe."""

    def __init__(self, rate: float, seed: str) -> None:
        self._rate = rate
        self._random = random.Random(seed)
        self._turns: list[str] = []
        self._waiting: list[str] = []
        self._round = ""

    def pick(self, state: pb.TableState, shoe: DealingShoe) -> str | None:
        """The code of the slip to make in place of the next move, if any."""
        if state.due.kind == pb.DUE_KIND_CARD and state.round != self._round:
            self._round = state.round
            if self._random.random() < self._rate:
                self._turns = self._turns or self._random.sample(list(CHANCES), len(CHANCES))
                if (code := self._turns.pop()) not in self._waiting:
                    self._waiting.append(code)
        for code in self._waiting:
            if CHANCES[code](state, shoe) and (
                code not in _ANY_MOMENT or self._random.random() < _MOMENT_TAKEN
            ):
                self._waiting.remove(code)
                return code
        return None
