"""The cards of one round, and what is due next. Its callers check that a step is due."""

from collections.abc import Iterable, Mapping

from cutcard.blackjack.round import steps
from cutcard.blackjack.round.box import Box, Hand
from cutcard.blackjack.round.phases import DEALER, DEALER_CARD, END, OFFERS, PEEK, REVEAL, Due, Phase, card_to
from cutcard.blackjack.round.position import Bet, Place, Position, own
from cutcard.blackjack.round.steps import Drawn
from cutcard.blackjack.rules import choices
from cutcard.blackjack.rules.cards import VALUE, Card
from cutcard.blackjack.rules.choices import Choice, Offer
from cutcard.blackjack.rules.hands import is_blackjack
from cutcard.blackjack.rules.options import Rules

# For each up card's value, a card that would make it a blackjack.
_COMPLETES_BLACKJACK = {1: "Ts", 10: "As"}
_NO_BET = Bet(0)
_WITH_A_STAKE = (Choice.DOUBLE, Choice.SPLIT)


class Felt:
    __slots__ = (
        "boxes",
        "burned",
        "crowd_offers",
        "dealer",
        "dealer_reads",
        "dealt",
        "due",
        "held",
        "hole",
        "moves",
        "offers",
        "peek_due",
        "positions",
        "rules",
        "steps",
        "to_deal",
        "turns_over",
    )

    def __init__(self, rules: Rules, bets: Mapping[Place, Bet]) -> None:
        seats = sorted({place.seat for place in bets})
        self.rules = rules
        self.boxes = {seat: Box(rules, seat, bets.get(own(seat), _NO_BET).amount) for seat in seats}
        self.positions = {place: Position(bet, self.boxes[place.seat]) for place, bet in bets.items()}
        self.to_deal = [*seats, DEALER, *seats] + ([] if rules.hole_card == "none" else [DEALER])
        self.dealt = False
        # The dealer's cards that are face up. The hole card joins them when it is turned.
        self.dealer: list[Card] = []
        self.dealer_reads: list[int] = []
        self.hole: Drawn | None = None
        self.held: Drawn | None = None
        self.burned: list[Drawn] = []
        # The positions that have yet to answer, and what was offered to the crowd on each seat.
        self.offers: dict[Place, tuple[Offer, ...]] = {}
        self.crowd_offers: dict[int, tuple[Offer, ...]] = {}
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
        """A live hand, or a side bet, makes the dealer play the hand out."""
        return any(box.is_live for box in self._boxes_in_play()) or any(
            bet.needs_dealers_hand(position.box.first_two)
            for position in self.positions.values()
            for bet in position.bet.side_bets
            if not position.void
        )

    def undealt(self) -> "Felt":
        """The same bets, before the first card."""
        return type(self)(self.rules, {place: position.bet for place, position in self.positions.items()})

    def basis(self, place: Place, hand: int) -> steps.Basis:
        return tuple(self.positions[place].box.hands[hand - 1].cards), tuple(self.dealer)

    def hand_asked(self, place: Place) -> int:
        """The hand on which the position has a decision to make now, or 0."""
        phase, seat, hand = self.due
        return hand if phase is Phase.DECISION and place == own(seat) else 0

    def behind(self, seat: int) -> dict[Place, Position]:
        return {
            place: position
            for place, position in self.positions.items()
            if place.player and place.seat == seat and not position.void
        }

    def deal(self, drawn: Drawn) -> None:
        if self.due.seat != DEALER:
            self._give(drawn)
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

    def answer(self, place: Place, offer: Offer) -> None:
        del self.offers[place]
        self.positions[place].offer = offer
        if not place.player:
            self.boxes[place.seat].answer(offer)
        self._step(steps.Answered(place, offer, self.basis(place, 1)))

    def take_back_answer(self, place: Place) -> None:
        """For a seat's own position, while others have yet to answer, so that nothing rests on it."""
        box = self.boxes[place.seat]
        box.answer(Offer.DECLINE)
        self.positions[place].offer = None
        self.offers[place] = choices.offers(self.rules, box.hands[0], self.dealer[0])
        self.steps = [
            step for step in self.steps if not (isinstance(step, steps.Answered) and step.place == place)
        ]

    def close_offers(self) -> None:
        self.offers.clear()
        self._step(steps.OffersClosed())

    def peek(self) -> bool:
        assert self.hole
        blackjack = self._check_for_blackjack(self.hole)
        self._step(steps.Peeked(self.dealer[0], self.hole.read))
        return blackjack

    def decide(self, place: Place, choice: Choice) -> None:
        seat, number, hand = place.seat, self.due.hand, self.hand_in_turn
        step = steps.Decided(seat, number, choice, self.basis(place, number))
        free = choices.is_free(self.rules, hand, choice)
        self.boxes[seat].decide(number, choice)
        if choice in _WITH_A_STAKE:
            for position in self.behind(seat).values():
                position.sit_out(choice, hand.birth, free=free)
        self.moves += 1
        self._step(step)

    def follow(self, place: Place, choice: Choice, birth: int) -> None:
        self.positions[place].follow(choice, birth)
        self._step(steps.Followed(place, choice, birth))

    def turn_hole_card(self) -> None:
        """At any time: it ends the offers, and stands for a peek that is still to come."""
        assert self.hole
        self.offers.clear()
        if self.peek_due:
            self._check_for_blackjack(self.hole)
        self._show(self.hole)
        self.hole = None
        self._step(steps.Turned())

    def void(self, places: tuple[Place, ...]) -> None:
        """A seat that has nobody left on it gets no more cards."""
        for place in places:
            self.positions[place].void = True
            self.offers.pop(place, None)
        left = {place.seat for place, position in self.positions.items() if not position.void}
        for seat in self.boxes.keys() - left:
            self.boxes[seat].void = self.boxes[seat].played = True
            self.to_deal = [other for other in self.to_deal if other != seat]
            self.crowd_offers.pop(seat, None)
        self._step(steps.Voided(places))

    def _boxes_in_play(self) -> Iterable[Box]:
        return (box for box in self.boxes.values() if not box.void)

    def _give(self, drawn: Drawn) -> None:
        _, seat, hand = self.due
        self.boxes[seat].take(hand, drawn.card, drawn.read)

    def _offered_to_crowd(self, offers: tuple[Offer, ...]) -> tuple[Offer, ...]:
        """A bet behind surrenders only with its seat."""
        return tuple(offer for offer in offers if offer is not Offer.SURRENDER)

    def _after_offers(self) -> None:
        """A seat's answer has already taken effect."""

    def _turn(self) -> Due | None:
        """What is due to the players, or None once all have played."""
        for box in self.boxes.values():
            if not box.played:
                if due := box.due():
                    return due
                box.played = True
        return None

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
            return card_to(seat, 1) if seat != DEALER else DEALER_CARD
        if not self.dealt:
            self._finish_deal()
        if self.offers:
            return OFFERS
        self._after_offers()
        if self.peek_due:
            return PEEK
        if not self.turns_over:
            if due := self._turn():
                return due
            self.turns_over = True
        if self.hole:
            return REVEAL
        return DEALER_CARD if self._dealer_draws() else END

    def _finish_deal(self) -> None:
        up = self.dealer[0]
        self.dealt = True
        self.peek_due = choices.dealer_peeks(self.rules, up)
        seats = {seat: choices.offers(self.rules, box.hands[0], up) for seat, box in self.boxes.items()}
        if not any(seats.values()):
            return
        crowd = {seat: self._offered_to_crowd(offers) for seat, offers in seats.items()}
        for place, position in self.positions.items():
            if not position.void and (offers := (crowd if place.player else seats)[place.seat]):
                self.offers[place] = offers
                if place.player:
                    self.crowd_offers[place.seat] = offers

    def _dealer_draws(self) -> bool:
        if not choices.dealer_draws(self.rules, self.dealer):
            return False
        if self.needs_dealers_hand:
            return True
        second = _COMPLETES_BLACKJACK.get(VALUE[self.dealer[0]])
        if len(self.dealer) > 1 or second is None:
            return False
        blackjack = [*self.dealer, second]
        unlike = {position.shape: position for position in self.positions.values() if not position.void}
        return any(each.results(blackjack) != each.results(self.dealer) for each in unlike.values())
