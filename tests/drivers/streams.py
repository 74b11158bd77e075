"""Byte streams for any codec, and the rules that must hold whatever the bytes. The fuzzer uses them too."""

import pickle

from cutcard_drivers.events import DECK, MAX_RAW_BYTES, Kind
from cutcard_drivers.port import make_codec
from cutcard_drivers.registry import lookup

PROTOCOLS = ["angel", "barcode", "beetek", "rfid", "ssi"]
CHECKED = ["angel", "ssi"]
LOUD = {Kind.MISREAD, Kind.GAP}
MAX_HELD_BYTES = 8192


def frames(protocol, cards):
    """What the reader sends for each card, copies included."""
    voice = lookup(protocol).voice()
    return [voice.card(card) * voice.copies for card in cards]


def decode(protocol, *pieces):
    codec = make_codec(protocol)
    return [event for piece in pieces for event in codec.feed(piece)] + codec.flush()


def cards_in(events):
    return [event.card for event in events if event.kind is Kind.CARD]


def told(events):
    """Each card by its name and each other event by its kind, without the noise."""
    return [event.card or event.kind.value for event in events if event.kind is not Kind.NOISE]


def held_bytes(codec):
    return len(pickle.dumps(vars(codec)))


def _is_drawn_from(raw, data):
    rest = iter(data)
    return all(byte in rest for byte in raw)


def check_any_bytes(protocol, data, step):
    events = decode(protocol, data)
    assert decode(protocol, *(data[at : at + step] for at in range(0, len(data), step))) == events
    for event in events:
        assert (event.card in DECK) == (event.kind is Kind.CARD)
        assert protocol != "rfid" or not any(event.raw)
        assert protocol == "rfid" or event.raw in data or _is_drawn_from(event.raw, data)
        assert len(event.raw) <= MAX_RAW_BYTES
        assert event.detail.isprintable() and len(event.detail) <= 200

    codec = make_codec(protocol)
    codec.feed(data)
    assert held_bytes(codec) < MAX_HELD_BYTES
    # The first frame may be spoilt by what came before it, but never in silence. The second is found.
    first, second = frames(protocol, ["7d", "Qc"])
    after = codec.feed(first + second) + codec.flush()
    assert cards_in(after)[-1:] == ["Qc"]
    assert "7d" in cards_in(events[-50:] + after) or LOUD & {event.kind for event in after}
