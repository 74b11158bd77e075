"""The hands in front of one seat, and the order in which they are served."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from cutcard.blackjack.round.phases import Due, Phase
from cutcard.blackjack.rules.cards import Card
from cutcard.blackjack.rules.choices import Choice, Offer, is_asked, is_free
from cutcard.blackjack.rules.options import Rules
from cutcard.blackjack.rules.payouts import pay_seat
from cutcard.blackjack.rules.player_hand import PlayerHand
from cutcard.blackjack.side_bets.bet import SideBet


@dataclass(slots=True)
class Hand(PlayerHand):
    reads: list[int] = field(default_factory=list)
    # How many hands the seat had before this one. Unlike its place in the order of play, this never changes.
    birth: int = 0
    called_for_card: bool = False


@dataclass(slots=True)
class Box:
    rules: Rules
    seat: int
    bet: int
    side_bets: tuple[SideBet, ...] = ()
    hands: list[Hand] = field(default_factory=lambda: [Hand()])
    # Side bets are decided by these, whatever becomes of the hand.
    first_two: list[Card] = field(default_factory=list)
    offer: Offer | None = None
    played: bool = False
    void: bool = False

    def take(self, number: int, card: Card, read: int) -> None:
        hand = self.hands[number - 1]
        hand.add(card)
        hand.reads.append(read)
        hand.called_for_card = False
        if len(self.first_two) < 2:
            self.first_two.append(card)

    def answer(self, offer: Offer) -> None:
        self.offer = offer
        self.hands[0].even_money = offer is Offer.EVEN_MONEY
        self.hands[0].surrendered = offer is Offer.SURRENDER

    def decide(self, number: int, choice: Choice) -> None:
        hand = self.hands[number - 1]
        free = is_free(self.rules, hand, choice)
        match choice:
            case Choice.HIT:
                hand.called_for_card = True
            case Choice.STAND:
                hand.stood = True
            case Choice.DOUBLE:
                hand.doubled = hand.called_for_card = True
                hand.free_double = free
            case Choice.SURRENDER:
                hand.surrendered = True
            case Choice.SPLIT:
                new = Hand(split=True, free_split=free, reads=[hand.reads.pop()], birth=len(self.hands))
                new.add(hand.give_up_second_card())
                self.hands.insert(number, new)

    def due(self) -> Due | None:
        """What is due to the seat in its turn, or None once that is over."""
        rules, count = self.rules, len(self.hands)
        if count > 1 and rules.split_deal == "both_first":
            for number, hand in enumerate(self.hands, 1):
                if len(hand.cards) == 1:
                    return Due(Phase.CARD, self.seat, number)
        for number, hand in enumerate(self.hands, 1):
            if hand.called_for_card or len(hand.cards) == 1:
                return Due(Phase.CARD, self.seat, number)
            if is_asked(rules, hand, count):
                return Due(Phase.DECISION, self.seat, number)
        return None

    @property
    def needs_dealers_hand(self) -> bool:
        """A live hand, or a side bet, makes the dealer play the hand out."""
        return any(hand.is_live(self.rules) for hand in self.hands) or any(
            bet.needs_dealers_hand(self.first_two) for bet in self.side_bets
        )

    def results(self, dealer: Sequence[Card]) -> tuple[object, ...]:
        """What the seat gets back, and the odds that each side bet wins, against these dealer's cards."""
        back = pay_seat(self.rules, self.bet, self.hands, self.offer is Offer.INSURANCE, dealer)
        lines = (bet.winning_line(self.first_two, dealer) for bet in self.side_bets)
        return back, *(line and line.odds for line in lines)
