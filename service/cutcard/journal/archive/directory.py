"""A directory as a place for blocks."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from cutcard.journal.files import make_folders, write_private
from cutcard.journal.store import ArchiveAway
from cutcard.text import printable


class Directory:
    def __init__(self, path: Path) -> None:
        self._path = path

    def put(self, name: str, data: bytes) -> None:
        make_folders((self._path / name).parent)
        write_private(self._path / name, data)

    def copies(self, name: str, most: int) -> Iterator[bytes]:
        try:
            # Without the store's own folder, the likely cause is a disk that is not mounted.
            (self._path / name.partition("/")[0]).stat()
            with suppress(FileNotFoundError), (self._path / name).open("rb") as file:
                yield file.read(most)
        except OSError as error:
            path = printable(str(error.filename or self._path))
            raise ArchiveAway(f"cannot read {path}: {error.strerror}") from None
