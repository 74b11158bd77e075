"""What each act returns on average against one up card, in first bets."""

from collections import Counter
from typing import NamedTuple

from cutcard.blackjack.maths.dealer import Cards, Dealer, add, with_card
from cutcard.blackjack.maths.strategy import Plan
from cutcard.blackjack.rules.options import Rules

_PEEKS = {"peek_ace_ten": (1, 10), "peek_ace": (1,), "no_peek": (), "none": ()}
_DOUBLES = {"any": range(4, 21), "9-11": range(9, 12), "10-11": range(10, 12)}


class Cell(NamedTuple):
    """All that a chart knows of a hand that is no pair. `cards` counts past 2 only under a Charlie rule."""

    points: int
    soft: bool
    cards: int = 2
    free: bool = False


class Hand(NamedTuple):
    """A total, and all the player's cards that are out of the shoe: after a split, more than its own."""

    points: int
    soft: bool
    gone: Cards
    cards: int
    # It came from a free split.
    free: bool = False

    def take(self, value: int) -> "Hand":
        return Hand(
            *add(self.points, self.soft, value), with_card(self.gone, value), self.cards + 1, self.free
        )


NO_CARDS = Hand(0, False, (), 0)


class Returns:
    """Values hands against one up card, playing on as `plans` says.

    Where a dealer blackjack costs one bet however the hand is played (after a peek, or when it takes only
    the original bet), no choice can change that loss, so it is left out here and given by `fixed_loss`.
    A Charlie that escapes that loss has it added back.
    """

    def __init__(self, rules: Rules, up: int) -> None:
        self.rules = rules
        self.dealer = Dealer(rules, up)
        self.peeks = up in _PEEKS[rules.hole_card]
        self.plans: dict[Cell, Plan] = {}
        self._blackjack_takes_all = not self.peeks and rules.dealer_blackjack_takes == "all"
        self._played: dict[Hand, float] = {}

    def forget_plans(self) -> None:
        self.plans = {}
        self._played = {}

    def cell(self, hand: Hand) -> Cell:
        return Cell(hand.points, hand.soft, hand.cards if self.rules.charlie else 2, hand.free)

    def is_over(self, hand: Hand) -> bool:
        return hand.points >= 21 or hand.cards == self.rules.charlie

    def may_double(self, hand: Hand) -> bool:
        return hand.points in _DOUBLES[self.rules.double_on] and (
            self.rules.double_after_split or not hand.free
        )

    def fixed_loss(self, hand: Hand) -> float:
        return 0.0 if self._blackjack_takes_all else self.dealer.blackjack(hand.gone)

    def stand(self, hand: Hand) -> float:
        if hand.cards == self.rules.charlie and hand.points <= 21:
            return self._charlie(hand)
        return self._settle(hand, 1, paid=0 if hand.free else 1)

    def hit(self, hand: Hand) -> float:
        return sum(chance * self._play(hand.take(card)) for card, chance in self.dealer.next_cards(hand.gone))

    def double(self, hand: Hand) -> float:
        cards = self.dealer.next_cards(hand.gone)
        paid = 2 - hand.free - (self.rules.free_double and 9 <= hand.points <= 11)
        return sum(chance * self._settle(hand.take(card), 2, paid=paid) for card, chance in cards)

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
        half, terms = Hand(*add(0, False, value), hand.gone, 1), _split_terms(max_hands)
        if not self.rules.free_split or value == 10:
            return self._split_hands(half, terms)
        first = _first_hands_terms(max_hands)
        terms.subtract(first)
        return self._split_hands(half, first) + self._split_hands(half._replace(free=True), terms)

    def _settle(self, hand: Hand, stakes: int, *, paid: int) -> float:
        if hand.points > 21:
            return paid * (self.fixed_loss(hand) - 1)
        wins, loses = self.dealer.showdown(hand.points, hand.gone)
        if self._blackjack_takes_all:
            loses += self.dealer.blackjack(hand.gone)
        return stakes * wins - paid * loses

    def _charlie(self, hand: Hand) -> float:
        if self.peeks:
            return 1 - self.fixed_loss(hand)
        # Beside another paid hand, the one bet is lost all the same, unless that is a Charlie too.
        only_paid_hand = hand.cards == len(hand.gone) or (self.rules.free_split and not hand.free)
        return 1 + self.fixed_loss(hand) * only_paid_hand

    def _split_hands(self, half: Hand, terms: Counter[tuple[int, bool]]) -> float:
        result, chance, value = 0.0, 1.0, half.gone[0]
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
        if self.rules.double_after_split and "double" in self.plans[self.cell(hand)]:
            return self.double(hand)
        return self._play(hand)

    def _play(self, hand: Hand) -> float:
        """A hand that can only hit or stand."""
        if hand.points > 21:
            return self.stand(hand)
        result = self._played.get(hand)
        if result is None:
            hits = not self.is_over(hand) and self.plans[self.cell(hand)][-1] == "hit"
            result = self._played[hand] = self.hit(hand) if hits else self.stand(hand)
        return result


def _first_hands_terms(max_hands: int) -> Counter[tuple[int, bool]]:
    """The part of `_split_terms` for the hand that keeps the first bet, which is the first to split again."""
    terms = Counter({(matches, False): 1 for matches in range(max_hands - 1)})
    terms.subtract((matches, True) for matches in range(max_hands - 2))
    return terms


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
