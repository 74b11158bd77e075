"""Warnings about rule sets."""

from cutcard.blackjack.rules.options import PRESETS, Rules
from cutcard.blackjack.rules.warnings import warnings


def test_no_preset_draws_a_warning():
    assert [warnings(rules, side_bets=True) for rules in PRESETS.values()] == [[]] * len(PRESETS)


def test_even_money_at_six_to_five():
    (warning,) = warnings(Rules(even_money=True, blackjack_pays="6:5"), side_bets=False)
    assert "even money" in warning


def test_side_bets_with_few_decks():
    (warning,) = warnings(Rules(decks=5), side_bets=True)
    assert "side bets" in warning
    assert warnings(Rules(decks=5), side_bets=False) == []
