"""The campaign as it is run: a short one, a failure and its replay."""

import os
import re
import subprocess
import sys
import tempfile

import pytest
from click.testing import CliRunner

from cutcard.blackjack.rules import payouts
from cutcard.cli.simulation import campaign
from cutcard.sim.campaign import episodes
from cutcard.sim.campaign.episodes import Episode, plan, run


def cutcard(*arguments, **environment):
    command = [sys.executable, "-m", "cutcard", "campaign", *arguments]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment, check=False)


@pytest.mark.timeout(300)
def test_a_short_campaign_loses_nothing_and_leaves_nothing(tmp_path):
    ran = cutcard("--rounds", "200", "--kills", "2", "--seed", "1", TMPDIR=str(tmp_path))
    assert (ran.returncode, ran.stderr) == (0, ""), ran.stdout
    played = re.search(r"Nothing lost in ([\d,]+) rounds and 2 kills\.", ran.stdout)
    assert int(played[1].replace(",", "")) >= 200
    for group in ("checked", "commands", "dealer", "irregularities", "reader", "rulings", "service"):
        assert f"\n{group} " in ran.stdout
    assert list(tmp_path.iterdir()) == []


def test_an_episode_repeats_exactly_in_another_process():
    here = run(Episode.parse("5-1-120rounds")).outcome
    there = cutcard("--replay", "5-1-120rounds", PYTHONHASHSEED="12345")
    assert f"Journal fingerprint {here.fingerprint}." in there.stdout
    assert run(Episode.parse("5-2-1rounds")).outcome.fingerprint != here.fingerprint


def test_a_failure_prints_a_command_that_fails_in_the_same_way(monkeypatch, tmp_path):
    monkeypatch.setitem(payouts._BLACKJACK_ODDS, "3:2", (2, 1))
    monkeypatch.setitem(payouts._BLACKJACK_ODDS, "6:5", (2, 1))
    # A worker process would not have the bug.
    monkeypatch.setattr(campaign, "run_all", lambda planned, _: map(episodes.run, planned))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    first = CliRunner().invoke(campaign.command, ["--rounds", "100", "--kills", "0", "--seed", "3"])
    arguments = re.search(r"cutcard campaign (--replay \S+)", first.output)[1].split()
    again = CliRunner().invoke(campaign.command, arguments)

    assert (first.exit_code, again.exit_code) == (1, 1)
    assert "payout: table" in first.output
    assert re.sub(r" are in .*", "", again.output) == re.sub(r" are in .*", "", first.output)
    assert len(list(tmp_path.glob("cutcard-campaign-3-1-100rounds-*/data/journal.db"))) == 2


def test_the_plan_adds_up_and_each_name_gives_its_episode_back():
    planned = plan(7, 1_234, 25)
    assert sum(each.size for each in planned if each.unit == "rounds") == 1_234
    assert sum(each.size for each in planned if each.unit == "kills") == 25
    assert len(set(planned)) == len(planned)
    assert [Episode.parse(str(each)) for each in planned] == planned


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--replay", "7-1"], "does not name an episode"),
        (["--rounds", "0", "--kills", "0"], "nothing to run"),
    ],
)
def test_bad_input_is_refused_plainly(arguments, words):
    ran = cutcard(*arguments)
    assert ran.returncode == 2
    assert words in ran.stderr
    assert "Traceback" not in ran.stderr
