"""The simulated dealer, who does what the table says is due, or slips."""

import itertools
from collections.abc import Sequence

from cutcard import v1 as pb
from cutcard.sim.people.chance import Chance
from cutcard.sim.people.moves import Gesture, Move, act, command
from cutcard.sim.people.shoe import Shoe
from cutcard.sim.people.slips import Slips
from cutcard.sim.people.temperament import Temperament
from cutcard.sim.people.view import TableView

NO_ROUND = (pb.DUE_KIND_NOTHING, pb.DUE_KIND_SIGN_IN, pb.DUE_KIND_SHOE, pb.DUE_KIND_BURN, pb.DUE_KIND_RULING)
_ACTS = {pb.DUE_KIND_PEEK: pb.ACT_PEEK, pb.DUE_KIND_REVEAL: pb.ACT_REVEAL, pb.DUE_KIND_END: pb.ACT_END}
_WRONG_ACTS = {
    "wrongful_peek": pb.ACT_PEEK,
    "underdraw": pb.ACT_END,
    "early_end": pb.ACT_END,
    "early_reveal": pb.ACT_REVEAL,
    "wrongful_reveal": pb.ACT_REVEAL,
}
_WRONG_GESTURES = {
    "early_draw": Gesture.DRAW,
    "missed_peek": Gesture.DRAW,
    "overdraw": Gesture.DRAW,
    "impossible_card": Gesture.SCAN_SPENT_CARD,
    "misread": Gesture.MISREAD,
    "reader_gap": Gesture.PULL_CABLE,
}


class Dealer:
    """Where there are several `names`, they take a shoe each."""

    def __init__(
        self, view: TableView, temperament: Temperament, chance: Chance, shoe: Shoe, names: Sequence[str]
    ) -> None:
        self.names = names
        self.relieved = False
        """Someone else deals for now."""
        self.must_sign_in = False
        self._view = view
        self._temperament = temperament
        self._chance = chance.fork("dealer")
        self._shoe = shoe
        self._slips = Slips(temperament.slip_rate, chance) if temperament.slip_rate else None
        self._turns = itertools.cycle(names)

    def moves(self) -> list[Move]:
        view, due = self._view, self._view.due
        kind = due.kind
        if self.relieved or kind in (pb.DUE_KIND_NOTHING, pb.DUE_KIND_RULING):
            return []
        if kind == pb.DUE_KIND_SIGN_IN or self.must_sign_in:
            return [self.sign_in()]
        between_rounds = kind in (pb.DUE_KIND_BURN, pb.DUE_KIND_BETS) and not view.has_stakes
        if kind == pb.DUE_KIND_SHOE or (self._shoe.inherited and between_rounds):
            return self.change_shoe()
        if kind in (pb.DUE_KIND_BURN, pb.DUE_KIND_CARD):
            return self.draw()
        assumed = kind == pb.DUE_KIND_END and view.settings.assume_end
        if kind not in _ACTS or (assumed and self._chance.happens(self._temperament.forgets_end_rate)):
            return []
        return [act(_ACTS[kind], due.round)]

    def sign_in(self) -> pb.Command:
        self.must_sign_in = False
        return command("sign_in", dealer=next(self._turns))

    def change_shoe(self) -> list[Move]:
        turn_is_over = len(self.names) > 1 and self._view.shoe.shoe
        return [self.sign_in(), command("change_shoe")] if turn_is_over else [command("change_shoe")]

    def draw(self, gesture: Gesture = Gesture.DRAW) -> list[Move]:
        # Only in mid-round: between rounds the cut card would race with the first bet.
        cut = self._shoe.cut_card_shows and self._view.due.kind == pb.DUE_KIND_CARD
        return [Gesture.CUT_CARD, gesture] if cut else [gesture]

    def call_time(self) -> list[Move]:
        """Closes what no timer will."""
        due, timers = self._view.due, self._view.settings.timers
        if self.relieved or not self._view.has_stakes:
            return []
        if due.kind == pb.DUE_KIND_BETS and not timers.betting_ms:
            return [act(pb.ACT_CLOSE_BETTING, due.round)]
        if due.kind == pb.DUE_KIND_OFFERS and not timers.offers_ms:
            return [act(pb.ACT_CLOSE_OFFERS, due.round)]
        return []

    def stray(self) -> list[Move]:
        """Now and then a card or an act, at any moment of a round."""
        chance, due = self._chance, self._view.due
        if not chance.happens(self._temperament.stray_rate) or due.kind in NO_ROUND or self._shoe.inherited:
            return []
        if chance.strikes("dealer.card at any moment", 0.5):
            return [Gesture.DRAW]
        chance.counts["dealer.act at any moment"] += 1
        return [act(chance.choice(list(_ACTS.values())), due.round)]

    def slip(self) -> list[Move]:
        """The slip whose turn and moment have come, if any, to make in place of the next move."""
        code = self._slips.pick(self._view, self._shoe) if self._slips and not self.relieved else None
        if code is None:
            return []
        if code == "shoe_empty":
            self._shoe.cut_card_missed = True
            return self.slip() or self.draw()
        return [
            act(_WRONG_ACTS[code], self._view.due.round) if code in _WRONG_ACTS else _WRONG_GESTURES[code]
        ]
