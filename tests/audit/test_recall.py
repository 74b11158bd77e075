"""A recalled round: its steps, what it keeps secret, its check, and its script."""

import json
import random
import re
from contextlib import closing

import pytest

from cutcard import v1 as pb
from cutcard.audit.recall import story
from cutcard.audit.recall.round import recall
from cutcard.audit.recall.script import round_script
from cutcard.audit.rounds import find, read_round, search
from cutcard.audit.verify.verifier import Known, verify_store
from cutcard.blackjack.rules.cards import DECK, face
from cutcard.blackjack.rules.options import OPTIONS, Rules
from cutcard.journal.opening import open_store
from cutcard.journal.store import RoundQuery, StoreError
from cutcard.sim.direct.history import Play, Scribe, open_history
from cutcard.sim.scripts.interpreter import play
from cutcard.sim.scripts.offline import Offline
from cutcard.sim.scripts.script import parse_line
from cutcard.wording import events
from tests.audit.journals import HALT, adjust, decide, open_round, step_until, void_round


@pytest.fixture
def desk(tmp_path):
    """Gives a table for the players and rules asked for, and its store."""
    with open_history(str(tmp_path)) as (store, signer):
        yield lambda players=("player-1",), **rules: (
            Scribe(store, signer, "t1", Play(players=players, careless=True, rules=Rules(**rules))),
            store,
        )


def told(scribe, store, result):
    scribe.commit()
    return recall(store, find(store, result.round))


def finish(scribe):
    scribe.play(1)
    return scribe.results[-1]


async def nets_by_script(store, result):
    script = round_script(store, read_round(store, find(store, result.round)))
    played = await play(parse_line(json.dumps(script), 1), Offline())
    assert not played.failed, played
    return script, {seat.seat: seat.net for seat in played.round.seats}


def test_the_steps_tell_a_split_card_by_card(desk):
    scribe, store = desk()
    open_round(scribe, "8h 6d 8c Ts")
    decide(scribe, pb.CHOICE_DOUBLE)
    decide(scribe, pb.CHOICE_SPLIT)
    scribe.draw("3d")
    scribe.draw("Kh")
    decide(scribe, pb.CHOICE_STAND)
    decide(scribe, pb.CHOICE_STAND)
    scribe.act(pb.ACT_REVEAL)
    scribe.draw("9c")
    scribe.draw("2c")
    round = told(scribe, store, finish(scribe))

    felts = [
        (step.card, list(step.dealer_hand.cards), [list(hand.cards) for hand in step.seats[0].hands])
        for step in round.steps
        if step.kind in ("card_dealt", "revealed")
    ]
    assert felts == [
        ("8h", [], [["8h"]]),
        ("6d", ["6d"], [["8h"]]),
        ("8c", ["6d"], [["8h", "8c"]]),
        ("", ["6d"], [["8h", "8c"]]),
        ("3d", ["6d"], [["8h", "3d"], ["8c"]]),
        ("Kh", ["6d"], [["8h", "3d"], ["8c", "Kh"]]),
        ("Ts", ["6d", "Ts"], [["8h", "3d"], ["8c", "Kh"]]),
        ("9c", ["6d", "Ts", "9c"], [["8h", "3d"], ["8c", "Kh"]]),
    ]
    texts = {step.kind: step.text for step in round.steps}
    assert "cannot double on 16" in texts["refused"]
    assert texts["due"] == "Seat 1, hand 2, is asked, on 18: hit, stand."
    assert "dealer-1. A card was drawn after the dealer's hand was complete" in texts["irregularity"]
    assert round.steps[-1].text == "The round ends. The dealer has 6♦ 10♠ 9♣ (25, bust)."
    assert (round.check.verified, round.check.key) == (True, store.keys()[0].key)


def test_a_round_tells_its_own_events_and_then_its_amendments(honest):
    with closing(open_store(str(honest.data))) as store:
        round = recall(store, find(store, honest.rounds[1].round.upper()))
    text = " ".join(step.text for step in round.steps)
    assert honest.rounds[0].round not in text
    assert honest.rounds[2].round not in text
    marks = [step.kind for step in round.steps if step.kind.startswith("round_")]
    assert marks == ["round_opened", "round_ended", "round_amended", "round_amended"]
    assert (round.result.revision, round.check.verified) == (2, True)


