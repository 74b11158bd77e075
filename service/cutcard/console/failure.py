"""A refusal as the pages receive it, whether it came from the API or from the bridge."""

import grpc

from cutcard import v1 as pb
from cutcard.phrases import Phrase, phrase, verbatim
from cutcard.refusal import refusal_of
from cutcard.wording import Language, sentence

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
    def __init__(self, status: int, reason: pb.Reason.ValueType, message: str | Phrase) -> None:
        self.phrase = message if isinstance(message, Phrase) else verbatim(message)
        super().__init__(sentence(self.phrase))
        self.status = status
        self.reason = reason

    @classmethod
    def from_grpc(cls, error: grpc.aio.AioRpcError) -> "Failure":
        status = _HTTP_STATUS.get(error.code(), 500)
        if refusal := refusal_of(error):
            return cls(status, refusal.reason, refusal.message)
        if status == 503:
            return cls(status, pb.REASON_UNAVAILABLE, phrase("service-silent"))
        if status == 404:
            return cls(status, pb.REASON_NOT_FOUND, phrase("call-not-offered"))
        return cls(status, pb.REASON_INTERNAL, phrase("call-failed-with", status=error.code().name))

    def to_json(self, language: Language) -> dict[str, str]:
        return {
            "reason": pb.Reason.Name(self.reason).removeprefix("REASON_"),
            "message": sentence(self.phrase, language),
        }


def bad_request(message: str) -> Failure:
    return Failure(400, pb.REASON_BAD_REQUEST, message)


def signed_out() -> Failure:
    return Failure(401, pb.REASON_BAD_TOKEN, phrase("sign-in-first"))
