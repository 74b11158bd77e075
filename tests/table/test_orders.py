"""The table says what to do with each card that is out, and the order stands until the dealer has done it."""

import pytest

from cutcard import v1 as pb
from cutcard.blackjack.rules.cards import DECK
from cutcard.table import Table
from cutcard.wording import fill
from tests.table.game import Game, kinds, nets, one, reason

DEAL = "Ts 9d 2h 7c"
BURN = "Burn that card: no card was due."
HOLD = "Keep that card face down: it is the next card to be dealt."
UNREAD = "Keep the unread card apart, for the supervisor."
MISSED = "If you drew a card that is not on the screen, keep it apart for the supervisor."


def orders(game):
    return [order.text for order in fill(game.table.state()).due.orders]


def done(game, order=None):
    return game.send(act={"act": pb.ACT_DONE, "order": order or game.sequence})


def chip_table(bets, cards, rules=None, **first_seat):
    game = Game(rules, dealer_entry=True)
    for seat, amount in bets.items():
        game.bet(seat, amount, player="", by_dealer=True, **(first_seat if seat == 1 else {}))
    game.act("close_betting")
    game.play(cards)
    return game


def answer(game, seat, **fields):
    return game.send(answer_offer={"round": game.table.round_id, "seat": seat, "by_dealer": True} | fields)


@pytest.mark.parametrize(
    ("rule", "play", "expected"),
    [
        ("burn", f"{DEAL} 3s hit", [BURN]),
        ("burn", f"{DEAL} 3s timeout", [BURN]),
        ("burn", f"{DEAL} 3s hit 4s", []),
        ("burn", "Ts Td 2h 7c 3s peek hit", [BURN]),
        ("burn", f"{DEAL} 3s end hit", [BURN]),
        ("burn", f"{DEAL} 3s end", [BURN, "The round is not over."]),
        ("burn", f"{DEAL} 3s 4s", [BURN, "Burn that card: it is a second stray card."]),
        ("next_card", f"{DEAL} 3s", [HOLD]),
        ("next_card", f"{DEAL} 3s hit", ["Give the held card to seat 1."]),
        ("next_card", "8s 9d 8h 7c 3s split", ["Give the held card to seat 1, hand 1."]),
        ("burn", f"{DEAL} stand 3s reveal", ["Give the held card to the dealer."]),
        ("burn", "Ts 9d 2h 8c stand 3s reveal", ["Burn the held card: it is not needed."]),
        ("burn", "Ts 9d 2h 8c stand 3s reveal end", []),
        ("burn", "Ts ??", [UNREAD]),
        ("burn", "Ts ?? 2h 3h", [UNREAD, "Keep the 2 waiting cards face down, in the order drawn."]),
        ("burn", "Ts ?? resume", ["Scan the unread card again."]),
        ("burn", "Ts ?? resume 9d", []),
        ("burn", "Ts gap", [MISSED]),
        ("burn", "Ts gap 2h", [MISSED, "Keep the waiting card face down."]),
        ("burn", "Ts ?? 2h gap", [UNREAD, "Keep the waiting card face down.", MISSED]),
        ("burn", "Ts gap resume", []),
        ("next_card", f"{DEAL} 3s halt void", ["The round is void: clear every card away."]),
    ],
)
def test_the_orders_that_stand(rule, play, expected):
    game = Game({"stray_card": rule})
    game.deal(play)
    assert orders(game) == expected
    assert fill(game.table.state()).due.text.startswith(" ".join(expected))


def test_a_waiting_card_that_the_shoe_cannot_hold_is_named_among_the_others():
    game = Game({"decks": 1})
    game.deal("Ts halt 9d Ts")
    game.rule(resume={"reads": {each.read: pb.FATE_DEAL for each in game.table.state().queued}})
    assert orders(game) == [
        "Give the next waiting card to the dealer.",
        "Hand the next waiting card to the supervisor: it must not be dealt.",
    ]


@pytest.mark.parametrize(
    ("play", "fate", "runs_out"),
    [
        ("Kc", None, True),
        ("halt", None, False),
        ("halt Kc", pb.FATE_BURN, True),
        ("halt Kc", pb.FATE_STRIKE, False),
    ],
)
def test_a_resume_does_not_promise_play_from_an_empty_shoe(play, fate, runs_out):
    game = Game({"decks": 1}, burn_cards=50)
    game.play(" ".join(card for card in DECK if card not in ("Qc", "Kc")))
    game.deal(f"Qc {play}")
    events = game.rule(resume={"reads": {each.read: fate for each in game.table.state().queued}})
    said = fill(one(events, "ruling_made")).effect.lines[0]
    assert said.startswith("Warning: the count leaves no card" if runs_out else "Play goes on")
    assert game.table.state().HasField("halt") == runs_out


def test_after_a_halt_each_card_that_waited_has_its_place():
    game = Game()
    game.deal("Ts ?? 2h 5s 7c")
    game.rule(key_card={"card": "9d"})
    fates = {"2h": pb.FATE_DEAL, "5s": pb.FATE_BURN, "7c": pb.FATE_DEAL}
    game.rule(resume={"reads": {game.read_of(card): fate for card, fate in fates.items()}})
    assert orders(game) == [
        "Give the card that was keyed in to the dealer.",
        "Give the next waiting card to seat 1.",
        "Burn the next waiting card.",
        "Give the next waiting card to the dealer, face down.",
    ]


