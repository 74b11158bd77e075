"""The side bets' exact returns: against published figures, and against the code that pays them."""

from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import perm

import pytest

from cutcard.blackjack.maths import side_bets
from cutcard.blackjack.maths.side_bets import odds_of
from cutcard.blackjack.rules.cards import DECK
from cutcard.blackjack.rules.options import Rules
from cutcard.blackjack.side_bets.built_in import BUILT_IN, UNNAMED
from cutcard.blackjack.side_bets.notation import read_side_bet


@pytest.mark.parametrize(
    ("name", "decks", "percent"),
    [
        ("perfect_pairs", 8, 95.9036),
        ("21+3", 8, 96.2961),
        ("hot_3", 8, 94.5951),
        ("lucky_lucky", 6, 97.3444),
        ("lucky_ladies", 6, 75.2911),
        ("royal_match", 8, 93.5403),
        ("bust_it", 8, 94.1165),
    ],
)
def test_exact_returns(name, decks, percent):
    assert round(odds_of(BUILT_IN[name], Rules(decks=decks)).return_percent, 4) == percent


def test_the_usual_two_favour_the_house_with_any_number_of_decks():
    for bet in UNNAMED:
        returns = [odds_of(bet, Rules(decks=decks)).returns for decks in range(1, 9)]
        assert returns == sorted(returns) and returns[-1] < 1


def test_the_return_is_what_paying_every_deal_gives():
    lines = [
        {"name": "a", "pays": "7:2", "straight": True, "colour": "black"},
        {"name": "b", "pays": 9, "total": [12, 21], "suit": "d"},
    ]
    bet = read_side_bet("own", {"cards": "first_two", "lines": lines, "blackjack_pushes": True})
    paid = sum(
        2 * (2 - (first == second)) * bet.pay(2, (first, second), ["9c"]).amount
        for first, second in product(DECK, repeat=2)
    )
    assert odds_of(bet, Rules(decks=2)).returns == Fraction(paid, 2 * perm(104, 2))


@pytest.mark.parametrize("cards", ["first_two", "dealer"])
def test_a_dealers_blackjack_has_the_same_chance_however_it_is_counted(cards):
    bet = read_side_bet(
        "own", {"cards": cards, "lines": [{"name": "a", "pays": 1, "dealer_blackjack": True}]}
    )
    assert odds_of(bet, Rules(decks=1, soft_17="hit")).chances == {"a": Fraction(2 * 4 * 16, 52 * 51)}


def test_a_restart_does_not_count_a_bets_deals_again(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    bet, rules = BUILT_IN["royal_match"], Rules(decks=5)
    side_bets._odds.cache_clear()
    counted = odds_of(bet, rules)
    assert odds_of(replace(bet, lines=bet.lines[:1]), rules).returns < counted.returns
    side_bets._odds.cache_clear()
    monkeypatch.delattr(side_bets, "_count")
    assert odds_of(bet, rules) == counted
