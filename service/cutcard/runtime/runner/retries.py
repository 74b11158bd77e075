"""Remembers which record answered each request id, so that a retry gets the first answer."""

from collections import defaultdict, deque

from cutcard import v1 as pb
from cutcard.runtime.runner.turns import Party, party_of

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
        # Kept apart, so that a gateway's bets push out neither another's ids nor a ruling's.
        self._orders: dict[tuple[str, Party], deque[tuple[str, int]]] = defaultdict(deque)

    def sequence_of(self, key: str) -> int | None:
        return self._sequences.get(key)

    def remember(self, given: pb.Input) -> None:
        """Takes a command's input, as it was journaled."""
        key, order = (
            request_key(given.caller, given.command),
            self._orders[given.caller, party_of(given.command)],
        )
        if key not in self._sequences:
            order.append((key, given.time_ms))
        self._sequences[key] = given.sequence
        while not worth_keeping(len(order) - 1, given.time_ms - order[0][1]):
            del self._sequences[order.popleft()[0]]


def same_request(first: pb.Command, second: pb.Command) -> bool:
    """What the service stamps beside the request is left out, since an earlier release stamped nothing."""
    kind = first.WhichOneof("kind") or ""
    return kind == second.WhichOneof("kind") and getattr(first, kind) == getattr(second, kind)
