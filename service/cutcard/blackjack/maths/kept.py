"""Keeps the answers of slow sums in the user's cache directory, so that a restart need not wait for them."""

import contextlib
import hashlib
import json
import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from cutcard import __version__

# Raise this whenever a file's layout or any kept answer changes.
_FORMAT = 2
_MAX_FILE_BYTES = 256 * 1024


def kept(kind: str, question: object, work_out: Callable[[], object]) -> Any:
    """The question and the answer are JSON. A file that cannot be read or written only costs the time."""
    key = json.dumps([_FORMAT, __version__, question]).encode()
    try:
        path = _directory() / f"{kind}-{_FORMAT}-{hashlib.sha256(key).hexdigest()[:32]}"
    except RuntimeError:  # An account with no home directory.
        return work_out()
    with contextlib.suppress(OSError, ValueError):
        return _read(path, key)
    answer = work_out()
    with contextlib.suppress(OSError):
        _write(path, key, answer)
    return answer


def _directory() -> Path:
    chosen = Path(os.environ.get("XDG_CACHE_HOME", ""))
    return (chosen if chosen.is_absolute() else Path.home() / ".cache") / "cutcard"


def _checksum(key: bytes, body: bytes) -> bytes:
    return hashlib.sha256(key + body).hexdigest().encode()


def _read(path: Path, key: bytes) -> Any:
    with path.open("rb") as file:
        checksum, _, body = file.read(_MAX_FILE_BYTES).partition(b"\n")
    if checksum != _checksum(key, body):
        raise ValueError(f"{path} is damaged")
    return json.loads(body)


def _write(path: Path, key: bytes, answer: object) -> None:
    body = json.dumps(answer).encode()
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch, path.name)
        draft.write_bytes(_checksum(key, body) + b"\n" + body)
        draft.replace(path)
