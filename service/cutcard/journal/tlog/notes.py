"""Ed25519 keys, signed notes and checkpoints, in the C2SP `signed-note` and `tlog-checkpoint` formats."""

import base64
import os
import re
from dataclasses import dataclass
from hashlib import sha256
from typing import ClassVar, Self

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from cutcard.errors import CutcardError
from cutcard.journal.tlog.merkle import HASH_BYTES

SIGNATURE_MARK = "\u2014 "
# A key id and an Ed25519 signature.
SIGNATURE_BYTES = 4 + 64
# The format demands room for 16 signatures of 5 kB each, which is 107 kB in base64.
MAX_NOTE_CHARS = 131_072

_PRIVATE_MARK = "PRIVATE+KEY+"
_KEY = re.compile(r"([^\s+]{1,200})\+([0-9a-fA-F]{8})\+([A-Za-z0-9+/]{44})")
_SIGNATURE = re.compile(SIGNATURE_MARK + r"([^\s+]+) (\S+)")
_NOT_TEXT = re.compile("[\x00-\x09\x0b-\x1f\ud800-\udfff]")
_SIZE = re.compile("0|[1-9][0-9]{0,18}")


class NoteError(CutcardError):
    """The text is not a key, a note or a checkpoint."""


@dataclass(frozen=True, slots=True)
class PublicKey:
    """An Ed25519 key for one kind of signature. `str` gives its usual written form."""

    # The byte that names the kind, and the kind in words.
    KIND: ClassVar[bytes]
    WHAT: ClassVar[str]

    name: str
    public: bytes

    @classmethod
    def parse(cls, text: str) -> Self:
        if _PRIVATE_MARK in text:
            raise NoteError("that is a private key: `cutcard key show` prints the public one")
        name, key_id, public = _split_key(text, cls)
        key = cls(name, public)
        if key.id != key_id:
            raise NoteError("the key is mistyped: its id does not match its name and its last part")
        return key

    @property
    def id(self) -> bytes:
        return sha256(self.name.encode() + b"\n" + self.KIND + self.public).digest()[:4]

    def own(self, signatures: list[tuple[str, bytes]]) -> list[bytes]:
        """Those of a note's signatures that claim to be this key's."""
        return [each[4:] for name, each in signatures if name == self.name and each[:4] == self.id]

    def made(self, signature: bytes, text: str) -> bool:
        try:
            Ed25519PublicKey.from_public_bytes(self.public).verify(signature, text.encode())
        except InvalidSignature:
            return False
        return True

    def line(self, signature: bytes) -> str:
        return f"{SIGNATURE_MARK}{self.name} {_encode(self.id + signature)}\n"

    def __str__(self) -> str:
        return f"{self.name}+{self.id.hex()}+{_encode(self.KIND + self.public)}"


class Verifier(PublicKey):
    """The public key of a `Signer`."""

    __slots__ = ()
    KIND: ClassVar[bytes] = b"\x01"
    WHAT: ClassVar[str] = "an Ed25519 key, as `cutcard key show` prints it"

    def signed(self, note: str) -> bool:
        """Whether the note is well formed and bears this key's signature. Other signatures are ignored."""
        try:
            text, signatures = split_note(note)
        except NoteError:
            return False
        own = self.own(signatures)
        return bool(own) and all(self.made(signature, text) for signature in own)


class Signer:
    """A private key."""

    def __init__(self, name: str, seed: bytes) -> None:
        self._key = Ed25519PrivateKey.from_private_bytes(seed)
        self.verifier = Verifier(name, self._key.public_key().public_bytes_raw())
        self.verifier_key = str(self.verifier)

    @classmethod
    def generate(cls, name: str) -> Self:
        return cls(name, os.urandom(32))

    @classmethod
    def parse(cls, text: str) -> Self:
        name, key_id, seed = _split_key(text.removeprefix(_PRIVATE_MARK), Verifier)
        signer = cls(name, seed)
        if signer.verifier.id != key_id:
            raise NoteError("the private key does not match its id")
        return signer

    def private_key(self) -> str:
        seed = _encode(Verifier.KIND + self._key.private_bytes_raw())
        return f"{_PRIVATE_MARK}{self.verifier.name}+{self.verifier.id.hex()}+{seed}"

    def signature_line(self, text: str) -> str:
        return self.verifier.line(self._key.sign(text.encode()))


