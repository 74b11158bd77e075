"""A file of checkpoints, one signed note after another, to be kept away from the journal."""

import io
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

import structlog

from cutcard.errors import CutcardError
from cutcard.journal.tlog.notes import (
    MAX_NOTE_CHARS,
    SIGNATURE_BYTES,
    SIGNATURE_MARK,
    Checkpoint,
    NoteError,
    Origin,
    split_note,
)
from cutcard.text import decode, marked_encoding

_BODY_LINES = 3
_MAX_ENTRY_LINES = 100
_MAX_BLANK_LINES = 10_000
# How far back from the end a table's latest note is looked for: first a little, then some 20,000 notes.
_TAIL_BYTES = (64 << 10, 4 << 20)
_NOTE = re.compile(rb"(?:.+\n){3}\n.+\n")


class CheckpointFile:
    """Several nodes may append to one file, since each note is a single write."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._failing = False
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._file = open(path, "a+b", buffering=0, opener=_private)  # noqa: SIM115
            size = os.fstat(self._file.fileno()).st_size
            self._torn = size > 0 and os.pread(self._file.fileno(), 1, size - 1) != b"\n"
        except OSError as error:
            raise CutcardError(f"cannot write checkpoints to {path}: {error.strerror}") from None

    def append(self, note: str) -> None:
        """Never raises: the journal has the note too, and the next one covers all that this one does."""
        data = ("\n" + note if self._torn else note).encode()
        try:
            self._torn = self._file.write(data) != len(data)
            self._failing = False
        except OSError as error:
            if not self._failing:
                log = structlog.get_logger()
                log.error("cannot write checkpoints", path=str(self._path), cause=error.strerror)
            self._failing = True

    def close(self) -> None:
        self._file.close()


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def latest_notes(path: Path, origin: Origin) -> Iterator[str]:
    """What look like that log's notes near the end of the file, newest first. Some may come twice."""
    start = f"{origin}\n".encode()
    for length in _TAIL_BYTES:
        tail = _tail(path, length)
        at = len(tail)
        while (at := tail.rfind(start, 0, at)) >= 0:
            if note := _NOTE.match(tail, at):
                yield note[0].decode(errors="replace")
        if len(tail) < length:
            return


def holds_notes(path: Path) -> bool:
    return SIGNATURE_MARK.encode() in _tail(path, _TAIL_BYTES[0])


def _tail(path: Path, length: int) -> bytes:
    try:
        # A pipe to a log shipper has no past to read.
        if not path.is_file():
            return b""
        with path.open("rb") as file:
            file.seek(max(0, path.stat().st_size - length))
            return file.read(length)
    except OSError as error:
        raise CutcardError(f"cannot read {path}: {error.strerror}") from None


def read_checkpoints(path: Path, on_damage: Callable[[str], None] | None = None) -> Iterator[Checkpoint]:
    """Each checkpoint in the file, in constant memory. No signature is checked.

    Anything else in the file, such as a note torn by a power cut, is an error, unless `on_damage` is there to
    be told of it.
    """
    for entry in _entries(path):
        signed = next((n for n, (_, line) in enumerate(entry) if line.startswith(SIGNATURE_MARK)), len(entry))
        start = max(signed - _BODY_LINES, 0)
        if start:
            _report(f"{path}, line {entry[0][0]}: this is not part of a whole checkpoint", on_damage)
        lines = [line for _, line in entry]
        try:
            checkpoint = Checkpoint.parse("\n".join([*lines[start:signed], "", *lines[signed:], ""]))
            if all(len(signature) < SIGNATURE_BYTES for _, signature in split_note(checkpoint.note)[1]):
                raise NoteError("its signature is cut short")
        except NoteError as error:
            _report(f"{path}, line {entry[start][0]}: this is not a checkpoint: {error}", on_damage)
        else:
            yield checkpoint


def _report(problem: str, on_damage: Callable[[str], None] | None) -> None:
    if on_damage is None:
        raise NoteError(problem)
    on_damage(problem)


def _entries(path: Path) -> Iterator[list[tuple[int, str]]]:
    """Numbered lines that are not blank, in runs that each end with their signatures."""
    entry: list[tuple[int, str]] = []
    for number, line in enumerate(_lines(path), 1):
        if not line:
            continue
        if entry and entry[-1][1].startswith(SIGNATURE_MARK) and not line.startswith(SIGNATURE_MARK):
            yield entry
            entry = []
        entry.append((number, line))
        if len(entry) > _MAX_ENTRY_LINES:
            raise NoteError(f"{path} is not a file of checkpoints: none starts at line {entry[0][0]}")
    if entry:
        yield entry


def _lines(path: Path) -> Iterator[str]:
    blanks = 0
    try:
        with path.open("rb") as file:
            marked = marked_encoding(file.peek(4), str(path))
            # Latin-1 keeps the bytes of each line, for `decode` to tell UTF-8 from Windows-1252.
            text = io.TextIOWrapper(file, marked or "latin-1", errors="replace")
            while line := text.readline(MAX_NOTE_CHARS):
                if len(line) == MAX_NOTE_CHARS:
                    raise NoteError(f"{path} is not a file of checkpoints: it has a very long line")
                # A power cut can leave zeros where a write had not yet reached the disk.
                line = line.replace("\0", "")
                if not marked and not line.isascii():
                    line = decode(line.encode("latin-1"), str(path))
                line = " ".join(line.strip("\ufeff\x1a\n").split())
                if (blanks := 0 if line else blanks + 1) > _MAX_BLANK_LINES:
                    raise NoteError(
                        f"{path} has more than the limit of {_MAX_BLANK_LINES:,} blank lines together"
                    )
                yield line
    except OSError as error:
        raise CutcardError(f"cannot read {path}: {error.strerror}") from None
