"""The betwin family: bets and wins on one route, decimal amounts, and an HMAC of a shared secret."""

import dataclasses
import hmac
import re
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

from cutcard.currencies import MAX_DECIMAL_PLACES
from cutcard.errors import CutcardError
from cutcard.wallet.protocols.calls import Account, Call, Operation, Reply, Status, bad_reply, http_error
from cutcard.wallet.protocols.protocol import Fields, Request, Response, Sign, Trait, Verify, WalletProtocol
from cutcard.wallet.protocols.shared_secrets import load_secret

_CURRENCY = re.compile(r"[A-Z][A-Z0-9_]{2,31}")
# No exponent, which could make a short text a vast number.
_DECIMAL = re.compile(r"-?[0-9]{1,19}(\.[0-9]{1,16})?")
# Each status with its values of meta.api_code. The reference wallet gives the first.
_CODES = {
    Status.NOT_ENOUGH_MONEY: ("100",),
    Status.USER_DISABLED: ("110", "101"),
    Status.LIMIT_REACHED: ("105", "106"),
    Status.INVALID_GAME: ("405", "107", "153"),
    Status.WRONG_CURRENCY: ("154",),
    Status.WRONG_SYNTAX: ("400", "155"),
    Status.INVALID_SIGNATURE: ("403",),
    Status.TRANSACTION_DOES_NOT_EXIST: ("404",),
    Status.DUPLICATE_TRANSACTION: ("409",),
    Status.INVALID_PARTNER: ("410", "411", "420", "501"),
    Status.UNKNOWN: ("500", "502", "503", "504"),
}
_STATUSES = {code: status for status, codes in _CODES.items() for code in codes}
_ROUND_FIELDS = {"betwin": "round_id", "rollback": "round_id_provider", "finish": "round_id"}
_KINDS = {"betwin": (Operation.BET, Operation.WIN), "rollback": (Operation.ROLLBACK,)}


class BetWin(WalletProtocol):
    decimal_places = MAX_DECIMAL_PLACES
    signature_header = "X-REQUEST-SIGN"
    key_setting = "secret_file"
    traits = frozenset({Trait.STOPS_AT_ZERO, Trait.CLOSES_ROUNDS, Trait.REPEATS_FIRST_ANSWER})
    paths = ("balance", *_ROUND_FIELDS)

    def check_currency(self, currency: str, decimal_places: int) -> None:
        super().check_currency(currency, decimal_places)
        if not _CURRENCY.fullmatch(currency):
            raise CutcardError("a code must start with a letter, and have at least three characters")

    def signer(self, key: Path) -> Sign:
        secret = load_secret(key)
        return lambda body: hmac.digest(secret, body, "sha256").hex()

    def write_request(self, call: Call) -> Request | None:
        fields: dict[str, object] = {"account_id": call.account.user, "currency": call.currency}
        if call.account.token:
            fields["session_id"] = call.account.token
        if call.operation is Operation.BALANCE:
            return Request("balance", fields | {"game_id": call.game})
        if not call.amount:
            # No transaction may be of 0. So of a lost bet's win, all that is left to say is that it is over.
            return Request("finish", fields | {"round_id": call.round}) if call.closes_round else None
        if call.operation is Operation.ROLLBACK:
            path, particular = "rollback", {"original_id_provider": call.reference}
        else:
            path, particular = "betwin", {"amount": f"{call.amount:f}"}
        fields |= {
            "game_id": call.game,
            _ROUND_FIELDS[path]: call.round,
            "transactions": [{"id_provider": call.id, "type": call.operation, **particular}],
            "finished": call.closes_round,
        }
        return Request(path, fields)

    def read_reply(self, request: Request, response: Response) -> Reply:
        if response.http_status != 200:
            return _read_error(response)
        if (fields := response.fields) is None:
            return bad_reply("it is not a JSON object")
        if "transactions" in request.fields and _ids(fields) != _ids(request.fields):
            return bad_reply("its transactions are not those of the request")
        for name in ("account_id", "currency"):
            if fields.get(name, request.fields[name]) != request.fields[name]:
                return bad_reply(f"its {name} is not that of the request")
        if (balance := _decimal(fields.get("balance"))) is None:
            return bad_reply("its balance is not a decimal in a string")
        return Reply(Status.OK, balance)

    def verifier(self, key: Path) -> Verify:
        sign = self.signer(key)
        return lambda body, signature: signature.isascii() and hmac.compare_digest(sign(body), signature)

    def read_request(self, request: Request) -> Sequence[Call] | Status:
        try:
            return _calls(request.path, request.fields)
        except _Malformed:
            return Status.WRONG_SYNTAX

    def write_reply(self, request: Request, reply: Reply) -> Response:
        balance = {} if reply.balance is None else {"balance": f"{reply.balance:f}"}
        if reply.status is not Status.OK:
            code = _CODES.get(Status(reply.status), _CODES[Status.WRONG_SYNTAX])[0]
            http_status, kind = (500, "internal") if code == "500" else (400, "invalid_argument")
            meta = {"api_code": code, "api_message": reply.status, **balance}
            return Response(http_status, {"code": kind, "msg": reply.status, "meta": meta})
        if request.path not in _KINDS:
            return Response(200, balance)
        bonus = {"bonus_amount": "0.00"} if request.path == "betwin" else {}
        booked = [{"id_provider": id, "id": id, **bonus} for id in _ids(request.fields)]
        round_id = request.fields[_ROUND_FIELDS[request.path]]
        return Response(200, {"round_id": round_id, "transactions": booked, **balance})


