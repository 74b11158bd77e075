"""Deals a round again from its edited steps, and refuses if a decision would lose what it rested on."""

from collections.abc import Sequence
from itertools import takewhile

from cutcard.blackjack.round import steps
from cutcard.blackjack.round.felt import Felt
from cutcard.blackjack.round.phases import OFFERS, PEEK, Phase
from cutcard.blackjack.round.position import Place
from cutcard.blackjack.round.steps import Drawn
from cutcard.phrases import Phrase, listed, phrase

_MOST_NAMED = 10


class CannotRedeal(Exception):
    def __init__(self, why: Phrase) -> None:
        super().__init__(why.code)
        self.why = why


class Redeal:
    """Whether it refuses never depends on a secret card, or a preview could be used to find one out."""

    def __init__(self, before: Felt, edited: Sequence[steps.Step]) -> None:
        self.felt = before.undealt()
        # A card that was secret now lies face up. From there on, what is due depends on it.
        self.shows_secret = False
        self._secrets = {drawn.read for drawn in before.secrets}
        self._placed: set[int] = set()
        # A position that is out of the round has nothing riding on what it decided.
        self._void = {place for place, position in before.positions.items() if position.void}
        for index, step in enumerate(edited):
            if isinstance(step, steps.Decided | steps.Chose):
                self._deal_held()
            if self._undoes_crowd(step):
                raise CannotRedeal(self._whose(edited[index:]))
            self._repeat(step)
        self.felt.moves = before.moves + 1

    def _repeat(self, step: steps.Step) -> None:
        felt = self.felt
        match step:
            case steps.Placed(drawn) | steps.Held(drawn):
                self._draw(drawn, hold=isinstance(step, steps.Held))
            case steps.Answered(place, offer) if place in self._void:
                if place in felt.offers and not self.shows_secret:
                    felt.answer(place, offer)
            case steps.Answered(place, offer, basis):
                self._require(place.seat, place in felt.offers and felt.basis(place, 1) == basis)
                felt.answer(place, offer)
            case steps.Decided(seat, hand, choice, basis):
                place, asked = Place(seat), felt.due == (Phase.DECISION, seat, hand)
                self._require(seat, asked and (place in self._void or felt.basis(place, hand) == basis))
                felt.decide(place, choice)
            case steps.Followed(place, choice, birth):
                felt.follow(place, choice, birth)
            case steps.Chose(place, choice) if felt.hand_asked(place) and not self.shows_secret:
                felt.decide(place, choice)
            case steps.OffersClosed() if felt.due is OFFERS and not self.shows_secret:
                felt.close_offers()
            # A peek at other cards answered another question, so it falls due again.
            case steps.Peeked(up, read) if felt.due is PEEK and not self.shows_secret:
                if felt.hole and (felt.dealer[0], felt.hole.read) == (up, read):
                    felt.peek()
            case steps.Turned():
                if felt.hole is None:
                    raise CannotRedeal(phrase("hole-card-never-dealt"))
                self.shows_secret |= felt.hole.read in self._secrets
                felt.turn_hole_card()
            case steps.Voided(places):
                felt.void(places)

    def _undoes_crowd(self, step: steps.Step) -> str:
        """If a player of the crowd made this step, and it has lost what it rested on: who."""
        if not isinstance(step, steps.Answered | steps.Chose) or step.place in self._void:
            return ""
        felt, place = self.felt, step.place
        hand = felt.hand_asked(place) if isinstance(step, steps.Chose) else int(place in felt.offers)
        return place.player if self.shows_secret or not hand or felt.basis(place, hand) != step.basis else ""

    def _whose(self, rest: Sequence[steps.Step]) -> Phrase:
        same_step = takewhile(lambda step: not isinstance(step, steps.Placed), rest)
        players = sorted(set(filter(None, map(self._undoes_crowd, same_step))))
        others = max(len(players) - _MOST_NAMED, 0)
        return phrase("players-decided", players=listed(*players[:_MOST_NAMED]), others=others)

    def _draw(self, drawn: Drawn, *, hold: bool) -> None:
        felt = self.felt
        self._deal_held()
        if drawn.read in self._placed or drawn == felt.held:
            return
        if felt.due.phase == Phase.CARD:
            self._deal(drawn)
        elif hold and felt.held is None:
            felt.hold(drawn)
        else:
            self._placed.add(drawn.read)
            felt.burn(drawn)

    def _deal_held(self) -> None:
        if self.felt.held and self.felt.due.phase == Phase.CARD:
            self._deal(self.felt.held)

    def _deal(self, drawn: Drawn) -> None:
        self.shows_secret |= drawn.read in self._secrets and not self.felt.hole_card_due
        self._placed.add(drawn.read)
        self.felt.deal(drawn)

    def _require(self, seat: int, unchanged: bool) -> None:
        if self.shows_secret or not unchanged:
            if Place(seat) in self._void:
                raise CannotRedeal(phrase("void-seat-decided", seat=seat))
            raise CannotRedeal(phrase("seat-decided", seat=seat))
