"""Changing a bet, late and refused stakes, leaving, and what the service says of a player."""

import random

import pytest

from cutcard import v1 as pb
from cutcard.table import Table
from tests.table.game import EUR, Game, kinds, nets, of, one, reason, transfers

USD = EUR | {"currency": "USD"}
NORTH = {"player": "p1", "operator": "north", "session": "s1"}


def stakes(game):
    wagers = [wager for seat in game.table.state().seats for wager in seat.wagers]
    return sorted((wager.amount, wager.state == pb.WAGER_STATE_CONFIRMED) for wager in wagers)


def bet_as(game, bettor, amount=1000, **more):
    request = {"round": game.table.round_id, "seat": 1, "player": "p1", "amount": amount} | more
    return game.apply(command={"place_bet": request}, bettor=bettor)


def confirm_all(game):
    while game.table.pending_debits():
        game.wallet()


def test_a_refused_raise_leaves_the_bet_and_its_side_bet_standing():
    game = Game(wallet=True)
    game.bet(perfect_pairs=100)
    confirm_all(game)
    assert transfers(game.bet(amount=2000, perfect_pairs=100)) == [("debit", "w3", 2000, False)]
    assert not transfers(game.wallet(False, nothing_taken=True))
    assert stakes(game) == [(100, True), (1000, True)]


def test_a_confirmed_raise_returns_the_smaller_stake_and_a_lower_bet_returns_it_at_once():
    game = Game(wallet=True)
    game.bet()
    game.wallet()
    game.bet(amount=2000)
    assert transfers(game.wallet()) == [("rollback", "w1-back", 1000, False)]
    assert transfers(game.bet(amount=500)) == [
        ("rollback", "w2-back", 2000, False),
        ("debit", "w3", 500, False),
    ]


def test_a_raise_that_needs_the_first_stake_is_asked_for_again_behind_its_rollback():
    game = Game(wallet=True)
    game.bet()
    game.wallet()
    assert one(game.bet(amount=2000), "transfer").replaced_amount == 1000
    again = game.wallet(False, nothing_taken=True, needs_replaced_stake=True)
    assert transfers(again) == [("rollback", "w1-back", 1000, False), ("debit", "w3", 2000, False)]
    game.wallet()
    assert stakes(game) == [(2000, True)]


@pytest.mark.parametrize("seed", range(40))
def test_however_bets_change_the_wallet_holds_just_what_rides_and_each_round_is_closed(seed):
    game, chance = Game(wallet=True, limits=(EUR, USD)), random.Random(seed)
    for _ in range(12):
        if (pending := game.table.pending_debits()) and chance.random() < 0.6:
            answer = {"wager": chance.choice(pending).id, "debited": chance.random() < 0.6}
            game.apply(wallet_answer=answer | {"needs_replaced_stake": chance.random() < 0.3})
        else:
            side, currency = chance.choice((0, 10, 20)), chance.choice(("EUR", "EUR", "EUR", "USD"))
            bettor = NORTH | {"close_rounds": True}
            bet_as(game, bettor, chance.choice((100, 200, 300)), perfect_pairs=side, currency=currency)
    game.deal(bets={2: 100})

    held, last = {}, {}
    for transfer in of(game.events, "transfer"):
        last[transfer.player, transfer.currency] = transfer
        if transfer.kind == pb.TRANSFER_KIND_DEBIT:
            held[transfer.id] = transfer.amount
        elif transfer.kind == pb.TRANSFER_KIND_ROLLBACK:
            del held[transfer.reference]
    riding = [wager for seat in game.table.state().seats for wager in seat.wagers]
    assert held == {wager.id: wager.amount for wager in riding}
    assert len({(wager.seat, wager.kind) for wager in riding}) == len(riding)
    in_play = {(wager.player, wager.currency) for wager in riding}
    assert len(in_play) == len({wager.seat for wager in riding if wager.kind == pb.WAGER_KIND_BET})
    assert {purse for purse, transfer in last.items() if not transfer.round_closed} == in_play


def test_a_bet_just_before_the_timer_gets_the_wallets_time():
    game = Game(wallet=True)
    game.bet()
    game.wait()
    assert (game.due, game.table.timer.duration_ms) == ("WALLET", 3000)
    assert reason(game.bet(2)) == "NOT_DUE"
    assert one(game.wallet(), "betting_closed").seats == [1]


@pytest.mark.parametrize(
    ("play", "after"), [("6s 9d 5h 8c double", "CARD"), ("6s Ad 5h 8c 1:insure", "PEEK")]
)
def test_so_does_a_later_stake(play, after):
    game = Game(wallet=True)
    game.deal(f"{play} timeout")
    assert (game.due, game.table.timer.duration_ms) == ("WALLET", 3000)
    assert one(game.wallet(), "wager").state == pb.WAGER_STATE_CONFIRMED and game.due == after


