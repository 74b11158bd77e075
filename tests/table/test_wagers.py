"""Stakes and the wallet."""

from cutcard import v1 as pb
from tests.table.game import Game, kinds, nets, of, one, settings, transfers


def test_no_card_is_due_until_the_wallet_has_answered():
    game = Game(wallet=True)
    assert transfers(game.bet(1, perfect_pairs=50)) == [
        ("debit", "w1", 1000, False),
        ("debit", "w2", 50, False),
    ]
    game.act("close_betting")
    game.wallet()
    assert (game.due, [debit.id for debit in game.table.pending_debits()]) == ("WALLET", ["t-a-1-w2"])
    game.wallet()
    events = game.play("Th Td 7c 9s stand reveal end")
    assert transfers(events) == [("win", "w1-win0", 0, False), ("win", "w2-win0", 0, True)]
    assert [win.reference for win in of(events, "transfer")] == ["t-a-1-w1", "t-a-1-w2"]


def test_a_changed_bet_is_a_rollback_and_then_a_new_debit():
    game = Game(wallet=True)
    game.bet()
    assert transfers(game.bet(amount=300)) == [
        ("rollback", "w1-back", 1000, False),
        ("debit", "w2", 300, False),
    ]


def test_the_table_does_not_wait_past_its_timers_and_a_late_debit_is_rolled_back_once():
    game = Game(wallet=True)
    game.bet(1)
    game.wallet()
    game.bet(2)
    timer = game.table.timer
    game.act("close_betting")
    assert game.table.timer == timer
    assert not transfers(game.wait())
    events = game.wait()
    assert transfers(events) == [("rollback", "w2-back", 1000, True)]
    assert one(events, "betting_closed").seats == [1]
    assert game.apply(wallet_answer={"wager": "t-a-1-w2", "debited": True}) == []


def test_a_failed_bet_takes_its_side_bet_with_it_and_betting_opens_again():
    game = Game(wallet=True, timers={"wallet_ms": 3000})
    game.bet(1, perfect_pairs=50)
    game.act("close_betting")
    assert game.table.timer.duration_ms == 3000
    events = game.wallet(False, status="RS_ERROR_NOT_ENOUGH_MONEY", nothing_taken=True)
    assert [wager.state for wager in of(events, "wager")] == [pb.WAGER_STATE_FAILED, pb.WAGER_STATE_REFUNDED]
    assert transfers(events) == [("rollback", "w2-back", 50, False)]
    assert (game.due, game.table.round_id, game.table.timer) == ("BETS", "t-a-1", None)


def test_a_failed_double_or_split_leaves_the_hand_its_other_choices():
    game = Game(wallet=True)
    game.deal("5h 9d 5c 8s double")
    assert transfers(game.wallet(False)) == [("rollback", "w2-back", 1000, False)]
    assert game.table.due.choices == [pb.CHOICE_HIT, pb.CHOICE_STAND, pb.CHOICE_SPLIT]
    assert "wallet did not confirm" in one(game.decide("double"), "refused").refusal.message
    assert "decided" not in kinds(game.play("split timeout timeout"))
    assert game.table.due.choices == [pb.CHOICE_HIT, pb.CHOICE_STAND]
    assert nets(game.play("hit Td stand reveal end")) == {1: 1000}


def test_the_peek_waits_for_insurance_and_insurance_that_fails_is_declined():
    game = Game(wallet=True)
    game.deal("Th 9h Ad 9c 9d Ks 1:insure 2:insure", bets={1: 1000, 2: 1000})
    assert game.due == "WALLET"
    assert one(game.wallet(), "offer_answered").offer == pb.OFFER_INSURANCE
    assert one(game.play("timeout timeout"), "offer_answered").offer == pb.OFFER_DECLINE
    assert nets(game.play("peek reveal end")) == {1: 0, 2: -1000}


def test_insurance_cannot_start_to_count_once_the_hole_card_is_on_show():
    game = Game(wallet=True)
    game.deal("Th Ad 9c Ks 1:insure")
    assert transfers(game.play("reveal")) == [("rollback", "w2-back", 500, False)]
    assert nets(game.play("resume end")) == {1: -1000}


def test_each_stake_of_a_resplit_is_paid_for_its_own_hand():
    game = Game({"preset": "american", "split_deal": "both_first"})
    events = game.deal("8h 7d 8c Ts split 8d 3c split Th 9h stand stand double 2d reveal end")
    paid = [(p.wager.kind, p.wager.hand, p.amount) for p in one(events, "round_ended").seats[0].payouts]
    assert paid == [
        (pb.WAGER_KIND_BET, 1, 2000),
        (pb.WAGER_KIND_SPLIT, 3, 0),
        (pb.WAGER_KIND_SPLIT, 2, 1000),
        (pb.WAGER_KIND_DOUBLE, 3, 0),
    ]


def test_an_amendment_goes_through_the_wallet_only_if_the_stake_did():
    for wallet in (False, True):
        game = Game(wallet=wallet)
        result = one(game.deal("Th 9d Kc 8s stand reveal end"), "round_ended")
        game.apply(configure=settings(wallet=not wallet))
        events = game.rule(void_settled={"round": result.round}, standing=result)
        assert len(transfers(events)) == (2 if wallet else 0)
