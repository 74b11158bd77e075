"""The callback by which a long job says how far it has come."""

from collections.abc import Callable
from typing import TypeAlias

# Told (done, total).
Progress: TypeAlias = Callable[[int, int], None]


def no_progress(done: int, total: int) -> None:
    """For a caller that shows none."""
