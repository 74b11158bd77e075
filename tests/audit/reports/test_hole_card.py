"""Players who know the hole card are flagged, honest ones are not, and the report gives no card away."""

import pickle
from random import Random
from statistics import fmean

import pytest

from cutcard import v1 as pb
from cutcard.audit.reports.protection.hole_card import HoleCardRecord
from cutcard.audit.reports.protection.hole_card_guesses import Guess, Guesses
from cutcard.audit.reports.protection.hole_card_plays import favouring
from cutcard.blackjack.rules.options import PRESETS
from cutcard.sim.people import command
from tests.audit.reports.hole_card_room import HONEST, Room

WEAK = {2, 3, 4, 5, 6}


def named(flags):
    return {(flag.subject, flag.test) for flag in flags if flag.kind == "player"}


def test_cheats_are_flagged_for_what_they_do_and_those_beside_them_are_not():
    flags = Room(1, (*HONEST[1:], "careful", "insurer")).flags_after(550)
    assert named(flags) == {
        ("careful", "hole_card_plays"),
        ("careful", "hole_card_insurance"),
        ("insurer", "hole_card_insurance"),
    }
    assert {flag.subject.split()[0] for flag in flags} == {"careful", "insurer"}
    assert all(flag.p_value < flag.false_alarm_rate <= 0.01 for flag in flags)


def test_a_player_who_knows_with_one_dealer_is_flagged_with_that_dealer():
    [flag] = (flag for flag in Room(1, ("partner",)).flags_after(900) if flag.kind == "player_and_dealer")
    assert (flag.subject, flag.test) == ("partner with ada", "hole_card_plays")
    assert "with other dealers, in" in flag.evidence


@pytest.mark.parametrize(
    ("rules", "continuous"),
    [(PRESETS["unlimited"], False), (PRESETS["classic"], True)],
    ids=["common hand", "continuous shuffler"],
)
def test_other_kinds_of_table(rules, continuous):
    flags = Room(1, ("sloppy", "blatant"), rules, continuous=continuous).flags_after(200)
    assert named(flags) == {("blatant", "hole_card_plays")}


@pytest.mark.parametrize(
    ("choice", "hard", "up", "holes"),
    [
        (pb.CHOICE_STAND, 13, 10, WEAK),
        (pb.CHOICE_DOUBLE, 9, 10, WEAK),
        (pb.CHOICE_HIT, 18, 10, {9, 10}),
        (pb.CHOICE_HIT, 13, 10, set()),
        (pb.CHOICE_DOUBLE, 11, 6, set()),
        (pb.CHOICE_SPLIT, 8, 10, set()),
    ],
)
def test_only_a_play_that_leaves_basic_strategy_is_a_guess(choice, hard, up, holes):
    assert favouring(choice, hard, False, up) == holes


def test_the_bound_holds_for_a_player_who_stops_while_ahead():
    rng, least = Random(1), []
    for _ in range(500):
        record, seen = HoleCardRecord(), [1.0]
        for _ in range(30):
            chance = rng.uniform(0.2, 0.6)
            record.add(Guess("p", "hole_card_plays", chance, rng.random() < chance), "", "r")
            seen.append(record.outcomes("p")[0].p_value)
        least.append(min(seen))
    assert 0 < fmean(p_value <= 0.1 for p_value in least) <= 0.1


def judged(*events, seen=("As", "Td", "3c")):
    """At one deck, whose first card is the dealer's."""
    guesses = Guesses()
    opening = [{"shoe_loaded": {"shoe": "s", "decks": 1}}, {"round_opened": {"shoe": "s"}}]
    dealt = [{"card_dealt": {"card": card, "seat": min(place, 1)}} for place, card in enumerate(seen)]
    for event in (*opening, *dealt, *events):
        guesses.take(pb.Event(**event))
    return [(guess.chance, guess.right) for guess in guesses.end(pb.RoundResult(), 1)]


INSURES = {"offer_answered": {"seat": 1, "offer": pb.OFFER_INSURANCE}}
STANDS = {"decided": {"seat": 1, "hand": 1, "choice": pb.CHOICE_STAND, "hands": [{"cards": ["Td", "3c"]}]}}


def turns(card):
    return {"revealed": {"card": card}}


def test_a_guess_is_judged_by_every_card_that_had_been_shown():
    assert judged(INSURES, {"peeked": {"blackjack": True}}, turns("Kd")) == [(15 / 49, True)]
    # Everyone busts and the card is never turned. Were this left out, insurance would look too good.
    assert judged(INSURES, {"peeked": {}}) == [(15 / 49, False)]
    drawn = {"card_dealt": {"card": "Ts", "seat": 2}}
    assert judged(INSURES, drawn, turns("Kd")) == [(14 / 48, True)]
    # With a ten up, the four aces are out of the question.
    assert judged(STANDS, drawn, turns("6d"), seen=("Kh", "Td", "3c")) == [(19 / 44, True)]


@pytest.mark.parametrize(
    "events",
    [
        [STANDS],
        [turns("6d"), STANDS],
        [STANDS, turns("Ad")],
        [STANDS, {"round_mended": {}}, turns("6d")],
        [STANDS, {"table_started": {"restored": True}}, turns("6d")],
    ],
    ids=["never turned", "turned early", "blackjack", "corrected", "restored"],
)
def test_what_is_no_guess(events):
    assert judged(*events, seen=("Kh", "Td", "3c")) == []


def test_no_finding_moves_until_a_round_has_shown_its_hole_card_and_ended():
    room = Room(1, ("blatant",))
    before, last = room.flags_after(150), room.protection.findings()
    moved = 0
    while room.view.rounds_ended < 200:
        ended = room.view.rounds_ended
        room.step(room.table.due)
        if (found := room.protection.findings()) != last:
            assert room.view.rounds_ended > ended
            moved, last = moved + 1, found
    assert before and moved


def test_a_hole_card_that_is_never_turned_leaves_no_trace():
    def state(hole):
        room = Room(1, ("book",))
        while room.table.due.kind != pb.DUE_KIND_CARD:
            room.step(room.table.due)
        for card in ("Td", "Kh", "3c", hole):
            room.apply(read=pb.Read(kind=pb.READ_KIND_CARD, card=card))
        room.ask("decide", "book", prompt=room.table.due.prompt, choice=pb.CHOICE_DOUBLE)
        for ruling in ("halt", "void_round"):
            room.apply(command=command("rule", ruling={"supervisor": "sue", "reason": "a spill", ruling: {}}))
        assert (room.view.rounds_ended, room.protection.findings().hole_card_players) == (1, 0)
        return pickle.dumps(room.protection)

    assert state("6d") == state("Qd")
