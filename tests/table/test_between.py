"""Dealers, shoes, settings, status and restarts."""

import pytest

from cutcard import v1 as pb
from cutcard.errors import CutcardError
from cutcard.table import Table
from tests.table.game import Game, kinds, nets, of, one, reason, settings

ROUND = "Th 9d Kc 8s stand reveal end"


def test_a_new_table_asks_for_a_dealer_a_shoe_and_the_burn():
    game = Game(ready=False, burn_cards=2)
    asked = [game.due]
    for step in ({"sign_in": {"dealer": "dee"}}, {"change_shoe": {}}):
        game.send(**step)
        asked.append(game.due)
    prompt = game.table.due.prompt
    assert one(game.card("2c"), "due").prompt != prompt
    opened = one(game.card("3c"), "round_opened")
    assert [*asked, game.due] == ["SIGN_IN", "SHOE", "BURN", "BETS"]
    assert (opened.round, opened.shoe, opened.dealer) == ("t-a-1", "t-a-s1", "dee")


def test_nothing_is_taken_before_the_start():
    assert reason(Table("t").apply(pb.Input(sequence=1, command={"change_shoe": {}}))) == "UNAVAILABLE"


def test_a_new_dealer_takes_over_after_the_round_and_burns():
    game = Game(burn_cards=1)
    game.card("2c")
    game.deal("Th 9d")
    assert game.send(sign_in={"dealer": "dan"}) == []
    events = game.play("Kc 8s stand reveal end")
    assert (one(events, "round_ended").dealer, one(events, "dealer_changed").dealer) == ("dee", "dan")
    assert game.due == "BURN"


@pytest.mark.parametrize("source", ["reader", "dealer", "count"])
def test_the_round_with_the_cut_card_is_finished_and_no_other_opens(source):
    game = Game(cut_card_after=2 if source == "count" else 0)
    game.deal("Th 9d")
    if source == "reader":
        game.apply(read={"kind": pb.READ_KIND_CUT_CARD})
    elif source == "dealer":
        game.play("cut_card")
    assert reason(game.send(change_shoe={})) == "NOT_DUE"
    game.play("Kc 8s stand reveal 2c end")
    assert (one(game.events, "cut_card_reached").source, game.due) == (source, "SHOE")
    retired = one(game.send(change_shoe={}), "shoe_retired")
    assert (retired.dealt, retired.burned, retired.left, game.due) == (4, 1, 411, "BETS")


def test_rules_change_at_the_next_round_and_decks_at_the_next_shoe():
    game = Game()
    game.deal("Ah 6d")
    new = settings({"blackjack_pays": "6:5", "decks": 2})
    assert game.apply(configure=new) == []
    events = game.play("Kc Ts reveal end")
    change = one(events, "settings_changed")
    assert nets(events) == {1: 1500}
    assert (change.before, change.after.rules.decks) == (game.settings, 8)
    assert nets(game.deal("Ah 6d Kc Ts reveal end")) == {1: 1200}
    game.table = Table.restore("t", game.table.snapshot())
    assert game.table.latest_settings == new
    events = game.send(change_shoe={})
    assert (one(events, "settings_changed").after, one(events, "shoe_loaded").decks) == (new, 2)


def test_a_round_with_no_bets_gives_way_to_a_change():
    game = Game()
    assert game.apply(configure=game.settings) == []
    assert kinds(game.apply(configure=settings({"soft_17": "hit"}))) == [
        "round_withdrawn",
        "settings_changed",
        "round_opened",
        "due",
    ]
    assert game.table.round_id == "t-a-2"


def test_pause_keeps_the_seats_and_close_clears_the_table():
    game = Game()
    game.deal("Th")
    assert one(game.rule(pause={}), "status_changed").next_status == pb.TABLE_STATUS_PAUSED
    game.play("9d Kc 8s stand reveal end")
    assert (game.due, len(game.table.state().seats), reason(game.bet())) == ("NOTHING", 1, "TABLE_NOT_OPEN")
    assert {"seat_changed", "dealer_changed", "shoe_retired"} < set(kinds(game.rule(close={})))
    game.start()
    assert game.due == "NOTHING"
    game.rule(open={})
    assert game.due == "SIGN_IN"


def test_a_retired_table_finishes_its_round_and_opens_at_the_next_start():
    game = Game()
    game.deal()
    game.apply(retire={})
    assert not game.table.retired
    game.play(ROUND)
    assert game.table.retired and reason(game.rule(open={})) == "RULING_REFUSED"
    game.start()
    assert (game.table.retired, game.due) == (False, "SIGN_IN")


def test_a_restart_gives_the_player_the_whole_time_again():
    game = Game()
    game.deal("Th 9d Kc 8s")
    prompt = game.table.due.prompt
    game.now_ms += 9000
    due = one(game.start(), "due")
    assert (due.prompt, due.deadline_ms) == (prompt, game.now_ms + 10_000)


def test_a_halt_and_its_queue_survive_a_snapshot():
    game = Game(burn_cards=1)
    game.play("call_supervisor 2c")
    before = game.table.state()
    game.table = Table.restore("t", game.table.snapshot())
    assert game.table.state() == before
    game.rule(resume={"reads": {game.read_of("2c"): pb.FATE_DEAL}})
    assert game.due == "BETS"


def test_a_replay_mismatch_halts():
    assert one(Game().start(replay_mismatch="record 9"), "halted").code == "replay_mismatch"


def test_a_restored_backup_reuses_no_id_and_trusts_neither_round_nor_shoe():
    game = Game()
    game.deal("6h 9d 5c 8s")
    events = game.start("b")
    assert one(events, "table_started").restored and one(events, "halted").code == "restored"
    assert one(game.play("resume double"), "wager").id == "t-a-1-b-w2"
    game.play("9s reveal end")
    assert game.due == "SHOE"
    assert of(game.send(change_shoe={}), "round_opened")[0].round == "t-b-2"
    assert one(game.start("c"), "round_withdrawn").round == "t-b-2"


def test_a_snapshot_from_a_newer_version_is_refused():
    with pytest.raises(CutcardError, match="format 99"):
        Table.restore("t", pb.Snapshot(format=99))
