"""A table that is told which physical card each read is of, and one with a continuous shuffler."""

import pytest

from cutcard import v1 as pb
from cutcard.table import Table
from cutcard.wording import fill
from tests.table.game import Game, codes, kinds, nets, of, one, reason, settings

ROUND = "Th 9d Kc 8s stand reveal end"


class Tagged(Game):
    """A card is its face and the number of its deck, as in Th/2. The first deck needs no number."""

    def card(self, card, card_set="", **more):
        face, _, deck = card.partition("/")
        physical = {"mark": f"{face}{deck or 1:>6}".encode(), "key": 7, "card_set": card_set} | more
        return super().card(face, physical=physical)

    def restart(self):
        self.table = Table.restore("t", pb.Snapshot.FromString(self.table.snapshot().SerializeToString()))
        self.start()


def test_a_card_read_again_in_its_round_is_dealt_once_and_its_twin_is_dealt_too():
    game = Tagged()
    events = game.deal("Th Th 9d Th Th/2 9d 8s Th 8s stand reveal Th/2 end")
    assert (codes(events), nets(events)) == ([], {1: 1000})
    assert [noted.kind for noted in of(events, "reader_noted")] == ["repeat"] * 6
    assert game.table.state().shoe.drawn == 4


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize("card", ["Th", "8s", "2c"], ids=["dealt", "in the hole", "burned"])
def test_a_card_from_an_earlier_round_halts_the_table_once_and_is_not_dealt(card, restart):
    game = Tagged(burn_cards=1)
    game.card("2c")
    game.deal(ROUND)
    if restart:
        game.restart()
    events = game.deal(f"5h {card} {card}")
    assert (codes(events), one(events, "halted").code) == (["returned_card"], "returned_card")
    assert codes(game.play(f"resume {card} 6d")) == []
    assert game.hands() == {1: "5h", 0: "6d"}
    assert game.table.state().shoe.drawn == 7


def test_a_card_burned_since_the_last_round_is_still_a_repeat_after_a_restart():
    game = Tagged(burn_cards=1)
    game.card("2c")
    game.restart()
    assert one(game.card("2c"), "reader_noted").kind == "repeat"


def test_a_card_that_may_have_lain_there_all_along_is_no_cheat():
    game = Tagged()
    game.deal(ROUND)
    assert kinds(game.card("8s", may_linger=True)) == ["reader_noted"]
    assert codes(game.card("8s")) == ["returned_card"]


def test_a_new_shoe_has_all_its_cards_again_under_other_marks():
    game = Tagged()
    game.deal(ROUND)
    scope = game.table.mark_scope
    game.send(change_shoe={})
    assert codes(game.deal(ROUND)) == []
    assert game.table.mark_scope != scope


def test_a_struck_read_leaves_its_card_in_the_shoe():
    game = Tagged()
    game.deal("Th halt 9d 9d")
    game.rule(strike_card={"read": game.read_of("Th")})
    game.rule(resume={"reads": {game.read_of("9d"): pb.FATE_STRIKE}})
    assert codes(game.play("9d Th")) == []
    assert game.hands() == {1: "9d", 0: "Th"}


@pytest.mark.parametrize("continuous", [False, True])
def test_a_card_of_another_set_halts_the_table(continuous):
    game = Tagged(burn_cards=1, continuous_shuffler=continuous)
    game.card("2c", "red")
    game.deal("halt void")
    game.restart()
    game.deal()
    assert codes(game.card("Th", "blue") + game.card("Th", "blue")) == ["foreign_card"]
    game.play("resume")
    assert one(game.card("9d", "red"), "card_dealt").seat == 1
    game.play("halt void")
    game.send(change_shoe={})
    assert codes(game.card("Th", "blue")) == []


def test_marks_under_a_new_key_end_the_shoe():
    game = Tagged()
    game.deal("Th")
    assert kinds(game.card("9d", key=8))[:2] == ["cut_card_reached", "card_dealt"]


def test_engine_1_pays_no_heed_to_marks():
    assert Tagged(engine=0).deal("Th Th")[-2].card_dealt.card == "Th"


@pytest.mark.parametrize("kind", [Game, Tagged])
def test_a_continuous_shuffler_needs_no_shoe_and_counts_each_round_anew(kind):
    game = kind({"decks": 1}, ready=False, continuous_shuffler=True)
    assert one(game.send(sign_in={"dealer": "dee"}), "shoe_loaded").continuous
    scopes = set()
    for _ in range(20):
        scopes.add(game.table.mark_scope)
        events = game.deal(ROUND)
        assert codes(events) == [] and one(events, "round_ended").cards_returned
        assert not any(game.table.snapshot().shoe.copies)
        Tagged.restart(game)
    assert len(of(game.events, "shoe_loaded")) == 1
    assert len(scopes) == (20 if kind is Tagged else 1)


def test_a_continuous_shuffler_has_no_cut_card_and_still_counts_within_a_round():
    game = Game({"decks": 1}, continuous_shuffler=True)
    assert reason(game.act("cut_card")) == "NOT_DUE"
    assert kinds(game.apply(read={"kind": pb.READ_KIND_CUT_CARD})) == ["reader_noted"]
    assert codes(game.deal("Th Th")) == ["impossible_card"]


def test_a_change_of_shuffler_waits_for_the_next_shoe():
    game = Game()
    game.apply(configure=settings(continuous_shuffler=True))
    assert not one(game.deal(ROUND), "round_ended").cards_returned
    game.send(change_shoe={})
    assert one(game.deal(ROUND), "round_ended").cards_returned


@pytest.mark.parametrize(("card", "card_set"), [("Th", "blue"), ("5c", "red")], ids=["returned", "foreign"])
def test_the_dealer_is_told_to_hand_in_a_suspect_card_until_the_next_is_drawn(card, card_set):
    game = Tagged()
    game.deal()
    for each in ROUND.split()[:4]:
        game.card(each, "blue")
    game.play("stand reveal end")
    game.deal()
    game.card(card, card_set)
    (order,) = fill(game.table.state()).due.orders
    assert order.text == "Hand that card to the supervisor: it must not be dealt."
    game.play("resume")
    assert fill(game.table.state()).due.orders == [order]
    game.card("2d", "blue")
    assert not game.table.state().due.orders
