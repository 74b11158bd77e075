"""How long a message is made before it is encrypted, so that its length tells nothing of its cards.

Rounding up would not do: a message near a step would still tell `10H` from `4S`. So a message is measured
without its cards, and room is added for the longest that they can be.
"""

from cutcard import v1 as pb
from cutcard_drivers.events import MAX_RAW_BYTES

# With the tags and lengths that come with a field, and the longer lengths of the messages around it.
_CARD_ROOM = 24
_READ_ROOM = MAX_RAW_BYTES + _CARD_ROOM


def read_size(read: pb.Read) -> int:
    blank = pb.Read()
    blank.CopyFrom(read)
    blank.card, blank.raw = "", b""
    return blank.ByteSize() + _READ_ROOM


def record_size(record: pb.Record) -> int:
    """0 if it needs no padding. A snapshot's counts and cards are of one length, whatever they are."""
    given = record.input
    is_read = given.HasField("read")
    if not (is_read or given.command.HasField("rule") or record.snapshot.HasField("proposal")):
        return 0
    blank, room = pb.Record(), 0
    blank.CopyFrom(record)
    if is_read:
        read = blank.input.read
        read.card, read.raw, room = "", b"", _READ_ROOM
    for ruling in _rulings(blank):
        part = getattr(ruling, ruling.WhichOneof("kind") or "", None)
        if part is not None and hasattr(part, "card"):
            part.card = ""
            room += _CARD_ROOM
    return blank.ByteSize() + room


def _rulings(record: pb.Record) -> list[pb.Ruling]:
    found = [record.input.command.rule.ruling] if record.input.command.HasField("rule") else []
    if record.snapshot.HasField("proposal"):
        found += (each.ruling for each in (record.snapshot.proposal, *record.snapshot.earlier_proposals))
    return found


def padded(data: bytes, size: int) -> bytes:
    """As in ISO/IEC 7816-4: one byte that is not zero, and then zeros."""
    return (data + b"\x80").ljust(size + 1, b"\0")


def unpadded(data: bytes) -> bytes:
    return data.rstrip(b"\0")[:-1]
