"""The error that is meant for the caller of an RPC."""

import grpc

from cutcard import v1 as pb
from cutcard.errors import CutcardError
from cutcard.text import printable

REASON_TRAILER = "cutcard-reason"


class Refused(CutcardError):
    """The call changed nothing. The text says what was wrong and what would be right."""

    def __init__(self, reason: pb.Reason.ValueType, message: str) -> None:
        super().__init__(printable(message))
        self.reason = reason
        self.message = message


def refusal_of(error: grpc.aio.AioRpcError) -> Refused | None:
    """None if the failure is gRPC's own, or has a reason that this release does not know."""
    name = f"REASON_{dict(tuple(error.trailing_metadata() or ())).get(REASON_TRAILER)!s}"
    if name not in pb.Reason.DESCRIPTOR.values_by_name:
        return None
    return Refused(pb.Reason.Value(name), error.details() or error.code().name)


def unavailable(why: str) -> Refused:
    return Refused(pb.REASON_UNAVAILABLE, f"{why}: try again with the same request id")


def bad_request(why: str) -> Refused:
    return Refused(pb.REASON_BAD_REQUEST, why)
