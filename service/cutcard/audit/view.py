"""What the audit asks of a reader who may see only some players."""

from typing import Protocol

from cutcard import v1 as pb


class View(Protocol):
    def owns(self, message: pb.Transfer | pb.SeatResult) -> bool:
        """Whether its player is one of the reader's."""

    def own_event(self, event: pb.Event, caller: str) -> pb.Event | None:
        """The event as the reader may see it, unless it is the pit's or only about others' players."""

    def own_result(self, result: pb.RoundResult) -> pb.RoundResult:
        """With the reader's own seats and positions alone."""

    def payment(self, payment: pb.Payment) -> pb.Payment:
        """One of the reader's own, less what is only for the pit."""
