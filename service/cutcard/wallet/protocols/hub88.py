"""Hub88's Supplier API: a call for each transaction, integer amounts, and an RSA signature."""

import functools
import re
import uuid
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path

from cutcard.wallet.protocols import rsa_keys
from cutcard.wallet.protocols.calls import Account, Call, Operation, Reply, Status, bad_reply, http_error
from cutcard.wallet.protocols.protocol import Request, Response, Sign, Trait, Verify, WalletProtocol

# An amount is a count of hundred-thousandths of the major unit, whatever the currency.
WIRE_DIGITS = 5

_PATHS = {
    Operation.BALANCE: "user/balance",
    Operation.BET: "transaction/bet",
    Operation.WIN: "transaction/win",
    Operation.ROLLBACK: "transaction/rollback",
}
_OPERATIONS = {path: operation for operation, path in _PATHS.items()}
_STATUSES = {status.value: status for status in Status}
_ASKING: dict[str, type] = {"supplier_user": str, "token": str, "request_uuid": str, "currency": str}
_BETTING = _ASKING | {
    "transaction_uuid": str,
    "game_code": str,
    "round": str,
    "round_closed": bool,
    "amount": int,
}
_SETTLING = _BETTING | {"reference_transaction_uuid": str}
_SHAPES = {Operation.BALANCE: _ASKING, Operation.BET: _BETTING}
# What a reply repeats of its request, and under which name.
_QUOTED = {"user": "supplier_user", "request_uuid": "request_uuid", "currency": "currency"}


class Hub88(WalletProtocol):
    decimal_places = WIRE_DIGITS
    signature_header = "X-Signature"
    key_setting = "key"
    traits = frozenset({Trait.REFUSES_DUPLICATES, Trait.WIN_NEEDS_BET, Trait.CHECKS_TOKENS})
    paths = tuple(_OPERATIONS)

    def signer(self, key: Path) -> Sign:
        return functools.partial(rsa_keys.sign, rsa_keys.load_private_key(key))

    def write_request(self, call: Call) -> Request | None:
        if call.operation is Operation.CLOSE:
            return None
        if (amount := call.amount.scaleb(WIRE_DIGITS)) != int(amount):
            raise ValueError("the amount is finer than the protocol can carry")
        fields: dict[str, object] = {
            "supplier_user": call.account.user,
            "token": call.account.token,
            "request_uuid": str(uuid.uuid4()),
            "game_code": call.game,
            "currency": call.currency,
        }
        if call.operation is not Operation.BALANCE:
            fields |= {
                "transaction_uuid": call.id,
                "round": call.round,
                "round_closed": call.closes_round,
                "amount": int(amount),
            }
        if call.operation in (Operation.WIN, Operation.ROLLBACK):
            fields["reference_transaction_uuid"] = call.reference
        return Request(_PATHS[call.operation], fields)

    def read_reply(self, request: Request, response: Response) -> Reply:
        if response.http_status != 200:
            return http_error(response.http_status)
        if (fields := response.fields) is None:
            return bad_reply("it is not a JSON object")
        said = str(fields.get("status"))
        if not re.fullmatch(r"RS_OK|RS_ERROR_[A-Z0-9_]{1,50}", said):
            return bad_reply("its status is missing or not one of the protocol's")
        status = _STATUSES.get(said, said)
        # A wallet that could not trust or parse the request has no request_uuid to quote.
        unread = status in (Status.INVALID_SIGNATURE, Status.WRONG_SYNTAX) and not fields.get("request_uuid")
        if not unread and str(fields.get("request_uuid")).lower() != request.fields["request_uuid"]:
            return bad_reply("its request_uuid is not that of the request")
        # A refusal need name neither, and one that is about the currency may name the account's own.
        for name in ("user",) if status is Status.WRONG_CURRENCY else ("user", "currency"):
            if (status is Status.OK or fields.get(name)) and fields.get(name) != request.fields[
                _QUOTED[name]
            ]:
                return bad_reply(f"its {name} is not that of the request")
        if status is not Status.OK:
            return Reply(status)
        balance = fields.get("balance")
        if type(balance) is not int or abs(balance) >= 2**63:
            return bad_reply("its balance is not a 64-bit integer")
        return Reply(status, Decimal(balance).scaleb(-WIRE_DIGITS))

    def verifier(self, key: Path) -> Verify:
        return functools.partial(rsa_keys.is_signed, rsa_keys.load_public_key(key))

    def read_request(self, request: Request) -> Sequence[Call] | Status:
        operation = _OPERATIONS[request.path]
        shape = _SHAPES.get(operation, _SETTLING)
        if not request.fields.keys() >= shape.keys():
            return Status.WRONG_SYNTAX
        fields = {name: request.fields[name] for name in shape}
        if any(type(fields[name]) is not kind for name, kind in shape.items()):
            return Status.WRONG_TYPES
        if any(value == "" for name, value in fields.items() if name != "token"):
            return Status.WRONG_SYNTAX
        if not 0 <= fields.get("amount", 0) < 2**63:
            return Status.WRONG_TYPES
        call = Call(
            operation,
            Account(fields["supplier_user"], fields["token"]),
            fields["currency"],
            fields.get("game_code", ""),
            fields.get("round", ""),
            fields.get("transaction_uuid", ""),
            fields.get("reference_transaction_uuid", ""),
            Decimal(fields.get("amount", 0)).scaleb(-WIRE_DIGITS),
            fields.get("round_closed", False),
        )
        return [call]

    def write_reply(self, request: Request, reply: Reply) -> Response:
        fields = {name: request.fields[asked] for name, asked in _QUOTED.items() if asked in request.fields}
        if reply.balance is not None:
            fields["balance"] = int(reply.balance.scaleb(WIRE_DIGITS))
        return Response(200, {"status": reply.status, **fields})