def test_no_secret_card_is_told_until_the_shoe_is_retired(desk):
    scribe, store = desk(stray_card="next_card")
    step_until(scribe, pb.DUE_KIND_BURN)
    scribe.draw("2c")
    # The hole card, a held card, a burned one that halts the table, and one that is queued.
    open_round(scribe, "5s 9d 6h Qc Jc 3c 4c")
    scribe.rule(pb.Ruling(key_card=pb.Ruling.KeyCard(card="7c")))
    scribe.rule(pb.Ruling(void_round=HALT))
    result, secrets = scribe.results[-1], {"2c", "Qc", "Jc", "3c", "4c", "7c"}

    def cards_in(shown):
        words = set(re.findall(r"[\w♠♥♦♣]+", str(shown)))
        return {card for card in secrets if {card, face(card)} & words}

    before = told(scribe, store, result)
    assert (cards_in(before), before.shoe_retired) == (set(), False)
    assert not cards_in(round_script(store, read_round(store, find(store, result.round))))
    scribe.change_shoe()
    assert cards_in(told(scribe, store, result)) == secrets


def test_a_flood_of_refusals_does_not_crowd_out_the_round(desk, monkeypatch):
    monkeypatch.setattr(story, "MAX_STEPS", 30)
    scribe, store = desk()
    open_round(scribe, "Ts 9d Kh 8c")
    for _ in range(100):
        decide(scribe, pb.CHOICE_DOUBLE)
    decide(scribe, pb.CHOICE_STAND)
    round = told(scribe, store, finish(scribe))
    assert sum(step.kind == "refused" for step in round.steps) + round.steps_left_out == 100
    assert [step.kind for step in round.steps[30:]] == ["decided", "revealed", "round_ended"]


def test_a_round_that_was_tampered_with_says_so(journal):
    spoiled = journal.rounds[2]
    journal.sql(f"DELETE FROM records WHERE tbl = 't1' AND sequence = {spoiled.last_sequence - 2}")
    journal.sql(f"UPDATE rounds SET last_sequence = 5 WHERE round = '{journal.rounds[3].round}'")
    with closing(open_store(str(journal.data))) as store:
        check = recall(store, find(store, spoiled.round)).check
        assert (check.verified, check.sequence) == (False, spoiled.last_sequence - 2)
        assert recall(store, find(store, journal.rounds[0].round)).check.verified
        with pytest.raises(StoreError, match=r"record 5 .* is not the end of the round"):
            recall(store, find(store, journal.rounds[3].round))


def test_a_round_keeps_its_own_rules_when_they_change_at_its_end(desk):
    scribe, store = desk()
    open_round(scribe, "As 9d Kh 8c")
    settings = pb.Settings()
    settings.CopyFrom(scribe.table.latest_settings)
    settings.rules.blackjack_pays = "6:5"
    scribe.send(pb.Input(configure=settings))
    results = finish(scribe), finish(scribe)
    first, second = (told(scribe, store, result) for result in results)
    assert (first.rules.blackjack_pays, second.rules.blackjack_pays) == ("3:2", "6:5")
    assert second.steps[0].text == "The settings change: what blackjack pays, from 3:2 to 6:5."


def test_every_kind_of_event_has_words():
    for field in pb.Event.DESCRIPTOR.fields:
        event = pb.Event(**{field.name: {"kind": pb.DUE_KIND_DECISION} if field.name == "due" else {}})
        assert events.in_words(event), field.name


@pytest.mark.parametrize("seed", range(8))
async def test_any_round_under_any_rules_verifies_and_its_script_gives_the_same_nets(tmp_path, seed):
    dice = random.Random(seed)
    rules = Rules(
        **{name: dice.choice(values) for name, values in OPTIONS.items()} | {"seating": "seats", "decks": 4}
    )
    with open_history(str(tmp_path)) as (store, signer):
        Scribe(
            store, signer, "t1", Play(seed, rules, careless=True, slip_rate=0.04, wallet=bool(seed % 2))
        ).play(25)
        for ended in search(store, RoundQuery()):
            _, nets = await nets_by_script(store, ended.result)
            assert nets == {seat.seat: seat.net for seat in ended.result.seats}
    assert verify_store(str(tmp_path), Known()).faults == []


