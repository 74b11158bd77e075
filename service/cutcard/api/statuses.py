"""How a refusal goes onto the wire."""

import grpc
from google.protobuf import any_pb2
from google.rpc import error_details_pb2, status_pb2

from cutcard import v1 as pb
from cutcard.refusal import REASON_TRAILER, Refused
from cutcard.wording import Language, why_refused

# The text travels in a header, twice, and a peer refuses headers past 8 KiB.
_MAX_MESSAGE_LENGTH = 400

_Code = grpc.StatusCode
# Any other reason is a FAILED_PRECONDITION.
_CODES = {
    pb.REASON_BAD_REQUEST: _Code.INVALID_ARGUMENT,
    pb.REASON_UNKNOWN_TABLE: _Code.NOT_FOUND,
    pb.REASON_UNKNOWN_SEAT: _Code.INVALID_ARGUMENT,
    pb.REASON_NOT_FOUND: _Code.NOT_FOUND,
    pb.REASON_REQUEST_ID_REUSED: _Code.ALREADY_EXISTS,
    pb.REASON_OUTSIDE_LIMITS: _Code.OUT_OF_RANGE,
    pb.REASON_WRONG_CURRENCY: _Code.INVALID_ARGUMENT,
    pb.REASON_NOT_YOUR_SEAT: _Code.PERMISSION_DENIED,
    pb.REASON_BAD_TOKEN: _Code.UNAUTHENTICATED,
    pb.REASON_FORBIDDEN: _Code.PERMISSION_DENIED,
    pb.REASON_LIMIT_EXCEEDED: _Code.RESOURCE_EXHAUSTED,
    pb.REASON_SLOW_SUBSCRIBER: _Code.RESOURCE_EXHAUSTED,
    pb.REASON_UNKNOWN_SEQUENCE: _Code.OUT_OF_RANGE,
    pb.REASON_UNAVAILABLE: _Code.UNAVAILABLE,
    pb.REASON_DAMAGED: _Code.DATA_LOSS,
    pb.REASON_INTERNAL: _Code.INTERNAL,
}


def code_of(reason: pb.Reason.ValueType) -> grpc.StatusCode:
    return _CODES.get(reason, _Code.FAILED_PRECONDITION)


def to_status(
    refusal: Refused, language: Language
) -> tuple[grpc.StatusCode, str, tuple[tuple[str, str | bytes], ...]]:
    code, message = code_of(refusal.reason), why_refused(refusal, language)[:_MAX_MESSAGE_LENGTH]
    name = pb.Reason.Name(refusal.reason).removeprefix("REASON_")
    info = any_pb2.Any()
    info.Pack(error_details_pb2.ErrorInfo(reason=name, domain="cutcard"))
    details = status_pb2.Status(code=code.value[0], message=message, details=[info]).SerializeToString()
    return code, message, ((REASON_TRAILER, name), ("grpc-status-details-bin", details))
