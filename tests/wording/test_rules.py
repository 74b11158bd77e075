"""The rules in plain words."""

from dataclasses import replace

import pytest

from cutcard.blackjack.rules.options import OPTIONS, Rules, make_rules
from cutcard.blackjack.side_bets.built_in import BUILT_IN
from cutcard.blackjack.side_bets.notation import CONDITIONS, read_side_bet
from cutcard.wording import fill, sentence
from cutcard.wording.published import pay_table
from cutcard.wording.rules import describe
from cutcard.wording.side_bets import describe_line


def text_of(rules):
    return " ".join(map(sentence, describe(rules)))


@pytest.mark.parametrize("key", [key for key in OPTIONS if key != "stray_card"])
def test_each_value_of_a_rule_reads_differently(key):
    texts = {text_of(replace(Rules(max_hands=4), **{key: value})) for value in OPTIONS[key]}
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
        ({"preset": "unlimited"}, "A hand of 6 cards", "free"),
        ({"preset": "free_bet", "double_on": "10-11"}, "hard 10 or 11 is free", "9, 10"),
        ({"free_split": True, "max_hands": 1}, "cannot be split", "free"),
    ],
)
def test_only_what_can_happen_is_said(choices, said, unsaid):
    text = text_of(make_rules(choices))
    assert said in text
    assert unsaid not in text


def test_a_pay_table_gives_each_line_with_its_conditions_and_the_return():
    table = fill(pay_table(BUILT_IN["royal_match"], Rules()))
    assert table.text.startswith("Royal Match is a side bet on your first two cards.")
    assert "returns 93.54%" in table.text
    assert [line.text for line in table.lines] == [
        "royal match pays 25:1, for the ranks K-Q and one suit",
        "suited pays 5:2, for one suit",
    ]


def test_every_condition_is_told_in_its_own_words():
    values = {"ranks": "A 10", "suit": "h", "colour": "red", "total": [19, 20], "min_cards": 5}
    texts = set()
    for key in CONDITIONS:
        line = {"name": "x", "pays": 1, key: values.get(key, True)}
        bet = read_side_bet("x", {"cards": "dealer" if key == "min_cards" else "first_two", "lines": [line]})
        texts.add(sentence(describe_line(bet.lines[0])).removeprefix("x pays 1:1, for "))
    assert len(texts) == len(CONDITIONS)
    assert {"the ranks A-10", "only hearts", "a best total of 19 or 20"} <= texts
