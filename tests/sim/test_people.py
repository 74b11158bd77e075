"""The people alone, at a real table with nothing between them."""

from dataclasses import replace

import pytest

from cutcard import v1 as pb
from cutcard.blackjack.maths.cache import analyse
from cutcard.blackjack.rules.options import PRESETS
from cutcard.sim.people import CARELESS, FAULTLESS, MECHANICAL, Chance, Crew, Gesture, TableView, act
from cutcard.table import SEATS, Table, rules_to_proto


def play(temperament, rounds, seed="1", strategy=None):
    """Gives the table, the people's view and the events after each move."""
    table, view = Table("t1"), TableView("t1")
    crew = Crew(view, temperament, Chance(seed), {seat: (f"p{seat}",) for seat in SEATS}, strategy)

    def apply(**input):
        events = table.apply(pb.Input(sequence=view.sequence + 1, **input))
        view.see(view.sequence + 1, events)
        return table, view, events

    limits = pb.Limits(currency="EUR", min_bet=100, max_bet=10**6, min_side_bet=10, max_side_bet=1000)
    settings = pb.Settings(rules=rules_to_proto(PRESETS["american"]), limits=[limits], cut_card_after=200)
    apply(start=pb.Start(lineage="0", settings=settings))
    while view.rounds_ended < rounds:
        moves = [crew.supervisor.rule_on_halt(table.state())] if view.halted else crew.moves()
        assert moves, view.due
        for move in moves:
            if move is Gesture.DRAW:
                yield apply(read=pb.Read(kind=pb.READ_KIND_CARD, card=crew.shoe.cards.pop()))
            else:
                yield apply(command=act(pb.ACT_CUT_CARD) if move is Gesture.CUT_CARD else move)


def events_of(*arguments, **keywords):
    return [event for _, _, events in play(*arguments, **keywords) for event in events]


@pytest.mark.parametrize("temperament", [FAULTLESS, MECHANICAL, CARELESS])
def test_people_with_no_faults_are_never_refused_and_raise_no_irregularity(temperament):
    strategy = analyse(PRESETS["american"]).strategy if temperament is FAULTLESS else None
    kinds = {event.WhichOneof("kind") for event in events_of(temperament, 60, strategy=strategy)}
    assert {"decided", "offer_answered", "shoe_retired"} <= kinds
    assert not kinds & {"refused", "irregularity"}


def test_a_view_kept_from_events_agrees_with_the_tables_own_state():
    def cards(view):
        hands = {seat: [list(hand.cards) for hand in hands] for seat, hands in view.hands.items()}
        return {seat: each for seat, each in hands.items() if any(each)}, list(view.dealer_hand.cards)

    splits = 0
    for table, seen, _ in play(replace(CARELESS, stray_rate=0.03), 40):
        shown = TableView("t1")
        shown.show(table.state())
        assert (seen.stakes, seen.players, cards(seen)) == (shown.stakes, shown.players, cards(shown))
        assert (seen.shoe.shoe, seen.shoe.cut_card_out) == (shown.shoe.shoe, shown.shoe.cut_card_out)
        splits += any(len(hands) > 1 for hands in seen.hands.values())
    assert splits


def test_a_seed_repeats_and_another_differs():
    assert events_of(CARELESS, 3, "1") == events_of(CARELESS, 3, "1") != events_of(CARELESS, 3, "2")
