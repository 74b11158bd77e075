"""What every codec must do."""

import random
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cutcard_drivers.emulator.faults import noise
from cutcard_drivers.events import DECK, Kind
from cutcard_drivers.port import make_codec
from cutcard_drivers.registry import lookup
from tests.drivers.streams import (
    CHECKED,
    LOUD,
    MAX_HELD_BYTES,
    PROTOCOLS,
    cards_in,
    check_any_bytes,
    decode,
    frames,
    held_bytes,
    told,
)

every_codec = pytest.mark.parametrize("protocol", PROTOCOLS)
quick = settings(derandomize=True, deadline=None, max_examples=60, database=None)
# Each opens something that never closes, or closes something that never opened.
ENDLESS = [b"\0", b"\xff", b"1", b"<", b">", b"[", b"[Game]<", b"\x051D", b"\x0300", b"\xff\xf3\0\0", b"\r"]


def one_fault_away(frame):
    for at in range(len(frame)):
        yield frame[:at] + frame[at + 1 :]
        yield frame[: at + 1][: len(frame) - 1]
        yield frame[max(at, 1) :]
        for byte in b"\0\xff\r<>":
            yield frame[:at] + bytes([byte]) + frame[at:]
        for bit in range(8):
            yield frame[:at] + bytes([frame[at] ^ 1 << bit]) + frame[at + 1 :]


@every_codec
def test_every_card_and_a_failed_read(protocol):
    voice = lookup(protocol).voice()
    sent = [voice.card(card) for card in DECK] + [voice.misread()]
    assert told(decode(protocol, *(frame * voice.copies for frame in sent))) == [*DECK, "misread"]


@every_codec
def test_equal_cards_in_a_row_are_so_many_cards(protocol):
    assert told(decode(protocol, *frames(protocol, ["8h"] * 20))) == ["8h"] * 20


@every_codec
def test_every_split_gives_the_same_events(protocol):
    data = b"\xfe\xf8".join(frames(protocol, ["As", "As", "Td"]))
    whole = decode(protocol, data)
    assert told(whole) == ["As", "As", "Td"]
    for cut in range(len(data)):
        assert decode(protocol, data[:cut], b"", data[cut:]) == whole


@every_codec
def test_noise_between_frames_costs_nothing(protocol):
    rng = random.Random(1)
    data = b"".join(noise(rng) + frame for frame in frames(protocol, DECK * 4))
    assert told(decode(protocol, data)) == list(DECK * 4)


@every_codec
@quick
@given(data=st.data(), step=st.integers(1, 9))
def test_any_bytes(protocol, data, step):
    good = st.sampled_from(frames(protocol, ["As", "As", "Td"]))
    torn = st.builds(lambda frame, cut: frame[cut], good, st.slices(27))
    endless = st.builds(bytes.__mul__, st.sampled_from(ENDLESS), st.sampled_from([1, 90, 600]))
    pieces = data.draw(st.lists(good | torn | endless | st.binary(max_size=20), max_size=8))
    check_any_bytes(protocol, b"".join(pieces), step)


@every_codec
@pytest.mark.parametrize("unit", ENDLESS)
def test_an_endless_line_takes_bounded_memory_and_linear_work(protocol, unit):
    codec = make_codec(protocol)

    def calls_for_more():
        calls = 0

        def count(*_):
            nonlocal calls
            calls += 1

        sys.setprofile(count)
        try:
            codec.feed(unit * (1500 // len(unit)))
        finally:
            sys.setprofile(None)
        return calls

    early = calls_for_more()
    codec.feed(unit * (MAX_HELD_BYTES // len(unit)))
    assert calls_for_more() < 1.5 * early
    assert held_bytes(codec) < MAX_HELD_BYTES


@every_codec
@pytest.mark.parametrize("card", ["Td", "As", "2c"])
@pytest.mark.parametrize("is_last", [False, True])
def test_a_damaged_card_is_never_lost_in_silence(protocol, card, is_last):
    voice = lookup(protocol).voice()
    before, frame, after = voice.card("9h"), voice.card(card), b"" if is_last else voice.card("Kc")
    for damaged in one_fault_away(frame):
        # A scrap of a few bytes cannot be told from noise.
        if len(damaged.strip()) < (7 if protocol != "barcode" else 2):
            continue
        events = decode(protocol, before * voice.copies, damaged * voice.copies, after * voice.copies)
        expected = 2 if is_last else 3
        assert len(cards_in(events)) == expected or LOUD & {event.kind for event in events}, damaged
        assert len(cards_in(events)) <= expected, damaged


@every_codec
def test_a_damaged_failed_read_is_still_reported(protocol):
    voice = lookup(protocol).voice()
    before, frame, after = voice.card("9h"), voice.misread(), voice.card("Kc")
    for damaged in one_fault_away(frame):
        if len(damaged) >= len(frame):
            events = decode(protocol, before * voice.copies, damaged * voice.copies, after * voice.copies)
            assert LOUD & {event.kind for event in events}, damaged


@pytest.mark.parametrize("protocol", CHECKED)
def test_with_a_checksum_a_damaged_frame_is_never_a_card(protocol):
    for card in DECK[::5]:
        frame = lookup(protocol).voice().card(card)
        for damaged in one_fault_away(frame):
            if frame not in damaged:
                assert cards_in(decode(protocol, damaged)) == [], damaged


def test_a_damaged_tag_is_never_another_card():
    for card in DECK[::5]:
        for damaged in one_fault_away(lookup("rfid").voice().card(card)):
            assert cards_in(decode("rfid", damaged)) in ([], [card]), damaged


@every_codec
def test_what_is_logged_names_no_card(protocol):
    [event] = decode(protocol, *frames(protocol, ["Qd"]))
    [other] = decode(protocol, *frames(protocol, ["3s"]))
    assert event.kind is Kind.CARD
    assert repr(event) == repr(other)
