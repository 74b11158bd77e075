"""A data directory: the names of its files, keeping them private, and its lock."""

import contextlib
import fcntl
import io
import os
import socket
from pathlib import Path

from cutcard.journal.files import sync, write_private
from cutcard.journal.store import InUse, StoreError
from cutcard.text import printable

JOURNAL_FILE = "journal.db"
ACCOUNTS_FILE = "accounts.db"
KEY_FILE = "signing.key"
LOCK_FILE = "lock"
# What a backup, a restore or a copy calls the journal until all of it is there.
PARTIAL_FILE = "journal.db.partial"


def make_directory(directory: Path) -> None:
    try:
        if not directory.is_dir():
            directory.mkdir(mode=0o700, parents=True, exist_ok=True)
            sync(directory.parent)
        elif directory.stat().st_uid == os.geteuid() and not any(directory.iterdir()):
            # A directory with other things in it is not ours to close. Our own files are private anyway.
            directory.chmod(directory.stat().st_mode & 0o700)
    except FileExistsError:
        raise StoreError(f"{directory} is a file: give a directory") from None
    except OSError as error:
        raise StoreError(f"cannot make the directory {directory}: {error.strerror}") from None


class DirectoryLock:
    """Held by the one process that may write the journal. The system frees it when that process dies."""

    def __init__(self, directory: Path, *, write: bool = True) -> None:
        """Without `write` it only keeps writers out, and so works in a read-only directory too."""
        path = directory / LOCK_FILE
        if not path.exists():
            write_private(path, b"")
        try:
            self._file = io.FileIO(path, "r+" if write else "r")
            self._directory: int | None = os.open(directory, os.O_RDONLY)
        except OSError as error:
            raise StoreError(f"cannot write in {directory}: {error.strerror}") from None
        try:
            # The first release locks only the file. That can be removed, and so the directory is locked too.
            for descriptor in (self._file.fileno(), self._directory):
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if write:
                self._file.truncate()
                self._file.write(f"process {os.getpid()} on {socket.gethostname()}\n".encode())
        except OSError as error:
            with contextlib.ExitStack() as held:
                held.callback(self.release)
                if not isinstance(error, BlockingIOError):
                    raise StoreError(f"cannot lock {directory}: {error.strerror}") from None
                holder = printable(self._file.read(200).decode(errors="replace").strip()) or "another process"
            raise InUse(f"the data directory {directory} is in use by {holder}: stop that first") from None

    def release(self) -> None:
        self._file.close()
        if self._directory is not None:
            os.close(self._directory)
            self._directory = None
