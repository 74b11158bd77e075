"""A halt's causes, and the rulings that answer it."""

import pytest

from tests.table.game import Game, kinds, of, one, reason


def causes(game):
    return [cause.code for cause in game.table.state().halt.causes]


def halt_id(game):
    return game.table.state().halt.id


@pytest.mark.parametrize(
    ("start", "code"),
    [
        ({"lineage": "b"}, "restored"),
        ({"replay_mismatch": "record 9"}, "replay_mismatch"),
        ({"reader_gap": True}, "reader_gap"),
    ],
)
def test_a_later_cause_is_shown_and_cannot_be_passed_over(start, code):
    game = Game()
    game.deal("Th 9d ?? 8s")
    seen = halt_id(game)
    extended = one(game.start(**start), "halt_extended")
    assert (extended.code, causes(game)) == ("misread", ["misread", code])
    assert extended.id == game.table.due.prompt != seen
    fates = {"reads": {game.read_of("8s"): "FATE_DEAL"}}
    assert reason(game.rule(resume=fates, answers=seen)) == "RULING_REFUSED"
    assert extended.causes[1].text in str(game.preview(resume=fates, answers=extended.id).lines)

    # A program that names no halt answers the first cause alone, and no card is dealt.
    events = game.rule(resume=fates)
    assert (one(events, "halted").code, of(events, "card_dealt"), causes(game)) == (code, [], [code])
    assert one(game.rule(resume=fates, answers=halt_id(game)), "card_dealt").card == "8s"


def test_a_restore_is_shown_at_a_table_that_is_halted_between_rounds():
    game = Game()
    game.play("halt")
    game.start("b")
    game.start("c")
    assert causes(game) == ["supervisor", "restored"]
    first = game.table.state().halt.causes[0]
    assert (first.supervisor, first.reason) == ("sue", "seen")


def test_engine_1_keeps_only_the_first_cause():
    game = Game(engine=1)
    game.deal("Th halt")
    assert "halt_extended" not in kinds(game.start("b"))
    game.play("resume")
    assert not game.table.halted


@pytest.mark.parametrize("ruling", [{"key_card": {"card": "9c"}}, {"resume": {}}, {"void_round": {}}])
def test_a_ruling_for_one_halt_does_not_land_on_the_next(ruling):
    game = Game()
    game.deal("Th ??")
    first = halt_id(game)
    game.rule(key_card={"card": "9c"}, answers=first)
    game.rule(resume={}, answers=first)
    assert "has ended" in game.preview(**ruling, answers=first).message
    game.play("??")
    assert reason(game.rule(**ruling, answers=first)) == "RULING_REFUSED"
    assert reason(game.rule(**ruling, answers=0)) == "RULING_REFUSED"
    assert "ruling_made" in kinds(game.rule(**ruling, answers=halt_id(game)))


def test_the_preview_warns_of_a_misread_that_is_keyed_in_twice_or_not_at_all():
    game = Game()
    game.deal("Th 9d ?? 8s")
    resume = {"reads": {game.read_of("8s"): "FATE_DEAL"}}
    assert "no card has been keyed in" in str(game.preview(resume=resume).lines)
    assert "already been keyed" not in str(game.preview(key_card={"card": "9c"}).lines)
    game.rule(key_card={"card": "9c"})
    assert "no card has been keyed in" not in str(game.preview(resume=resume).lines)
    assert "already been keyed" in str(game.preview(key_card={"card": "9c"}).lines)


def test_the_preview_says_when_a_correction_changes_the_hole_card():
    game = Game()
    game.deal("Th 9d Kc 8s halt")
    read = game.read_of("Kc")
    assert "becomes the hole card" in str(game.preview(insert_card={"before_read": read, "card": "2c"}).lines)
    assert "becomes the hole card" not in str(game.preview(correct_card={"read": read, "card": "2c"}).lines)
