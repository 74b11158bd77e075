"""The solver against published house edges and charts, and the cache in front of it."""

import subprocess
import sys

import pytest

from cutcard.blackjack.maths.cache import analyse
from cutcard.blackjack.rules.options import PRESETS, make_rules

ANY = ("hit", "stand", "double", "split", "surrender")

# The four to eight deck chart for S17, double after split and late surrender. Up cards run from 2 to ace.
TEXTBOOK = {
    "5c 3d": "HHHHHHHHHH",
    "5c 4d": "HDDDDHHHHH",
    "6c 4d": "DDDDDDDDHH",
    "7c 4d": "DDDDDDDDDH",
    "Tc 2d": "HHSSSHHHHH",
    "Tc 3d": "SSSSSHHHHH",
    "Tc 4d": "SSSSSHHHHH",
    "Tc 5d": "SSSSSHHHRH",
    "Tc 6d": "SSSSSHHRRR",
    "Tc 7d": "SSSSSSSSSS",
    "Ac 2d": "HHHDDHHHHH",
    "Ac 3d": "HHHDDHHHHH",
    "Ac 4d": "HHDDDHHHHH",
    "Ac 5d": "HHDDDHHHHH",
    "Ac 6d": "HDDDDHHHHH",
    "Ac 7d": "SDDDDSSHHH",
    "Ac 8d": "SSSSSSSSSS",
    "2c 2d": "PPPPPPHHHH",
    "3c 3d": "PPPPPPHHHH",
    "4c 4d": "HHHPPHHHHH",
    "5c 5d": "DDDDDDDDHH",
    "6c 6d": "PPPPPHHHHH",
    "7c 7d": "PPPPPPHHHH",
    "8c 8d": "PPPPPPPPPP",
    "9c 9d": "PPPPPSPPSS",
    "Kc Td": "SSSSSSSSSS",
    "Ac Ad": "PPPPPPPPPP",
}


# The figures are those of hhoppe/blackjack, for basic strategy by total from a full shoe.
@pytest.mark.parametrize(
    ("choices", "edge_percent"),
    [
        ({"preset": "american"}, 0.333),
        ({"preset": "european"}, 0.665),
        ({"preset": "live"}, 0.797),
        ({"preset": "american", "decks": 1, "soft_17": "hit"}, 0.013),
    ],
)
def test_the_edge_is_the_published_one(choices, edge_percent):
    assert analyse(make_rules(choices)).house_edge_percent == pytest.approx(edge_percent, abs=0.001)


# These are published to two places, and Free Bet's to one.
@pytest.mark.parametrize(
    ("choices", "edge_percent", "within"),
    [
        ({"preset": "classic"}, 0.71, 0.005),
        ({"preset": "unlimited"}, 0.53, 0.01),
        (
            {"preset": "american", "soft_17": "hit", "surrender": "none", "resplit_aces": True}
            | {"free_double": True, "free_split": True, "dealer_22": "push"},
            1.0,
            0.05,
        ),
    ],
)
def test_the_edge_of_a_variant_is_near_the_published_one(choices, edge_percent, within):
    assert analyse(make_rules(choices)).house_edge_percent == pytest.approx(edge_percent, abs=within)


def test_a_hand_near_a_charlie_and_a_free_hand_have_charts_of_their_own():
    choose = analyse(PRESETS["free_bet"]).strategy.choose
    assert choose(["Ac", "9d"], "6s", ("hit", "stand")) == "stand"
    assert choose(["Ac", "2d", "2h", "2s", "3c"], "6s", ("hit", "stand")) == "hit"
    assert choose(["8c", "9d"], "9s", ("hit", "stand"), split=True) == "stand"
    assert choose(["8c", "9d"], "9s", ("hit", "stand"), split=True, free=True) == "hit"


def test_the_chart_is_the_textbook_one():
    strategy = analyse(PRESETS["american"]).strategy
    letters = dict(zip(ANY, "HSDPR", strict=True))
    assert {
        hand: "".join(letters[strategy.choose(hand.split(), up + "s", ANY)] for up in "23456789TA")
        for hand in TEXTBOOK
    } == TEXTBOOK


@pytest.mark.parametrize(
    ("preset", "hand", "up", "choices", "split", "best"),
    [
        ("american", "Ac 3d 4h", "4s", ("hit", "stand"), False, "stand"),
        ("american", "2c 4d 5h", "6s", ("hit", "stand"), False, "hit"),
        ("american", "8c 8d", "6s", ("hit", "stand", "double"), True, "stand"),
        ("american", "8c 8d", "Ts", ("hit", "stand", "double", "split"), True, "split"),
        ("american", "Ac Ad", "Ts", ("stand", "split"), True, "split"),
        ("european", "7c 4d", "Ts", ANY, False, "hit"),
        ("european", "8c 8d", "Ts", ANY, False, "hit"),
        ("european", "Ac Ad", "As", ANY, False, "hit"),
        ("live", "Ac Ad", "As", ANY, False, "split"),
        ("live", "7c 4d", "Ts", ANY, False, "hit"),
    ],
)
def test_the_best_legal_choice_is_made(preset, hand, up, choices, split, best):
    assert analyse(PRESETS[preset]).strategy.choose(hand.split(), up, choices, split=split) == best


def test_early_surrender_is_taken_only_where_it_is_offered():
    early = analyse(make_rules({"decks": 1, "max_hands": 1, "surrender": "early"})).strategy
    assert early.surrenders_early(["Tc", "3d"], "As")
    assert not early.surrenders_early(["Tc", "9d"], "As")
    assert early.choose(["Tc", "3d"], "As", ANY) == "hit"
    assert not early.surrenders_early(["Tc", "6d"], "Ts")
    assert early.choose(["Tc", "6d"], "Ts", ANY) == "surrender"


def test_another_process_reads_the_cache_and_mends_it_when_damaged(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    program = (
        "from cutcard.blackjack.maths.cache import analyse;"
        " from cutcard.blackjack.rules.options import Rules;"
        "print(analyse(Rules(decks=1, charlie=5, free_split=True)))"
    )

    def run():
        return subprocess.run([sys.executable, "-c", program], check=True, capture_output=True).stdout

    first = run()
    [file] = (tmp_path / "cutcard").iterdir()
    written, inode = file.read_bytes(), file.stat().st_ino
    assert run() == first
    assert file.stat().st_ino == inode
    file.write_bytes(written.replace(b"hit", b"stand"))
    assert run() == first
    assert file.read_bytes() == written


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    rules = make_rules({"preset": "american", "decks": 1, "blackjack_pays": "6:5", "max_hands": 2})
    assert analyse(rules).house_edge_percent == pytest.approx(1.263, abs=0.001)
