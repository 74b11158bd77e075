"""The side bets' exact returns, by counting every deal."""

from fractions import Fraction
from itertools import product
from math import perm

import pytest

from cutcard.blackjack.rules.cards import DECK
from cutcard.blackjack.rules.side_bets import pay_perfect_pairs, pay_twenty_one_plus_three


def return_percent(pay, size, decks):
    paid = 0
    for cards in product(DECK, repeat=size):
        ways = 1
        for place, card in enumerate(cards):
            ways *= decks - cards[:place].count(card)
        paid += ways * pay(1, *cards).amount
    return float(100 * Fraction(paid, perm(52 * decks, size)))


@pytest.mark.parametrize(("decks", "digits", "pairs", "three"), [(8, 4, 95.9036, 96.2961), (1, 0, 53, 82)])
def test_exact_returns(decks, digits, pairs, three):
    assert round(return_percent(pay_perfect_pairs, 2, decks), digits) == pairs
    assert round(return_percent(pay_twenty_one_plus_three, 3, decks), digits) == three
