"""Halts, voids, amendments and the second supervisor."""

import pytest

from cutcard import v1 as pb
from cutcard.blackjack.rules.cards import DECK
from cutcard.table.procedure.halt import MAX_QUEUED_READS
from cutcard.wording import fill
from tests.table.game import EUR, Game, codes, kinds, nets, of, one, reason, transfers

WON = "Th 9d Kc 8s stand reveal end"


def test_a_halt_stops_the_timer_and_resume_asks_the_same_question():
    game = Game()
    game.deal("Th 9d Kc 8s")
    prompt, timer = game.table.due.prompt, game.table.timer
    game.play("call_supervisor")
    assert game.table.timer is None and game.apply(timeout={"timer": timer.id}) == []
    assert reason(game.decide("stand", prompt=prompt)) == reason(game.act("reveal")) == "TABLE_HALTED"
    game.now_ms += 60_000
    due = one(game.play("resume"), "due")
    assert (due.prompt, due.deadline_ms) == (prompt, game.now_ms + 10_000)


def test_resume_must_say_what_becomes_of_each_queued_read():
    game = Game()
    game.deal("Th ?? 2c 3c Kc 8s")
    keyed = game.rule(key_card={"card": "9♦"})
    assert "9d" not in str(keyed) + str(game.table.state())
    fates = {"2c": pb.FATE_BURN, "3c": pb.FATE_STRIKE, "Kc": pb.FATE_DEAL, "8s": pb.FATE_DEAL}
    reads = {game.read_of(card): fate for card, fate in fates.items()}
    assert reason(game.rule(resume={})) == "RULING_REFUSED"
    assert reason(game.rule(resume={"reads": reads | {1: pb.FATE_DEAL}})) == "NOT_FOUND"
    dealt = of(game.rule(resume={"reads": reads}), "card_dealt")
    assert [(each.card, each.keyed) for each in dealt] == [("9d", True), ("Kc", False), ("", False)]
    assert game.table.state().shoe.drawn == 5


def test_a_card_can_be_keyed_after_resume_but_only_when_one_is_due():
    game = Game()
    game.deal("Th 9d Kc ?? resume")
    assert "8s" not in str(game.rule(key_card={"card": "8s"}))
    assert reason(game.rule(key_card={"card": "2c"})) == "RULING_REFUSED"
    assert nets(game.play("stand reveal end")) == {1: 1000}


def test_a_misread_among_the_queued_reads_keeps_its_place():
    game = Game()
    game.deal("halt Th ?? Kc")
    for expected in (["misread"], []):
        reads = {queued.read: pb.FATE_DEAL for queued in game.table.state().queued}
        assert codes(game.rule(resume={"reads": reads})) == expected
        game.rule(key_card={"card": "9d" if expected else "8s"})
    assert game.hands() == {1: "Th Kc", 0: "9d ?"}


def test_the_queue_is_bounded_and_what_overflows_is_still_counted():
    game = Game()
    game.play("halt " + " ".join(DECK * 2))
    state = game.table.state()
    assert (len(state.queued), state.shoe.drawn) == (MAX_QUEUED_READS, 104 - MAX_QUEUED_READS)
    game.play("void")
    assert (game.table.state().shoe.drawn, game.due) == (104, "BETS")


def test_a_void_round_returns_every_stake_and_keeps_its_secrets():
    game = Game({"stray_card": "next_card"}, wallet=True)
    game.deal("8h Ad 8c 7s 1:insure")
    game.wallet()
    game.play("peek split 4d halt 5d")
    assert game.preview(void_round={}).moved == {"EUR": 2500}
    events = game.play("void")
    assert transfers(events) == [
        ("rollback", "w1-back", 1000, False),
        ("rollback", "w2-back", 500, False),
        ("rollback", "w3-back", 1000, True),
    ]
    assert one(events, "round_ended").void and nets(events) == {1: 0}
    assert not any(secret in str(game.events) for secret in ("7s", "4d", "5d"))
    retired = one(game.send(change_shoe={}), "shoe_retired")
    assert (retired.dealt, retired.burned) == (4, 2)


