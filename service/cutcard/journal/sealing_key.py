"""The sealing key's file: one key to a line, the newest first."""

import hmac
import os
import re
import stat
from contextlib import suppress
from pathlib import Path

import structlog
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.keywrap import InvalidUnwrap, aes_key_unwrap, aes_key_wrap

from cutcard.errors import CutcardError
from cutcard.text import read_text

KEY_BYTES = 32
MAX_KEYS = 1000
_MAX_FILE_BYTES = 1 << 20
_KEY = re.compile(f"[0-9a-fA-F]{{{2 * KEY_BYTES}}}")


def new_key() -> bytes:
    return os.urandom(KEY_BYTES)


def fingerprint_of(key: bytes) -> str:
    """Names a key, and tells nothing of it."""
    return hmac.digest(key, b"cutcard sealing key", "sha256")[:8].hex()


def encode(keys: list[bytes]) -> bytes:
    return "".join(f"{key.hex()}\n" for key in keys).encode()


def read_keys(path: Path) -> list[bytes]:
    if not os.path.lexists(path):
        raise CutcardError(
            f"there is no sealing key at {path}: put a copy there,"
            " or make a first one with `cutcard key create --sealing`"
        )
    keys = []
    for number, line in enumerate(read_text(path, _MAX_FILE_BYTES).splitlines(), 1):
        if written := "".join(line.partition("#")[0].split()):
            # The line is not quoted, since it may be most of a key.
            if not _KEY.fullmatch(written):
                raise CutcardError(
                    f"{path} is not a sealing key: line {number} should be {2 * KEY_BYTES} hex digits"
                )
            keys.append(bytes.fromhex(written))
    if not keys:
        raise CutcardError(f"{path} is not a sealing key: it is empty")
    if len(keys) > MAX_KEYS:
        raise CutcardError(f"{path} has more than the limit of {MAX_KEYS:,} keys: remove the last lines")
    return keys


class SealingKeys:
    """The first key is the one in use. The rest still open what was sealed with them."""

    def __init__(self, path: Path) -> None:
        self.path = path
        keys = read_keys(path)
        self._current = keys[0]
        self.fingerprint = fingerprint_of(keys[0])
        self._keys = {fingerprint_of(key): key for key in keys}

    def has(self, fingerprint: str) -> bool:
        if fingerprint not in self._keys:
            # After a rotation, a table can come from a node that has restarted to one that has not.
            with suppress(CutcardError):
                self._keys = self._keys | {fingerprint_of(key): key for key in read_keys(self.path)}
        return fingerprint in self._keys

    def wrap(self, key: bytes) -> bytes:
        return aes_key_wrap(self._current, key)

    def unwrap(self, wrapped: bytes) -> bytes | None:
        """None if none of the keys wrapped it, or it has been changed since."""
        for key in self._keys.values():
            with suppress(InvalidUnwrap, ValueError):
                return aes_key_unwrap(key, wrapped)
        return None

    def derive(self, fingerprint: str, purpose: bytes) -> bytes:
        return HKDF(SHA256(), KEY_BYTES, None, purpose).derive(self._keys[fingerprint])

    def warn_if_exposed(self) -> None:
        if self.path.stat().st_mode & stat.S_IROTH:
            log = structlog.get_logger()
            log.warning("every user may read the sealing key: chmod 600 it", path=str(self.path))
