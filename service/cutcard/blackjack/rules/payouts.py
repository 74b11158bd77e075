"""What a stake pays. An amount is all that comes back, the stake included, and a fraction is rounded down."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from cutcard.blackjack.rules.cards import Card
from cutcard.blackjack.rules.hands import is_blackjack, total
from cutcard.blackjack.rules.options import Rules
from cutcard.blackjack.rules.player_hand import PlayerHand
from cutcard.phrases import Phrase, phrase

_BLACKJACK_ODDS = {"3:2": (3, 2), "6:5": (6, 5)}


class Outcome(StrEnum):
    WIN = "win"
    BLACKJACK = "blackjack"
    EVEN_MONEY = "even_money"
    PUSH = "push"
    LOSE = "lose"
    BUST = "bust"
    SURRENDER = "surrender"


class Paid(NamedTuple):
    outcome: Outcome
    amount: int
    why: Phrase


def pay_hand(rules: Rules, stake: int, hand: PlayerHand, dealer: Sequence[Card], *, original: bool) -> Paid:
    """One stake on a hand: the `original` bet, or a split or a double."""
    if hand.even_money:
        return Paid(Outcome.EVEN_MONEY, 2 * stake, phrase("pays-even-money"))
    if is_blackjack(dealer):
        return _against_blackjack(rules, stake, hand, original)
    if hand.surrendered:
        return _surrendered(stake)
    if hand.blackjack:
        wins, per = _BLACKJACK_ODDS[rules.blackjack_pays]
        return Paid(
            Outcome.BLACKJACK,
            stake + stake * wins // per,
            phrase("pays-blackjack", odds=rules.blackjack_pays),
        )
    if hand.bust:
        return Paid(Outcome.BUST, 0, phrase("pays-bust", points=hand.points))
    points = total(dealer).points
    if points > 21:
        return Paid(Outcome.WIN, 2 * stake, phrase("pays-dealer-bust", points=hand.points))
    if hand.points > points:
        return Paid(Outcome.WIN, 2 * stake, phrase("pays-higher", points=hand.points, dealer=points))
    if hand.points == points:
        return Paid(Outcome.PUSH, stake, phrase("pays-push", points=points))
    return Paid(Outcome.LOSE, 0, phrase("pays-lower", points=hand.points, dealer=points))


def _against_blackjack(rules: Rules, stake: int, hand: PlayerHand, original: bool) -> Paid:
    if hand.blackjack:
        return Paid(Outcome.PUSH, stake, phrase("pays-two-blackjacks"))
    if hand.surrendered and rules.surrender != "late":
        return _surrendered(stake)
    if rules.dealer_blackjack_takes == "original" and not original:
        return Paid(Outcome.PUSH, stake, phrase("pays-original-only"))
    if hand.bust:
        return Paid(Outcome.BUST, 0, phrase("pays-bust", points=hand.points))
    return Paid(Outcome.LOSE, 0, phrase("pays-dealer-blackjack"))


def _surrendered(stake: int) -> Paid:
    return Paid(Outcome.SURRENDER, stake // 2, phrase("pays-surrender"))


def insurance_stake(bet: int) -> int:
    return bet // 2


def pay_insurance(stake: int, dealer: Sequence[Card]) -> Paid:
    if is_blackjack(dealer):
        return Paid(Outcome.WIN, 3 * stake, phrase("pays-insurance"))
    return Paid(Outcome.LOSE, 0, phrase("pays-no-insurance"))


def pay_seat(
    rules: Rules, bet: int, hands: Sequence[PlayerHand], insured: bool, dealer: Sequence[Card]
) -> int:
    """All that a seat gets back, side bets apart."""
    amount = pay_insurance(insurance_stake(bet), dealer).amount if insured else 0
    for index, hand in enumerate(hands):
        amount += pay_hand(rules, bet, hand, dealer, original=index == 0).amount
        if hand.doubled:
            amount += pay_hand(rules, bet, hand, dealer, original=False).amount
    return amount
