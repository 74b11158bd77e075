"""The hands in front of one seat, or on one path of a common hand, and the order in which they are served."""

from dataclasses import dataclass, field, replace

from cutcard.blackjack.round.phases import Due, card_to, decision_by
from cutcard.blackjack.rules.cards import Card
from cutcard.blackjack.rules.choices import Choice, Offer, is_asked, is_free
from cutcard.blackjack.rules.options import Rules
from cutcard.blackjack.rules.player_hand import PlayerHand


@dataclass(slots=True)
class Hand(PlayerHand):
    reads: list[int] = field(default_factory=list)
    # How many hands the seat had before this one. Unlike its place in the order of play, this never changes.
    birth: int = 0
    called_for_card: bool = False


@dataclass(slots=True, eq=False)
class Box:
    rules: Rules
    seat: int
    # That of the seat's own player. 0 for a common hand.
    bet: int
    hands: list[Hand] = field(default_factory=lambda: [Hand()])
    # Side bets are decided by these, whatever becomes of the hand.
    first_two: list[Card] = field(default_factory=list)
    # At a common table, a letter for each decision that led here.
    path: str = ""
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
                    return card_to(self.seat, number)
        for number, hand in enumerate(self.hands, 1):
            if hand.called_for_card or len(hand.cards) == 1:
                return card_to(self.seat, number)
            if is_asked(rules, hand, count):
                return decision_by(self.seat, number)
        return None

    def fork(self, letter: str) -> "Box":
        """A copy, for those at a common table who take one more decision together."""
        hands = [replace(hand, cards=[*hand.cards], reads=[*hand.reads]) for hand in self.hands]
        return replace(self, hands=hands, path=self.path + letter)

    def number_of(self, birth: int) -> int:
        """A hand's place in the order of play. One that a split is about to make comes last."""
        return next((n for n, hand in enumerate(self.hands, 1) if hand.birth == birth), len(self.hands) + 1)

    @property
    def is_live(self) -> bool:
        return any(hand.is_live(self.rules) for hand in self.hands)
