"""The port against emulated readers, bare pseudo-terminals, sockets and ser2net."""

import socket
import termios

import pytest

from cutcard_drivers import DriverError
from cutcard_drivers.codecs import ssi
from cutcard_drivers.emulator import EmulatedReader, Faults
from cutcard_drivers.events import DECK
from cutcard_drivers.framing import Framing
from cutcard_drivers.line import readable
from cutcard_drivers.port import PortSettings
from cutcard_drivers.rfc2217 import Rfc2217
from tests.drivers.lines import PATIENCE_S, Host, eventually, pseudo_terminal, ser2net
from tests.drivers.streams import PROTOCOLS, frames

both_cables = pytest.mark.parametrize("tcp", [None, ("127.0.0.1", 0)], ids=["pty", "tcp"])
WOKEN_ACK = b"\0" + ssi.ACK


def answer(scanner):
    return b"".join(scanner.read(1) for _ in WOKEN_ACK)


@both_cables
@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_harmless_faults_drop_double_and_reorder_nothing(protocol, tcp):
    cards = list(DECK) if protocol == "barcode" else [card for card in DECK for _ in range(2)]
    faults = Faults(fragments=0.4, noise=0.4, repeats=0.4, bad_checksums=0.4)
    with (
        EmulatedReader(protocol, seed=3, faults=faults, tcp=tcp) as reader,
        Host(protocol, reader.address) as host,
    ):
        for card in cards:
            reader.present(card)
        assert host.told(len(cards)) == cards


def test_the_emulator_spaces_equal_barcodes():
    with EmulatedReader("barcode") as reader, Host("barcode", reader.address) as host:
        reader.present("8h")
        reader.present("8h")
        assert host.told(2) == ["8h", "8h"]


@both_cables
@pytest.mark.parametrize("protocol", ["angel", "beetek"])
def test_an_unplugging_is_a_gap_and_the_port_comes_back(protocol, tcp):
    with EmulatedReader(protocol, tcp=tcp) as reader, Host(protocol, reader.address) as host:
        reader.present("As")
        assert host.told(1) == ["As"]
        reader.unplug()
        reader.present("2s")
        assert host.told(2) == ["As", "gap"]
        reader.replug()
        reader.present("3s")
        assert host.told(4) == ["As", "gap", "gap", "3s"]
        assert [up for up, _ in host.links] == [True, False, True]


def test_a_reader_may_be_absent_at_the_start(tmp_path):
    link = tmp_path / "shoe"
    with Host("beetek", str(link)) as host:
        assert host.links == [(False, f"cannot open {link}: No such file or directory")]
        assert host.told() == []
        with EmulatedReader("beetek", link=link) as reader:
            reader.present("As")
            assert host.told(2) == ["gap", "As"]


def test_bytes_before_a_hang_up_are_kept():
    server = socket.create_server(("127.0.0.1", 0))
    with server, Host("beetek", f"socket://127.0.0.1:{server.getsockname()[1]}") as host:
        with server.accept()[0] as line:
            server.close()
            line.sendall(b"".join(frames("beetek", DECK * 8)) + b"[Game]<Card:4")
        assert host.told(8 * 52 + 2) == [*DECK * 8, "misread", "gap"]


def test_sync_waits_for_bytes_that_have_arrived():
    with pseudo_terminal() as (reader, path), Host("beetek", path) as host:
        for count, frame in enumerate(frames("beetek", DECK), 1):
            reader.write(frame)
            host.sync()
            assert len(host.events) == count


def test_a_frame_that_never_ends_is_reported_when_the_line_falls_quiet():
    with pseudo_terminal() as (reader, path), Host("beetek", path) as host:
        reader.write(b"[Game]<Card:4S")
        assert host.told(1) == ["misread"]


def test_noise_as_long_as_a_read_is_a_gap():
    with pseudo_terminal() as (reader, path), Host("beetek", path) as host:
        reader.write(b"\xf8" * 14 + b"[Game]<Card:2S>\r\n" + b"\xf8" * 15 + b"[Game]<Card:3S>")
        assert host.told(3) == ["2s", "gap", "3s"]


def test_a_shoe_that_boots_was_blind():
    with pseudo_terminal() as (reader, path), Host("angel", path) as host:
        reader.write(bytes.fromhex("05 30 53 03 36 30") * 3)
        assert host.told(2) == ["status", "gap"]


