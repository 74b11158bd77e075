"""What the rules let a player do, and what they make the dealer do."""

from collections.abc import Callable, Sequence
from enum import StrEnum

from cutcard.blackjack.rules.cards import VALUE, Card
from cutcard.blackjack.rules.hands import total
from cutcard.blackjack.rules.options import Rules
from cutcard.blackjack.rules.player_hand import PlayerHand
from cutcard.phrases import Phrase, phrase


class Choice(StrEnum):
    HIT = "hit"
    STAND = "stand"
    DOUBLE = "double"
    SPLIT = "split"
    SURRENDER = "surrender"

    @property
    def phrase(self) -> Phrase:
        return Phrase(f"choice-{self}")


class Offer(StrEnum):
    DECLINE = "decline"
    INSURANCE = "insurance"
    EVEN_MONEY = "even_money"
    SURRENDER = "surrender"

    @property
    def phrase(self) -> Phrase:
        return Phrase(f"offer-{self}")


_DOUBLE_ON = {"any": range(22), "9-11": range(9, 12), "10-11": range(10, 12)}
_PEEK_UNDER = {"peek_ace_ten": (1, 10), "peek_ace": (1,), "no_peek": (), "none": ()}
# Nearly every prompt for a decision comes upon these.
_NOT_TWO_CARDS = phrase("double-needs-two-cards")
_NOT_A_PAIR = phrase("split-needs-a-pair")
_NO_SURRENDER = phrase("no-surrender")


def _against_hit(rules: Rules, hand: PlayerHand, hands: int) -> Phrase | None:
    return phrase("split-ace-gets-one-card") if hand.split_ace and not rules.hit_split_aces else None


def _against_double(rules: Rules, hand: PlayerHand, hands: int) -> Phrase | None:
    if len(hand.cards) != 2:
        return _NOT_TWO_CARDS
    if hand.split and not rules.double_after_split:
        return phrase("no-double-after-split")
    if hand.points not in _DOUBLE_ON[rules.double_on]:
        return phrase("doubles-only-on", totals=rules.double_on)
    return _against_hit(rules, hand, hands)


def _against_split(rules: Rules, hand: PlayerHand, hands: int) -> Phrase | None:
    if len(hand.cards) != 2 or VALUE[hand.cards[0]] != VALUE[hand.cards[1]]:
        return _NOT_A_PAIR
    if hands >= rules.max_hands:
        return phrase("too-many-hands", most=rules.max_hands) if hands > 1 else phrase("no-split")
    if hand.split_ace and not rules.resplit_aces:
        return phrase("no-resplit-of-aces")
    return None


def _against_surrender(rules: Rules, hand: PlayerHand, hands: int) -> Phrase | None:
    if rules.surrender == "none":
        return _NO_SURRENDER
    if hand.split or len(hand.cards) != 2:
        return phrase("surrender-comes-first")
    return None


# Why a hand whose turn it is may not make a choice, if it may not. The last argument counts the seat's hands.
OBJECTION: dict[Choice, Callable[[Rules, PlayerHand, int], Phrase | None]] = {
    Choice.HIT: _against_hit,
    Choice.STAND: lambda rules, hand, hands: None,
    Choice.DOUBLE: _against_double,
    Choice.SPLIT: _against_split,
    Choice.SURRENDER: _against_surrender,
}


def legal(rules: Rules, hand: PlayerHand, hands: int) -> tuple[Choice, ...]:
    return tuple([choice for choice, objection in OBJECTION.items() if not objection(rules, hand, hands)])


def is_asked(rules: Rules, hand: PlayerHand, hands: int) -> bool:
    """Whether a hand of two cards or more still has a decision to make."""
    if hand.points >= 21 or hand.stood or hand.doubled or hand.surrendered or hand.is_charlie(rules):
        return False
    return not _against_hit(rules, hand, hands) or not _against_split(rules, hand, hands)


def is_free(rules: Rules, hand: PlayerHand, choice: Choice) -> bool:
    """Whether the house puts up the stake for a choice that the hand may make."""
    if rules.free_double and choice is Choice.DOUBLE:
        # No soft hand counts less than 12.
        return 9 <= hand.points <= 11
    return rules.free_split and choice is Choice.SPLIT and VALUE[hand.cards[0]] != 10


def on_timeout(hand: PlayerHand) -> Choice:
    return Choice.HIT if hand.points <= 11 else Choice.STAND


def offers(rules: Rules, hand: PlayerHand, up: Card) -> tuple[Offer, ...]:
    """What a seat is offered after the deal, besides declining."""
    found = []
    if VALUE[up] == 1 and rules.insurance:
        found.append(Offer.INSURANCE)
    if VALUE[up] == 1 and rules.even_money and hand.blackjack:
        found.append(Offer.EVEN_MONEY)
    if rules.surrender == "early" and dealer_peeks(rules, up) and not hand.blackjack:
        found.append(Offer.SURRENDER)
    return tuple(found)


def dealer_peeks(rules: Rules, up: Card) -> bool:
    return VALUE[up] in _PEEK_UNDER[rules.hole_card]


def dealer_draws(rules: Rules, cards: Sequence[Card]) -> bool:
    """Whether the dealer takes another card against a live hand."""
    points, soft = total(cards)
    return points <= 16 or (points == 17 and soft and rules.soft_17 == "hit")
