"""Bets behind, deciding ahead, tips, video lag and a round's caps. tests/cases has the worked rounds."""

import pytest

from cutcard import v1 as pb
from cutcard.table import Table
from tests.table.crowd.crowd import BEHIND, COMMON, OUTSIDERS, Crowd, crowd_nets, message, seen_by, told
from tests.table.game import EUR, TIMERS, kinds, nets, of, one, reason, transfers


def test_a_follow_that_is_refused_or_late_is_not_followed():
    game = Crowd(BEHIND, wallet=True, timers=TIMERS | {"follow_ms": 700})
    for name in ("paid", "broke", "slow"):
        game.behind(name)
    game.deal("6h 9d 5c 8s double")
    game.answer_for("p1")
    assert (game.due, game.table.timer.duration_ms) == ("WALLET", 700)
    game.answer_for("paid")
    game.answer_for("broke", debited=False)
    assert [kind for kind, *_ in transfers(game.wait())] == ["rollback"]
    assert crowd_nets(game.play("Td reveal end")) == {"paid": 1000, "broke": 500, "slow": 500}


def test_no_follow_is_confirmed_once_the_hole_card_is_on_show():
    game = Crowd(BEHIND, wallet=True)
    game.behind("ann")
    game.deal("6h 9d 5c 8s double")
    game.answer_for("p1")
    assert [wager.state for wager in told(game.act("reveal"), "wager")] == [pb.WAGER_STATE_FAILED]


def test_only_the_timer_or_the_dealer_closes_the_betting():
    game = Crowd(BEHIND)
    game.bet()
    game.send(ready={"round": game.table.round_id, "player": "p1"})
    assert game.due == "BETS"
    game.wait()
    assert game.due == "CARD"


def test_with_only_bets_behind_they_go_back_and_the_betting_opens_again():
    game = Crowd(BEHIND)
    game.behind("ann", 3)
    assert told(game.wait(), "wager")[0].reason == "the seat had no bet"
    assert (game.due, game.table.has_stakes) == ("BETS", False)


def test_what_a_bet_behind_may_not_be():
    game = Crowd(BEHIND)
    game.bet()
    game.behind("ann", 2)
    assert "player's own" in message(game.behind("p1"))
    assert "cannot take it" in message(game.bet(2, player="ann"))
    assert "no side bets" in message(game.join("bo", seat=1, behind={}, perfect_pairs=10))
    game.deal("Th 9d 5c 8s")
    assert reason(game.decide("hit", player="ann")) == "NOT_YOUR_SEAT"
    assert "no seats" in message(Crowd(COMMON).send(take_seat={"seat": 1, "player": "ann"}))


def test_a_player_with_a_seat_and_a_bet_behind_has_one_last_transfer():
    game = Crowd(BEHIND, wallet=True)
    game.behind("p2")
    events = game.deal("Th Ts 9d Kc Kd 8s stand stand reveal end", {1: 1000, 2: 1000})
    own = [(each.amount, each.round_closed) for each in of(events, "transfer") if each.player == "p2"]
    assert own == [(1000, False), (2000, True)]


@pytest.mark.parametrize(
    ("rules", "caps", "bet", "named"),
    [
        (
            BEHIND,
            {"max_behind_seat": 1000},
            {"seat": 1, "behind": {}},
            "behind seat 1 would pass their limit of 10.00",
        ),
        (COMMON, {"max_side_bet_total": 250}, {"perfect_pairs": 100}, "would pass their limit of 2.50"),
        # Two stakes that win 1:1, insurance beside a Charlie, and 25:1.
        (COMMON, {"max_round_payout": 2 * (2750 + 260)}, {"perfect_pairs": 10}, "its limit of 60.20"),
        (COMMON, {}, {}, "its limit of 2 players"),
    ],
)
def test_a_bet_past_a_cap_is_refused_by_name_until_there_is_room(rules, caps, bet, named):
    game = Crowd(rules, limits=[EUR | caps], max_players=0 if caps else 2)
    for name in ("ann", "bo", "bo"):
        assert not of(game.join(name, **bet), "refused")
    events = game.join("cy", **bet)
    assert reason(events) == "OUTSIDE_LIMITS" and named in message(events)
    game.send(cancel_bet={"round": game.table.round_id, "seat": bet.get("seat", 0), "player": "ann"})
    assert not of(game.join("cy", **bet), "refused")


