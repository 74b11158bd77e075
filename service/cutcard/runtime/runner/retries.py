"""Remembers which record answered each request id, so that a retry gets the first answer."""

from collections import deque

from cutcard import v1 as pb

KEEP_MS = 600_000
KEEP_AT_MOST = 2_000
# However old they seem: the wall clock may have jumped forward.
KEEP_AT_LEAST = 100


def request_key(caller: str, command: pb.Command) -> str:
    """A request id is scoped to its caller, whose name has no space in it."""
    return f"{caller} {getattr(command, command.WhichOneof('kind') or '').request_id}"


def worth_keeping(newer: int, age_ms: int) -> bool:
    return newer < KEEP_AT_LEAST or (newer < KEEP_AT_MOST and age_ms <= KEEP_MS)


class Requests:
    def __init__(self) -> None:
        self._sequences: dict[str, int] = {}
        self._order: deque[tuple[str, int]] = deque()

    def sequence_of(self, key: str) -> int | None:
        return self._sequences.get(key)

    def remember(self, key: str, sequence: int, time_ms: int) -> None:
        if key not in self._sequences:
            self._order.append((key, time_ms))
        self._sequences[key] = sequence
        while not worth_keeping(len(self._order) - 1, time_ms - self._order[0][1]):
            del self._sequences[self._order.popleft()[0]]
