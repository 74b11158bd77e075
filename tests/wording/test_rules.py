"""The rules in plain words."""

from dataclasses import replace

import pytest

from cutcard.blackjack.rules.options import OPTIONS, Rules, make_rules
from cutcard.wording.rules import describe


@pytest.mark.parametrize("key", [key for key in OPTIONS if key != "stray_card"])
def test_each_value_of_a_rule_reads_differently(key):
    texts = {tuple(describe(replace(Rules(max_hands=4), **{key: value}))) for value in OPTIONS[key]}
    assert len(texts) == len(OPTIONS[key])


@pytest.mark.parametrize(
    ("choices", "said", "unsaid"),
    [
        ({"soft_17": "hit"}, "draws on 16 or less and on soft 17", "every 17"),
        ({"decks": 1}, "one deck.", "decks"),
        ({"preset": "live"}, "9, 10 or 11, but not after a split", "even money"),
        ({"preset": "european"}, "takes your bet, with any doubles and splits", "face down"),
        ({"preset": "american"}, "only after the check", "after you have played"),
        ({"surrender": "late"}, "nothing comes back", "you keep"),
        ({"surrender": "early", "hole_card": "none"}, "you keep that half", "the check"),
        ({"max_hands": 1, "double_after_split": True}, "cannot be split", "after a split"),
        ({"max_hands": 2, "resplit_aces": True}, "equal value once", "split again"),
    ],
)
def test_only_what_can_happen_is_said(choices, said, unsaid):
    text = " ".join(describe(make_rules(choices)))
    assert said in text
    assert unsaid not in text


def test_side_bets_are_described_only_for_a_table_that_takes_them():
    text = " ".join(describe(Rules(), side_bets=True))
    assert "perfect pair 25:1" in text
    assert "straight flush 40:1" in text
    assert "side bet" not in " ".join(describe(Rules()))
