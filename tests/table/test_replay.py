"""What counts as a difference between the journal and a replay."""

from cutcard import v1 as pb
from cutcard.table.replay import difference, snapshot_difference
from tests.table.game import Game, one


def copies(events):
    return [pb.Event.FromString(event.SerializeToString()) for event in events]


def test_wording_and_unknown_fields_are_no_difference():
    events = Game().deal("Th 6d 8c As stand reveal 4h end")
    recorded = copies(events)
    one(recorded, "irregularity").text = one(recorded, "round_ended").seats[0].payouts[0].explanation = (
        "older"
    )
    recorded[-1].due.text = "older"
    field_1000 = b"\xc0\x3e\x01"
    recorded[0].card_dealt.MergeFromString(field_1000)
    recorded.append(pb.Event.FromString(field_1000))
    assert difference(recorded, events) == ""


def test_cards_codes_and_money_are_and_the_text_names_no_card():
    events = Game().deal("Th 6d 8c As stand reveal 4h end")
    card, code, money = copies(events), copies(events), copies(events)
    one(card, "revealed").card = "2s"
    one(code, "irregularity").code = "early_draw"
    one(money, "round_ended").seats[0].payouts[0].amount += 1
    assert [difference(each, events) for each in (card, code, money)] == [
        "revealed.card differs",
        "irregularity.code differs",
        "round_ended.seats[0].payouts[0].amount differs",
    ]
    assert difference([], events[:1]) == "the journal has no event, and the replay gives card_dealt"


def test_snapshots_differ_by_their_count():
    games = Game(), Game()
    for game, card in zip(games, ("2c", "3c"), strict=True):
        game.card(card)
    first, second = (game.table.snapshot() for game in games)
    assert snapshot_difference(first, second) == "snapshot.shoe.copies differs"
    second.CopyFrom(first)
    second.notice = "older"
    assert snapshot_difference(first, second) == ""
