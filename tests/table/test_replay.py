"""What counts as a difference between the journal and a replay."""

from pathlib import Path

from google.protobuf import descriptor_pb2, descriptor_pool, json_format, message_factory

from cutcard import v1 as pb
from cutcard.table import Table
from cutcard.table.compared import LAST_FIELD, is_compared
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


def test_a_later_version_that_says_more_still_replays_an_old_journal():
    later = event_of_a_later_version()
    events = Game().deal("Th 6d")
    recorded, replayed = ([later.FromString(event.SerializeToString()) for event in events] for _ in range(2))
    replayed[0].card_dealt.later = True
    replayed.insert(1, later(later=True))
    assert difference(recorded, replayed) == ""
    replayed[0].card_dealt.card = "2s"
    assert difference(recorded, replayed) == "card_dealt.card differs"


def test_the_compared_fields_are_stated_for_every_message():
    found, waiting = set(), [pb.Event.DESCRIPTOR, pb.Snapshot.DESCRIPTOR]
    for message in waiting:
        found.add(message.full_name.removeprefix("cutcard.v1."))
        inner = [field.message_type for field in message.fields if is_compared(field.full_name, field.number)]
        waiting += [each for each in inner if each and not each.GetOptions().map_entry]
    assert found == set(LAST_FIELD)


def test_records_written_by_engine_1_still_replay():
    """Never rewrite that file: journals like it are kept for years, and cannot be rewritten either."""
    table = Table("t")
    lines = Path(__file__).with_name("engine-1.jsonl").read_text(encoding="utf-8").splitlines()
    for record in (json_format.Parse(line, pb.Record()) for line in lines):
        assert difference(record.events, table.apply(record.input)) == "", record.input.sequence
    assert table.state().last_result.revision == 2
