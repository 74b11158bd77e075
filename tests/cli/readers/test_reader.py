"""`cutcard reader`, run as an installer would."""

import json
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
from click.testing import CliRunner

from cutcard.cli.readers.reader import command
from cutcard.errors import CutcardError
from cutcard_drivers import tags
from cutcard_drivers.codecs import rfid
from cutcard_drivers.emulator import EmulatedReader
from cutcard_drivers.events import DECK
from tests.drivers.lines import PATIENCE_S, Host, eventually, pseudo_terminal
from tests.drivers.streams import frames


@contextmanager
def running(*arguments):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(
        [sys.executable, "-m", "cutcard", "reader", *arguments], text=True, **pipes
    ) as tool:
        try:
            yield tool
        finally:
            tool.kill()


def finish(tool):
    tool.send_signal(signal.SIGTERM)
    return tool.wait(PATIENCE_S)


def decode(protocol, data, *options):
    return CliRunner().invoke(
        command, ["decode", protocol, "-", *options], input=data, catch_exceptions=False
    )


def test_decode_prints_a_line_for_each_event():
    draws = bytes.fromhex("05 31 44 C0 A2 03 31 34") * 3 + bytes.fromhex("05 32 44 D1 9B 03 33 46") * 3
    result = decode("angel", b"\xff" + draws)
    assert result.stdout.splitlines() == [
        '{"event": "noise", "detail": "bytes that are not a whole frame"}',
        '{"event": "card", "card": "2c"}',
        '{"event": "card", "card": "Jd"}',
    ]
    assert (result.exit_code, result.stderr) == (0, "")


def test_decode_uses_a_card_table_and_does_not_debounce(tmp_path):
    (tmp_path / "deck.csv").write_text("04A1B2,10h\n")
    result = decode("barcode", b"04a1b2\r04A1B2\r", "--card-table", str(tmp_path / "deck.csv"))
    assert [json.loads(line)["card"] for line in result.stdout.splitlines()] == ["Th", "Th"]


@pytest.mark.parametrize(
    ("protocol", "data", "hint"),
    [
        ("angel", b"[Game]<Card:4S>", "look like beetek"),
        ("barcode", frames("ssi", ["As"])[0], "look like ssi"),
        ("beetek", b"\x80\xf8\x00\x78\xfe\x80" * 4, "wrong speed"),
        ("barcode", b"\x98\xe6\x06\x9e\xf8ff", "wrong speed"),
        ("barcode", b"\x98\xe6\x06\x9e\xf8\rf\r", "wrong speed"),
        ("barcode", b"\xff\r04A1B2C3\r\n", "--card-table"),
        ("barcode", b"Code: 1010\r", "give --prefix Code:\n"),
        ("barcode", b"\x1b(B1010\r", r"give --prefix $'\x1b(B'"),
        ("barcode", b"1010 ok\r", "other text follows"),
        ("barcode", b"1010\r0\r", "give --ignore 0\n"),
        ("rfid", b"Tag id: EC CA 00 00 00 00 01\r", "give --prefix 'Tag id:'\n"),
        ("rfid", b"ECCA0000000001\rno tag\r", "give --ignore 'no tag'\n"),
        ("rfid", b"04D3917A2C6E80\r", "reader enrol"),
        ("rfid", b"04 D3 91 7A\r", "reader enrol"),
        ("rfid", b"Card code: 04 D3 91 7A 2C 6E 80\r", "give --prefix 'Card code:'\n"),
        ("rfid", b"UID=AB:CD:EF:01\r", "give --prefix UID=\n"),
        ("rfid", b"04D3917A\r0\r", "give --ignore 0\n"),
        ("barcode", b"1010", "no line end"),
        ("angel", b"05 31 44 C0 A2 03 31 34\n", "xxd -r -p"),
        ("beetek", b"READY\r\n", "the text is not beetek"),
    ],
)
def test_bytes_that_make_no_sense_get_a_hint(protocol, data, hint):
    assert hint in decode(protocol, data).stderr


