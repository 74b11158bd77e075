"""Makes what a table journals about the software, and opens it again."""

import hmac
import json
import zlib
from functools import cache

from cutcard import __version__
from cutcard import v1 as pb
from cutcard.config.service import Config
from cutcard.journal.tlog.notes import Signer
from cutcard.software.install import Install

# A part's digest only tells which part differs. Whether any does is told by the whole digest.
_PART_BYTES = 8
_OF_A_TABLE = "tables."


class Manifest:
    """The config's digests are keyed, since a plain one would let a password in it be guessed."""

    def __init__(self, install: Install, config: Config, signer: Signer) -> None:
        key = hmac.digest(signer.private_key().encode(), b"cutcard config digests", "sha256")

        def keyed(name: str, value: bytes) -> bytes:
            return hmac.digest(key, json.dumps(name).encode() + value, "sha256")

        whole = {name: keyed(name, value) for name, value in sorted(config.written.items())}
        self.code = install.digest
        self.config = keyed("", b"".join(whole.values())).hex()
        self.parts = {name: _short(name, digest) for name, digest in install.parts.items()}
        self.settings = {name: digest[:_PART_BYTES] for name, digest in whole.items()}
        self._shared = pb.Software(
            version=__version__,
            node=config.node.name,
            code=self.code,
            config=self.config,
            key=signer.verifier_key,
            parts=zlib.compress(json.dumps(self.parts).encode()),
            settings={name: each for name, each in self.settings.items() if not name.startswith(_OF_A_TABLE)},
        )

    def for_table(self, table: str) -> pb.Software:
        """With no other table's section, or a thousand tables would journal a million."""
        software = pb.Software()
        software.CopyFrom(self._shared)
        if own := self.settings.get(_OF_A_TABLE + table):
            software.settings[_OF_A_TABLE + table] = own
        return software


@cache
def as_started() -> Install:
    """It is read once. A process goes on running the code that it loaded, whatever is installed later."""
    return Install.running()


def parts_in(software: pb.Software) -> dict[str, str]:
    return dict(json.loads(zlib.decompress(software.parts)))


def _short(name: str, digest: str) -> str:
    return digest if name == "python" else digest[: 2 * _PART_BYTES]
