"""The cards of one round, and what the game needs next. Its callers check that a step is due."""

from collections.abc import Mapping

from cutcard import v1 as pb
from cutcard.blackjack.rules import choices
from cutcard.blackjack.rules.cards import VALUE, Card
from cutcard.blackjack.rules.choices import Choice, Offer
from cutcard.blackjack.rules.hands import is_blackjack
from cutcard.blackjack.rules.options import Rules
from cutcard.blackjack.rules.payouts import pay_seat
from cutcard.table import tape
from cutcard.table.box import Box, Hand, Need
from cutcard.table.shoe import Drawn

DEALER = 0
DEALER_CARD = Need(pb.DUE_KIND_CARD)
OFFERS = Need(pb.DUE_KIND_OFFERS)
PEEK = Need(pb.DUE_KIND_PEEK)
REVEAL = Need(pb.DUE_KIND_REVEAL)
END = Need(pb.DUE_KIND_END)

# For each up card's value, a card that would make it a blackjack.
_COMPLETES_BLACKJACK = {1: "Ts", 10: "As"}


class Felt:
    __slots__ = (
        "boxes",
        "burned",
        "dealer",
        "dealer_reads",
        "dealt",
        "held",
        "hole",
        "moves",
        "need",
        "offers",
        "peek_due",
        "rules",
        "tape",
        "to_deal",
        "turns_over",
    )

    def __init__(self, rules: Rules, bets: Mapping[int, int]) -> None:
        seats = sorted(bets)
        self.rules = rules
        self.boxes = {seat: Box(seat, bets[seat]) for seat in seats}
        self.to_deal = [*seats, DEALER, *seats] + ([] if rules.hole_card == "none" else [DEALER])
        self.dealt = False
        # The dealer's cards that are face up. The hole card joins them when it is turned.
        self.dealer: list[Card] = []
        self.dealer_reads: list[int] = []
        self.hole: Drawn | None = None
        self.held: Drawn | None = None
        self.burned: list[Drawn] = []
        # The seats that have yet to answer.
        self.offers: dict[int, tuple[Offer, ...]] = {}
        self.peek_due = False
        self.turns_over = False
        # Counts cards and decisions, to tell one question from the next for the same hand.
        self.moves = 0
        self.tape: list[tape.Step] = []
        self.need = self._look()

    @property
    def hole_card_due(self) -> bool:
        return self.to_deal == [DEALER] and bool(self.dealer)

    @property
    def hand_in_turn(self) -> Hand:
        return self.boxes[self.need.seat].hands[self.need.hand - 1]

    @property
    def secrets(self) -> list[Drawn]:
        return [drawn for drawn in (self.hole, self.held, *self.burned) if drawn]

    def basis(self, seat: int, hand: int) -> tape.Basis:
        return tuple(self.boxes[seat].hands[hand - 1].cards), tuple(self.dealer)

    def deal(self, drawn: Drawn) -> None:
        _, seat, hand = self.need
        if seat != DEALER:
            self.boxes[seat].take(hand, drawn.card, drawn.read)
        elif self.hole_card_due:
            self.hole = drawn
        else:
            self._show(drawn)
        if self.to_deal:
            del self.to_deal[0]
        self.moves += 1
        self._place(drawn)

    def burn(self, drawn: Drawn) -> None:
        self.burned.append(drawn)
        self._place(drawn)

    def hold(self, drawn: Drawn) -> None:
        self.held = drawn
        self._step(tape.Held(drawn))

    def answer(self, seat: int, offer: Offer) -> None:
        del self.offers[seat]
        self.boxes[seat].answer(offer)
        self._step(tape.Answered(seat, offer, self.basis(seat, 1)))

    def close_offers(self) -> None:
        self.offers.clear()
        self._step(tape.OffersClosed())

    def peek(self) -> bool:
        assert self.hole
        blackjack = self._check_for_blackjack(self.hole)
        self._step(tape.Peeked(self.dealer[0], self.hole.read))
        return blackjack

    def decide(self, choice: Choice) -> None:
        _, seat, hand = self.need
        step = tape.Decided(seat, hand, choice, self.basis(seat, hand))
        self.boxes[seat].decide(hand, choice)
        self.moves += 1
        self._step(step)

    def turn_hole_card(self) -> None:
        """At any time: it ends the offers, and stands for a peek that is still to come."""
        assert self.hole
        self.offers.clear()
        if self.peek_due:
            self._check_for_blackjack(self.hole)
        self._show(self.hole)
        self.hole = None
        self._step(tape.Turned())

    def void(self, seat: int) -> None:
        self.boxes[seat].void = self.boxes[seat].played = True
        self.to_deal = [other for other in self.to_deal if other != seat]
        self.offers.pop(seat, None)
        self._step(tape.Voided(seat))

    def _show(self, drawn: Drawn) -> None:
        self.dealer.append(drawn.card)
        self.dealer_reads.append(drawn.read)

    def _check_for_blackjack(self, hole: Drawn) -> bool:
        self.peek_due = False
        self.turns_over = is_blackjack((self.dealer[0], hole.card))
        return self.turns_over

    def _place(self, drawn: Drawn) -> None:
        if drawn == self.held:
            self.held = None
        self._step(tape.Placed(drawn))

    def _step(self, step: tape.Step) -> None:
        self.tape.append(step)
        self.need = self._look()

    def _look(self) -> Need:
        if self.to_deal:
            seat = self.to_deal[0]
            return Need(pb.DUE_KIND_CARD, seat, 1) if seat != DEALER else DEALER_CARD
        if not self.dealt:
            self._finish_deal()
        if self.offers:
            return OFFERS
        if self.peek_due:
            return PEEK
        if not self.turns_over:
            for box in self.boxes.values():
                if not box.played:
                    if need := box.need(self.rules):
                        return need
                    box.played = True
            self.turns_over = True
        if self.hole:
            return REVEAL
        return DEALER_CARD if self._dealer_draws() else END

    def _finish_deal(self) -> None:
        up = self.dealer[0]
        self.dealt = True
        self.peek_due = choices.dealer_peeks(self.rules, up)
        for seat, box in self.boxes.items():
            if not box.void and (offers := choices.offers(self.rules, box.hands[0], up)):
                self.offers[seat] = offers

    def _dealer_draws(self) -> bool:
        if not choices.dealer_draws(self.rules, self.dealer):
            return False
        boxes = [box for box in self.boxes.values() if not box.void]
        if any(hand.live for box in boxes for hand in box.hands):
            return True
        second = _COMPLETES_BLACKJACK.get(VALUE[self.dealer[0]])
        if len(self.dealer) > 1 or second is None:
            return False
        blackjack = [*self.dealer, second]
        return any(self._pays(box, blackjack) != self._pays(box, self.dealer) for box in boxes)

    def _pays(self, box: Box, dealer: list[Card]) -> int:
        return pay_seat(self.rules, box.bet, box.hands, box.offer is Offer.INSURANCE, dealer)
