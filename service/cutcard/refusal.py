"""The error that is meant for the caller of an RPC."""

from cutcard import v1 as pb
from cutcard.errors import CutcardError
from cutcard.text import printable


class Refused(CutcardError):
    """The call changed nothing. The text says what was wrong and what would be right."""

    def __init__(self, reason: pb.Reason.ValueType, message: str) -> None:
        super().__init__(printable(message))
        self.reason = reason
        self.message = message


def unavailable(why: str) -> Refused:
    return Refused(pb.REASON_UNAVAILABLE, f"{why}: try again with the same request id")


def bad_request(why: str) -> Refused:
    return Refused(pb.REASON_BAD_REQUEST, why)
