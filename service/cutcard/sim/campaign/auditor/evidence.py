"""What was seen from outside the service, and what can be found wrong with it."""

from dataclasses import dataclass, field
from enum import StrEnum

from cutcard import v1 as pb


class Check(StrEnum):
    PLAY = "play"
    PAYOUT = "payout"
    ANSWER = "answer"
    STREAM = "stream"
    CARD = "card"
    SECRECY = "secrecy"
    BALANCE = "balance"
    VERIFY = "verify"
    SERVICE = "service"


@dataclass(frozen=True, slots=True)
class Finding:
    check: Check
    text: str

    def __str__(self) -> str:
        return f"{self.check}: {self.text}"


class Breach(Exception):
    def __init__(self, check: Check, text: str) -> None:
        super().__init__(text)
        self.check = check


@dataclass(slots=True)
class TableEvidence:
    # Every card that physically left a shoe, in order.
    drawn: list[str] = field(default_factory=list)
    answers: list[tuple[pb.Command, pb.Update | pb.Refusal]] = field(default_factory=list)
    # As a supervisor's subscription gave them.
    updates: list[pb.Update] = field(default_factory=list)
    states: list[pb.TableState] = field(default_factory=list)


@dataclass(slots=True)
class Evidence:
    tables: dict[str, TableEvidence]
    # The service's log and metrics.
    output: list[str] = field(default_factory=list)
    # By player and currency, how far the balance has moved, in the wallet's unit. None with no wallet.
    moved: dict[tuple[str, str], int] | None = None
    # The true time when play ended, if the service's clock had been wrong.
    ended_ms: int | None = None
