"""The cards of one round, and what is due next. Its callers check that a step is due."""

from collections.abc import Mapping

from cutcard.blackjack.round import steps
from cutcard.blackjack.round.box import Box, Hand
from cutcard.blackjack.round.phases import DEALER, DEALER_CARD, END, OFFERS, PEEK, REVEAL, Due, Phase
from cutcard.blackjack.round.steps import Drawn
from cutcard.blackjack.rules import choices
from cutcard.blackjack.rules.cards import VALUE, Card
from cutcard.blackjack.rules.choices import Choice, Offer
from cutcard.blackjack.rules.hands import is_blackjack
from cutcard.blackjack.rules.options import Rules
from cutcard.blackjack.side_bets.bet import SideBet

# For each up card's value, a card that would make it a blackjack.
_COMPLETES_BLACKJACK = {1: "Ts", 10: "As"}


class Felt:
    __slots__ = (
        "boxes",
        "burned",
        "dealer",
        "dealer_reads",
        "dealt",
        "due",
        "held",
        "hole",
        "moves",
        "offers",
        "peek_due",
        "rules",
        "steps",
        "to_deal",
        "turns_over",
    )

    def __init__(
        self, rules: Rules, bets: Mapping[int, int], side_bets: Mapping[int, tuple[SideBet, ...]]
    ) -> None:
        seats = sorted(bets)
        self.rules = rules
        self.boxes = {seat: Box(rules, seat, bets[seat], side_bets.get(seat, ())) for seat in seats}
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
        # Counts cards and decisions, to tell one prompt from the next for the same hand.
        self.moves = 0
        self.steps: list[steps.Step] = []
        self.due = self._next_due()

    @property
    def hole_card_due(self) -> bool:
        return self.to_deal == [DEALER] and bool(self.dealer)

    @property
    def hand_in_turn(self) -> Hand:
        return self.boxes[self.due.seat].hands[self.due.hand - 1]

    @property
    def secrets(self) -> list[Drawn]:
        return [drawn for drawn in (self.hole, self.held, *self.burned) if drawn]

    @property
    def needs_dealers_hand(self) -> bool:
        return any(box.needs_dealers_hand for box in self.boxes.values() if not box.void)

    def undealt(self) -> "Felt":
        """The same bets, before the first card."""
        bets = {seat: box.bet for seat, box in self.boxes.items()}
        return Felt(self.rules, bets, {seat: box.side_bets for seat, box in self.boxes.items()})

    def basis(self, seat: int, hand: int) -> steps.Basis:
        return tuple(self.boxes[seat].hands[hand - 1].cards), tuple(self.dealer)

    def deal(self, drawn: Drawn) -> None:
        _, seat, hand = self.due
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
        self._step(steps.Held(drawn))

    def answer(self, seat: int, offer: Offer) -> None:
        del self.offers[seat]
        self.boxes[seat].answer(offer)
        self._step(steps.Answered(seat, offer, self.basis(seat, 1)))

    def close_offers(self) -> None:
        self.offers.clear()
        self._step(steps.OffersClosed())

    def peek(self) -> bool:
        assert self.hole
        blackjack = self._check_for_blackjack(self.hole)
        self._step(steps.Peeked(self.dealer[0], self.hole.read))
        return blackjack

    def decide(self, choice: Choice) -> None:
        _, seat, hand = self.due
        step = steps.Decided(seat, hand, choice, self.basis(seat, hand))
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
        self._step(steps.Turned())

    def void(self, seat: int) -> None:
        self.boxes[seat].void = self.boxes[seat].played = True
        self.to_deal = [other for other in self.to_deal if other != seat]
        self.offers.pop(seat, None)
        self._step(steps.Voided(seat))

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
        self._step(steps.Placed(drawn))

    def _step(self, step: steps.Step) -> None:
        self.steps.append(step)
        self.due = self._next_due()

    def _next_due(self) -> Due:
        if self.to_deal:
            seat = self.to_deal[0]
            return Due(Phase.CARD, seat, 1) if seat != DEALER else DEALER_CARD
        if not self.dealt:
            self._finish_deal()
        if self.offers:
            return OFFERS
        if self.peek_due:
            return PEEK
        if not self.turns_over:
            for box in self.boxes.values():
                if not box.played:
                    if due := box.due():
                        return due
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
        if self.needs_dealers_hand:
            return True
        second = _COMPLETES_BLACKJACK.get(VALUE[self.dealer[0]])
        if len(self.dealer) > 1 or second is None:
            return False
        blackjack = [*self.dealer, second]
        boxes = [box for box in self.boxes.values() if not box.void]
        return any(box.results(blackjack) != box.results(self.dealer) for box in boxes)
