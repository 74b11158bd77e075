"""`cutcard rules show`."""

import json

import pytest
from click.testing import CliRunner

from cutcard.cli.game.rules import command
from tests.cli.in_process import run_here


def show(*arguments):
    result = CliRunner().invoke(command, ["show", *arguments], catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


def test_it_prints_the_words_the_chart_and_the_edge():
    text = show("american")
    rows = [line.split() for line in text.splitlines()]
    assert "6 decks" in text
    assert ["hard", "2", "3", "4", "5", "6", "7", "8", "9", "10", "A"] in rows
    assert ["18", "S", "Ds", "Ds", "Ds", "Ds", "S", "S", "H", "H", "H"] in rows
    assert ["9", "P", "P", "P", "P", "P", "S", "P", "P", "S", "S"] in rows
    assert "house_edge_percent: 0.333" in text
    assert "R surrender" in text
    assert "E surrender" not in text


@pytest.mark.parametrize(
    "changes", [("--set", "decks=1", "--set", "soft_17=hit"), ("--set", "Decks = 1", "SOFT_17=Hit")]
)
def test_json_holds_the_changed_rules(changes):
    shown = json.loads(show("American", *changes, "--json"))
    assert (shown["rules"]["decks"], shown["rules"]["soft_17"]) == (1, "hit")
    assert shown["house_edge_percent"] == pytest.approx(0.013, abs=0.001)
    assert shown["strategy"]["hard"]["11"]["A"] == ["double", "hit"]
    assert "one deck" in shown["description"][0]


def test_a_table_without_splits_has_no_pairs_in_its_chart():
    text = show("live", "--set", "decks=1", "max_hands=1", "surrender=early")
    assert "\npairs" not in text
    assert "E surrender before the peek" in text


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("vegas", "use one of live, live_surrender, american, european"),
        ("live --set decks=9", "use one of 1, 2,"),
        ("live --set dex=1", "the rules are preset, decks,"),
        ("live --set decks", "write --set KEY=VALUE"),
        ("live --set decks=1 --set DECKS=2", "given twice"),
    ],
)
def test_bad_rules_get_one_clear_line(arguments, said):
    done = run_here("rules", "show", *arguments.split())
    [line] = done.stderr.splitlines()
    assert said in line
    assert (done.returncode, done.stdout) == (2, "")
