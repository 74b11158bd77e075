"""Deals a round again from an edited tape, and refuses if a decision would lose what it rested on."""

from collections.abc import Iterable

from cutcard import v1 as pb
from cutcard.table import tape
from cutcard.table.felt import OFFERS, PEEK, Felt
from cutcard.table.refusal import cannot_rule
from cutcard.table.shoe import Drawn


class Redeal:
    """Whether it refuses never depends on a secret card, or a preview could be used to find one out."""

    def __init__(self, before: Felt, steps: Iterable[tape.Step]) -> None:
        self.felt = Felt(before.rules, {seat: box.bet for seat, box in before.boxes.items()})
        # A card that was secret now lies face up. From there on, what is due depends on it.
        self.shows_secret = False
        self._secrets = {drawn.read for drawn in before.secrets}
        self._placed: set[int] = set()
        # A seat that is out of the round has nothing riding on what it decided.
        self._void = {seat for seat, box in before.boxes.items() if box.void}
        for step in steps:
            self._repeat(step)
        self.felt.moves = before.moves + 1

    def _repeat(self, step: tape.Step) -> None:
        felt = self.felt
        match step:
            case tape.Placed(drawn) | tape.Held(drawn):
                self._draw(drawn, hold=isinstance(step, tape.Held))
            case tape.Answered(seat, offer) if seat in self._void:
                if seat in felt.offers and not self.shows_secret:
                    felt.answer(seat, offer)
            case tape.Answered(seat, offer, basis):
                self._require(seat, seat in felt.offers and felt.basis(seat, 1) == basis)
                felt.answer(seat, offer)
            case tape.Decided(seat, hand, choice, basis):
                self._deal_held()
                asked = felt.need == (pb.DUE_KIND_DECISION, seat, hand)
                self._require(seat, asked and (seat in self._void or felt.basis(seat, hand) == basis))
                felt.decide(choice)
            case tape.OffersClosed() if felt.need is OFFERS and not self.shows_secret:
                felt.close_offers()
            # A peek at other cards answered another question, so it falls due again.
            case tape.Peeked(up, read) if felt.need is PEEK and not self.shows_secret:
                if felt.hole and (felt.dealer[0], felt.hole.read) == (up, read):
                    felt.peek()
            case tape.Turned():
                if felt.hole is None:
                    raise cannot_rule("the dealer would have turned a hole card that was never dealt")
                self.shows_secret |= felt.hole.read in self._secrets
                felt.turn_hole_card()
            case tape.Voided(seat):
                felt.void(seat)

    def _draw(self, drawn: Drawn, *, hold: bool) -> None:
        felt = self.felt
        self._deal_held()
        if drawn.read in self._placed or drawn == felt.held:
            return
        if felt.need.kind == pb.DUE_KIND_CARD:
            self._deal(drawn)
        elif hold and felt.held is None:
            felt.hold(drawn)
        else:
            self._placed.add(drawn.read)
            felt.burn(drawn)

    def _deal_held(self) -> None:
        if self.felt.held and self.felt.need.kind == pb.DUE_KIND_CARD:
            self._deal(self.felt.held)

    def _deal(self, drawn: Drawn) -> None:
        self.shows_secret |= drawn.read in self._secrets and not self.felt.hole_card_due
        self._placed.add(drawn.read)
        self.felt.deal(drawn)

    def _require(self, seat: int, unchanged: bool) -> None:
        if self.shows_secret or not unchanged:
            void = "the round" if seat in self._void else "the seat or the round"
            raise cannot_rule(
                f"a later decision by seat {seat} rested on the cards as they were: "
                f"void {void}, or play on and adjust the result"
            )
