"""Gives a physical card the mark by which a table knows it, so that its tag is in no record.

The decks outlive the shoe, and a shoe's records are given out once it is retired. So a mark is keyed, lest
it be tried against likely ids, and it is salted, lest it be known again in another shoe.
"""

import hmac

from cutcard import v1 as pb
from cutcard.engines import MARK_BYTES
from cutcard.journal.tlog.notes import Signer


class Marker:
    """Its key comes from the signing key, which every node has and no store holds."""

    def __init__(self, signer: Signer) -> None:
        self._key = hmac.digest(signer.private_key().encode(), b"cutcard physical cards", "sha256")
        self._key_number = int.from_bytes(hmac.digest(self._key, b"key number", "sha256")[:4])

    def mark(self, card: pb.PhysicalCard, scope: str) -> None:
        """Puts the mark in the tag's place. With no shoe there is no scope, and no mark."""
        salted = hmac.digest(self._key, f"scope {scope}".encode(), "sha256")
        card.mark = hmac.digest(salted, card.tag, "sha256")[:MARK_BYTES] if scope else b""
        card.key = self._key_number
        card.ClearField("tag")