@pytest.mark.parametrize(
    ("protocol", "data"),
    [("angel", b"\xff" + bytes.fromhex("05 31 44 81 80 03 37 37") * 3), ("barcode", b"NR\r\n"), ("ssi", b"")],
)
def test_a_good_line_without_cards_gets_no_hint(protocol, data):
    assert decode(protocol, data).stderr == ""


def test_list_names_the_protocols():
    assert "4800 baud  Angel Eye" in CliRunner().invoke(command, ["list"]).stdout


def test_watch_shows_events_and_keeps_the_line_out_of_the_terminal():
    with pseudo_terminal() as (reader, path), running("watch", "beetek", path) as watch:
        assert "Listening" in watch.stderr.readline()
        reader.write(b"\x1b[2J\xf8\x80[Game]<W0x01>[Game]<Card:4S>")
        lines = [watch.stdout.readline() for _ in range(3)]
        assert [line.split()[1] for line in lines] == ["noise", "status", "card"]
        assert lines[2].endswith(" 4s\n") and "\x1b" not in lines[0]
        assert finish(watch) == 0


def test_no_hint_quotes_an_id_that_is_not_enrolled():
    for line in (b"04D3917A seen", b"04D3917A at 12345678", b"x04D3917A", b"ABCDEFAB ok ABCDEFAB"):
        hint = decode("rfid", b"04D3917B\r" + line + b"\r").stderr
        assert "04D3" not in hint and "ABCD" not in hint


def test_watch_hints_at_another_protocol():
    with pseudo_terminal() as (reader, path), running("watch", "beetek", path) as watch:
        watch.stderr.readline()
        reader.write(frames("angel", ["As"])[0])
        assert watch.stderr.readline() == "hint: these bytes look like angel, not beetek\n"


def test_watch_suggests_the_prefix_and_shows_no_id():
    with pseudo_terminal() as (reader, path), running("watch", "rfid", path) as watch:
        watch.stderr.readline()
        reader.write(b"UID=ECCA0000000001\r\n")
        assert watch.stderr.readline() == "hint: a known code follows other text: give --prefix UID=\n"
        assert finish(watch) == 0
        assert watch.stdout.read().endswith("misread   the reader sent a line that is not a tag's id\n")


def test_watch_suggests_a_longer_wait_for_a_card_that_counts_again():
    with pseudo_terminal() as (reader, path), running("watch", "barcode", path, "--repeat-ms", "0") as watch:
        watch.stderr.readline()
        reader.write(b"1010\r1010\r")
        assert "if it had not been moved, give --repeat-ms" in watch.stderr.readline()


def tag_ids(first, decks):
    return [f"04D391{first + number:08X}" for number in range(52 * decks)]


def enrolled(file, sent, *options):
    with pseudo_terminal() as (reader, path), running("enrol", "rfid", path, str(file), *options) as enrol:
        enrol.stderr.readline()
        reader.write(sent)
        assert enrol.wait(PATIENCE_S) == 0
        return enrol.stderr.read()


def test_enrol_makes_a_private_table_by_which_check_deck_names_the_very_cards(tmp_path):
    blue, red, first, both = tag_ids(0, 2), tag_ids(1000, 1), tmp_path / "blue.csv", tmp_path / "both.csv"
    sent = [rfid.frame(tag) + rfid.frame(blue[0]) for tag in blue]
    sent.insert(9, rfid.frame(blue[9]).replace(b"D3", b"D7"))
    said = enrolled(first, b"".join(sent), "--decks", "2", "--set", "Blue")
    assert "next: As of deck 1 in set blue" in said and "unlike the others" in said and "D391" not in said
    said = enrolled(
        both, "\r\n".join([blue[3], *red, ""]).encode(), "--set", "red", "--card-table", str(first)
    )
    assert "in the card table already" in said
    assert both.stat().st_mode & 0o777 == 0o600
    assert [(tag_id, tag.card) for tag_id, tag in tags.load(both).items()] == list(
        zip(blue + red, DECK * 3, strict=True)
    )

    options = ("--card-table", str(both), "--idle", "0.5", "--repeat-ms", "0")
    with pseudo_terminal() as (reader, path), running("check-deck", "rfid", path, *options) as check:
        check.stderr.readline()
        reader.write(b"".join(map(rfid.frame, [*blue[:53], blue[1], red[1], *blue[54:]])))
        assert check.stdout.read().splitlines() == [
            "cards read: 104 of 104",
            "missing: 2s",
            "  2s of deck 2 in set blue (line 55 of the card table)",
            "extra: 2s",
            "  2s of deck 1 in set red (line 107 of the card table)",
            "failed reads: 0",
        ]
        assert check.wait() == 1


