"""Ids and transfers after records have been lost."""

from cutcard import v1 as pb
from cutcard.table import HELD, Table
from tests.table.game import Game, of, one, settings, transfers

WIN = "Th 9d Kc 8s stand reveal end"


def held(events):
    parked = of(events, "transfer_parked")
    assert {each.cause for each in parked} <= {HELD}
    return [each.transfer for each in parked]


def ids(events):
    named = [each.round for each in of(events, "round_opened")] + [e.shoe for e in of(events, "shoe_loaded")]
    return {*named, *(each.id for each in of(events, "transfer"))}


def test_two_starts_from_the_same_records_share_no_new_id():
    def go_on(nonce):
        game = Game(wallet=True)
        game.start(nonce=nonce)
        before = game.sequence
        game.deal(WIN)
        game.deal(WIN)
        game.send(change_shoe={})
        return ids([event for _, events in game.records[before:] for event in events])

    first, second = go_on("01"), go_on("02")
    assert (len(first), first & second) == (8, set())
    assert {"t-a-1-01-w1", "t-a-1-01-w1-win0", "t-a01-2", "t-a01-2-w1", "t-a01-s2"} < first


def test_a_stake_made_before_a_start_is_paid_under_one_id_whatever_the_start():
    def finish(nonce):
        game = Game(wallet=True)
        game.deal("Th 9d Kc 8s stand reveal")
        game.start(nonce=nonce)
        return transfers(game.play("end"))

    assert finish("01") == finish("02") == [("win", "w1-win0", 2000, True)]


def test_engine_1_has_no_random_part_and_holds_nothing():
    game = Game(wallet=True, engine=1)
    game.deal("Th")
    game.start("b", nonce="01")
    assert not held(game.play("void"))
    game.send(change_shoe={})
    assert game.table.round_id == "t-b-2"


def test_whatever_ends_the_restored_round_its_transfers_are_held():
    for ending, kind in (("void", "rollback"), ("resume stand reveal end", "win")):
        game = Game(wallet=True)
        game.deal("Th 9d Kc 8s")
        game.start("b")
        assert "held" in str(game.preview(void_round={}).lines)
        events = game.play(ending)
        assert held(events) == of(events, "transfer")
        assert [each[0] for each in transfers(events)] == [kind]


def test_a_round_that_the_release_opened_is_held_too():
    game = Game(wallet=True, engine=1)
    game.deal("Th")
    game.settings = settings(wallet=True)
    game.start("b")
    assert len(held(game.play("void"))) == 1


def test_leaving_a_restored_table_sends_nothing_without_a_ruling():
    game = Game(wallet=True)
    game.bet()
    game.wallet()
    game.start("b")
    events = game.send(leave_seat={"seat": 1, "player": "p1"})
    assert [each.kind for each in held(events)] == [pb.TRANSFER_KIND_ROLLBACK]


def test_a_new_stake_in_the_restored_round_is_debited_at_once():
    game = Game(wallet=True)
    game.deal("6h 9d 5c 8s")
    game.start("b")
    events = game.play("resume double")
    assert ([each[0] for each in transfers(events)], held(events)) == (["debit"], [])


def test_what_the_restored_outbox_owes_is_held():
    game = Game(wallet=True)
    owed = of(game.deal(WIN), "transfer")
    assert game.table.would_hold(pb.Start(lineage="b", settings=game.settings))
    assert not game.table.would_hold(pb.Start(lineage="a", settings=game.settings))
    assert held(game.start("b", owed=owed)) == owed


def test_amendments_are_held_for_rounds_from_before_the_restore_and_no_others():
    game = Game(wallet=True)
    earlier = one(game.deal(WIN), "round_ended")
    game.deal("Th 9d Kc 8s")
    game.start("b")
    restored = one(game.play("resume stand reveal end"), "round_ended")
    game.send(change_shoe={})
    events = game.deal(WIN)
    assert not held(events)
    game.table = Table.restore("t", game.table.snapshot())
    for result, count in ((earlier, 2), (restored, 2), (one(events, "round_ended"), 0)):
        voided = game.rule(void_settled={"round": result.round}, standing=result)
        assert (len(transfers(voided)), len(held(voided))) == (2, count)
