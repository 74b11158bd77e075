"""Free stakes at the wallet, and the odds of engine 1. tests/cases has the payouts."""

from cutcard import v1 as pb
from cutcard.blackjack.side_bets import built_in
from cutcard.table import side_bets_of
from tests.table.game import Game, of, one, transfers

FREE = {"free_double": True, "free_split": True, "double_after_split": True}


def test_the_wallet_is_not_asked_for_a_free_stake_and_gets_one_win():
    game = Game(FREE, wallet=True)
    game.deal("8h 9d 8c 8s")
    assert list(game.table.due.free_choices) == [pb.CHOICE_SPLIT]
    events = game.play("split 9h 3c stand double Td reveal")
    assert not of(events, "transfer") and not of(events, "wager")
    events = game.play("end")
    [seat] = one(events, "round_ended").seats
    assert [(hand.stake, hand.free_stake) for hand in seat.hands] == [(1000, 0), (0, 2000)]
    assert [(p.outcome, p.amount, p.free_win) for p in seat.payouts] == [(pb.OUTCOME_PUSH, 3000, 2000)]
    assert transfers(events) == [("win", "w1-win0", 3000, True)]


def test_settings_that_name_no_side_bet_keep_the_released_odds(monkeypatch):
    monkeypatch.setitem(built_in.BUILT_IN, "21+3", built_in.BUILT_IN["hot_3"])
    assert {name: [line.odds for line in bet.lines] for name, bet in side_bets_of(pb.Settings()).items()} == {
        "perfect_pairs": [25, 12, 6],
        "21+3": [100, 40, 30, 10, 5],
    }