def sign_note(text: str, *signers: Signer) -> str:
    """The text, which ends in a newline, with a signature by each signer."""
    return text + "\n" + "".join(signer.signature_line(text) for signer in signers)


def split_note(note: str) -> tuple[str, list[tuple[str, bytes]]]:
    """The signed text, and each key name with its key id and signature. Checks the form only."""
    if len(note) > MAX_NOTE_CHARS or _NOT_TEXT.search(note):
        raise NoteError(f"a signed note is plain text of at most {MAX_NOTE_CHARS:,} characters")
    text, gap, lines = note.rpartition("\n\n")
    if not gap or not lines.endswith("\n"):
        raise NoteError("a signed note is its text, an empty line, and a line for each signature")
    signatures = []
    for line in lines[:-1].split("\n"):
        match = _SIGNATURE.fullmatch(line)
        if not match or len(signature := _decode(match[2], "signature")) <= 4:
            raise NoteError(f"a signature line reads '{SIGNATURE_MARK}NAME BASE64'")
        signatures.append((match[1], signature))
    return text + "\n", signatures


@dataclass(frozen=True, slots=True)
class Origin:
    """Names one table's log in one lineage. `str` gives a checkpoint's first line."""

    store: str
    lineage: str
    table: str

    @classmethod
    def parse(cls, text: str) -> Self:
        match text.split("/"):
            case ["cutcard", store, lineage, table] if store and lineage and table:
                return cls(store, lineage, table)
        raise NoteError(f"{text[:100]!r} is not a cutcard origin, which reads cutcard/STORE/LINEAGE/TABLE")

    def __str__(self) -> str:
        return f"cutcard/{self.store}/{self.lineage}/{self.table}"


@dataclass(frozen=True, slots=True)
class Checkpoint:
    """What a note says of a tree. To learn who says so, pass `note` to `Verifier.signed`."""

    origin: str
    size: int
    root: bytes
    note: str

    @classmethod
    def parse(cls, note: str) -> Self:
        lines = split_note(note)[0][:-1].split("\n")
        if len(lines) < 3 or not all(lines) or not _SIZE.fullmatch(lines[1]):
            raise NoteError("a checkpoint starts with three lines: the origin, the tree's size and its root")
        root = _decode(lines[2], "root hash")
        if len(root) != HASH_BYTES:
            raise NoteError(f"the root hash has {len(root)} bytes, and should have {HASH_BYTES}")
        return cls(lines[0], int(lines[1]), root, note)


def sign_checkpoint(signer: Signer, origin: Origin | str, size: int, root: bytes) -> str:
    return sign_note(f"{origin}\n{size}\n{_encode(root)}\n", signer)


def _split_key(text: str, kind: type[PublicKey]) -> tuple[str, bytes, bytes]:
    match = _KEY.fullmatch(text.strip())
    if not match or _NOT_TEXT.search(match[1]):
        raise NoteError(f"that is not a key: one reads NAME+ID+BASE64. Give {kind.WHAT}")
    key = _decode(match[3], "key")
    if key[:1] != kind.KIND:
        raise NoteError(f"the key is not {kind.WHAT}")
    return match[1], bytes.fromhex(match[2]), key[1:]


def _encode(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _decode(text: str, what: str) -> bytes:
    try:
        data = base64.b64decode(text, validate=True)
    except ValueError:
        data = b""
    # Decoding ignores the spare bits of the last character, so an edit there would go unseen.
    if _encode(data) != text:
        raise NoteError(f"the {what} is not base64")
    return data
