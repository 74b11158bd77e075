"""Seats, bets, limits and the timers of the players."""

import pytest

from cutcard import v1 as pb
from tests.table.game import EUR, TIMERS, Game, kinds, nets, of, one, reason


def ready(game, player):
    return game.send(ready={"round": game.table.round_id, "player": player})


def taken(game):
    return {seat.seat: seat.player for seat in game.table.state().seats}


def test_the_betting_timer_runs_from_the_first_bet_and_stops_with_the_last():
    game = Game()
    assert game.table.timer is None
    assert one(game.bet(1), "due").deadline_ms == game.now_ms + 15_000
    timer = game.table.timer
    game.now_ms += 5000
    game.bet(2)
    game.bet(1, 500)
    assert game.table.timer == timer and timer.game
    for seat in (1, 2):
        game.send(cancel_bet={"round": game.table.round_id, "seat": seat, "player": f"p{seat}"})
    assert (game.table.timer, game.table.due.deadline_ms) == (None, 0)
    assert game.apply(timeout={"timer": timer.id}) == []
    game.bet(5)
    assert one(game.wait(), "betting_closed").seats == [5]
    assert reason(game.bet(2)) == "NOT_DUE"


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"seat": 8}, "UNKNOWN_SEAT"),
        ({"seat": 2, "player": "p1"}, "SEAT_TAKEN"),
        ({"amount": 99}, "OUTSIDE_LIMITS"),
        ({"amount": 100_001}, "OUTSIDE_LIMITS"),
        ({"perfect_pairs": -1}, "OUTSIDE_LIMITS"),
        ({"twenty_one_plus_three": 1001}, "OUTSIDE_LIMITS"),
        ({"currency": "JPY", "amount": 4999}, "OUTSIDE_LIMITS"),
        ({"currency": "JPY", "amount": 5000, "perfect_pairs": 1}, "OUTSIDE_LIMITS"),
        ({"currency": "JPY", "amount": 10**11 + 1}, "OUTSIDE_LIMITS"),
        ({"currency": "USD"}, "WRONG_CURRENCY"),
        ({"round": "t-a-0"}, "WRONG_ROUND"),
        ({"player": ""}, "BAD_REQUEST"),
        ({"by_dealer": True}, "FORBIDDEN"),
    ],
)
def test_a_bad_bet_leaves_the_one_before_standing(change, why):
    game = Game(limits=[EUR | {"min_bet": 100}, {"currency": "JPY", "min_bet": 5000, "max_bet": 2**62}])
    game.bet(1)
    game.bet(2)
    before = game.table.state()
    assert reason(game.bet(**change)) == why
    assert game.table.state() == before


def test_betting_closes_early_once_every_seated_player_is_ready():
    game = Game()
    game.send(take_seat={"seat": 7, "player": "watcher"})
    game.bet(1)
    game.bet(2, player="p1")
    assert [change.seat for change in of(ready(game, "p1"), "seat_changed")] == [1, 2]
    game.bet(1, 2000)
    ready(game, "watcher")
    assert game.due == "BETS"
    assert reason(ready(game, "stranger")) == "NOT_YOUR_SEAT"
    assert one(ready(game, "p1"), "betting_closed").seats == [1, 2]


def test_leaving_cancels_a_bet_but_a_dealt_hand_is_played_out():
    game = Game()
    game.bet(2)
    assert one(game.send(leave_seat={"seat": 2, "player": "p2"}), "wager").state == pb.WAGER_STATE_REFUNDED
    game.deal("Th 9d Kc 8s")
    assert reason(game.send(leave_seat={"seat": 1, "player": "p2"})) == "NOT_YOUR_SEAT"
    game.send(leave_seat={"seat": 1, "player": "p1"})
    assert taken(game) == {1: "p1"}
    assert nets(game.play("reveal end")) == {1: 1000}
    assert taken(game) == {}


def test_an_idle_seat_is_freed_and_one_that_plays_is_not():
    game = Game(timers=TIMERS | {"idle_seat_ms": 60_000})
    game.send(take_seat={"seat": 3, "player": "idler"})
    assert (game.table.timer.duration_ms, game.table.timer.game) == (60_000, False)
    assert one(game.wait(), "seat_changed").cause == "idle"

    game.send(take_seat={"seat": 3, "player": "idler"})
    game.deal("Th 9d Kc 8s stand reveal")
    game.now_ms += 60_000
    game.play("end")
    assert taken(game) == {1: "p1"}


def test_a_late_tap_never_lands_on_the_next_hand():
    game = Game()
    game.deal("2h 9d 3c 8s")
    prompt = game.table.due.prompt
    assert reason(game.decide("hit", player="p2")) == "NOT_YOUR_SEAT"
    game.play("hit 4d")
    assert reason(game.decide("hit", prompt=prompt)) == "STALE_PROMPT"
    assert (game.table.due.choices, game.table.due.total) == ([pb.CHOICE_HIT, pb.CHOICE_STAND], 9)


def test_offers_close_on_the_last_answer_or_the_timer():
    game = Game({"preset": "american"})
    game.deal("Ah 9h Ad Kc 9c 7s", bets={1: 1000, 2: 1000})
    assert [list(offers.offers) for offers in game.table.due.offers] == [
        [pb.OFFER_INSURANCE, pb.OFFER_EVEN_MONEY],
        [pb.OFFER_INSURANCE],
    ]
    timer = game.table.timer
    assert [offers.seat for offers in one(game.play("1:even_money"), "due").offers] == [2]
    assert game.table.timer == timer
    assert kinds(game.wait()) == ["offers_closed", "due"]
    assert game.due == "PEEK"


def test_with_timers_off_the_dealer_enters_everything_and_chips_need_no_wallet():
    game = Game(timers={}, dealer_entry=True, wallet=True)
    assert reason(game.act("close_betting")) == "NOT_DUE"
    wager = one(game.bet(4, player="", by_dealer=True), "wager")
    assert (wager.state, wager.by_dealer, game.table.timer) == (pb.WAGER_STATE_CONFIRMED, True, None)
    game.act("close_betting")
    game.play("6h Ad 5c 7s close_offers peek")
    assert reason(game.decide("double", player="")) == "BAD_REQUEST"
    assert one(game.decide("double", player="", by_dealer=True), "decided").by_dealer
    assert nets(game.play("9s reveal end")) == {4: 2000}
    assert (of(game.events, "transfer"), taken(game)) == ([], {})