def test_a_void_seat_gets_its_stakes_back_and_the_others_play_on():
    game = Game(wallet=True)
    game.deal("6h Th 9d 5c Kc 8s", bets={1: 1000, 2: 700})
    assert reason(game.rule(void_seat={"seat": 1})) == "RULING_REFUSED"
    game.play("halt")
    assert transfers(game.rule(void_seat={"seat": 1})) == [("rollback", "w1-back", 1000, True)]
    events = game.play("resume stand reveal end")
    assert (nets(events), transfers(events)) == ({1: 0, 2: 700}, [("win", "w2-win0", 1400, True)])


def test_a_settled_round_is_adjusted_and_then_voided_by_compensating_entries():
    game = Game(wallet=True)
    result = one(game.deal(WON), "round_ended")
    adjust = {"round": result.round, "wager": "t-a-1-w1", "payout": 2500}
    assert reason(game.rule(adjust=adjust)) == "NOT_FOUND"
    events = game.rule(adjust=adjust, standing=result)
    assert transfers(events) == [("rollback", "w1-win0-back", 2000, False), ("win", "w1-win1", 2500, True)]
    amended = one(events, "round_amended")
    assert (amended.before, amended.after.seats[0].net, amended.after.revision) == (result, 1500, 1)

    events = game.rule(void_settled={"round": result.round}, standing=amended.after)
    assert transfers(events) == [
        ("rollback", "w1-win1-back", 2500, False),
        ("rollback", "w1-back", 1000, True),
    ]
    after = one(events, "round_amended").after
    assert (after.void, after.seats[0].net, fill(game.table.state()).last_result) == (True, 0, after)
    for again in ({"adjust": adjust}, {"void_settled": {"round": result.round}}):
        assert reason(game.rule(standing=after, **again)) == "RULING_REFUSED"


def test_a_large_ruling_waits_for_a_different_supervisor():
    game = Game(limits=[EUR | {"second_supervisor_above": 500}])
    result = one(game.deal(WON), "round_ended")
    adjust = {"round": result.round, "wager": "t-a-1-w1"}
    assert not game.preview(adjust=adjust | {"payout": 2500}, standing=result).needs_second_supervisor
    events = game.rule(adjust=adjust | {"payout": 1499}, standing=result)
    assert kinds(events) == ["ruling_proposed"]
    approve = {"proposal": events[0].ruling_proposed.id}
    assert reason(game.rule(supervisor="Sue", approve=approve)) == "RULING_REFUSED"
    events = game.rule(supervisor="sam", approve=approve)
    made = one(events, "ruling_made")
    assert (made.ruling.supervisor, made.approved_by) == ("sue", "sam")
    assert one(events, "round_amended").after.seats[0].paid == 1499
    assert reason(game.rule(supervisor="sam", approve=approve)) == "NOT_FOUND"


def test_another_ruling_drops_a_proposal():
    game = Game(limits=[EUR | {"second_supervisor_above": 0}])
    proposal = one(game.deal("Th halt void"), "ruling_proposed")
    game.play("resume halt")
    assert reason(game.rule(supervisor="sam", approve={"proposal": proposal.id})) == "NOT_FOUND"


@pytest.mark.parametrize("change", [{"supervisor": ""}, {"reason": " "}, {"reason": "x" * 501}])
def test_a_ruling_says_who_and_why(change):
    ruling = {"supervisor": "sue", "reason": "seen", "halt": {}} | change
    assert reason(Game().send(rule={"ruling": ruling})) == "BAD_REQUEST"


def test_a_ruling_meant_for_an_earlier_round_is_refused():
    game = Game()
    game.deal(WON)
    ruling = {"supervisor": "sue", "reason": "seen", "halt": {}}
    assert reason(game.send(rule={"ruling": ruling, "round": "t-a-1"})) == "WRONG_ROUND"


def test_a_gap_during_another_halt_is_one_slip_that_the_resume_names():
    game = Game({"decks": 1})
    game.deal("Th 9d Kc 8s halt")
    assert "missed a card" not in str(game.preview(resume={}))
    events = game.play("gap")
    events += game.rule(correct_card={"read": game.read_of("Kc"), "card": "8s"})
    assert codes(events + game.play("gap")) == ["reader_gap", "impossible_card"]
    assert "missed a card" in str(game.preview(resume={}))
    game.rule(resume={}, answers=game.table.state().halt.id)
    game.play("halt")
    assert "missed a card" not in str(game.preview(resume={}))
    assert codes(game.play("gap")) == ["reader_gap"]
