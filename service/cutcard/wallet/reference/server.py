"""A wallet to test against: it keeps the protocol, with play money, and misbehaves on request."""

import asyncio
import functools
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from aiohttp import web

from cutcard.errors import CutcardError
from cutcard.text import host_port, join_host_port
from cutcard.wallet.protocols.hub88 import MAX_BODY_BYTES, Fields, Operation, Status, decode
from cutcard.wallet.protocols.rsa_keys import is_signed, load_public_key
from cutcard.wallet.protocols.units import WIRE_DIGITS
from cutcard.wallet.reference.ledger import MAX_BALANCE, Ledger, Transaction
from cutcard.wallet.settings import SIGNATURE_HEADER, check_header

# In major units.
OPENING_BALANCE = 10_000

_ASKING: dict[str, type] = {"supplier_user": str, "token": str, "request_uuid": str, "currency": str}
_BETTING = _ASKING | {
    "transaction_uuid": str,
    "game_code": str,
    "round": str,
    "round_closed": bool,
    "amount": int,
}
_SETTLING = _BETTING | {"reference_transaction_uuid": str}
_SHAPES = {
    Operation.BALANCE: _ASKING,
    Operation.BET: _BETTING,
    Operation.WIN: _SETTLING,
    Operation.ROLLBACK: _SETTLING,
}


@dataclass(frozen=True, slots=True)
class Faults:
    """Each rate is the share of requests that meet the fault, from 0 to 1."""

    # A delayed request is still handled after its caller has given up, so its rollback can overtake it.
    delay_ms: int = 0
    delay_rate: float = 1.0
    # HTTP 503 or RS_ERROR_UNKNOWN, half the time after the money has moved.
    error_rate: float = 0.0
    # The request is handled, and the connection closed with no reply.
    lose_rate: float = 0.0
    # The request is handled twice, and the second answer is sent.
    twice_rate: float = 0.0


class ReferenceWallet:
    """An async context manager. It knows every user and currency, and takes any token but two kinds.

    A token that starts with "invalid" is always refused. One that starts with "expired" is refused for bets
    and balances. `key` is either half of cutcard's key. With no `data` file the books are kept in memory.
    """

    url: str

    def __init__(
        self,
        key: Path,
        data: Path | None = None,
        *,
        listen: str = "127.0.0.1:0",
        opening_balance: int = OPENING_BALANCE,
        signature_header: str = SIGNATURE_HEADER,
        faults: Faults | None = None,
        seed: int = 0,
    ) -> None:
        check_header(signature_header)
        # May be replaced while the wallet runs.
        self.faults = faults or Faults()
        self._key = load_public_key(key)
        self._data = data
        self._host, self._port = host_port(listen)
        self._opening_balance = opening_balance * 10**WIRE_DIGITS
        self._signature_header = signature_header
        self._random = random.Random(seed)

    async def __aenter__(self) -> Self:
        async with AsyncExitStack() as stack:
            self._ledger = Ledger(self._data, self._opening_balance)
            stack.callback(self._ledger.close)
            self._thread = stack.enter_context(ThreadPoolExecutor(1, "reference-wallet"))
            app = web.Application(client_max_size=MAX_BODY_BYTES)
            app.add_routes(
                web.post(f"/{operation.path}", functools.partial(self._handle, operation))
                for operation in Operation
            )
            runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
            await runner.setup()
            stack.push_async_callback(runner.cleanup)
            try:
                await web.TCPSite(runner, self._host, self._port, backlog=1024).start()
            except OSError as error:
                address = join_host_port(self._host, self._port)
                raise CutcardError(f"the wallet cannot listen on {address}: {error.strerror}") from None
            self.url = f"http://{join_host_port(self._host, runner.addresses[0][1])}"
            self._stack = stack.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._stack.aclose()

    async def balance(self, user: str, currency: str) -> int:
        """In the wallet's unit, straight from the books."""
        return await asyncio.wrap_future(self._thread.submit(self._ledger.balance, user, currency))

    async def _handle(self, operation: Operation, request: web.Request) -> web.Response:
        try:
            body = await request.read()
        except ConnectionError:
            return web.Response(status=400)
        signature = request.headers.get(self._signature_header, "")
        # All drawn at once, so that a seed gives the nth request the same faults whatever else is under way.
        faults = self.faults
        rates = (faults.delay_rate, faults.error_rate, faults.lose_rate, faults.twice_rate, 0.5, 0.5)
        delay, fail, lose, twice, fail_early, fail_in_http = [self._random.random() < rate for rate in rates]
        if delay:
            await asyncio.sleep(faults.delay_ms / 1000)
        reply: Fields = {}
        for _ in range(0 if fail and fail_early else 2 if twice else 1):
            reply = await asyncio.wrap_future(self._thread.submit(self._answer, operation, body, signature))
        if lose and request.transport:
            request.transport.abort()
        if fail and fail_in_http:
            return web.Response(status=503)
        return web.json_response(_reply(decode(body) or {}, Status.UNKNOWN) if fail else reply)

    def _answer(self, operation: Operation, body: bytes, signature: str) -> Fields:
        if not is_signed(self._key, body, signature):
            return _reply({}, Status.INVALID_SIGNATURE)
        fields: Any = decode(body)
        if refusal := _refusal(operation, fields):
            return _reply(fields or {}, refusal)
        user, currency = fields["supplier_user"], fields["currency"]
        status = Status.OK
        if operation is not Operation.BALANCE:
            reference = "" if operation is Operation.BET else fields["reference_transaction_uuid"]
            game, round_id, amount = fields["game_code"], fields["round"], fields["amount"]
            status = self._ledger.book(
                Transaction(
                    fields["transaction_uuid"], operation, reference, user, game, round_id, currency, amount
                )
            )
        return {**_reply(fields, status), "balance": self._ledger.balance(user, currency)}


def _refusal(operation: Operation, fields: Any) -> Status | None:
    shape = _SHAPES[operation]
    if fields is None or not fields.keys() >= shape.keys():
        return Status.WRONG_SYNTAX
    if any(type(fields[name]) is not kind for name, kind in shape.items()):
        return Status.WRONG_TYPES
    if not fields["token"] or fields["token"].startswith("invalid"):
        return Status.INVALID_TOKEN
    if not all(_is_text(fields[name]) for name, kind in shape.items() if kind is str):
        return Status.WRONG_SYNTAX
    if operation is not Operation.BALANCE and not 0 <= fields["amount"] <= MAX_BALANCE:
        return Status.WRONG_TYPES
    if fields["token"].startswith("expired") and operation in (Operation.BALANCE, Operation.BET):
        return Status.TOKEN_EXPIRED
    return None


def _is_text(value: str) -> bool:
    """JSON can spell half of a surrogate pair, which no database stores."""
    return bool(value) and value.encode(errors="replace").decode() == value


def _reply(request: Fields, status: Status) -> Fields:
    quoted = {"user": "supplier_user", "request_uuid": "request_uuid", "currency": "currency"}
    return {"status": status} | {
        name: request[source] for name, source in quoted.items() if source in request
    }
