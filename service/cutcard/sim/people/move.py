"""One thing that a simulated person is about to do."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from cutcard import v1 as pb


@dataclass(frozen=True, slots=True)
class Move:
    make: Callable[[], Awaitable[pb.Update | None]]
    pause_s: float
    """How long a person would take over it. The crew's pace scales this."""
    wait_s: float = 0.0
    """Time that is left for others, whatever the pace."""
