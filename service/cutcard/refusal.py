"""How a command or a call is turned down."""

from typing import TYPE_CHECKING

from cutcard import v1 as pb
from cutcard.errors import CutcardError
from cutcard.phrases import Phrase, phrase
from cutcard.phrases.encoding import decode, encode
from cutcard.text import printable

if TYPE_CHECKING:
    # The table refuses too, and has no use for gRPC.
    import grpc

REASON_TRAILER = "cutcard-reason"


class Refused(CutcardError):
    """The call changed nothing. The text says what was wrong and what would be right."""

    def __init__(self, reason: pb.Reason.ValueType, message: str | Phrase) -> None:
        self.reason = reason
        self.phrase = message if isinstance(message, Phrase) else None
        self.message = message.code if isinstance(message, Phrase) else message
        super().__init__(printable(self.message))

    @classmethod
    def of(cls, refusal: pb.Refusal) -> "Refused":
        worded = refusal.HasField("message_phrase")
        return cls(refusal.reason, decode(refusal.message_phrase) if worded else refusal.message)

    def as_message(self) -> pb.Refusal:
        if self.phrase:
            return pb.Refusal(reason=self.reason, message_phrase=encode(self.phrase))
        return pb.Refusal(reason=self.reason, message=self.message)


def refusal_of(error: "grpc.aio.AioRpcError") -> Refused | None:
    """None if the failure is gRPC's own, or has a reason that this release does not know."""
    name = f"REASON_{dict(tuple(error.trailing_metadata() or ())).get(REASON_TRAILER)!s}"
    if name not in pb.Reason.DESCRIPTOR.values_by_name:
        return None
    return Refused(pb.Reason.Value(name), error.details() or error.code().name)


def unavailable(why: Phrase) -> Refused:
    return Refused(pb.REASON_UNAVAILABLE, phrase("try-again", why=why))


def bad_request(why: str | Phrase) -> Refused:
    """A text, which stays in English, is for a mistake that only a caller's program can make."""
    return Refused(pb.REASON_BAD_REQUEST, why)
