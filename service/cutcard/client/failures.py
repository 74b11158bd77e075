"""The two ways in which a call fails: the service said no, or it gave no answer."""

import grpc

from cutcard import v1 as pb
from cutcard.errors import CutcardError
from cutcard.refusal import Refused, refusal_of
from cutcard.text import printable

_Code = grpc.StatusCode
# Without a reason from the service, these all mean that the connection or the node went away.
_CUT_OFF = {_Code.UNAVAILABLE, _Code.DEADLINE_EXCEEDED, _Code.CANCELLED, _Code.INTERNAL, _Code.UNKNOWN}
_PASSING = {pb.REASON_UNAVAILABLE, pb.REASON_SLOW_SUBSCRIBER}
# These can be given without a look at the request id, so they say nothing of an earlier try.
_AT_THE_DOOR = {
    pb.REASON_UNSPECIFIED,
    pb.REASON_BAD_TOKEN,
    pb.REASON_FORBIDDEN,
    pb.REASON_LIMIT_EXCEEDED,
    pb.REASON_UNKNOWN_TABLE,
    pb.REASON_INTERNAL,
}
# gRPC's words for a call that never left. Should they change, such a call only counts as in doubt.
_NEVER_SENT = "failed to connect to all addresses"


class Unavailable(CutcardError):
    """No answer came in time. A command may have taken effect: send it again with `request_id` to learn."""

    def __init__(self, message: str) -> None:
        super().__init__(printable(message))
        self.request_id = ""


def may_have_arrived(failure: Unavailable) -> bool:
    return _NEVER_SENT not in str(failure)


def speaks_for_every_try(refusal: Refused) -> bool:
    return refusal.reason not in _AT_THE_DOOR


def from_refusal(reason: pb.Reason.ValueType, message: str) -> Refused | Unavailable:
    return Unavailable(message) if reason in _PASSING else Refused(reason, message)


def from_status(error: grpc.aio.AioRpcError) -> Refused | Unavailable:
    if refusal := refusal_of(error):
        return from_refusal(refusal.reason, refusal.message)
    message = error.details() or error.code().name
    if error.code() in _CUT_OFF:
        return Unavailable(message)
    too_large = error.code() == _Code.RESOURCE_EXHAUSTED
    return Refused(pb.REASON_LIMIT_EXCEEDED if too_large else pb.REASON_UNSPECIFIED, message)