def test_a_card_that_a_supervisor_has_put_on_the_felt_is_not_scanned_again():
    game = Game()
    game.deal("Ts 9d ??")
    game.rule(insert_card={"card": "2c", "before_read": game.read_of("9d")})
    game.play("resume")
    assert orders(game) == ["Lay the cards out as the screen shows, and burn any left over."]


def test_done_clears_only_what_the_dealer_has_seen_and_keeps_the_prompt():
    game = Game({"stray_card": "next_card"})
    game.deal(f"{DEAL} 3s")
    seen = game.sequence
    game.play("hit")
    assert (done(game, seen), orders(game)) == ([], ["Give the held card to seat 1."])
    prompt, timer = game.table.due.prompt, game.table.timer
    due = one(done(game), "due")
    assert (due.prompt, game.table.timer, due.text[:8], orders(game)) == (prompt, timer, "Wait for", [])


def test_a_card_kept_for_the_supervisor_is_not_done_with_until_they_rule():
    game = Game()
    game.deal("Ts ??")
    done(game)
    assert orders(game) == [UNREAD]


def test_chips_are_listed_by_wager_and_outlast_the_next_bets_and_a_restart():
    game = chip_table({1: 2000, 2: 1000}, "Ts 5d As 8h 5h Kc")
    answer(game, 1, offer=pb.OFFER_INSURANCE)
    game.play("close_offers peek reveal end")
    game.table = Table.restore("t", game.table.snapshot())
    game.bet(3, player="", by_dealer=True)
    [order] = game.table.due.orders
    assert [(each.seat, each.kind, each.net) for each in order.chips] == [
        (1, pb.WAGER_KIND_BET, -2000),
        (1, pb.WAGER_KIND_INSURANCE, 2000),
        (2, pb.WAGER_KIND_BET, -1000),
    ]
    done(game)
    assert orders(game) == []


@pytest.mark.parametrize("offer", [pb.OFFER_INSURANCE, pb.OFFER_SURRENDER, pb.OFFER_DECLINE])
def test_an_answer_that_is_taken_back_leaves_no_trace_in_the_round(offer):
    game = chip_table({1: 2000, 2: 1000}, "Ts 5d As 8h 5h Kc", {"surrender": "early"})
    offered = list(game.table.due.offers)
    answer(game, 1, offer=offer)
    assert one(answer(game, 1, take_back=True), "taken_back").offer == offer
    assert list(game.table.due.offers) == offered
    assert reason(answer(game, 1, take_back=True)) == "NOT_DUE"
    answer(game, 2, offer=pb.OFFER_INSURANCE)
    game.play("close_offers")
    assert reason(answer(game, 2, take_back=True)) == "NOT_DUE"
    assert nets(game.play("peek reveal end")) == {1: -2000, 2: 0}


def test_a_players_own_answer_cannot_be_taken_back():
    game = Game(dealer_entry=True)
    game.deal("Ts 5d As 8h 5h Kc 1:insure", {1: 2000, 2: 1000})
    assert reason(answer(game, 1, take_back=True)) == "FORBIDDEN"
    assert reason(answer(game, 1, take_back=True, by_dealer=False, player="p1")) == "FORBIDDEN"


def test_the_dealer_can_keep_the_shoe_unless_the_reader_saw_the_cut_card_too():
    game = Game()
    shoe = game.table.state().shoe.shoe
    game.act("cut_card")
    game.table = Table.restore("t", game.table.snapshot())
    assert kinds(game.act("keep_shoe")) == ["taken_back", "round_opened", "due"]
    assert (game.due, game.table.state().shoe.shoe) == ("BETS", shoe)
    game.act("cut_card")
    game.apply(read={"kind": pb.READ_KIND_CUT_CARD})
    game.act("cut_card")
    assert reason(game.act("keep_shoe")) == "NOT_DUE"


@pytest.mark.parametrize("successor", ["eve", ""])
def test_a_handover_in_mid_round_is_shown_until_it_happens(successor):
    game = Game()
    game.deal("Ts 9d Th 8c stand reveal")
    game.send(**({"sign_in": {"dealer": successor}} if successor else {"sign_out": {}}))
    state = game.table.state()
    assert (state.dealer, state.HasField("next_dealer"), state.next_dealer) == ("dee", True, successor)
    game.play("end")
    assert not game.table.state().HasField("next_dealer")


def test_engine_1_gives_no_orders_and_leads_its_prompt_with_the_remedy():
    game = Game(engine=1)
    game.deal(f"{DEAL} 3s")
    assert (orders(game), fill(game.table.state()).due.text[: len(BURN)]) == ([], BURN)
    game.act("cut_card")
    assert (reason(done(game)), reason(game.act("keep_shoe"))) == ("BAD_REQUEST", "BAD_REQUEST")
