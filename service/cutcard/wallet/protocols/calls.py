"""What cutcard asks of a wallet and what it hears back, in words that are the same for every protocol."""

import uuid
from dataclasses import dataclass, field
from decimal import Decimal
from enum import Enum, StrEnum, auto
from typing import Self

from cutcard import v1 as pb
from cutcard.currencies import journaled_places

# Every transaction's id ever sent derives from this, so it can never change.
NAMESPACE = uuid.UUID("6f1d3c52-8a47-4be0-9d15-c27e40b9a3f8")


class Operation(StrEnum):
    BALANCE = "balance"
    BET = "bet"
    WIN = "win"
    ROLLBACK = "rollback"
    # Closes a round, and moves no money.
    CLOSE = "close"


OPERATIONS = {
    pb.TRANSFER_KIND_DEBIT: Operation.BET,
    pb.TRANSFER_KIND_WIN: Operation.WIN,
    pb.TRANSFER_KIND_ROLLBACK: Operation.ROLLBACK,
    pb.TRANSFER_KIND_CLOSE: Operation.CLOSE,
}


def transaction_uuid(transfer_id: str) -> str:
    return str(uuid.uuid5(NAMESPACE, transfer_id))


@dataclass(frozen=True, slots=True)
class Account:
    """A player, as the wallet knows them."""

    user: str = field(repr=False)
    token: str = field(repr=False)


@dataclass(frozen=True, slots=True)
class Call:
    operation: Operation
    account: Account
    currency: str
    # The table's id.
    game: str
    # A call for the balance has none of the rest.
    round: str = ""
    # A UUID, the same on every attempt.
    id: str = ""
    # For a win, the id of its bet. For a rollback, that of the bet or win that it undoes.
    reference: str = ""
    # In major units, with the currency's decimal places. A rollback repeats the amount that it undoes.
    amount: Decimal = Decimal(0)
    closes_round: bool = False

    @classmethod
    def of(cls, table: str, transfer: pb.Transfer, account: Account, decimal_places: int) -> Self:
        """`decimal_places` is for a transfer that has none of its own."""
        own = journaled_places(transfer)
        return cls(
            OPERATIONS[transfer.kind],
            account,
            transfer.currency,
            table,
            transfer.round,
            transaction_uuid(transfer.id),
            transaction_uuid(transfer.reference) if transfer.reference else "",
            Decimal(transfer.amount).scaleb(-(decimal_places if own is None else own)),
            transfer.round_closed,
        )


class Status(StrEnum):
    """What the wallet said. Every protocol uses these names, so that a gateway need know only one set."""

    OK = "RS_OK"
    UNKNOWN = "RS_ERROR_UNKNOWN"
    OPERATOR_API = "RS_ERROR_OPERATOR_API"
    INVALID_PARTNER = "RS_ERROR_INVALID_PARTNER"
    INVALID_TOKEN = "RS_ERROR_INVALID_TOKEN"
    INVALID_GAME = "RS_ERROR_INVALID_GAME"
    INVALID_SIGNATURE = "RS_ERROR_INVALID_SIGNATURE"
    WRONG_CURRENCY = "RS_ERROR_WRONG_CURRENCY"
    WRONG_SYNTAX = "RS_ERROR_WRONG_SYNTAX"
    WRONG_TYPES = "RS_ERROR_WRONG_TYPES"
    NOT_ENOUGH_MONEY = "RS_ERROR_NOT_ENOUGH_MONEY"
    LIMIT_REACHED = "RS_ERROR_LIMIT_REACHED"
    USER_DISABLED = "RS_ERROR_USER_DISABLED"
    TOKEN_EXPIRED = "RS_ERROR_TOKEN_EXPIRED"
    DUPLICATE_TRANSACTION = "RS_ERROR_DUPLICATE_TRANSACTION"
    TRANSACTION_DOES_NOT_EXIST = "RS_ERROR_TRANSACTION_DOES_NOT_EXIST"


class Silence(StrEnum):
    """Why a request that may have reached the wallet has no answer."""

    TIMEOUT = "TIMEOUT"
    UNREACHABLE = "UNREACHABLE"
    DISCONNECTED = "DISCONNECTED"
    HTTP_ERROR = "HTTP_ERROR"
    BAD_REPLY = "BAD_REPLY"


class Unsent(StrEnum):
    """Why a request never left."""

    UNKNOWN_PLAYER = "UNKNOWN_PLAYER"
    UNKNOWN_CURRENCY = "UNKNOWN_CURRENCY"
    STORE_AWAY = "STORE_AWAY"
    # The operator has left the config file.
    NO_WALLET = "NO_WALLET"
    WALLET_DOWN = "WALLET_DOWN"
    BUSY = "BUSY"
    OUTBOX_FULL = "OUTBOX_FULL"
    WITHDRAWN = "WITHDRAWN"
    UNDOES_SETTLED_OUTSIDE = "UNDOES_SETTLED_OUTSIDE"
    PROTOCOL_FAULT = "PROTOCOL_FAULT"


class Unmoved(StrEnum):
    """The wallet took an amendment, and its balance says that the money did not all move."""

    NOT_PAID = "NOT_PAID"
    FELL_SHORT = "FELL_SHORT"


class Outcome(Enum):
    """What a reply means for the transfer."""

    TAKEN = auto()
    # It may have been booked, or may be later: ask again.
    RETRY = auto()
    # Ask again once the player has been registered anew.
    RENEW = auto()
    # Asking again will not help.
    REFUSED = auto()


# A wrong key or partner fails every transfer alike. One fix mends them all, so none is refused for good.
_RETRIED = {
    *Silence,
    Unsent.STORE_AWAY,
    Unsent.NO_WALLET,
    Unsent.PROTOCOL_FAULT,
    Status.UNKNOWN,
    Status.OPERATOR_API,
    Status.INVALID_SIGNATURE,
    Status.INVALID_PARTNER,
}
_RENEWED = {Status.TOKEN_EXPIRED, Status.INVALID_TOKEN, Unsent.UNKNOWN_PLAYER}


@dataclass(frozen=True, slots=True)
class Reply:
    # One of the above, or else a code of the wallet's own. Nobody knows what that means, so it is retried.
    status: Status | Silence | Unsent | Unmoved | str
    # In major units. None if the wallet gave none, or was not asked.
    balance: Decimal | None = None
    # For people. It never quotes the wallet, whose words may hold a token or a name.
    detail: str = ""
    # With FELL_SHORT: what the wallet could not take, in the transfer's minor units. 0 if that is not known.
    shortfall: int = 0

    @property
    def outcome(self) -> Outcome:
        if self.status is Status.OK:
            return Outcome.TAKEN
        if self.status in _RENEWED:
            return Outcome.RENEW
        refused = self.status not in _RETRIED and isinstance(self.status, Enum)
        return Outcome.REFUSED if refused else Outcome.RETRY

    def __str__(self) -> str:
        return f"{self.status} ({self.detail})" if self.detail else str(self.status)


def bad_reply(why: str) -> Reply:
    return Reply(Silence.BAD_REPLY, detail=why)


def http_error(http_status: int) -> Reply:
    return Reply(Silence.HTTP_ERROR, detail=f"HTTP {http_status}")
