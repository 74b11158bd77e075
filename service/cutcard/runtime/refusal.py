"""The error that is meant for the caller of an RPC."""

from cutcard import v1 as pb


class Refuse(Exception):
    """The call changed nothing. The text says what was wrong and what would be right."""

    def __init__(self, reason: pb.Reason.ValueType, message: str) -> None:
        super().__init__(message)
        self.reason = reason
        self.message = message


def unavailable(why: str) -> Refuse:
    return Refuse(pb.REASON_UNAVAILABLE, f"{why}: try again with the same request id")


def bad_request(why: str) -> Refuse:
    return Refuse(pb.REASON_BAD_REQUEST, why)
