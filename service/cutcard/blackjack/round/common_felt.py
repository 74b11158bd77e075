"""The felt of a common hand. Everyone decides at once, and those who have decided alike share a box."""

from collections.abc import Iterable, Mapping

from cutcard.blackjack.round import steps
from cutcard.blackjack.round.box import Box
from cutcard.blackjack.round.felt import Felt
from cutcard.blackjack.round.phases import COMMON, COMMON_CARD, COMMON_DECISION, Due, Phase
from cutcard.blackjack.round.position import Bet, Place
from cutcard.blackjack.round.steps import Drawn
from cutcard.blackjack.rules.choices import Choice, Offer
from cutcard.blackjack.rules.options import Rules

# What each adds to the name of a path. A surrender is the same path, as an offer or as a decision.
LETTERS: dict[Choice | Offer | None, str] = {
    Choice.HIT: "H",
    Choice.STAND: "S",
    Choice.DOUBLE: "D",
    Choice.SPLIT: "P",
    Choice.SURRENDER: "R",
    Offer.EVEN_MONEY: "E",
}


class CommonFelt(Felt):
    __slots__ = ("_answers_due", "chosen", "forks", "paths", "run", "undecided")

    def __init__(self, rules: Rules, bets: Mapping[Place, Bet]) -> None:
        super().__init__(rules, bets)
        # Who is on each path. A path that nobody is on is dropped.
        self.paths: dict[Box, list[Place]] = {self.boxes[COMMON]: list(bets)}
        # Every common card.
        self.run: list[Drawn] = []
        # The open step: the hand on which each has yet to decide, and what the others have chosen.
        self.undecided: dict[Place, int] = {}
        self.chosen: dict[Place, Choice] = {}
        # Counts the times that the paths have parted.
        self.forks = 0
        self._answers_due = True

    def hand_asked(self, place: Place) -> int:
        return self.undecided.get(place, 0)

    def decide(self, place: Place, choice: Choice) -> None:
        basis = self.basis(place, self.undecided.pop(place))
        self.chosen[place] = choice
        self._step(steps.Chose(place, choice, basis))

    def void(self, places: tuple[Place, ...]) -> None:
        gone = set(places)
        for place in places:
            self.undecided.pop(place, None)
            self.chosen.pop(place, None)
        left = {box: [place for place in on if place not in gone] for box, on in self.paths.items()}
        self.paths = {box: on for box, on in left.items() if on}
        super().void(places)

    def _boxes_in_play(self) -> Iterable[Box]:
        return self.paths

    def _give(self, drawn: Drawn) -> None:
        self.run.append(drawn)
        if self.to_deal:
            super()._give(drawn)
            return
        for box in self.paths:
            if due := box.due():
                box.take(due.hand, drawn.card, drawn.read)

    def _offered_to_crowd(self, offers: tuple[Offer, ...]) -> tuple[Offer, ...]:
        return offers

    def _after_offers(self) -> None:
        if self._answers_due and self.crowd_offers:
            self._answers_due = False
            offers = {place: position.offer for place, position in self.positions.items()}
            self._fork({place: offer for place, offer in offers.items() if offer and offer in LETTERS})

    def _turn(self) -> Due | None:
        if self.undecided:
            return COMMON_DECISION
        if self.chosen:
            self._fork(self.chosen)
            self.chosen = {}
            self.moves += 1
        # Whoever has decided needs a card or has finished, so nobody is asked twice in a step.
        dues = {box: due for box in self.paths if (due := box.due())}
        for box, due in dues.items():
            if due.phase is Phase.DECISION:
                self.undecided.update(dict.fromkeys(self.paths[box], due.hand))
        return COMMON_DECISION if self.undecided else COMMON_CARD if dues else None

    def _fork(self, moves: Mapping[Place, Choice | Offer]) -> None:
        paths: dict[Box, list[Place]] = {}
        for box, places in self.paths.items():
            alike: dict[Choice | Offer | None, list[Place]] = {}
            for place in places:
                alike.setdefault(moves.get(place), []).append(place)
            for move, together in alike.items():
                after = _after(box, move) if move else box
                paths[after] = together
                for place in together:
                    self.positions[place].box = after
        self.paths = dict(sorted(paths.items(), key=lambda path: path[0].path))
        self.forks += 1


def _after(box: Box, move: Choice | Offer) -> Box:
    after = box.fork(LETTERS[move])
    if isinstance(move, Offer):
        after.answer(move)
    elif due := box.due():
        after.decide(due.hand, move)
    return after
