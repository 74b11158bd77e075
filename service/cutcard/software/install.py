"""Lists an install: Python, each file of cutcard, and each package that is installed beside it."""

import csv
import os
import platform
import site
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Self

import cutcard
import cutcard_drivers

BYTECODE = "__pycache__"
_LISTS = "*.dist-info/RECORD"
# Python runs these at its start, though nothing imports them.
_HOOKS = ("*.pth", "sitecustomize.py", "usercustomize.py")
# They tell how and where a package was installed, which differs between two installs of the same code.
_OF_THE_INSTALLER = ("INSTALLER", "REQUESTED", "direct_url.json")


@dataclass(frozen=True)
class Install:
    # The folders of cutcard's own code, and those that packages are installed in.
    own: tuple[Path, ...]
    sites: tuple[Path, ...]

    @classmethod
    def running(cls) -> Self:
        own = (Path(package.__path__[0]) for package in (cutcard, cutcard_drivers))
        sites = [*site.getsitepackages(), *(each for each in sys.path if any(Path(each).glob(_LISTS)))]
        return cls(tuple(own), tuple(dict.fromkeys(Path(each).resolve() for each in sites)))

    @cached_property
    def parts(self) -> dict[str, str]:
        """A digest for each name. A package's is of its installer's list, which is quick to read."""
        parts = {"python": f"{platform.python_implementation()} {platform.python_version()}"}
        for name, path in self.files():
            parts[name] = _digest_of(path)
        for package in self.packages():
            parts[f"package {package.stem}"] = _digest_of_list(files_of(package))
        return dict(sorted(parts.items()))

    @property
    def digest(self) -> str:
        return _digest_of_list(self.parts)

    def files(self) -> Iterator[tuple[str, Path]]:
        """Those that are parts by themselves."""
        for folder in self.own:
            yield from ((f"{folder.name}/{name}", folder / name) for name in names_under(folder))
        for folder in self.sites:
            yield from ((path.name, path) for hook in _HOOKS for path in folder.glob(hook))

    def packages(self) -> list[Path]:
        return [record.parent for folder in self.sites for record in folder.glob(_LISTS)]


def _digest_of_list(digests: dict[str, str]) -> str:
    listed = "".join(f"{name} {digest}\n" for name, digest in sorted(digests.items()))
    return sha256(os.fsencode(listed)).hexdigest()


def _digest_of(path: Path) -> str:
    try:
        return sha256(path.read_bytes()).hexdigest()
    except OSError:
        # Such as a dangling link. It changes the digest, and is no reason to keep the tables from starting.
        return "unreadable"


def names_under(folder: Path) -> Iterator[str]:
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = (name for name in folders if name != BYTECODE)
        inside = parent[len(str(folder)) + 1 :]
        yield from (os.path.join(inside, name) for name in names)


def files_of(package: Path) -> dict[str, str]:
    """The hash that its installer gave each file. Scripts are left out: they name the install's path."""
    # Only its own: those of a package that it bundles are files like any other.
    installers = {f"{package.name}/{name}" for name in _OF_THE_INSTALLER}
    with (package / "RECORD").open(newline="", encoding="utf-8", errors="surrogateescape") as record:
        rows = (row for row in csv.reader(record) if len(row) > 1 and row[1])
        return {
            name: digest
            for name, digest, *_ in rows
            if not (name.startswith("../") or name in installers or BYTECODE in name)
        }
