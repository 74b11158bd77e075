"""The reader, the dealer's pace and the races between them: what a round script cannot say."""

from pathlib import Path

import pytest

from cutcard import v1 as pb
from cutcard.blackjack.rules.cards import DECK
from cutcard.table import CODES
from cutcard.wording import fill, sentence
from tests.table.game import TIMERS, Game, codes, kinds, nets, of, one, reason


def test_the_prompt_leads_with_the_remedy():
    game = Game()
    game.deal("Th 6d 8c As stand reveal 4h")
    assert fill(game.table.state()).due.text.startswith("Burn that card: the dealer stands on soft 17. ")
    game.play("end")
    assert fill(game.table.state()).due.text == "Betting is open."


def test_a_card_before_the_deal_is_burned_and_the_second_halts():
    game = Game({"stray_card": "next_card"})
    assert one(game.card("2c"), "card_set_aside").fate == pb.FATE_BURN
    assert (codes(game.card("3c")), game.due) == (["early_draw"], "RULING")
    game.play("resume")
    game.deal("Th 9d 2c 9s 8h")
    assert game.due == "DECISION"
    assert one(game.play("hit stand reveal end"), "round_ended").irregularities == ["early_draw"] * 3


def test_a_slip_never_closes_the_offers_or_restarts_their_timer():
    game = Game()
    game.deal("Th Ad 9c Ks")
    prompt, timer = game.table.due.prompt, game.table.timer
    events = game.play("peek 5h end")
    assert codes(events) == ["wrongful_peek", "missed_peek", "early_end"]
    assert not of(events, "peeked")
    assert (game.due, game.table.due.prompt, game.table.timer) == ("OFFERS", prompt, timer)


def test_a_gap_is_noted_between_rounds_and_halts_in_one():
    game = Game()
    assert kinds(game.play("gap")) == ["reader_noted"]
    assert not codes(game.start(reader_gap=True))
    game.deal("Th")
    assert codes(game.start(reader_gap=True) + game.play("gap")) == ["reader_gap"]
    assert codes(game.play("resume halt gap gap")) == ["reader_gap"]


def test_a_skipped_number_halts_and_a_repeated_one_is_not_dealt_twice():
    game = Game()
    game.deal()
    game.card("Th", stream="s", sequence=1)
    assert kinds(game.card("Th", stream="s", sequence=1)) == ["reader_noted"]
    events = game.card("Kc", stream="s", sequence=3)
    assert (codes(events), one(events, "card_set_aside").fate) == (["reader_gap"], pb.FATE_QUEUE)
    assert game.table.reader_position == ("s", 3)


def test_an_empty_shoe_halts_until_the_round_is_voided():
    game = Game({"decks": 1}, burn_cards=50)
    game.play(" ".join(DECK[:50]))
    assert codes(game.deal(" ".join(DECK[50:]))) == ["shoe_empty"]
    assert codes(game.play("resume")) == ["shoe_empty"]
    assert (nets(game.play("void")), game.due) == ({1: 0}, "SHOE")


def test_an_overdue_card_warns_once_and_changes_nothing():
    game = Game(timers=TIMERS | {"overdue_ms": 7000})
    game.deal("Th")
    due = game.table.due
    assert not game.table.timer.game
    assert game.wait() == [pb.Event(overdue={"due": pb.DUE_KIND_CARD, "dealer": "dee", "waited_ms": 7000})]
    assert (game.table.due, game.table.timer, game.table.state().overdue) == (due, None, True)
    game.play("9d")
    assert game.table.timer and not game.table.state().overdue


def test_assumed_acts_are_marked_and_an_overdraw_is_still_seen():
    game = Game(
        timers=TIMERS | {"assumed_end_ms": 2000}, assume_peek=True, assume_reveal=True, assume_end=True
    )
    events = game.deal("Th Ad Kc 7s 1:decline peek stand reveal")
    assert one(events, "peeked").assumed and one(events, "revealed").assumed and not codes(events)
    quiet = game.table.timer
    game.play("4h")
    assert game.table.timer.id != quiet.id
    result = one(game.wait(), "round_ended")
    assert (result.assumed, result.irregularities) == (["peek", "reveal", "end"], ["overdraw"])


@pytest.mark.parametrize(
    ("tokens", "early"),
    [
        ("Th", {"peek", "reveal", "end"}),
        ("Th 9d", {"reveal", "end"}),
        ("Th Ad Kc 5s", {"card", "peek", "reveal", "end"}),
        ("Th Ad Kc 5s 1:decline", {"card", "reveal", "end"}),
        ("Th 9d Kc 5s", {"card", "reveal", "end"}),
        ("Th 9d Kc 5s stand", {"card", "end"}),
        ("Th 9d Kc 5s stand reveal", {"end"}),
        ("Th 9d Kc 8s stand reveal", set()),
        ("Th 9d Kc 5s halt", set()),
    ],
)
def test_what_may_only_be_early(tokens, early):
    game = Game()
    game.deal(tokens)
    inputs = {"card": game.input(read={"kind": pb.READ_KIND_CARD, "card": "2c"})} | {
        name: game.input(command={"act": {"round": game.table.round_id, "act": f"ACT_{name.upper()}"}})
        for name in ("peek", "reveal", "end")
    }
    assert {name for name, input in inputs.items() if game.table.is_early(input)} == early


def test_an_act_for_another_round_is_refused_and_is_no_slip():
    game = Game()
    game.deal("Th 9d Kc 8s stand reveal end")
    assert reason(game.send(act={"round": "t-a-1", "act": pb.ACT_END})) == "WRONG_ROUND"


def test_the_pit_page_lists_the_irregularities_as_the_code_has_them():
    page = (Path(__file__).parents[2] / "docs" / "pit.md").read_text(encoding="utf-8")
    rows = [
        f"| `{code}` | {sentence(it.happened)} | {'yes' if it.halts else 'no'} | {sentence(it.remedy)} |"
        for code, it in CODES.items()
    ]
    table = "\n".join(["| code | what happened | halts | remedy |", "|---|---|---|---|", *rows])
    assert table in page, f"put this in docs/pit.md:\n{table}"
