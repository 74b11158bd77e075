"""The signing key's file: making it, matching it to a store, and rotating it."""

import json
import stat
from dataclasses import dataclass
from pathlib import Path

import structlog

from cutcard.errors import CutcardError
from cutcard.journal.files import write_private
from cutcard.journal.integrity.tree import verifiers
from cutcard.journal.location import describe, is_postgres
from cutcard.journal.sqlite.directory import KEY_FILE
from cutcard.journal.store import KeyEntry, Store
from cutcard.journal.tlog.key_handovers import Handover, sign_handover
from cutcard.journal.tlog.notes import NoteError, Signer, Verifier
from cutcard.text import read_text

__all__ = [
    "KeyFile",
    "Signer",
    "create",
    "key_file_path",
    "load_signer",
    "read_key_file",
    "rotate",
    "signer_of",
]

FORMAT = 1
MAX_KEY_FILE_BYTES = 4 << 20


@dataclass(frozen=True, slots=True)
class KeyFile:
    signer: Signer
    # Every key from the first to the signer's. Rotation writes only this file, so it needs no lock on the
    # store: the service copies the news there when it next starts.
    history: tuple[KeyEntry, ...]

    def encode(self) -> bytes:
        handovers = [entry.handover for entry in self.history[1:]]
        fields = {"format": FORMAT, "private_key": self.signer.private_key(), "handovers": handovers}
        return json.dumps(fields, indent=2).encode() + b"\n"


def key_file_path(location: str, key_path: Path | None) -> Path:
    if key_path is not None:
        return key_path
    if is_postgres(location):
        raise CutcardError(
            "a journal in PostgreSQL has no directory for its signing key: "
            "set `signing_key` to the path of a file, with the same key on every node"
        )
    return Path(location) / KEY_FILE


def create(path: Path, name: str) -> Signer | None:
    """Writes a first key, unless the file is there. A store that has never had a key takes any."""
    signer = Signer.generate(f"cutcard/{name}")
    file = KeyFile(signer, (KeyEntry(signer.verifier_key, ""),))
    return signer if write_private(path, file.encode()) else None


def load_signer(location: str, key_path: Path | None, store: Store) -> Signer:
    """The key for a store that is open for writing. It is made if the store has never had one."""
    path = key_file_path(location, key_path)
    made = False
    # The store is asked first: another node that is starting writes the file before it tells the store.
    if not store.keys() and not path.exists():
        made = create(path, store.info.id) is not None
    file = _read_own(path, location)
    known = store.keys()
    if _agree(file, known):
        for position in range(len(known), len(file.history)):
            store.add_key(position, file.history[position])
        known = store.keys()
    if made and not _agree(file, known):
        # Another node's key got there first, and this one has signed nothing.
        path.unlink()
    _check_current(file, known, path, location)
    if path.stat().st_mode & stat.S_IROTH:
        structlog.get_logger().warning("every user may read the signing key: chmod 600 it", path=str(path))
    return file.signer


def signer_of(location: str, key_path: Path | None, store: Store) -> Signer:
    """The key that the store has now. Nothing is written."""
    path = key_file_path(location, key_path)
    file, known = _read_own(path, location), store.keys()
    _check_current(file, known, path, location)
    if len(file.history) > len(known):
        raise CutcardError(f"the key in {path} is new: restart the service, which then takes it up")
    return file.signer


def rotate(location: str, key_path: Path | None, store: Store, *, lost: bool = False) -> KeyFile:
    """Replaces the key in the file. With `lost` there is no file, and so no old key to vouch for the new."""
    path, known = key_file_path(location, key_path), store.keys()
    if not known:
        raise CutcardError(f"{describe(location)} has no key yet: the service makes one when it first starts")
    old: Signer | Verifier
    if lost:
        if path.exists():
            raise CutcardError(f"{path} exists: leave out --lost, or move the file away if it is of no use")
        old, history = Verifier.parse(known[-1].key), tuple(known)
    else:
        current = _read_own(path, location)
        _check_current(current, known, path, location)
        old, history = current.signer, current.history
    signer = Signer.generate(f"cutcard/{store.info.id}")
    file = KeyFile(signer, (*history, KeyEntry(signer.verifier_key, sign_handover(old, signer))))
    if not write_private(path, file.encode(), replace=not lost):
        raise CutcardError(f"{path} was made by another process just now")
    return file


def read_key_file(path: Path) -> KeyFile:
    text = read_text(path, MAX_KEY_FILE_BYTES)
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError):
        fields = None
    match fields:
        case {"format": int(version)} if version > FORMAT:
            raise CutcardError(
                f"{path} has format {version}, and this cutcard reads {FORMAT}: upgrade cutcard"
            )
        case {"format": 1, "private_key": str(private_key), "handovers": list(notes)}:
            try:
                signer = Signer.parse(private_key)
                return KeyFile(signer, _history(signer, [Handover.parse(str(note)) for note in notes]))
            except NoteError as error:
                raise CutcardError(f"the signing key {path} is damaged: {error}") from None
    raise CutcardError(
        f"{path} is not a signing key as cutcard writes it: it is another file, or has been edited"
    )


def _history(signer: Signer, handovers: list[Handover]) -> tuple[KeyEntry, ...]:
    keys = [*(handover.old for handover in handovers), signer.verifier]
    if any(
        each.new != key or not key.signed(each.note) for each, key in zip(handovers, keys[1:], strict=True)
    ):
        raise NoteError("its handovers do not lead to its key")
    return (KeyEntry(str(keys[0]), ""), *(KeyEntry(str(each.new), each.note) for each in handovers))


def _read_own(path: Path, location: str) -> KeyFile:
    if not path.exists():
        raise CutcardError(
            f"the signing key of {describe(location)} is not at {path}: put a copy there, "
            "or say where it is with `signing_key`. If it is gone for good, run `cutcard key rotate --lost`"
        )
    return read_key_file(path)


def _agree(file: KeyFile, known: list[KeyEntry]) -> bool:
    return all(ours.key == theirs.key for ours, theirs in zip(file.history, known, strict=False))


def _check_current(file: KeyFile, known: list[KeyEntry], path: Path, location: str) -> None:
    if not _agree(file, known):
        # The file is not to blame if the journal's own list is damaged.
        verifiers(known)
        problem = "is not the key of"
    elif len(file.history) < len(known):
        problem = "has been rotated out of"
    else:
        return
    raise CutcardError(
        f"the key in {path} {problem} {describe(location)}, which is signed by {known[-1].key}: "
        "copy the file with that key here. Every node needs the same one"
    )
