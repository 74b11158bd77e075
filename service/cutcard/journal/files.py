"""Writes private files and folders that survive a power cut."""

import contextlib
import os
import tempfile
from pathlib import Path

from cutcard.journal.store import StoreError


def make_folders(path: Path) -> None:
    """With any that are missing above it."""
    try:
        for folder in reversed([each for each in (path, *path.parents) if not each.is_dir()]):
            folder.mkdir(mode=0o700, exist_ok=True)
            _keep_owner(folder, folder.parent)
            sync(folder.parent)
    except FileExistsError as error:
        raise StoreError(f"{error.filename} is a file: give a directory") from None
    except OSError as error:
        raise StoreError(f"cannot make the directory {error.filename}: {error.strerror}") from None


def write_private(path: Path, content: bytes, *, replace: bool = False) -> bool:
    """Makes a file that only its owner may read, whole or not at all. False if one is there already."""
    try:
        path = path.resolve()
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        descriptor, draft = tempfile.mkstemp(prefix=f".{path.name}.", dir=path.parent)
        try:
            with open(descriptor, "wb") as file:
                _keep_owner(descriptor, path if path.exists() else path.parent)
                file.write(content)
                file.flush()
                os.fsync(descriptor)
            (os.replace if replace else _place)(draft, path)
        except FileExistsError:
            return False
        finally:
            Path(draft).unlink(missing_ok=True)
        sync(path.parent)
    except OSError as error:
        raise StoreError(f"cannot write {path}: {error.strerror}") from None
    return True


def _place(draft: str, path: Path) -> None:
    try:
        os.link(draft, path)
    except OSError:
        if path.exists():
            raise FileExistsError from None
        # Some removable and network disks have no links.
        os.rename(draft, path)


def _keep_owner(made: int | Path, model: Path) -> None:
    """A command run with sudo must not leave a file that the service's own user cannot open."""
    if os.geteuid() == 0:
        owner = model.stat()
        with contextlib.suppress(OSError):
            os.chown(made, owner.st_uid, owner.st_gid)


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
