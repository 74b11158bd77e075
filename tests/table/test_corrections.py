"""Correcting, inserting and striking cards."""

from random import Random

import pytest

from cutcard import v1 as pb
from cutcard.blackjack.rules.cards import DECK
from tests.table.game import Game, codes, kinds, nets, one, reason
from tests.table.oracle import Cards, Round, random_rules


def correct(game, card, to):
    return game.rule(correct_card={"read": game.read_of(card), "card": to})


def test_a_corrected_bust_gives_the_hand_its_turn_back():
    game = Game({"decks": 1})
    game.deal("Th 9d 6c 9s hit Ks halt")
    lines = game.preview(correct_card={"read": game.read_of("Ks"), "card": "4s"}).lines
    assert "Seat 1: 10♥ 6♣ K♠ (26) becomes 10♥ 6♣ 4♠ (20)." in lines
    assert one(correct(game, "Ks", "4s"), "round_mended").seats[0].hands[0].total == 20
    assert nets(game.play("resume stand reveal end")) == {1: 1000}
    assert codes(game.deal("Ks 4s")) == ["impossible_card"]


def test_a_missed_card_is_inserted_and_the_later_ones_move_on():
    game = Game()
    game.deal("Th Kc 8s halt")
    game.rule(insert_card={"before_read": game.read_of("Kc"), "card": "9d"})
    assert (game.hands(), game.table.state().shoe.drawn) == ({1: "Th Kc", 0: "9d ?"}, 4)
    assert nets(game.play("resume stand reveal end")) == {1: 1000}


def test_a_doubled_read_is_struck_and_the_card_taken_for_a_stray_is_dealt():
    game = Game()
    game.deal("Th Th 9d Kc 8s halt")
    strike = {"read": game.read_of("Th", 1)}
    assert "Kc" not in str(game.preview(strike_card=strike))
    game.rule(strike_card=strike)
    assert game.hands() == {1: "Th Kc", 0: "9d ?"}
    game.play("resume 2c")
    assert game.due == "DECISION"
    game.play("stand reveal end")
    retired = one(game.send(change_shoe={}), "shoe_retired")
    assert (retired.dealt, retired.burned) == (4, 1)


def test_a_corrected_dealer_card_brings_the_overdraw_back_into_play():
    game = Game()
    game.deal("Th 6d 9c 5s stand reveal 7h 8d halt")
    correct(game, "7h", "2h")
    assert nets(game.play("resume end")) == {1: -1000}


@pytest.mark.parametrize(("card", "allowed"), [("6h", False), ("9d", False), ("Kc", False), ("8c", True)])
def test_a_card_that_a_decision_rested_on_stays(card, allowed):
    game = Game()
    game.deal("6h Th 9d 5c Kc 8s double 8c stand halt", bets={1: 1000, 2: 1000})
    assert ("round_mended" in kinds(correct(game, card, "2d"))) == allowed


def test_insurance_rests_on_the_ace():
    game = Game()
    game.deal("Th Ad 9c 7s 1:insure halt")
    assert reason(correct(game, "Ad", "4d")) == "RULING_REFUSED"


def test_the_hole_card_is_corrected_only_after_the_reveal():
    game = Game()
    game.deal("Th 9d Kc 8s stand halt")
    assert reason(correct(game, "8s", "As")) == "RULING_REFUSED"
    game.play("resume reveal halt")
    correct(game, "8s", "As")
    assert nets(game.play("resume end")) == {1: 0}


def test_a_false_read_between_rounds_is_struck_from_the_count():
    game = Game(burn_cards=1)
    game.play("2c 2c halt")
    game.rule(strike_card={"read": game.read_of("2c", 1)})
    assert game.table.state().shoe.drawn == 1


def test_a_clash_with_a_seen_card_is_refused_and_one_with_a_secret_card_is_a_slip():
    game = Game({"decks": 1})
    game.deal("Th 9d Kc 8s halt")
    assert reason(correct(game, "Kc", "9d")) == "RULING_REFUSED"
    assert codes(correct(game, "Kc", "8s")) == ["impossible_card"]
    assert (game.hands()[1], game.table.state().shoe.drawn) == ("Th Kc", 4)


@pytest.mark.parametrize("stray_card", ["burn", "next_card"])
@pytest.mark.parametrize(
    "tokens",
    [
        "Th Ad 9c {} {} halt {}",
        "Ah Kd Ac {} {} stand halt {}",
        "Th 6d 9c {} stand {} halt {}",
        "Th Ad 9c {} close_offers {} halt {}",
    ],
)
def test_no_preview_depends_on_a_secret_card(tokens, stray_card):
    def previews(secrets):
        game = Game({"decks": 1, "stray_card": stray_card, "even_money": True})
        game.deal(tokens.format(*secrets))
        reads = [input.sequence for input, _ in game.records if input.read.card]
        rulings = [{"void_round": {}}, {"resume": {"reads": {reads[-1]: pb.FATE_DEAL}}}]
        for card in ("As", "Ks", "2s", "5h"):
            rulings.append({"key_card": {"card": card}})
            for read in reads:
                rulings.append({"strike_card": {"read": read}})
                rulings.append({"correct_card": {"read": read, "card": card}})
                rulings.append({"insert_card": {"before_read": read, "card": card}})
        return [game.preview(**ruling) for ruling in rulings]

    assert previews(("As", "Ks", "2s")) == previews(("Ks", "5h", "As")) == previews(("2s", "As", "Qd"))


def test_a_fault_in_the_deal_once_mended_ends_as_the_true_round_does():
    for seed in range(300):
        random = Random(seed)
        rules = random_rules(random) | {"decks": 8}
        cards = Cards(random, 7)
        round, game = Round(random, rules, cards), Game(rules)
        round.begin_on(game)
        size = 2 * len(round.bets) + 1 + (round.hole_token is not None)
        deal, place, first = round.tokens[:size], random.randrange(size - 1), game.sequence + 1
        true, read = deal[place], first + place
        wrong = random.choice([card for card in DECK if card != true])
        deal[place : place + 1], ruling = random.choice(
            [
                ([wrong], {"correct_card": {"read": read, "card": true}}),
                ([], {"insert_card": {"before_read": read, "card": true}}),
                ([true, true], {"strike_card": {"read": read}}),
            ]
        )
        game.play(" ".join([*deal, "halt"]))
        assert "round_mended" in kinds(game.rule(**ruling))
        assert nets(game.play(" ".join(["resume", *round.tokens[size:]]))) == round.nets
        assert game.table.snapshot().shoe.copies == bytes(cards.gone[card] for card in DECK)


@pytest.mark.parametrize(
    ("tokens", "up"),
    [
        ("6h Th 9d 5c Kc 8s double 8c", "9d"),
        ("8h Th 9d 8c Kc 8s split 2c 3c hit 4c", "9d"),
        ("6h Th Ad 5c Kc 8s 1:insure", "Ad"),
    ],
)
def test_a_voided_seat_no_longer_stands_in_the_way(tokens, up):
    game = Game()
    game.deal(f"{tokens} halt", bets={1: 1000, 2: 500})
    game.rule(void_seat={"seat": 1})
    assert "round_mended" in kinds(correct(game, up, "Td"))
    assert nets(game.play("resume stand reveal end")) == {1: 0, 2: 500}


def test_a_voided_seat_keeps_the_cards_that_it_called_for():
    game = Game()
    game.deal("6h Th 9d 5c Kc 8s hit 2c hit 3c halt", bets={1: 1000, 2: 500})
    game.rule(void_seat={"seat": 1})
    assert "void the round, or" in correct(game, "2c", "Ks")[0].refused.refusal.message
