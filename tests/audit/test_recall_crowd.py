"""Recall and round scripts where many play one hand."""

import json

import pytest
from click.testing import CliRunner

from cutcard import v1 as pb
from cutcard.audit.recall.round import recall
from cutcard.audit.recall.script import round_script
from cutcard.audit.rounds import find, read_round
from cutcard.blackjack.rules.options import make_rules
from cutcard.cli.audit.rounds import rounds, show
from cutcard.cli.game.play import command as play
from cutcard.sim.direct.history import Play, Scribe, open_history


def guests(count):
    return tuple(f"web:guest-{number}" for number in range(count))


@pytest.mark.parametrize(
    "rules",
    [
        {"preset": "classic", "even_money": True, "surrender": "early"},
        {"preset": "classic", "hole_card": "none"},
        {"preset": "unlimited", "even_money": True, "surrender": "early", "max_hands": 4},
        {"preset": "free_bet"},
    ],
    ids=str,
)
def test_every_crowded_round_has_a_script_that_gives_its_nets(tmp_path, rules):
    with open_history(str(tmp_path)) as (store, signer):
        scribe = Scribe(store, signer, "t1", Play(rules=make_rules(rules), crowd=guests(4), careless=True))
        scribe.play(50)
        scripts = [round_script(store, read_round(store, find(store, r.round))) for r in scribe.results]
    assert {len(script["expect"]["net"]) for script in scripts} == {7}
    assert ":insure" in "".join(script["play"] for script in scripts)
    played = CliRunner().invoke(play, ["-", "--json"], "\n".join(map(json.dumps, scripts)))
    assert [json.loads(line).get("net") for line in played.stdout.splitlines()] == [
        script["expect"]["net"] for script in scripts
    ]


def test_a_large_crowd_is_told_as_totals_and_one_player_in_full(tmp_path, monkeypatch):
    monkeypatch.setattr("cutcard.audit.recall.round.MAX_CROWD_REPLAYED", 299)
    data, ann = str(tmp_path), "web:guest-270"
    with open_history(data) as (store, signer):
        crowded = Play(rules=make_rules({"preset": "unlimited"}), players=(), crowd=guests(300), wallet=True)
        scribe = Scribe(store, signer, "t1", crowded)
        scribe.play(1)
        [result] = scribe.results
        entry = find(store, result.round)
        summary, own = recall(store, entry), recall(store, entry, player=ann)
        replayed = recall(store, entry, replay_any=True).check
    assert summary.check == pb.RoundCheck(
        verified=True, not_replayed=True, checkpoint=replayed.checkpoint, key=signer.verifier_key
    )
    assert (replayed.verified, replayed.not_replayed) == (True, False)
    assert (summary.result.crowd[0].positions, list(summary.result.positions)) == (300, [])
    assert "player_event" not in {step.kind for step in summary.steps}
    assert summary.steps[-1].common.cards == result.common.cards
    assert not any(step.seats for step in summary.steps)

    [position] = own.result.positions
    assert position.player == ann
    assert {payment.transfers[0].transfer.player for payment in own.payments} == {ann}
    told = [step.text for step in own.steps if step.kind == "player_event"]
    assert len(told) >= 3
    assert all(ann in text for text in told)
    assert len(own.steps) < len(summary.steps) + 20

    def printed(command, *arguments):
        return CliRunner().invoke(command, [*arguments, "--data", data], catch_exceptions=False).output

    assert "Common hand, in all: 300 positions" in printed(show, result.round)
    assert f"Common hand, {ann}: " in printed(show, result.round, "--player", "Guest-270")
    assert "No stake of nobody counted" in printed(show, result.round, "--player", "nobody")
    assert list(
        json.loads(printed(show, result.round, "--player", "web:guest-1", "--script").splitlines()[0])["bets"]
    ) == ["p1"]
    assert "crowd of 300" in printed(rounds, "--player", ann)
    assert "it replays" in printed(show, result.round)
    assert "it replays" not in printed(show, result.round, "--player", ann)

    with open_history(data) as (store, _):
        real = store.keys
        monkeypatch.setattr(store, "keys", lambda: real()[:0])
        unsigned = recall(store, entry, player=ann).check
    assert (unsigned.verified, unsigned.not_replayed) == (False, False)
    assert "not signed" in unsigned.problem
