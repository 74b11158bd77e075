"""What a table offers a supervisor and foretells: it is true, and it gives no secret card away."""

import random

import pytest

from cutcard import v1 as pb
from cutcard.blackjack.rules.cards import DECK
from cutcard.wording import fill
from tests.table.game import Game, codes, of, one


def offered(game, supervisor=""):
    return [
        (each.ruling.WhichOneof("kind"), each.text) for each in fill(game.table.options(supervisor)).options
    ]


def halt_id(game):
    return game.table.state().halt.id


def test_a_card_that_a_decision_rested_on_is_not_offered():
    game = Game()
    game.deal("2h 9d 3c 8s hit 4d halt")
    assert [text for kind, text in offered(game) if kind == "correct_card"] == ["The 4♦ on seat 1"]
    assert {"halt", "open"}.isdisjoint(kind for kind, _ in offered(game))


def test_only_its_author_may_withdraw_a_proposal_and_only_others_answer_it():
    game = Game(second_supervisor_for=["key_card"])
    game.deal("halt")
    game.rule(key_card={"card": "9c"})
    assert [kind for kind, _ in offered(game, "Sue")][-2:] == ["close", "withdraw"]
    assert [kind for kind, _ in offered(game, "Tom")][-3:] == ["close", "approve", "reject"]


def test_nothing_offered_or_foretold_depends_on_a_secret_card():
    def told(hole, burned, waiting):
        game = Game({"decks": 1})
        game.deal(f"Th 6d 5c {hole} {burned} halt {waiting}")
        options = game.table.options()
        previews = [game.preview(resume={"reads": {game.sequence: "FATE_DEAL"}})]
        for read in range(game.sequence):
            previews.append(game.preview(strike_card={"read": read}))
            previews.append(game.preview(correct_card={"read": read, "card": "Ks"}))
            previews.append(game.preview(insert_card={"before_read": read, "card": "Ks"}))
        return options, previews

    assert told("Ks", "2h", "5d") == told("Ah", "Ks", "Ts") == told("5s", "Tc", "Ks")


@pytest.mark.parametrize("hole_card", ["peek_ace_ten", "none"])
def test_waiting_cards_go_where_the_preview_says(hole_card):
    rng, foretold = random.Random(17), 0
    for _ in range(40):
        game, cards = Game({"hole_card": hole_card}), rng.sample(DECK, 10)
        bets = dict.fromkeys(rng.sample(range(1, 8), rng.randint(1, 3)), 1000)
        before = rng.randint(0, 2 * len(bets))
        game.deal(" ".join([*cards[:before], "halt", *cards[before:]]), bets)
        queue = [each.read for each in game.table.state().queued]
        resume = {"reads": {read: rng.choice(["FATE_DEAL", "FATE_DEAL", "FATE_BURN"]) for read in queue}}
        lines = game.preview(resume=resume).lines[-len(queue) :]
        dealt = {each.read: each for each in of(game.rule(resume=resume), "card_dealt")}
        for read, line in zip(queue, lines, strict=True):
            if card := dealt.get(read):
                where = f"seat {card.seat}" if card.seat else "the dealer" if card.card else "the hole card"
                assert where in line or "whichever" in line
                foretold += where in line
            else:
                assert "burned" in line
    assert foretold > 40


def test_a_misread_takes_one_keyed_card_but_a_gap_may_need_more():
    def keyed_twice(tokens, **more):
        game = Game()
        game.deal(tokens)
        if more.get("gap"):
            game.apply(read={"kind": pb.READ_KIND_GAP})
        for card in ("9c", "8c"):
            game.rule(key_card={"card": card}, answers=None if more.get("unnamed") else halt_id(game))
        return sum(each.keyed for each in game.table.state().queued)

    assert keyed_twice("Th 9d ??") == 1
    assert keyed_twice("Th 9d ?? ??") == keyed_twice("Th 9d ??", gap=True) == 2
    assert keyed_twice("Th 9d ??", unnamed=True) == 2


def test_a_correction_that_meets_the_hole_card_is_journaled_as_failed():
    game = Game({"decks": 1})
    game.deal("Th 6d 5c Ks halt")
    events = game.rule(correct_card={"read": game.read_of("5c"), "card": "Ks"})
    made = fill(one(events, "ruling_made"))
    assert (made.failed, codes(events)) == (True, ["impossible_card"])
    assert [line.partition(",")[0] for line in made.effect.lines] == ["The round was not corrected"]
