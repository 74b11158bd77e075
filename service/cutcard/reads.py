"""What a reader reports, as the `Read` that a table takes."""

import hashlib

from cutcard import v1 as pb
from cutcard.clock import now_ms
from cutcard_drivers.events import Kind, PhysicalCard, ReaderEvent

MAX_DETAIL_CHARS = 200


def read_of(event: ReaderEvent, stream: str = "", sequence: int = 0) -> pb.Read:
    """Stamped as seen now."""
    return pb.Read(
        kind=pb.ReadKind.Value(f"READ_KIND_{event.kind.name}"),
        card=event.card,
        detail=event.detail[:MAX_DETAIL_CHARS],
        raw=event.raw,
        stream=stream,
        sequence=sequence,
        seen_ms=now_ms(),
        physical=_physical(event.physical) if event.physical else None,
    )


def _physical(card: PhysicalCard) -> pb.PhysicalCard:
    """The id itself never leaves the reader's computer. Its hash is as secret, since an id can be guessed."""
    tag = hashlib.sha256(card.tag.encode()).digest()
    return pb.PhysicalCard(tag=tag, card_set=card.card_set, may_linger=card.may_linger)


def gap_read(why: str, stream: str = "") -> pb.Read:
    """Says that cards may have gone by unread."""
    return read_of(ReaderEvent(Kind.GAP, detail=why), stream)
