"""What one person may do alone: the second supervisor, proposals, and the dealer's token."""

import pytest

from cutcard import v1 as pb
from cutcard.table import Table
from tests.table.game import EUR, Game, codes, kinds, of, one, reason

WIN = "Th 9d Kc 8s stand reveal end"
TWO_WINS = "Th Td 9d Kc Kd 8s stand stand reveal end"
EVERYTHING = ("correction", "key_card", "write_off")


def limited(above=500, **more):
    return Game(limits=[EUR | {"second_supervisor_above": above}], **more)


def adjust(game, payout, seat=1, **more):
    result = game.table.state().last_result
    wager = result.seats[seat - 1].payouts[0].wager.id
    return game.rule(
        adjust={"round": result.round, "wager": wager, "payout": payout}, standing=result, **more
    )


def proposed(events):
    assert kinds(events) == ["ruling_proposed"]
    return events[0].ruling_proposed.id


def approve(game, id, **more):
    return game.rule(supervisor="sam", approve={"proposal": id, **more})


def closed(events):
    return [
        (each.proposal, pb.ProposalOutcome.Name(each.outcome).removeprefix("PROPOSAL_OUTCOME_"))
        for each in of(events, "proposal_closed")
    ]


def waiting(game):
    return [proposal.id for proposal in game.table.state().proposals]


def test_small_adjustments_add_up_whichever_way_they_go():
    game = limited()
    game.deal(WIN)
    for payout in (2200, 2000, 2100):
        assert of(adjust(game, payout), "round_amended")
    events = adjust(game, 2101, supervisor=" SUE")
    assert "already moved 5.00 EUR" in str(one(events, "ruling_proposed").effect.lines)
    assert of(adjust(game, 2101, supervisor="sam"), "round_amended")
    game.deal(WIN)
    assert of(adjust(game, 2500), "round_amended")


def test_engine_1_judges_each_ruling_alone():
    game = limited(engine=1)
    game.deal(WIN)
    assert all(of(adjust(game, payout), "round_amended") for payout in (2500, 3000, 3500))


def test_voids_add_up_seat_by_seat_and_count_after_the_round():
    game = limited()
    game.deal("Th Td Ts 9d Kc Kd Ks 8s halt", bets={1: 300, 2: 300, 3: 100})
    assert of(game.rule(void_seat={"seat": 1}), "ruling_made")
    proposed(game.rule(void_seat={"seat": 2}))
    game.play("resume stand stand reveal end")
    proposed(adjust(game, 401, seat=3))
    assert of(adjust(game, 400, seat=3), "round_amended")


def test_the_count_outlasts_a_snapshot_of_a_round_with_no_stakes():
    game = limited()
    game.bet(amount=300)
    game.play("halt")
    game.rule(void_seat={"seat": 1})
    game.table = Table.restore("t", game.table.snapshot())
    game.play("resume")
    game.bet(amount=300)
    game.play("halt")
    proposed(game.rule(void_seat={"seat": 1}))


def test_proposals_stand_side_by_side_through_other_rulings_and_a_restart():
    game = limited()
    game.deal(TWO_WINS, bets={1: 1000, 2: 1000})
    first, rival, other = (proposed(adjust(game, *each)) for each in ((0, 1), (9000, 1), (0, 2)))
    game.play("halt resume")
    game.table = Table.restore("t", game.table.snapshot())
    game.start()
    events = approve(game, first)
    assert closed(events) == [(first, "APPROVED"), (rival, "LAPSED")]
    assert "changed the payout" in of(events, "proposal_closed")[1].text
    last = one(approve(game, other), "round_amended")
    assert last.before == one(events, "round_amended").after
    assert ([seat.paid for seat in last.after.seats], waiting(game)) == ([0, 0], [])


def test_another_supervisor_rejects_and_the_author_withdraws():
    game = limited()
    game.deal(WIN)
    first, second = proposed(adjust(game, 0)), proposed(adjust(game, 1))
    assert reason(game.rule(reject={"proposal": first})) == "RULING_REFUSED"
    assert reason(game.rule(supervisor="sam", withdraw={"proposal": first})) == "RULING_REFUSED"
    rejected = game.rule(supervisor="sam", reject={"proposal": first})
    assert (closed(rejected), rejected[0].proposal_closed.supervisor) == ([(first, "REJECTED")], "sam")
    assert closed(game.rule(withdraw={"proposal": second})) == [(second, "WITHDRAWN")]
    assert reason(approve(game, first)) == reason(approve(game, second)) == "NOT_FOUND"


