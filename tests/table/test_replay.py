"""What counts as a difference between the journal and a replay."""

from pathlib import Path

import pytest
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

from cutcard import v1 as pb
from cutcard.engines import CURRENT, ENGINE_1, NewerEngine
from cutcard.table import Table, replay, snapshot_difference
from cutcard.table.replaying import difference
from tests.table.game import Game, of, one, settings


def copies(events):
    return [pb.Event.FromString(event.SerializeToString()) for event in events]


def test_wording_and_unknown_fields_are_no_difference():
    events = Game().deal("Th 6d 8c As stand reveal 4h end")
    recorded = copies(events)
    one(recorded, "irregularity").text = one(recorded, "round_ended").seats[0].payouts[0].explanation = (
        "older"
    )
    recorded[-1].due.text = recorded[-1].due.text_phrase.code = "older"
    field_1000 = b"\xc0\x3e\x01"
    recorded[0].card_dealt.MergeFromString(field_1000)
    recorded.append(pb.Event.FromString(field_1000))
    assert difference(CURRENT, recorded, events) == ""


def test_cards_codes_and_money_are_and_the_text_names_no_card():
    events = Game().deal("Th 6d 8c As stand reveal 4h end")
    card, code, money = copies(events), copies(events), copies(events)
    one(card, "revealed").card = "2s"
    one(code, "irregularity").code = "early_draw"
    one(money, "round_ended").seats[0].payouts[0].amount += 1
    assert [difference(CURRENT, each, events) for each in (card, code, money)] == [
        "revealed.card differs",
        "irregularity.code differs",
        "round_ended.seats[0].payouts[0].amount differs",
    ]
    assert difference(CURRENT, [], events[:1]) == "the journal has no event, and the replay gives card_dealt"


def test_snapshots_differ_by_their_count():
    games = Game(), Game()
    for game, card in zip(games, ("2c", "3c"), strict=True):
        game.card(card)
    first, second = (game.table.snapshot() for game in games)
    assert snapshot_difference(CURRENT, first, second) == "snapshot.shoe.copies differs"
    second.CopyFrom(first)
    second.notice = "older"
    assert snapshot_difference(CURRENT, first, second) == ""


def event_of_a_later_version():
    """The class of an Event with one more kind, and one more field in CardDealt."""
    pool = descriptor_pool.DescriptorPool()

    def add(file):
        for dependency in file.dependencies:
            add(dependency)
        proto = descriptor_pb2.FileDescriptorProto.FromString(file.serialized_pb)
        for message in proto.message_type:
            if message.name in ("Event", "CardDealt"):
                in_oneof = {"oneof_index": 0} if message.name == "Event" else {}
                message.field.add(name="later", number=1000, type="TYPE_BOOL", **in_oneof)
        pool.Add(proto)

    add(pb.Event.DESCRIPTOR.file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("cutcard.v1.Event"))


def test_a_new_field_or_event_is_compared_under_the_current_engine_and_not_under_a_released_one():
    later = event_of_a_later_version()
    events = Game().deal("Th 6d")
    recorded, replayed = ([later.FromString(event.SerializeToString()) for event in events] for _ in range(2))
    replayed[0].card_dealt.later = True
    assert difference(CURRENT, recorded, replayed) == "card_dealt.later differs"
    replayed.insert(1, later(later=True))
    assert "the replay gives card_dealt, later" in difference(CURRENT, recorded, replayed)
    assert difference(ENGINE_1, recorded, replayed) == ""
    replayed[0].card_dealt.card = "2s"
    assert difference(ENGINE_1, recorded, replayed) == "card_dealt.card differs"


def test_engine_1_has_the_very_fields_of_its_release():
    data = (Path(__file__).parents[1] / "releases" / "fcc1a28" / "protos.binpb").read_bytes()
    pool = descriptor_pool.DescriptorPool()
    for file in descriptor_pb2.FileDescriptorSet.FromString(data).file:
        pool.Add(file)
    found, waiting = {}, [pool.FindMessageTypeByName(f"cutcard.v1.{name}") for name in ("Event", "Snapshot")]
    for message in waiting:
        found[message.full_name.removeprefix("cutcard.v1.")] = max(message.fields_by_number, default=0)
        inner = [field.message_type for field in message.fields]
        waiting += [each for each in inner if each and not each.GetOptions().map_entry]
    assert found == ENGINE_1.last_fields


def test_an_open_round_finishes_under_its_own_engine():
    game = Game(engine=0)
    game.deal("Th 9d Kc 8s")
    game.apply(configure=settings())
    assert game.table.engine is ENGINE_1
    assert one(game.play("stand reveal end"), "round_opened").engine == CURRENT.number
    assert [opened.engine for opened in of(game.events, "round_opened")] == [1, CURRENT.number]
    assert game.table.snapshot().format == CURRENT.snapshot_format


def test_a_table_that_is_kept_on_engine_1_writes_snapshots_that_its_release_reads():
    assert Game(engine=0).table.snapshot().format == 1


def test_a_record_cannot_claim_an_older_engine_to_have_less_compared():
    given, events = Game().records[0]
    assert replay(Table("t"), pb.Record(input=given, events=events, engine=CURRENT.number)) == ""
    assert "the journal has engine 1" in replay(Table("t"), pb.Record(input=given, events=events))


@pytest.mark.parametrize(
    "record",
    [
        {"engine": 99},
        {"input": {"start": {"settings": {"engine": 99}}}},
        {"input": {"configure": {"engine": 99}}},
    ],
)
def test_a_record_from_a_newer_engine_is_not_judged(record):
    with pytest.raises(NewerEngine, match=r"engine 99.*upgrade cutcard"):
        replay(Table("t"), pb.Record(**record))
