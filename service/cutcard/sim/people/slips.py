"""Which slip a fallible dealer makes, and when."""

import random
from collections.abc import Callable
from typing import TypeAlias

from cutcard import v1 as pb
from cutcard.sim.people.shoe import Shoe
from cutcard.sim.people.view import TableView

_Moment: TypeAlias = Callable[[TableView, Shoe], bool]


def _due(*kinds: pb.DueKind.ValueType) -> _Moment:
    return lambda view, _: view.due.kind in kinds


def _dealer_must_draw(view: TableView, _: Shoe) -> bool:
    return view.due.kind == pb.DUE_KIND_CARD and view.due.seat == 0 and len(view.dealer_hand.cards) >= 2


# When each slip can be made.
MOMENTS: dict[str, _Moment] = {
    "early_draw": _due(pb.DUE_KIND_DECISION, pb.DUE_KIND_REVEAL),
    "missed_peek": _due(pb.DUE_KIND_PEEK),
    "wrongful_peek": _due(pb.DUE_KIND_OFFERS, pb.DUE_KIND_DECISION),
    "overdraw": _due(pb.DUE_KIND_END),
    "underdraw": _dealer_must_draw,
    "early_end": _due(pb.DUE_KIND_DECISION),
    "early_reveal": lambda view, _: view.due.kind == pb.DUE_KIND_DECISION and view.dealer_hand.face_down,
    "wrongful_reveal": _due(pb.DUE_KIND_END),
    "impossible_card": lambda view, shoe: view.due.kind == pb.DUE_KIND_CARD and bool(shoe.spent_cards),
    "misread": _due(pb.DUE_KIND_CARD),
    "reader_gap": _due(pb.DUE_KIND_CARD),
    "shoe_empty": lambda view, shoe: view.due.kind == pb.DUE_KIND_CARD and shoe.cut_card_shows,
}
# These have many chances in a round, and should not always take the first.
_ANY_MOMENT = {"early_draw", "wrongful_peek", "early_end", "early_reveal", "misread", "reader_gap"}
_MOMENT_TAKEN = 0.25


class Slips:
    """Each round adds a slip to those to come with a chance of `rate`. The kinds take turns, in a shuffled
    order, and each waits for its moment: an ace to peek under, say, or the end of a shoe."""

    def __init__(self, rate: float, chance: random.Random) -> None:
        self._rate = rate
        self._random = chance
        self._turns: list[str] = []
        self._waiting: list[str] = []
        self._round = ""

    def pick(self, view: TableView, shoe: Shoe) -> str | None:
        """The code of the slip to make in place of the next move, if any."""
        if view.due.kind == pb.DUE_KIND_CARD and view.due.round != self._round:
            self._round = view.due.round
            if self._random.random() < self._rate:
                self._turns = self._turns or self._random.sample(list(MOMENTS), len(MOMENTS))
                if (code := self._turns.pop()) not in self._waiting:
                    self._waiting.append(code)
        for code in self._waiting:
            if MOMENTS[code](view, shoe) and (
                code not in _ANY_MOMENT or self._random.random() < _MOMENT_TAKEN
            ):
                self._waiting.remove(code)
                return code
        return None
