"""What a simulated person can do: send a command, or do something with the shoe."""

from enum import Enum, auto
from typing import Any, TypeAlias

from cutcard import v1 as pb


class Gesture(Enum):
    """Something that reaches the table through its reader."""

    DRAW = auto()
    CUT_CARD = auto()
    # The rest are slips.
    MISREAD = auto()
    SCAN_SPENT_CARD = auto()
    PULL_CABLE = auto()


Move: TypeAlias = pb.Command | Gesture


def command(kind: str, **fields: Any) -> pb.Command:
    """`kind` is a field of `Command`. The driver fills in the table and the request id."""
    request: dict[str, Any] = {kind: fields}
    return pb.Command(**request)


def act(what: pb.Act.ValueType, round_id: str = "") -> pb.Command:
    return command("act", act=what, round=round_id)


def request_of(move: pb.Command) -> Any:
    return getattr(move, move.WhichOneof("kind") or "")


def role_of(move: Move) -> str:
    """Whose token the move needs."""
    kind = "draw" if isinstance(move, Gesture) else move.WhichOneof("kind")
    if kind in ("draw", "act", "change_shoe", "sign_in"):
        return "dealer"
    return "supervisor" if kind == "rule" else "gateway"
