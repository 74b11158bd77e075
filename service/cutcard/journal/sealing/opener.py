"""Turns stored bytes back into records, with a span's published key or with the sealing key."""

from collections.abc import Callable
from functools import lru_cache

from cutcard.journal.sealing.spans import SpanCipher, span_of
from cutcard.journal.sealing_key import KEY_BYTES, SealingKeys
from cutcard.journal.store import Span, WrongSealingKey

_CIPHERS_KEPT = 2048


class _NotYet(Exception):
    """The span's key is not published. Unlike a cipher, that must not be remembered."""


class _Unusable(Exception):
    """The span's row is missing or damaged."""


def key_of(span: Span, keys: SealingKeys) -> bytes | None:
    """None if the span's row is damaged."""
    is_known = keys.has(span.fingerprint)
    key = keys.unwrap(span.wrapped)
    if key is None and not is_known:
        raise WrongSealingKey(
            f"{keys.path} is the wrong sealing key: table {span.table!r} is sealed from record {span.first}"
            f" with key {span.fingerprint[:16]!r}, and the file's is {keys.fingerprint!r}."
            " Put the right one there"
        )
    return key


class Opener:
    def __init__(self, find: Callable[[str, int], Span | None], keys: SealingKeys | None) -> None:
        self._find = find
        self._keys = keys
        self._cipher = lru_cache(_CIPHERS_KEPT)(self._load)

    def open(self, table: str, sequence: int, stored: bytes) -> bytes | None:
        """None while it is sealed. What will not decrypt is handed on as it is, to fail against its hash."""
        if not (first := span_of(stored)):
            return stored
        try:
            return self._cipher(table, first).decrypt(sequence, stored) or stored
        except _NotYet:
            return None
        except _Unusable:
            return stored

    def _load(self, table: str, first: int) -> SpanCipher:
        span = self._find(table, first)
        if span is None:
            raise _Unusable
        key: bytes | None = span.published
        if not key:
            if self._keys is None:
                raise _NotYet
            key = key_of(span, self._keys)
        if key is None or len(key) != KEY_BYTES:
            raise _Unusable
        return SpanCipher(first, key)
