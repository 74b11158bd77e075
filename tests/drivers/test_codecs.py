"""The published samples of each format, and what is peculiar to it."""

import pytest

from cutcard_drivers.codecs import ssi
from cutcard_drivers.events import Kind
from cutcard_drivers.framing import Framing
from cutcard_drivers.port import make_codec
from tests.drivers.streams import decode, frames, told

hex_ = bytes.fromhex
BOOT = hex_("05 30 53 03 36 30")
TWO_OF_CLUBS = hex_("05 31 44 C0 A2 03 31 34")
JACK_OF_DIAMONDS = hex_("05 32 44 D1 9B 03 33 46")
WITHHELD = hex_("05 31 44 81 80 03 37 37")


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (b"[Game]<Card:4S>", ["4s"]),
        (b"[Manual Burn Cards]<Card:4S>", ["4s"]),
        (b"[Game]<Card:TH>[Game]<Card:10H>\r[Game]\n<Card:AD>", ["Th", "Th", "Ad"]),
        (b"[Game]<Alarm:E3 Card Not Read>", ["misread"]),
        (b"[Game]<Game>", ["misread"]),
        (b"[GameAlarm]<Alarm:E5 Cover Open>", ["alarm"]),
        (b"[GameAlarm]<Alarm:E2 OVERLOAD>", ["alarm"]),
        (b"<W0x01>", ["status"]),
        (b"<W0x2C><W0xAD>", ["status", "status"]),
        (b"[Game]<Card:1S>[Game]<Card:4X>", ["misread", "misread"]),
        (b"[Game]<Card:4[Game]<Card:5S>", ["misread", "5s"]),
        (b"<Card:4S>", ["misread"]),
        (b" [Game]<Card:4s>  [Manual Burn Cards]<Card:td> ", ["4s", "Td"]),
        (b"[Game]<Result:Banker>[Manual Burn Cards]<Waiting>[Standby]<Idle>", ["status"] * 3),
        (b"[Game]<Gxme>[Game]<Gam>[Game]<Card:?>[Game]<\xf8\x80x\xfe>[Game]<>", ["misread"] * 5),
    ],
)
def test_beetek(data, expected):
    assert told(decode("beetek", data)) == expected


@pytest.mark.parametrize(
    ("frame", "expected"),
    [
        (BOOT, "status"),
        (hex_("05 33 50 03 36 30"), "status"),
        (TWO_OF_CLUBS, "2c"),
        (JACK_OF_DIAMONDS, "Jd"),
        (hex_("05 31 64 C0 A2 03 33 34"), "2c"),
        (WITHHELD, "misread"),
        (hex_("05 36 49 81 B2 03 34 46"), "status"),
        (hex_("05 39 45 82 03 46 44"), "alarm"),
        (hex_("05 31 45 C7 03 42 30"), "alarm"),
        (hex_("05 31 45 81 03 46 36"), "misread"),
        (hex_("05 31 43 03 37 31"), "cut_card"),
        (hex_("05 31 52 C0 A2 03 30 32"), "misread"),
        (hex_("05 31 44 C0 AE 03 31 38"), "misread"),
    ],
)
@pytest.mark.parametrize("copies", [1, 3])
def test_angel(frame, copies, expected):
    assert [event.card or event.kind for event in decode("angel", frame * copies)] == [expected]


def test_angel_names_the_cause_of_a_withheld_card():
    assert "withheld" in decode("angel", WITHHELD)[0].detail


def test_angel_needs_one_good_copy():
    broken = TWO_OF_CLUBS[:4] + b"\xa3" + TWO_OF_CLUBS[5:]
    with_a_break = TWO_OF_CLUBS[:4] + b"\0" + TWO_OF_CLUBS[4:]
    for bad in (broken, with_a_break):
        for copies in ([bad, bad, TWO_OF_CLUBS], [TWO_OF_CLUBS, bad, TWO_OF_CLUBS], [TWO_OF_CLUBS, bad, bad]):
            assert told(decode("angel", *copies, JACK_OF_DIAMONDS * 3)) == ["2c", "Jd"]
            assert told(decode("angel", *copies)) == ["2c"]


def test_angel_reports_a_skipped_number_before_the_next_card():
    sent = frames("angel", ["2c", "3c", "4c"])
    assert told(decode("angel", sent[0], sent[2])) == ["2c", "gap", "4c"]
    assert told(decode("angel", sent[0], sent[1], BOOT * 3, sent[0])) == ["2c", "3c", "status", "2c"]


def test_angel_reports_each_loss_once():
    sent = frames("angel", ["2c", "3c", "4c", "5c"])
    spoilt = [frame.replace(b"\xc0", b"\xc1") for frame in sent]
    codec = make_codec("angel")
    assert told(codec.feed(sent[0] + spoilt[1]) + codec.flush()) == ["2c", "gap"]
    assert told(codec.feed(spoilt[2] + sent[3])) == ["gap", "5c"]
    codec.opened()
    assert told(codec.feed(sent[1])) == ["3c"]


