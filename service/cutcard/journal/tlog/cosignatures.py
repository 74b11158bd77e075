"""A witness's key and its dated signatures, in the C2SP `tlog-cosignature` format."""

from dataclasses import dataclass
from typing import ClassVar

from cutcard.journal.tlog.notes import NoteError, PublicKey, split_note

_TIME_BYTES = 8
# The end of the year 9999.
_LATEST_S = 253_402_300_799


@dataclass(frozen=True, slots=True)
class Cosignature:
    time_ms: int
    # As it stands in a note, with its newline.
    line: str


class WitnessKey(PublicKey):
    __slots__ = ()
    KIND: ClassVar[bytes] = b"\x04"
    WHAT: ClassVar[str] = "a witness's Ed25519 key for cosignatures, whose last part starts with B"

    def cosignature(self, note: str) -> Cosignature | None:
        """Its first good one on the note. All other signatures are ignored."""
        try:
            text, signatures = split_note(note)
        except NoteError:
            return None
        for signature in self.own(signatures):
            time_s = int.from_bytes(signature[:_TIME_BYTES])
            message = f"cosignature/v1\ntime {time_s}\n{text}"
            if time_s <= _LATEST_S and self.made(signature[_TIME_BYTES:], message):
                return Cosignature(time_s * 1000, self.line(signature))
        return None
