"""How a command is turned down. Every check comes before the first change, so a refusal changes nothing."""

from cutcard import v1 as pb

# Room for a gateway's name in front of its own reference.
MAX_NAME = 160


class Refusal(Exception):
    def __init__(self, reason: pb.Reason.ValueType, message: str) -> None:
        super().__init__(message)
        self.message = pb.Refusal(reason=reason, message=message)


def cannot_rule(why: str) -> Refusal:
    return Refusal(pb.REASON_RULING_REFUSED, why)


def require_name(name: str, field: str) -> None:
    if not name.strip() or len(name) > MAX_NAME or not name.isprintable():
        raise Refusal(pb.REASON_BAD_REQUEST, f"{field} must be 1 to {MAX_NAME} printable characters")
