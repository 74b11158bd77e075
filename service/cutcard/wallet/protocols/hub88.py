"""The wallet's requests and replies, with no I/O."""

import json
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from cutcard import v1 as pb

MAX_BODY_BYTES = 65_536
# Every transaction_uuid ever sent derives from this, so it can never change.
NAMESPACE = uuid.UUID("6f1d3c52-8a47-4be0-9d15-c27e40b9a3f8")

Fields = Mapping[str, object]


class Operation(StrEnum):
    BALANCE = "balance"
    BET = "bet"
    WIN = "win"
    ROLLBACK = "rollback"

    @property
    def path(self) -> str:
        return "user/balance" if self is Operation.BALANCE else f"transaction/{self}"


OPERATIONS = {
    pb.TRANSFER_KIND_DEBIT: Operation.BET,
    pb.TRANSFER_KIND_WIN: Operation.WIN,
    pb.TRANSFER_KIND_ROLLBACK: Operation.ROLLBACK,
}


class Status(StrEnum):
    """What the wallet said."""

    OK = "RS_OK"
    UNKNOWN = "RS_ERROR_UNKNOWN"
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
    BUSY = "BUSY"
    OUTBOX_FULL = "OUTBOX_FULL"
    WITHDRAWN = "WITHDRAWN"
    UNDOES_SETTLED_OUTSIDE = "UNDOES_SETTLED_OUTSIDE"


@dataclass(frozen=True, slots=True)
class Reply:
    status: Status | Silence | Unsent
    # In the wallet's unit. Only with Status.OK.
    balance: int = 0
    # For people. It never quotes the wallet, whose words may hold a token or a name.
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.status} ({self.detail})" if self.detail else str(self.status)


def transaction_uuid(transfer_id: str) -> str:
    return str(uuid.uuid5(NAMESPACE, transfer_id))


def transaction(table: str, transfer: pb.Transfer, wire_per_minor: int) -> Fields:
    """The fields that come from the journal, and so are the same on every retry."""
    fields = {
        "transaction_uuid": transaction_uuid(transfer.id),
        "game_code": table,
        "round": transfer.round,
        "round_closed": transfer.round_closed,
        "currency": transfer.currency,
        "amount": transfer.amount * wire_per_minor,
    }
    if transfer.kind != pb.TRANSFER_KIND_DEBIT:
        fields["reference_transaction_uuid"] = transaction_uuid(transfer.reference)
    return fields


def attempt(user: str, token: str, fields: Fields) -> Fields:
    return {"supplier_user": user, "token": token, "request_uuid": str(uuid.uuid4()), **fields}


def encode(fields: Fields) -> bytes:
    return json.dumps(fields, separators=(",", ":")).encode()


def decode(body: bytes) -> Fields | None:
    """The JSON object, if that is what the body is."""
    try:
        fields = json.loads(body)
    except (ValueError, RecursionError):
        return None
    return fields if isinstance(fields, dict) else None


def read_reply(body: bytes, request: Fields) -> Reply:
    """Believes the body only if it is a well-formed answer to this very request."""
    fields = decode(body)
    if fields is None:
        return _bad("it is not a JSON object")
    try:
        status = Status(str(fields.get("status")))
    except ValueError:
        return _bad("its status is missing or not one of the protocol's")
    # A wallet that could not trust or parse the request has no request_uuid to quote.
    unread = status in (Status.INVALID_SIGNATURE, Status.WRONG_SYNTAX) and not fields.get("request_uuid")
    if not unread and str(fields.get("request_uuid")).lower() != request["request_uuid"]:
        return _bad("its request_uuid is not that of the request")
    if status is not Status.OK:
        return Reply(status)
    balance = fields.get("balance")
    if type(balance) is not int or abs(balance) >= 2**63:
        return _bad("its balance is not a 64-bit integer")
    if fields.get("currency") != request["currency"]:
        return _bad("its currency is not that of the request")
    if not isinstance(fields.get("user"), str):
        return _bad("its user is not a string")
    return Reply(status, balance)


def _bad(detail: str) -> Reply:
    return Reply(Silence.BAD_REPLY, detail=detail)
