"""What a runner needs of its table's reader."""

from collections.abc import Callable
from typing import Protocol


class Reader(Protocol):
    # A read that is not stored here will be sent again, to whoever runs the table next.
    resends: bool

    def sync(self, done: Callable[[], None]) -> None:
        """Calls `done` once every read seen before now has gone to the runner."""

    async def close(self) -> None:
        """Hands over the reads that it has, and takes no more."""


class NoReader:
    """For a table that has left the config file with business unfinished."""

    resends = False

    def sync(self, done: Callable[[], None]) -> None:
        done()

    async def close(self) -> None:
        return
