"""Rulings on one player of a crowd, or on everyone on a hand."""

import pytest

from cutcard.table import PAGE
from tests.table.crowd.crowd import BEHIND, COMMON, Crowd, crowd_nets, message, told
from tests.table.game import EUR, kinds, nets, of, one, reason


@pytest.mark.parametrize(
    ("named", "seats", "crowd"),
    [
        ({"player": "ann"}, {1: 1000, 2: 1000}, {"ann": 0, "bo": 500}),
        ({"seat": 1}, {1: 0, 2: 1000}, {"ann": 0, "bo": 0}),
        ({"player": "p1"}, {1: 0, 2: 1000}, {"ann": 0, "bo": 0}),
    ],
)
def test_a_void_takes_one_bet_behind_or_the_seat_with_all_of_them(named, seats, crowd):
    game = Crowd(BEHIND)
    game.behind("ann")
    game.behind("bo")
    game.deal("Th Ts 9d Kc Kd 8s stand stand halt", {1: 1000, 2: 1000})
    game.rule(void_seat=named)
    events = game.play("resume reveal end")
    assert (nets(events), crowd_nets(events)) == (seats, crowd)


def test_a_correction_names_who_decided_on_the_card_and_goes_through_once_they_are_void():
    game = Crowd(COMMON)
    game.begin("Th 9d 4s Kc ann:hit bo:hit cy:stand 6h ann:stand bo:stand halt", "ann", "bo", "cy")
    correction = {"read": game.read_of("6h"), "card": "2h"}
    assert "decisions by ann, bo rested on" in message(game.rule(correct_card=correction))
    assert "2 players are out of the round." in game.preview(void_seat={"path": "HS"}).lines
    game.rule(void_seat={"path": "HS"})
    assert list(one(game.rule(correct_card=correction), "round_mended").common.cards) == ["Th", "4s", "2h"]
    assert crowd_nets(game.play("resume reveal end")) == {"ann": 0, "bo": 0, "cy": -500}


def test_a_correction_names_only_a_few_of_many_and_counts_an_open_steps_decisions():
    game, names = Crowd(COMMON), [f"n{n:02}" for n in range(13)]
    game.begin("Th 9d 4s Kc " + " ".join(f"{name}:hit" for name in names[:12]) + " halt", *names)
    assert "n09 and 2 more rested" in message(
        game.rule(correct_card={"read": game.read_of("9d"), "card": "2h"})
    )


def test_a_correction_names_a_bet_behind_that_insured():
    game = Crowd(BEHIND)
    game.behind("ann")
    game.deal("Th Ad 9c 8s ann:insure halt")
    assert "by ann rested" in message(game.rule(correct_card={"read": game.read_of("Ad"), "card": "2h"}))


def test_voiding_the_last_to_decide_closes_the_step():
    game = Crowd(COMMON)
    game.begin("Th 9d 4s Kc ann:hit halt", "ann", "bo")
    assert reason(game.rule(void_seat={"player": "cy"})) == "RULING_REFUSED"
    game.rule(void_seat={"player": "bo"})
    game.play("resume")
    assert game.due == "CARD"


def settled(*others, **options):
    game = Crowd(COMMON, wallet=True, **options)
    game.begin("Th 9d 4s 8c ann:hit timeout", "ann", "bo", *others)
    game.catch_up()
    game.play("6h ann:stand reveal end")
    game.catch_up()
    return game, game.standing()


def test_an_amendment_carries_only_the_positions_that_it_changes():
    game, standing = settled("cy")
    events = game.rule(void_settled={"round": standing.round, "player": "ann"}, standing=standing)
    assert [(each.before.net, each.after.net) for each in told(events, "amended")] == [(500, 0)]
    after = one(events, "round_amended").after
    assert (after.crowd[0].paid, after.crowd[0].void_positions, after.void) == (500, 1, False)
    assert not after.positions and {each.player for each in of(events, "transfer")} == {"ann"}


def test_everyone_on_a_hand_is_adjusted_a_page_at_a_time():
    game, standing = settled(*(f"n{n}" for n in range(PAGE)))
    ruling = {"round": standing.round, "path": "S", "hand": 1, "percent": 100}
    first = game.rule(adjust_hand=ruling, standing=standing)
    assert one(first, "ruling_made").effect.lines == [
        "Path S, 251 players, hand 1: each wager returns 100% of its stake.",
        "On 251 wagers of players with no seat, 1,255.00 EUR comes back in place of 0.00 EUR.",
    ]
    assert len(told(first, "amended")) == PAGE and game.table.snapshot() is None
    amended = one(game.catch_up(), "round_amended")
    assert (amended.first_sequence, amended.after.crowd[0].paid) == (game.sequence - 1, 1000 + 125_500)


def test_a_proposal_on_one_player_lapses_only_with_that_players_payout():
    game, standing = settled(limits=[EUR | {"second_supervisor_above": 400}])
    wagers = {each.player: each.payouts[0].wager.id for each in standing.positions}
    game.rule(void_settled={"round": standing.round, "player": "ann"}, standing=standing)
    for player, payout, lapses in (("bo", 1, False), ("ann", 999, True)):
        adjust = {"round": standing.round, "wager": wagers[player], "payout": payout}
        assert ("proposal_closed" in kinds(game.rule(adjust=adjust, standing=standing))) == lapses
