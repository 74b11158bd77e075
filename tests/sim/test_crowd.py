"""Simulated people behind the seats and on a common hand."""

from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from cutcard import v1 as pb
from cutcard.audit.records import records
from cutcard.blackjack.maths.cache import analyse
from cutcard.blackjack.rules.options import PRESETS, Rules
from cutcard.sim.direct.heads_up import HeadsUp
from cutcard.sim.direct.history import Play, Scribe, open_history

GUESTS = tuple(f"guest-{number}" for number in range(6))


@pytest.mark.parametrize("preset", ["classic", "unlimited", "free_bet"])
def test_a_crowd_plays_and_tips_and_is_never_refused(tmp_path, preset):
    play = Play(rules=PRESETS[preset], crowd=GUESTS, careless=True, wallet=True, tip_rate=0.1, ahead_rate=1)
    with open_history(str(tmp_path)) as (store, signer):
        scribe = Scribe(store, signer, "t1", play)
        scribe.play(40)
        events = [e for r in records(store, "t1", 1, scribe.results[-1].last_sequence) for e in r.events]
    assert [event.refused for event in events if event.HasField("refused")] == []
    own = [event.player_event for event in events if event.HasField("player_event")]
    kinds = Counter(event.WhichOneof("kind") for event in own)
    assert kinds["settled"] == 40 * (6 if preset == "classic" else 9)
    assert kinds["tip"] > 0
    assert pb.WAGER_KIND_DOUBLE in {event.wager.kind for event in own}
    if preset == "classic":
        assert any(event.chosen.ahead for event in own)
    else:
        assert max(len(result.common.paths) for result in scribe.results) > 2


@pytest.mark.parametrize("preset", ["unlimited", "free_bet"])
def test_one_player_nets_the_same_on_a_common_hand_as_at_a_seat(preset):
    def shoes(rules: Rules):
        return list(HeadsUp(rules, analyse(rules).strategy, Random(1), cut_card=True).shoes(600))

    assert shoes(PRESETS[preset]) == shoes(replace(PRESETS[preset], seating="seats"))
