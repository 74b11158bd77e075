"""How the records of a span are stored."""

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from cutcard.journal.sealing.padding import unpadded

# No protobuf message starts with a zero byte.
_MARK = b"\0"
_HEADER_BYTES = 9
_NONCE_BYTES = 12


def span_of(stored: bytes) -> int:
    """The first record of the span that these bytes say they are in; 0 if they are in the clear."""
    return int.from_bytes(stored[1:_HEADER_BYTES]) if stored[:1] == _MARK else 0


class SpanCipher:
    """A record's number is its nonce, so a key must never be used for a second try at the same record."""

    def __init__(self, first: int, key: bytes) -> None:
        self._header = _MARK + first.to_bytes(_HEADER_BYTES - 1)
        self._cipher = AESGCM(key)

    def encrypt(self, sequence: int, padded: bytes) -> bytes:
        return self._header + self._cipher.encrypt(sequence.to_bytes(_NONCE_BYTES), padded, self._header)

    def decrypt(self, sequence: int, stored: bytes) -> bytes | None:
        """None if it has been changed or moved."""
        nonce = sequence.to_bytes(_NONCE_BYTES, signed=True)
        try:
            return unpadded(self._cipher.decrypt(nonce, stored[_HEADER_BYTES:], self._header))
        except InvalidTag:
            return None
