"""A refusal as the pages receive it, whether it came from the API or from the bridge."""

import grpc

from cutcard import v1 as pb
from cutcard.refusal import refusal_of

_HTTP_STATUS = {
    grpc.StatusCode.INVALID_ARGUMENT: 400,
    grpc.StatusCode.OUT_OF_RANGE: 400,
    grpc.StatusCode.UNAUTHENTICATED: 401,
    grpc.StatusCode.PERMISSION_DENIED: 403,
    grpc.StatusCode.NOT_FOUND: 404,
    grpc.StatusCode.UNIMPLEMENTED: 404,
    grpc.StatusCode.ALREADY_EXISTS: 409,
    grpc.StatusCode.FAILED_PRECONDITION: 409,
    grpc.StatusCode.RESOURCE_EXHAUSTED: 429,
    grpc.StatusCode.UNAVAILABLE: 503,
    grpc.StatusCode.DEADLINE_EXCEEDED: 503,
    grpc.StatusCode.CANCELLED: 503,
}


class Failure(Exception):
    def __init__(self, status: int, reason: pb.Reason.ValueType, message: str) -> None:
        super().__init__(message)
        self.status = status
        self.reason = reason

    @classmethod
    def from_grpc(cls, error: grpc.aio.AioRpcError) -> "Failure":
        status = _HTTP_STATUS.get(error.code(), 500)
        if refusal := refusal_of(error):
            return cls(status, refusal.reason, refusal.message)
        if status == 503:
            return cls(status, pb.REASON_UNAVAILABLE, "the service does not answer")
        if status == 404:
            return cls(status, pb.REASON_NOT_FOUND, "this service does not offer that call")
        return cls(status, pb.REASON_INTERNAL, f"the call failed with {error.code().name}")

    def to_json(self) -> dict[str, str]:
        return {"reason": pb.Reason.Name(self.reason).removeprefix("REASON_"), "message": str(self)}


def bad_request(message: str) -> Failure:
    return Failure(400, pb.REASON_BAD_REQUEST, message)


def signed_out() -> Failure:
    return Failure(401, pb.REASON_BAD_TOKEN, "sign in first")
