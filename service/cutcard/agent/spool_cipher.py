"""Encrypts the reads in a spool, each at a length that tells nothing of its card."""

import os

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from cutcard import v1 as pb
from cutcard.journal.sealing.padding import padded, read_size, unpadded
from cutcard.journal.sealing_key import SealingKeys

_NONCE_BYTES = 12


class SpoolCipher:
    def __init__(self, keys: SealingKeys, fingerprint: str) -> None:
        self._cipher = AESGCM(keys.derive(fingerprint, b"cutcard spool"))

    def encrypt(self, read: pb.Read) -> bytes:
        nonce = os.urandom(_NONCE_BYTES)
        return nonce + self._cipher.encrypt(nonce, padded(read.SerializeToString(), read_size(read)), None)

    def decrypt(self, stored: bytes) -> pb.Read:
        try:
            data = self._cipher.decrypt(stored[:_NONCE_BYTES], stored[_NONCE_BYTES:], None)
        except (InvalidTag, TypeError, ValueError):
            raise ValueError("a read does not decrypt") from None
        return pb.Read.FromString(unpadded(data))