@pytest.mark.parametrize("split_deal", OPTIONS["split_deal"])
async def test_the_script_of_four_split_hands(desk, split_deal):
    scribe, store = desk(max_hands=4, split_deal=split_deal)
    open_round(scribe, "8h 6d 8c Ts")
    for card in ("8d", "8s"):
        step_until(scribe, pb.DUE_KIND_CARD)
        scribe.draw(card)
    result = finish(scribe)
    assert len(result.seats[0].hands) == 4
    assert (await nets_by_script(store, result))[1] == {1: result.seats[0].net}


async def test_the_script_of_a_mended_round_is_the_round_as_it_stood(desk):
    scribe, store = desk(players=("player-1", "player-2"))
    open_round(scribe, "Ts 9d 7h 5c 8c")
    reads = scribe.table.state().seats[1].hands[0].reads
    scribe.rule(pb.Ruling(halt=HALT))
    scribe.rule(pb.Ruling(insert_card=pb.Ruling.InsertCard(before_read=reads[0], card="2h")))
    scribe.rule(pb.Ruling(void_seat=pb.Ruling.VoidSeat(seat=2)))
    scribe.rule(pb.Ruling(resume=pb.Ruling.Resume()))
    decide(scribe, pb.CHOICE_STAND)
    result = finish(scribe)
    adjust(scribe, result, 1)
    scribe.commit()
    script, nets = await nets_by_script(store, result)
    assert script["play"] == "Ts 9d 7h 8c stand"
    assert nets == {1: result.seats[0].net}
    assert "Seat 2 was voided" in script["note"]
    assert "changed the payouts" in script["note"]
    assert f"The nets are now seat 1 {result.seats[0].net + 1:+}, seat 2 +0." in script["note"]


async def test_the_script_of_a_void_round(desk):
    scribe, store = desk()
    open_round(scribe, "Ts 9d")
    result = void_round(scribe)
    scribe.commit()
    script, nets = await nets_by_script(store, result)
    assert nets == {1: 0}
    assert "leaves out the cards, the decisions" in script["note"]


def rule_at_random(scribe, dice):
    """Halts the table and tries any ruling. Many are refused, and that is journaled too."""
    state = scribe.table.state()
    hands = [state.dealer_hand, *(hand for seat in state.seats for hand in seat.hands)]
    read = dice.choice([state.hole_read, *(read for hand in hands for read in hand.reads)])
    card = dice.choice(DECK)
    kinds = [
        {"correct_card": {"read": read, "card": card}},
        {"insert_card": {"before_read": read, "card": card}},
        {"strike_card": {"read": read}},
        {"key_card": {"card": card}},
        {"void_seat": {"seat": dice.randint(1, 3)}},
    ]
    scribe.rule(pb.Ruling(halt=HALT))
    scribe.rule(pb.Ruling(**dice.choice([*kinds * 3, {"void_round": {}}])))


@pytest.mark.parametrize("seed", range(4))
async def test_any_round_after_any_rulings_verifies_and_its_script_gives_the_same_nets(tmp_path, seed):
    dice = random.Random(seed)
    rules = Rules(
        **{name: dice.choice(values) for name, values in OPTIONS.items()} | {"seating": "seats", "decks": 8}
    )
    with open_history(str(tmp_path)) as (store, signer):
        scribe = Scribe(
            store, signer, "t1", Play(seed, rules, careless=True, slip_rate=0.04, wallet=bool(seed % 2))
        )
        while len(scribe.results) < 25:
            scribe.step()
            if scribe.table.has_stakes and dice.random() < 0.1:
                rule_at_random(scribe, dice)
        scribe.commit()
        for result in scribe.results:
            _, nets = await nets_by_script(store, result)
            assert all(nets.get(seat.seat, 0) == seat.net for seat in result.seats)
            round = recall(store, find(store, result.round))
            assert round.check.verified
            # The felt that the steps built up is the one that the table settled.
            if not result.void:
                cards = [
                    [[hand.cards for hand in s.hands] for s in step.seats]
                    for step in round.steps
                    if step.kind != "transfer"
                ]
                assert cards[-2] == cards[-1]
    assert verify_store(str(tmp_path), Known()).faults == []
