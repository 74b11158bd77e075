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
    # The line of a side bet's pay table that won.
    line: str = ""


class Stake(NamedTuple):
    """A first bet, a split or a double, with the hand that it rides on. A player's are all of one amount."""

    hand: PlayerHand
    amount: int


def pay_stakes(rules: Rules, stakes: Sequence[Stake], dealer: Sequence[Card]) -> list[Paid]:
    """One player's paid stakes, the first bet first. A Charlie passes the place of `original` to the next."""
    original = next((place for place, stake in enumerate(stakes) if not stake.hand.is_charlie(rules)), None)
    return [
        pay_hand(rules, amount, hand, dealer, original=place == original)
        for place, (hand, amount) in enumerate(stakes)
    ]


def free_win(rules: Rules, bet: int, hands: Sequence[PlayerHand], dealer: Sequence[Card]) -> int:
    """What a player's free stakes on these hands win. The stakes themselves never come back."""
    return sum(
        bet * hand.free_stakes
        for hand in hands
        if hand.free_stakes and pay_hand(rules, bet, hand, dealer, original=False).outcome is Outcome.WIN
    )


def pay_hand(rules: Rules, stake: int, hand: PlayerHand, dealer: Sequence[Card], *, original: bool) -> Paid:
    """One paid stake on a hand: the `original` bet, or a split or a double."""
    if hand.even_money:
        return Paid(Outcome.EVEN_MONEY, 2 * stake, phrase("pays-even-money"))
    if hand.is_charlie(rules):
        return Paid(Outcome.WIN, 2 * stake, phrase("pays-charlie", cards=rules.charlie))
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
    if points == 22 and rules.dealer_22 == "push":
        return Paid(Outcome.PUSH, stake, phrase("pays-dealer-22"))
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
    stakes = [Stake(hand, bet) for hand in hands for _ in range(hand.paid_stakes)]
    amount += sum(paid.amount for paid in pay_stakes(rules, stakes, dealer))
    return amount + free_win(rules, bet, hands, dealer)