def test_angel_tells_a_second_boot_from_late_copies():
    codec = make_codec("angel")
    assert told(codec.feed(BOOT) + codec.flush() + codec.feed(BOOT * 2) + codec.flush()) == ["status"]
    assert told(codec.feed(BOOT * 3)) == ["status"]


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (b"1010\r4130\n2100\r\n3020\r\n", ["As", "Kd", "Th", "2c"]),
        (b"]C01010\r\n\r\n\x024130\x03\r", ["As", "Kd"]),
        (b"1010\t4130\x03\x022100\x03", ["As", "Kd", "Th"]),
        (b"NR\r", ["misread"]),
        (b"5010\r1140\r1011\r10101010\r1\r", ["misread"] * 5),
        (b"\xf8\xe6\x98\x80\r\n1010\r", ["misread", "As"]),
        (b"1010\x8d4130\r", ["misread", "Kd"]),
        (b"1010", ["misread"]),
        pytest.param(b"9" * 5000 + b"\r1010\r", ["misread", "As"], id="a very long line"),
    ],
)
def test_barcode(data, expected):
    assert told(decode("barcode", data)) == expected


def test_barcode_reports_a_code_lost_at_the_end_of_a_long_line():
    codec = make_codec("barcode")
    codec.feed(b"1" * 600)
    assert told(codec.feed(b"1010\r")) == ["misread"]


def test_barcode_debounces_by_time_while_the_card_is_in_view():
    codec = make_codec("barcode")
    scans = [(0, b"1010"), (0.4, b"1010"), (0.8, b"1010"), (1.31, b"1010"), (1.4, b"4130"), (1.5, b"1010")]
    seen = [(now_s, event.card) for now_s, code in scans for event in codec.feed(code + b"\r", now_s)]
    assert seen == [(0, "As"), (1.31, "As"), (1.4, "Kd"), (1.5, "As")]


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (b"ID: 1010\r\x02id:4130\x03\xfeID:2100\r3020\r", ["As", "Kd", "Th", "2c"]),
        (b"0\r1010\r ready \rID: 0\r0", ["As"]),
        (b"ID:\r00\r4130ID:1010\r", ["misread"] * 3),
    ],
)
def test_barcode_with_a_prefix_and_lines_to_ignore(data, expected):
    codec = make_codec("barcode", None, Framing("ID:", ("0", "READY")))
    assert told(codec.feed(data) + codec.flush()) == expected


@pytest.mark.parametrize(("repeat_ms", "cards"), [(None, 3), (1500, 1), (0, 4)])
def test_barcode_repeats_for_as_long_as_it_is_set_to(repeat_ms, cards):
    codec = make_codec("barcode", None, Framing(repeat_ms=repeat_ms))
    assert sum(len(codec.feed(b"1010\r", now_s)) for now_s in (0, 0, 1, 2)) == cards


def scan(code, status=0):
    return ssi.packet(0xF3, 0, status, b"\x03" + code)


def spoilt(packet):
    return packet[:6] + b"\x7f" + packet[7:]


FIRST, AGAIN = scan(b"1010"), scan(b"1010", 1)


def test_ssi_packets():
    assert hex_("09 F3 00 00 03 31 30 31 30 FE 3F") == FIRST
    assert hex_("04 D0 04 00 FF 28") == ssi.ACK
    assert hex_("05 D1 04 00 01 FF 25") == ssi.NAK


@pytest.mark.parametrize(
    ("packets", "expected"),
    [
        ([FIRST, FIRST], ["As", "As"]),
        ([FIRST, AGAIN, AGAIN], ["As"]),
        ([AGAIN], ["As"]),
        ([FIRST, scan(b"4130", 1)], ["As", "Kd"]),
        ([spoilt(FIRST), spoilt(AGAIN), AGAIN], ["As"]),
        ([FIRST, spoilt(FIRST), AGAIN], ["As", "As"]),
        ([FIRST, spoilt(AGAIN), AGAIN], ["As"]),
        ([FIRST, FIRST[:7], AGAIN], ["As", "gap"]),
        ([spoilt(FIRST), scan(b"4130")], ["misread", "Kd"]),
        ([spoilt(FIRST), spoilt(AGAIN), spoilt(AGAIN), scan(b"4130", 1)], ["misread", "Kd"]),
        ([scan(b"10", 2), scan(b"10", 3), scan(b"10")], ["As"]),
        ([scan(b"10", 2)], ["misread"]),
        ([scan(b"NR"), scan(b"9999")], ["misread", "misread"]),
        ([FIRST, ssi.ACK, AGAIN, ssi.NAK], ["As"]),
        ([ssi.packet(0xF6, 0, 0, b"\1"), ssi.packet(0xF6, 0, 1, b"\1")], ["status"]),
        ([FIRST, ssi.packet(0xF6, 0, 0, b"\1"), AGAIN], ["As", "status", "As"]),
    ],
)
def test_ssi(packets, expected):
    assert told(decode("ssi", *packets)) == expected


@pytest.mark.parametrize(("last_status", "expected"), [(0, "As"), (2, "misread")])
def test_ssi_keeps_every_packet_of_a_continued_code(last_status, expected):
    packets = scan(b"1", 2) + scan(b"010", last_status)
    [event] = decode("ssi", packets)
    assert (event.card or event.kind, event.raw) == (expected, packets)


def test_ssi_acknowledges_only_what_is_stored():
    codec = make_codec("ssi")
    [event] = codec.feed(FIRST + AGAIN)
    assert event.kind is Kind.CARD
    assert codec.take_output() == b""
    codec.stored(event)
    assert codec.take_output() == ssi.ACK
    codec.feed(AGAIN)
    assert codec.take_output() == ssi.ACK
    codec.feed(spoilt(FIRST))
    assert codec.take_output() == ssi.NAK


def test_ssi_does_not_let_a_late_ack_answer_a_newer_packet():
    codec = make_codec("ssi")
    old, _ = codec.feed(FIRST + FIRST)
    codec.stored(old)
    assert codec.take_output() == b""
