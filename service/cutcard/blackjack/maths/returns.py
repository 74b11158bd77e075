"""What each act returns on average against one up card, in first bets."""

from collections import Counter
from typing import NamedTuple

from cutcard.blackjack.maths.dealer import Cards, Dealer, add, with_card
from cutcard.blackjack.maths.strategy import Plan
from cutcard.blackjack.rules.options import Rules

_PEEKS = {"peek_ace_ten": (1, 10), "peek_ace": (1,), "no_peek": (), "none": ()}
_DOUBLES = {"any": range(4, 21), "9-11": range(9, 12), "10-11": range(10, 12)}


class Hand(NamedTuple):
    """A total, and all the player's cards that are out of the shoe: after a split, more than its own."""

    points: int
    soft: bool
    gone: Cards

    def take(self, value: int) -> "Hand":
        return Hand(*add(self.points, self.soft, value), with_card(self.gone, value))


NO_CARDS = Hand(0, False, ())


class Returns:
    """Values hands against one up card, playing on as `plans` says.

    Where a dealer blackjack costs one bet however the hand is played (after a peek, or when it takes only
    the original bet), no choice can change that loss, so it is left out here and given by `fixed_loss`.
    """

    def __init__(self, rules: Rules, up: int) -> None:
        self.rules = rules
        self.dealer = Dealer(rules, up)
        self.peeks = up in _PEEKS[rules.hole_card]
        self.plans: dict[tuple[int, bool], Plan] = {}
        self._blackjack_takes_all = not self.peeks and rules.dealer_blackjack_takes == "all"
        self._played: dict[Hand, float] = {}

    def forget_plans(self) -> None:
        self.plans = {}
        self._played = {}

    def may_double(self, hand: Hand) -> bool:
        return hand.points in _DOUBLES[self.rules.double_on]

    def fixed_loss(self, hand: Hand) -> float:
        return 0.0 if self._blackjack_takes_all else self.dealer.blackjack(hand.gone)

    def stand(self, hand: Hand) -> float:
        if hand.points > 21:
            return self.fixed_loss(hand) - 1
        lost = self.dealer.blackjack(hand.gone) if self._blackjack_takes_all else 0.0
        return self.dealer.showdown(hand.points, hand.gone) - lost

    def hit(self, hand: Hand) -> float:
        return sum(chance * self._play(hand.take(card)) for card, chance in self.dealer.next_cards(hand.gone))

    def double(self, hand: Hand) -> float:
        cards = self.dealer.next_cards(hand.gone)
        return 2 * sum(chance * self.stand(hand.take(card)) for card, chance in cards)

    def early_surrender(self, hand: Hand) -> float:
        return self.fixed_loss(hand) - 0.5

    def surrender(self, hand: Hand) -> float:
        half_is_safe = not self.peeks and self.rules.surrender != "late"
        forfeit = 0.0 if half_is_safe else 0.5 * self.dealer.blackjack(hand.gone)
        return self.early_surrender(hand) - forfeit

    def split(self, hand: Hand) -> float:
        """Splits a pair, and splits again whenever that is allowed."""
        value = hand.gone[0]
        max_hands = 2 if value == 1 and not self.rules.resplit_aces else self.rules.max_hands
        terms = _split_terms(max_hands)
        result, chance, half = 0.0, 1.0, Hand(*add(0, False, value), hand.gone)
        for extra in range(max(extra for extra, _ in terms) + 1):
            for card, card_chance in self.dealer.next_cards(half.gone):
                times = terms[extra, False] + (terms[extra, True] if card == value else 0)
                if times:
                    result += times * chance * card_chance * self._play_split(half.take(card), value)
            chance *= self.dealer.chance_of(value, half.gone)
            if not chance:
                break
            half = half._replace(gone=(*half.gone, value))
        return result

    def _play_split(self, hand: Hand, value: int) -> float:
        if hand.points == 21 or (value == 1 and not self.rules.hit_split_aces):
            return self.stand(hand)
        if self.rules.double_after_split and "double" in self.plans[hand.points, hand.soft]:
            return self.double(hand)
        return self._play(hand)

    def _play(self, hand: Hand) -> float:
        """A hand that can only hit or stand."""
        if hand.points > 21:
            return self.stand(hand)
        result = self._played.get(hand)
        if result is None:
            hits = hand.points < 21 and self.plans[hand.points, hand.soft][-1] == "hit"
            result = self._played[hand] = self.hit(hand) if hits else self.stand(hand)
        return result


def _split_terms(max_hands: int) -> Counter[tuple[int, bool]]:
    """Writes the return of a split as whole multiples of the returns of single hands.

    The key (n, False) stands for: n more cards of the pair's value are drawn, then one hand is played from
    any second card. (n, True) is the part of that in which its second card is of the pair's value too.
    This is exact because a fixed strategy makes the order in which the hands get their cards irrelevant.
    """
    terms: Counter[tuple[int, bool]] = Counter()

    def count(matches: int, others: int, paired: bool, times: int) -> None:
        # "Another value was drawn" is "any card was drawn", which changes no average, less "a match was".
        if others:
            count(matches, others - 1, paired, times)
            count(matches + 1, others - 1, paired, -times)
        else:
            terms[matches, paired] += times

    def deal(matches: int, others: int) -> None:
        waiting = 2 + matches - others
        if 2 + matches == max_hands:
            count(matches, others, False, waiting)
        elif waiting:
            count(matches, others, False, 1)
            count(matches, others, True, -1)
            deal(matches + 1, others)
            deal(matches, others + 1)

    deal(0, 0)
    return terms
