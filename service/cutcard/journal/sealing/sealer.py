"""Decides which of a table's new records are sealed, and when their keys are published."""

from typing import Protocol

from cutcard import v1 as pb
from cutcard.journal.index import Change, Kind
from cutcard.journal.sealing.opener import key_of
from cutcard.journal.sealing.padding import padded, record_size
from cutcard.journal.sealing.spans import SpanCipher
from cutcard.journal.sealing_key import SealingKeys, new_key
from cutcard.journal.store import Span

# Published for a key that is damaged. Its records then read as damaged, and no longer as sealed.
_DAMAGED = b"?"


class Secrets(Protocol):
    """What a table says of itself, just after a record."""

    @property
    def has_shoe(self) -> bool: ...

    @property
    def has_cards_out(self) -> bool: ...


class Sealer:
    """Each one starts spans of its own, so a record that failed to commit never shares a key with another."""

    def __init__(self, keys: SealingKeys, unpublished: list[Span]) -> None:
        self._keys = keys
        self._cipher: SpanCipher | None = None
        # By the first record of each span.
        self._unpublished = {span.first: key_of(span, keys) or _DAMAGED for span in unpublished}

    def seal(self, record: pb.Record, data: bytes, table: Secrets | None, changes: list[Change]) -> bytes:
        """The record's ciphertext, or b"" if it needs none. Adds to `changes` what must be stored with it."""
        # A card that waits through a halt outlives its shoe, and then so does the span.
        if table and not table.has_cards_out:
            if not table.has_shoe or _ends_secrets(record, changes):
                changes += (Change(Kind.PUBLISH, "", "", *span) for span in self._unpublished.items())
                self._unpublished, self._cipher = {}, None
                return b""
            # Noise on the line may be part of the shoe's first card, and a proposal may name that card.
            if not (self._unpublished or record_size(record)):
                return b""
        sequence = record.input.sequence
        if self._cipher is None:
            key = self._unpublished[sequence] = new_key()
            self._cipher = SpanCipher(sequence, key)
            changes.append(Change(Kind.SPAN, self._keys.fingerprint, data=self._keys.wrap(key)))
        return self._cipher.encrypt(sequence, padded(data, record_size(record)))


def _ends_secrets(record: pb.Record, changes: list[Change]) -> bool:
    return bool(changes) and any(
        event.HasField("shoe_retired") or event.round_ended.cards_returned for event in record.events
    )