def _read_error(response: Response) -> Reply:
    meta = (response.fields or {}).get("meta")
    code = str(meta.get("api_code")) if isinstance(meta, dict) else ""
    if response.http_status not in (400, 500) or not re.fullmatch(r"[0-9]{3}", code):
        return http_error(response.http_status)
    return Reply(_STATUSES.get(code, f"API_CODE_{code}"), detail=f"api_code {code}")


def _ids(fields: Fields) -> list[object]:
    transactions = fields.get("transactions")
    if not isinstance(transactions, list):
        return []
    return [each.get("id_provider") if isinstance(each, dict) else None for each in transactions]


def _decimal(text: object) -> Decimal | None:
    return Decimal(text) if isinstance(text, str) and _DECIMAL.fullmatch(text) else None


class _Malformed(Exception):
    """A request lacks a field, or has one of the wrong kind."""


def _calls(path: str, fields: Fields) -> list[Call]:
    account, currency = Account(_text(fields, "account_id"), ""), _text(fields, "currency")
    if not _CURRENCY.fullmatch(currency):
        raise _Malformed
    if path == "balance":
        return [Call(Operation.BALANCE, account, currency, _text(fields, "game_id"))]
    game = "" if path == "finish" else _text(fields, "game_id")
    close = Call(
        Operation.CLOSE, account, currency, game, _text(fields, _ROUND_FIELDS[path]), closes_round=True
    )
    if path == "finish":
        return [close]
    transactions = fields.get("transactions")
    if not isinstance(transactions, list) or not transactions:
        raise _Malformed
    shared = dataclasses.replace(close, closes_round=fields.get("finished") is True)
    return [_transaction(path, each, shared) for each in transactions]


def _transaction(path: str, fields: Any, shared: Call) -> Call:
    if (kind := _text(fields, "type")) not in _KINDS[path]:
        raise _Malformed
    call = dataclasses.replace(shared, operation=Operation(kind), id=_text(fields, "id_provider"))
    if call.operation is Operation.ROLLBACK:
        return dataclasses.replace(call, reference=_text(fields, "original_id_provider"))
    if (amount := _decimal(fields.get("amount"))) is None or amount <= 0:
        raise _Malformed
    return dataclasses.replace(call, amount=amount)


def _text(fields: object, name: str) -> str:
    value = fields.get(name) if isinstance(fields, dict) else None
    if not isinstance(value, str) or not value:
        raise _Malformed
    return value