TWO_SEATS = {1: 1000, 2: 1000}


def test_a_decision_ahead_is_secret_and_gives_what_it_would_in_turn():
    plain, game = Crowd(wallet=True), Crowd(wallet=True)
    for each in (plain, game):
        each.deal("Th 6h 9d Kc 5c 8s", TWO_SEATS)
    for choice in ("hit", "unspecified", "double"):
        events = game.ahead(2, choice)
        assert kinds(events) == ["player_event"]
        assert not any(seen_by(viewer, events) for viewer in OUTSIDERS)
    assert game.table.state() == plain.table.state()
    assert (
        transfers(game.play("stand"))
        == transfers(plain.play("stand double"))
        == [("debit", "w3", 1000, False)]
    )
    assert reason(game.ahead(2, "stand")) == "NOT_DUE"
    for each in (plain, game):
        each.wallet()
        assert nets(each.play("Td reveal end")) == {1: 1000, 2: 2000}


def test_a_decision_ahead_must_be_legal_and_a_first_one():
    game = Crowd()
    game.deal("5h 6h 9d 4c Tc 8s", TWO_SEATS)
    assert reason(game.ahead(2, "split")) == "ILLEGAL_CHOICE"
    game.play("hit 2c")
    assert reason(game.ahead(1, "stand")) == "NOT_DUE"


@pytest.mark.parametrize(("corrected", "dropped"), [("6h", True), ("9d", True), ("Th", False)])
def test_a_correction_drops_a_decision_ahead_that_rested_on_the_card(corrected, dropped):
    game = Crowd()
    game.deal("Th 6h 9d Kc 5c 8s", TWO_SEATS)
    game.ahead(2, "hit")
    game.play("halt")
    assert (
        bool(told(game.rule(correct_card={"read": game.read_of(corrected), "card": "7d"}), "chosen"))
        == dropped
    )
    game.play("resume stand")
    assert game.due == ("DECISION" if dropped else "CARD")


def test_a_tip_holds_nobody_up_and_is_no_part_of_the_round():
    game = Crowd(wallet=True, limits=[EUR | {"min_tip": 50, "max_tip": 500}])
    game.deal("Th 9d Kc 8s")
    assert "0.50 EUR to 5.00" in message(game.send(tip={"player": "ann", "amount": 501}))
    (debit,) = of(game.send(tip={"player": "ann", "amount": 100}), "transfer")
    assert (debit.round, debit.round_closed) == (debit.id, False)
    game.play("stand reveal end")
    game.table = Table.restore("t", game.table.snapshot())
    assert [(each.amount, each.round_closed) for each in of(game.wallet(), "transfer")] == [(0, True)]
    result = one(game.deal("Th 9d Kc 8s stand reveal end"), "round_ended")
    assert list(result.tips) == [pb.TipTotal(dealer="dee", currency="EUR", tips=1, amount=100)]
    assert result.seats[0].staked == 1000
    assert "takes no tips" in message(Crowd().send(tip={"player": "ann", "amount": 100}))


def test_video_lag_holds_each_window_open_past_its_countdown():
    game = Crowd(timers=TIMERS | {"video_lag_ms": 1500})
    game.bet()
    for timer, then in (
        ("betting_ms", "timeout Th Ad 6c 8s"),
        ("offers_ms", "timeout peek"),
        ("decision_ms", ""),
    ):
        due = game.table.due
        assert (due.countdown_ms - game.now_ms, due.deadline_ms - due.countdown_ms) == (TIMERS[timer], 1500)
        assert game.table.timer.duration_ms == TIMERS[timer] + 1500
        game.play(then)
