"""Readers of tags: captures as such readers send them, time, card tables, and the emulator."""

import json
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from cutcard.cli.readers.reader import command
from cutcard_drivers import DriverError, port, tags
from cutcard_drivers.codecs.rfid import RfidCodec, frame
from cutcard_drivers.emulator import EmulatedReader
from cutcard_drivers.framing import Framing
from cutcard_drivers.port import make_codec
from cutcard_drivers.tags import Tag
from tests.drivers.lines import Host, eventually, pseudo_terminal
from tests.drivers.streams import cards_in, frames, told

CAPTURES = [json.loads(line) for line in Path(__file__).with_name("captures.jsonl").read_text().splitlines()]
ACE, TEN, OTHER_ACE = "1A00C4E27B", "1A00C51D06", "1A00C4E290"
TABLE = {ACE: Tag("As"), TEN: Tag("Td"), OTHER_ACE: Tag("As")}
BAD_ACE = b"\x021A00C4E27B00\x03"


@pytest.mark.parametrize("capture", CAPTURES, ids=lambda capture: capture["id"])
def test_a_capture_gives_its_cards_however_it_is_split(capture, tmp_path):
    table, data, flags = tmp_path / "cards.csv", capture["bytes"].encode("latin-1"), capture["flags"]
    table.write_text("".join(f"{code},{card}\n" for code, card in capture["card_table"].items()))
    arguments = ["decode", capture["protocol"], "-", "--card-table", str(table), *flags]
    lines = CliRunner().invoke(command, arguments, input=data, catch_exceptions=False).stdout.splitlines()
    printed = [event.get("card", event["event"]) for event in map(json.loads, lines)]
    assert printed == capture["expect"]["cards"] + ["misread"] * capture["expect"]["misreads"]

    given = dict([flags] if flags else [])
    framing = Framing(given.get("--prefix", ""), tuple(filter(None, [given.get("--ignore")])))
    splits = [[data[:cut], data[cut:]] for cut in range(len(data))]
    for pieces in [*splits, [bytes([byte]) for byte in data]]:
        codec = make_codec(capture["protocol"], table, framing)
        assert told([event for piece in pieces for event in codec.feed(piece)] + codec.flush()) == printed


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (BAD_ACE * 2 + frame(ACE), ["As"]),
        (BAD_ACE + frame(TEN), ["misread", "Td"]),
        (frame(TEN) + BAD_ACE + frame(TEN) + frame(ACE), ["Td", "As"]),
        (frame(ACE) + BAD_ACE + frame(TEN) + frame(ACE), ["As", "Td"]),
        (frame(ACE) + BAD_ACE, ["As", "misread"]),
        (frame(ACE)[:7] + frame(TEN), ["misread", "Td"]),
        (b"1a 0 c4 e2 7b\t1A-00-C5-1D-06\n", ["As", "Td"]),
        (b"1A00C4E200\r" * 3 + b"0\r", ["misread"] * 2),
    ],
)
def test_damage_and_spelling(data, expected):
    codec = RfidCodec(TABLE)
    events = codec.feed(data) + codec.flush()
    assert told(events) == expected
    assert not any(any(event.raw) or "1A" in repr(event) for event in events)


def test_a_tag_counts_again_only_after_it_has_been_out_of_view():
    codec = RfidCodec(TABLE)
    sightings = [
        (0, ACE),
        (1, TEN),
        (2.9, ACE),
        (3.9, TEN),
        (5.8, ACE),
        (6.9, TEN),
        (7, OTHER_ACE),
        (8.8, ACE),
    ]
    counted = [now_s for now_s, tag in sightings if codec.feed(frame(tag), now_s)]
    assert counted == [0, 1, 6.9, 7, 8.8]


def test_a_bad_checksum_is_reported_even_while_another_tag_keeps_the_line_busy():
    codec = RfidCodec(TABLE)
    assert told(codec.feed(frame(TEN) + BAD_ACE, 0) + codec.feed(frame(TEN), 1)) == ["Td"]
    [misread] = codec.feed(frame(TEN), 2)
    assert "checksum" in misread.detail


def test_only_a_tag_seen_just_after_the_port_opens_may_have_been_there_before():
    codec = RfidCodec(TABLE)
    codec.opened()
    events = codec.feed(b"", 100) + codec.feed(frame(ACE), 102) + codec.feed(frame(TEN), 103)
    assert [event.physical.may_linger for event in events] == [True, False]


def load(tmp_path, text):
    (tmp_path / "cards.csv").write_text(text)
    return tags.load(tmp_path / "cards.csv")


def test_a_table_has_sets_and_decks_in_any_order_and_case(tmp_path):
    table = load(
        tmp_path, "Set;Card;UID;Deck\nBlue ;AS;04:a1:b2:c3;1\nblue;as;04 A1 B2 C3;1\nRED;10d;04a1b2c4;\n"
    )
    assert table == {"04A1B2C3": Tag("As", "blue", "1", 2), "04A1B2C4": Tag("Td", "red", "", 4)}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("04A1B2C3,As\n04:a1:b2:c3,Ks", "line 2: line 1 gives the same id to another card"),
        ("code,card,deck\n04A1B2C3,As,1\n04A1B2C3,As,2", "line 3: line 2 gives the same id"),
        ("04A1B2C3,As\n04A1B2C3D4,Ks", "line 2: this id is that of line 1 with its checksum"),
        ("code,card,set\n04A1B2C3,As,red\n04A1B2C4,Ks,", "line 3: this card has no set"),
        ("As,04A1B2C3", "line 1: expected an id and then a card"),
        ("04A1B2G3,As", "hex digits"),
        ("4.0412E+13,As", "spreadsheet"),
    ],
)
def test_a_bad_table_is_refused_without_quoting_an_id(tmp_path, text, message):
    with pytest.raises(DriverError, match=message) as refusal:
        load(tmp_path, text)
    assert "A1B2" not in str(refusal.value).upper()


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"prefix": "UID:\t"}, "ends a line"),
        ({"ignore": ("x" * 65,)}, "at most 64"),
        ({"repeat_ms": -1}, "0 to"),
    ],
)
def test_bad_settings_are_refused(given, message):
    with pytest.raises(DriverError, match=message):
        Framing(**given)


def test_the_emulator_lingers_and_can_bring_a_card_out_again():
    heard = bytearray()
    with (
        EmulatedReader("rfid", seed=1) as reader,
        Host("rfid", reader.address, on_bytes=heard.extend) as host,
    ):
        for card in ["As", "As", "Td"]:
            reader.present(card)
        eventually(lambda: heard.count(2) > 8)
        assert cards_in(host.events) == ["As", "As", "Td"]
        reader.present_first_again()
        assert host.told(4) == ["As", "As", "Td", "As"]
        first, second, _, again = (event.physical.tag for event in host.events)
        assert first == again != second


def test_a_tag_that_lies_in_view_while_the_host_is_held_up_does_not_count_again(monkeypatch):
    late_s, first, second = [0], *frames("rfid", ["As", "Td"])
    clock = SimpleNamespace(monotonic=lambda: time.monotonic() + late_s[0], sleep=time.sleep)
    monkeypatch.setattr(port, "time", clock)

    def stall_once(_):
        if not late_s[0]:
            late_s[0] = 60
            reader.write(first + second)

    with pseudo_terminal() as (reader, path), Host("rfid", path, on_bytes=stall_once) as host:
        reader.write(first)
        assert host.told(2) == ["As", "Td"]