def test_a_void_lapses_with_its_halt_and_not_with_another_seat():
    game = limited()
    game.deal("Th halt", bets={1: 1000, 2: 1000})
    first, second = (proposed(game.rule(void_seat={"seat": seat})) for seat in (1, 2))
    whole = proposed(game.rule(void_round={}))
    assert closed(approve(game, first)) == [(first, "APPROVED"), (whole, "LAPSED")]
    assert closed(game.play("resume")) == [(second, "LAPSED")]


def test_a_restore_ends_every_proposal_and_says_so():
    game = limited()
    game.deal(WIN)
    id = proposed(adjust(game, 0))
    assert closed(game.start("b")) == [(id, "LAPSED")]


def test_only_so_many_proposals_wait():
    game = limited()
    game.deal(WIN)
    for payout in range(20):
        proposed(adjust(game, payout))
    assert reason(adjust(game, 20)) == "RULING_REFUSED"


def test_a_table_can_ask_for_two_for_corrections_and_write_offs():
    game = Game(second_supervisor_for=EVERYTHING)
    game.deal("Th 9d Kc 8s halt")
    read = game.read_of("Kc")
    correct = proposed(game.rule(correct_card={"read": read, "card": "5c"}))
    strike = proposed(game.rule(strike_card={"read": read}))
    assert game.hands()[1] == "Th Kc"
    assert closed(approve(game, correct)) == [(correct, "APPROVED"), (strike, "LAPSED")]
    assert game.hands()[1] == "Th 5c"
    write_off = proposed(game.rule(resolve_transfer={"transfer": "x", "settled_outside": True}))
    assert closed(game.rule(resolve_transfer={"transfer": "x"})) == [(write_off, "LAPSED")]


@pytest.mark.parametrize("kind", ["key_card", "insert_card"])
def test_a_proposed_hole_card_is_not_shown_and_cannot_be_guessed(kind):
    game = Game({"decks": 1}, second_supervisor_for=EVERYTHING)
    game.deal("Th 9d Kc ??" if kind == "key_card" else "Th 9d Kc 2c halt")
    where = {} if kind == "key_card" else {"before_read": game.read_of("2c")}
    first, second = (proposed(game.rule(**{kind: {"card": "8s", **where}})) for _ in range(2))
    right, wrong = (
        game.preview(supervisor="sam", approve={"proposal": first, "card": c}) for c in ("8s", "7s")
    )
    assert right == wrong
    assert reason(approve(game, first)) == "RULING_REFUSED"
    events = approve(game, first, card="7s")
    assert (kinds(events), closed(events)) == (["proposal_closed"], [(first, "REJECTED")])
    assert "8s" not in str(game.table.state())
    assert one(approve(game, second, card="8S"), "ruling_made").approved_by == "sam"
    game.play("resume stand")
    assert "8s" not in str(game.events)
    assert one(game.play("reveal"), "revealed").card == "8s"


def as_dealer(game, name, act=None, **command):
    if act:
        command = {"act": {"round": game.table.round_id, "act": f"ACT_{act.upper()}"}}
    return game.send(dealer_token=name, **command)


def test_only_the_dealer_who_has_the_table_runs_it():
    game = Game(dealer_entry=True)
    bet = {"round": game.table.round_id, "seat": 2, "amount": 5, "by_dealer": True}
    for command in ({"change_shoe": {}}, {"sign_out": {}}, {"place_bet": bet}, {"act": "cut_card"}):
        assert reason(as_dealer(game, "dan", **command)) == "FORBIDDEN"
    game.deal("Th 9d Kc 8s stand")
    as_dealer(game, "dan", sign_in={"dealer": "dan"})
    assert "until the round ends" in as_dealer(game, "dan", "reveal")[0].refused.refusal.message
    as_dealer(game, "dee", "reveal")
    assert one(as_dealer(game, "dee", "end"), "dealer_changed").dealer == "dan"


def test_a_dealer_takes_over_a_halted_round_at_once():
    game = Game()
    game.deal("Th 9d Kc 8s stand")
    as_dealer(game, "dan", "call_supervisor")
    as_dealer(game, "dan", sign_in={"dealer": "dan"})
    game.play("resume")
    events = as_dealer(game, "dan", "end")
    assert (codes(events), events[0].irregularity.dealer) == (["early_end"], "dan")
    assert reason(as_dealer(game, "dee", "reveal")) == "FORBIDDEN"
