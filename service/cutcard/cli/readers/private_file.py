"""A new file for what a reader tells, which is as secret as the cards."""

import functools
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from cutcard.errors import CutcardError
from cutcard_drivers import DriverError


@contextmanager
def new_private_file(path: Path) -> Iterator[BinaryIO]:
    """Unbuffered. It is removed again if the work is refused."""
    if os.path.lexists(path):
        raise CutcardError(f"{path} already exists: name a new file")
    with open(path, "xb", buffering=0, opener=functools.partial(os.open, mode=0o600)) as file:
        try:
            yield file
        except (CutcardError, DriverError):
            path.unlink()
            raise
