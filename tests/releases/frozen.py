"""Unpacks what a release stored.

No test in this folder imports more of cutcard than its public names, so no change to the code's layout gives
a reason to edit one.
"""

import json
import lzma
import shutil
from pathlib import Path

from tests.releases.running import Folder

HOME = Path(__file__).parent
# Oldest first.
RELEASES = ("fcc1a28", "0.2.0")
FIRST = RELEASES[0]


def read(release, name):
    """A large file is kept compressed, with `.xz` after its name."""
    file = HOME / release / name
    return file.read_text() if file.exists() else lzma.decompress(Path(f"{file}.xz").read_bytes()).decode()


def stored(release, name):
    return json.loads(read(release, name))


def having(name):
    """The releases that have this file or folder."""
    return [release for release in RELEASES if (HOME / release / name).exists()]


class Site(Folder):
    """A private copy of one of a release's folders."""

    def __init__(self, name, directory, database=None, release=FIRST):
        super().__init__(Path(shutil.copytree(HOME / release / name, directory / name)), database or "data")
        for packed in list(self.path.rglob("*.xz")):
            packed.with_suffix("").write_bytes(lzma.decompress(packed.read_bytes()))
            packed.unlink()
        if (self.path / "tokens.json").exists():
            for holder, token in json.loads((self.path / "tokens.json").read_text()).items():
                (self.path / f"{holder}.token").write_text(token)
        # Git keeps no modes, and keys and stores are private.
        for path in self.path.rglob("*"):
            path.chmod(0o700 if path.is_dir() else 0o600)
        if database:
            import psycopg

            with psycopg.connect(database) as connection:
                connection.execute((self.path / "dump.sql").read_bytes())