def test_enrol_saves_nothing_of_a_short_deck(tmp_path):
    with (
        pseudo_terminal() as (reader, path),
        running("enrol", "rfid", path, str(tmp_path / "t.csv")) as enrol,
    ):
        enrol.stderr.readline()
        reader.write(b"04D3917A\r")
        assert [enrol.stderr.readline()[:8] for _ in range(2)] == ["next: As", "next: 2s"]
        assert finish(enrol) == 2
        assert "only 1 of 52 cards" in enrol.stderr.read()
    assert not list(tmp_path.iterdir())


def test_capture_answers_the_scanner_and_saves_the_bytes_privately(tmp_path):
    file = tmp_path / "scanner.bin"
    with EmulatedReader("ssi") as reader, running("capture", "ssi", reader.address, str(file)) as capture:
        reader.present("As")
        reader.present("As")
        assert reader.wait_until_sent(PATIENCE_S)
        assert finish(capture) == 0
    assert decode("ssi", file.read_bytes()).stdout == '{"event": "card", "card": "As"}\n' * 2
    assert file.stat().st_mode & 0o777 == 0o600
    with pytest.raises(CutcardError, match="already exists"):
        CliRunner().invoke(command, ["capture", "ssi", "/dev/null", str(file)], catch_exceptions=False)


@pytest.mark.parametrize(
    ("cards", "status", "verdict"),
    [(DECK, 0, "missing: none\nextra: none"), ((*DECK[2:], "Kd"), 1, "missing: As 2s\nextra: Kd")],
)
def test_check_deck(cards, status, verdict):
    with pseudo_terminal() as (reader, path), running("check-deck", "beetek", path, "--idle", "0.5") as check:
        check.stderr.readline()
        reader.write(b"".join(frames("beetek", cards)))
        assert verdict in check.stdout.read()
        assert check.wait() == status


@pytest.mark.parametrize("tool", ["watch", "capture", "check-deck"])
def test_a_port_in_service_is_refused(tool, tmp_path):
    file = [str(tmp_path / "shoe.bin")] if tool == "capture" else []
    with EmulatedReader("beetek") as reader, Host("beetek", reader.address) as host:
        with running(tool, "beetek", reader.address, *file) as refused:
            assert refused.stderr.read().startswith(f"error: {reader.address} is in use")
            assert refused.wait() == 2
        reader.present("As")
        assert host.told(1) == ["As"]
    assert not list(tmp_path.iterdir())


def test_emulate_sends_what_is_typed(tmp_path):
    link = tmp_path / "shoe"
    with running("emulate", "angel", "--link", str(link), "--fault", "bad-checksums=1") as emulator:
        emulator.stdin.write("AS 10d, banana\n\nmisread cut\n")
        emulator.stdin.close()
        with Host("angel", emulator.stdout.readline().strip()) as host:
            assert host.told(4) == ["As", "Td", "misread", "cut_card"]
        assert finish(emulator) == 0
        assert "'banana' is not understood" in emulator.stderr.read()
    assert not link.is_symlink()


def test_emulate_deals_a_shuffled_shoe_over_tcp():
    with (
        running("emulate", "ssi", "--tcp", "127.0.0.1:0", "--every", "0", "--decks", "1") as emulator,
        Host("ssi", emulator.stdout.readline().strip()) as host,
    ):
        eventually(lambda: len(host.events) >= 52)
        cards = [event.card for event in host.events[:52]]
    assert cards != list(DECK) and sorted(cards) == sorted(DECK)
