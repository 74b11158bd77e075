"""Reads every installed file, to find what the installers' lists do not tell."""

import hashlib
from base64 import urlsafe_b64encode
from collections.abc import Iterator
from importlib.machinery import SourceFileLoader
from importlib.util import cache_from_source
from pathlib import Path
from typing import Literal, NamedTuple
from warnings import catch_warnings

from cutcard.software.install import Install, files_of, names_under


class Difference(NamedTuple):
    of: Literal["code", "config"]
    name: str
    how: Literal["changed", "added", "removed", "unreadable"]


def unlisted_changes(install: Install) -> Iterator[Difference]:
    """Files that are not as their package lists them, and bytecode that is not that of its source."""
    parts = dict(install.files())
    paths = dict(parts)
    for package in install.packages():
        for name, digest in files_of(package).items():
            if name not in parts:
                paths[name] = package.parent / name
                yield from _against_list(name, paths[name], digest)
    for folder in install.sites:
        for name in names_under(folder):
            if name not in paths and not name.partition("/")[0].endswith(".dist-info"):
                yield Difference("code", name, "added")
    for name, path in paths.items():
        if path.suffix == ".py" and not _runs_as_written(path):
            yield Difference("code", cache_from_source(name), "changed")


def _against_list(name: str, path: Path, listed: str) -> Iterator[Difference]:
    algorithm, _, digest = listed.partition("=")
    try:
        with path.open("rb") as file:
            found = hashlib.file_digest(file, algorithm).digest()
    except FileNotFoundError:
        yield Difference("code", name, "removed")
    except (OSError, ValueError):
        yield Difference("code", name, "unreadable")
    else:
        if urlsafe_b64encode(found).decode().rstrip("=") != digest:
            yield Difference("code", name, "changed")


class _Loader(SourceFileLoader):
    def set_data(self, *args: object, **options: object) -> None:
        """A check writes nothing."""


def _runs_as_written(path: Path) -> bool:
    """Python runs the cached bytecode, and asks only that it bear the source's size and time."""
    loader = _Loader(path.stem, str(path))
    if not Path(cache_from_source(str(path))).exists():
        return True
    with catch_warnings(action="ignore"):
        try:
            written = loader.source_to_code(path.read_bytes(), str(path))
        except (OSError, SyntaxError):
            # It is not as it was installed, which its digest tells.
            return True
        try:
            return loader.get_code(path.stem) == written
        except (EOFError, ImportError, TypeError, ValueError):
            return False
