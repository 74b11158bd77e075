"""Rule sets, and the page that lists them."""

from pathlib import Path

import pytest

from cutcard.blackjack.rules.options import OPTIONS, PRESETS, RulesError, make_rules, spell


@pytest.mark.parametrize(
    ("choices", "names"),
    [
        ({"deck": 6}, "decks, soft_17"),
        ({"preset": "vegas"}, "live, live_surrender, american, european"),
        ({"max_hands": True}, "1, 2, 3, 4"),
        ({"insurance": 1}, "true, false"),
    ],
)
def test_a_wrong_key_or_value_is_refused_with_the_right_ones(choices, names):
    with pytest.raises(RulesError, match=names):
        make_rules(choices)


def test_the_rules_page_gives_each_preset_as_it_is():
    page = (Path(__file__).parents[3] / "docs" / "rules.md").read_text(encoding="utf-8")
    rows = [
        [cell.strip(" `") for cell in line.split("|")[1:]]
        for line in page.splitlines()
        if line.count("|") == 7
    ]
    assert {row[0]: row[2:5] for row in rows if row[0] in OPTIONS} == {
        key: [spell(getattr(PRESETS[preset], key)) for preset in ("live", "american", "european")]
        for key in OPTIONS
    }