def test_ssi_is_acknowledged_once_stored_and_a_repeat_is_known_after_a_restart():
    first, again = (ssi.packet(0xF3, 0, status, b"\x031010") for status in (0, 1))
    with pseudo_terminal() as (reader, path):
        with Host("ssi", path, stores=False) as host:
            reader.write(first)
            assert host.told(1) == ["As"]
            assert not readable([reader.fileno()], 0)
            host.port.stored(host.events[0])
            assert answer(reader) == WOKEN_ACK
        with Host("ssi", path, last_stored=first) as host:
            reader.write(again)
            assert answer(reader) == WOKEN_ACK
            assert host.told() == []


@both_cables
def test_a_port_in_use_is_left_alone(tcp):
    with EmulatedReader("beetek", tcp=tcp) as reader, Host("beetek", reader.address) as host:
        with Host("beetek", reader.address) as second:
            assert "is in use" in second.links[0][1]
            reader.present("As")
            assert host.told(1) == ["As"]
        assert second.events == []


@pytest.mark.parametrize("scheme", ["socket", "rfc2217"])
def test_ssi_through_ser2net_with_0xff_in_both_directions(scheme, tmp_path):
    with (
        EmulatedReader("ssi", faults=Faults(noise=0.5, bad_checksums=0.5)) as reader,
        ser2net(reader.address, scheme, tmp_path) as address,
        Host("ssi", address) as host,
    ):
        for card in DECK:
            reader.present(card)
        assert host.told(52) == list(DECK)
        assert reader.wait_until_sent(PATIENCE_S)


@pytest.mark.parametrize("rtscts", [False, True])
def test_a_scanner_is_woken_before_each_answer_and_rts_cts_is_a_setting(rtscts):
    with pseudo_terminal() as (scanner, path), Host("ssi", path, rtscts=rtscts):
        assert bool(termios.tcgetattr(scanner)[2] & termios.CRTSCTS) == rtscts
        for frame in frames("ssi", ["As", "Kd"]):
            scanner.write(frame)
            assert answer(scanner) == WOKEN_ACK


def test_rfc2217_asks_the_server_for_rts_cts():
    telnet = Rfc2217(9600, rtscts=True)
    telnet.feed(b"\xff\xfd\x2c")
    assert b"\xff\xfa\x2c\x05\x03\xff\xf0" in telnet.take_output()


def test_rfc2217_commands_are_not_data_however_they_are_split():
    received = b"a\xff\xfd\x2cb\xff\xffc\xff\xfa\x2c\x6b\xff\xff\xff\xf0d\xff\xf1e"
    telnet = Rfc2217(4800)
    assert b"".join(telnet.feed(bytes([byte])) for byte in received) == b"ab\xffcde"
    assert b"\xff\xfa\x2c\x01\x00\x00\x12\xc0\xff\xf0" in telnet.take_output()


def test_a_host_that_fails_is_not_left_with_a_deaf_port():
    def fail_once(_):
        if not host.links[1:]:
            raise ValueError("As")

    with pseudo_terminal() as (reader, path), Host("beetek", path, on_bytes=fail_once) as host:
        reader.write(b"[Game]<Card:AS>")
        eventually(lambda: len(host.links) == 3)
        assert host.links[1] == (False, "the reader's driver failed with ValueError")
        reader.write(b"[Game]<Card:2S>")
        assert host.told(3) == ["gap", "gap", "2s"]


@pytest.mark.parametrize(
    ("address", "why"),
    [
        ("usb:NO-SUCH-ADAPTER", "no USB serial adapter has the serial number"),
        ("/dev/null", "not a serial port"),
    ],
)
def test_a_port_that_cannot_be_opened_says_why(address, why):
    with Host("beetek", address) as host:
        assert why in host.links[0][1]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (PortSettings("ishoe", "/dev/x"), "use one of angel, barcode, beetek, rfid, ssi"),
        (PortSettings("ssi", "ttyUSB0"), "not a reader's address"),
        (PortSettings("ssi", "loop://"), "not a reader's address"),
        (PortSettings("ssi", "socket://shoe"), "socket://HOST:PORT"),
        (PortSettings("ssi", "rfc2217://shoe:99999"), "rfc2217://HOST:PORT"),
        (PortSettings("ssi", "/dev/x", baud=0), "baud must be"),
        (PortSettings("ssi", "socket://127.0.0.1:1", rtscts=True), "set it on the device server"),
        (PortSettings("ssi", "/dev/x", framing=Framing("ID:")), "are for barcode and rfid"),
        (PortSettings("barcode", "/dev/x", framing=Framing(ignore=("1010",))), "would be lost"),
        (PortSettings("beetek", "/dev/x", card_table="deck.csv"), "leave out the card table"),
    ],
)
def test_wrong_settings_are_named(settings, message):
    with pytest.raises(DriverError, match=message):
        settings.check()