def test_a_player_whom_the_wallet_refuses_loses_the_seat_and_one_who_is_short_does_not():
    game = Game(wallet=True)
    game.bet()
    assert not of(game.wallet(False, nothing_taken=True), "seat_changed")
    game.bet()
    assert one(game.wallet(False, nothing_taken=True, player_refused=True), "seat_changed").cause == "refused"
    assert not game.table.state().seats


def test_a_ruling_frees_a_seat_at_once_or_when_its_hand_has_been_played():
    game = Game(wallet=True)
    game.bet()
    game.wallet()
    freed = game.rule(free_seat={"seat": 1})
    assert one(freed, "seat_changed").cause == "ruling" and transfers(freed)[0][:3] == (
        "rollback",
        "w1-back",
        1000,
    )
    assert reason(game.rule(free_seat={"seat": 1})) == "RULING_REFUSED"
    game.deal("Ts 9d Kh 8c")
    assert one(game.rule(free_seat={"seat": 1}), "decided").choice == pb.CHOICE_STAND
    assert nets(game.play("reveal end")) == {1: 1000} and not game.table.state().seats


def test_nobody_waits_for_a_player_who_has_left():
    game = Game()
    game.deal("2s Td Ah 3s Kd 8c 2:decline", bets={1: 1000, 2: 1000})
    assert "offers_closed" in kinds(game.send(leave_seat={"seat": 1, "player": "p1"}))
    assert one(game.play("peek"), "decided").choice == pb.CHOICE_HIT
    assert one(game.play("Ts"), "decided").choice == pb.CHOICE_STAND
    assert (game.due, game.table.due.seat) == ("DECISION", 2)


def test_the_round_is_closed_in_each_currency():
    game = Game(wallet=True, limits=(EUR, USD))
    game.bet(2, player="p1", currency="USD")
    game.deal("Ts Td 9d Kh Kd 8c stand")
    game.decide("stand", player="p1")
    assert [closed for *_, closed in transfers(game.play("reveal end"))] == [True, True]


@pytest.mark.parametrize("close_rounds", [True, False])
def test_a_round_whose_only_bet_was_cancelled_is_closed_where_the_wallet_can(close_rounds):
    game = Game(wallet=True)
    bet_as(game, NORTH | {"close_rounds": close_rounds})
    game.wallet()
    game.send(cancel_bet={"round": game.table.round_id, "seat": 1, "player": "p1"})
    game.table = Table.restore("t", game.table.snapshot())
    assert transfers(game.rule(pause={})) == [("close", "w1-close", 0, True)] * close_rounds


def test_every_stake_and_transfer_keeps_the_operator_and_the_session_of_its_bet():
    game = Game(wallet=True)
    bet_as(game, NORTH)
    game.wallet()
    game.act("close_betting")
    game.play("6s 9d 5h 8c double")
    game.wallet()
    result = one(game.play("Ts reveal end"), "round_ended")
    game.rule(void_settled={"round": result.round}, standing=result)
    tied = of(game.events, "wager") + of(game.events, "transfer")
    assert {(each.operator, each.session) for each in tied} == {("north", "s1")}
    assert result.seats[0].operator == "north"


def test_the_narrowest_limits_hold():
    game = Game(limits=(EUR, USD))
    own = [{"currency": "USD", "min_bet": 500}, {"currency": "USD", "max_bet": 900, "max_side_bet": 50}]
    bettor = NORTH | {"currencies": ["USD"], "limits": own}
    assert reason(bet_as(game, bettor, 600, currency="EUR")) == "WRONG_CURRENCY"
    for asked in ({"amount": 499}, {"amount": 901}, {"amount": 900, "perfect_pairs": 51}):
        assert reason(bet_as(game, bettor, **asked)) == "OUTSIDE_LIMITS"
    assert {wager.currency for wager in of(bet_as(game, bettor, 900, perfect_pairs=50), "wager")} == {"USD"}


def test_a_blocked_player_plays_the_hand_out_and_stakes_nothing_more():
    game, blocked = Game(), NORTH | {"blocked": True}
    assert reason(bet_as(game, blocked)) == "PLAYER_BLOCKED"
    assert (
        reason(game.apply(command={"take_seat": {"seat": 1, "player": "p1"}}, bettor=blocked))
        == "PLAYER_BLOCKED"
    )
    game.deal("6s Ad 5h 8c")
    insure = {"round": game.table.round_id, "seat": 1, "player": "p1", "offer": pb.OFFER_INSURANCE}
    assert reason(game.apply(command={"answer_offer": insure}, bettor=blocked)) == "PLAYER_BLOCKED"
    game.play("1:decline peek")
    double = {"prompt": game.table.due.prompt, "player": "p1", "choice": pb.CHOICE_DOUBLE}
    assert reason(game.apply(command={"decide": double}, bettor=blocked)) == "PLAYER_BLOCKED"
    assert of(game.play("hit"), "decided")
