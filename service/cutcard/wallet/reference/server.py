"""A wallet to test against: it keeps the protocol, with play money, and misbehaves on request."""

import asyncio
import functools
import random
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Self

from aiohttp import web

from cutcard.errors import CutcardError
from cutcard.text import host_port, join_host_port
from cutcard.wallet.protocols import Call, Operation, Reply, Request, Response, Status, Trait, registry
from cutcard.wallet.protocols.protocol import MAX_BODY_BYTES, decode
from cutcard.wallet.reference.ledger import MAX_BALANCE, Ledger, Transaction
from cutcard.wallet.settings import check_header

# In major units.
OPENING_BALANCE = 10_000
_MOVING = (Operation.BET, Operation.WIN, Operation.ROLLBACK)


@dataclass(frozen=True, slots=True)
class Faults:
    """Each rate is the share of requests that meet the fault, from 0 to 1."""

    # A delayed request is still handled after its caller has given up, so its rollback can overtake it.
    delay_ms: int = 0
    delay_rate: float = 1.0
    # HTTP 503 or the protocol's own error, half the time after the money has moved.
    error_rate: float = 0.0
    # The request is handled, and the connection closed with no reply.
    lose_rate: float = 0.0
    # The request is handled twice, and the second answer is sent.
    twice_rate: float = 0.0


class ReferenceWallet:
    """An async context manager. It knows every user and currency, and takes any token but two kinds.

    A token that starts with "invalid" is always refused. One that starts with "expired" is refused for bets
    and balances. `key` is either half of cutcard's key, or the shared secret. With no `data` file the books
    are kept in memory.
    """

    url: str

    def __init__(
        self,
        key: Path,
        data: Path | None = None,
        *,
        protocol: str = registry.DEFAULT,
        listen: str = "127.0.0.1:0",
        opening_balance: int = OPENING_BALANCE,
        signature_header: str = "",
        faults: Faults | None = None,
        seed: int = 0,
    ) -> None:
        self._protocol_name = protocol
        self._protocol = registry.lookup(protocol)
        self._signature_header = signature_header or self._protocol.signature_header
        check_header(self._signature_header)
        # May be replaced while the wallet runs.
        self.faults = faults or Faults()
        self._is_signed = self._protocol.verifier(key)
        self._data = data
        self._host, self._port = host_port(listen)
        self._places = self._protocol.decimal_places
        self._opening_balance = opening_balance * 10**self._places
        if self._opening_balance > MAX_BALANCE:
            raise CutcardError(
                f"on {protocol} an opening balance is at most {MAX_BALANCE // 10**self._places:,}"
            )
        self._random = random.Random(seed)

    async def __aenter__(self) -> Self:
        async with AsyncExitStack() as stack:
            self._ledger = Ledger(self._data, self._opening_balance, protocol=self._protocol_name)
            stack.callback(self._ledger.close)
            self._thread = stack.enter_context(ThreadPoolExecutor(1, "reference-wallet"))
            app = web.Application(client_max_size=MAX_BODY_BYTES)
            app.add_routes(
                web.post(f"/{path}", functools.partial(self._handle, path)) for path in self._protocol.paths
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
        """In the protocol's smallest unit, straight from the books."""
        return await asyncio.wrap_future(self._thread.submit(self._ledger.balance, user, currency))

    async def open_rounds(self) -> list[tuple[str, str, str]]:
        return await asyncio.wrap_future(self._thread.submit(self._ledger.open_rounds))

    async def _handle(self, path: str, request: web.Request) -> web.Response:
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
        response = self._protocol.write_reply(Request(path, decode(body) or {}), Reply(Status.UNKNOWN))
        for _ in range(0 if fail and fail_early else 2 if twice else 1):
            answer = await asyncio.wrap_future(self._thread.submit(self._answer, path, body, signature))
            response = response if fail else answer
        if lose and request.transport:
            request.transport.abort()
        if fail and fail_in_http:
            return web.Response(status=503)
        return web.json_response(response.fields, status=response.http_status)

    def _answer(self, path: str, body: bytes, signature: str) -> Response:
        if not self._is_signed(body, signature):
            return self._protocol.write_reply(Request(path, {}), Reply(Status.INVALID_SIGNATURE))
        request = Request(path, decode(body) or {})
        calls = self._protocol.read_request(request) if request.fields else Status.WRONG_SYNTAX
        return self._protocol.write_reply(
            request, Reply(calls) if isinstance(calls, Status) else self._book(calls)
        )

    def _book(self, calls: Sequence[Call]) -> Reply:
        if refusal := next(filter(None, map(self._refusal, calls)), None):
            return Reply(refusal)
        last = calls[-1]
        purse = last.account.user, last.currency
        status = Status.OK
        moving = [Transaction.of(call, self._places) for call in calls if call.operation in _MOVING]
        if last.operation is not Operation.BALANCE:
            status = self._ledger.book(*moving, closes=(*purse, last.round) if last.closes_round else ())
        if status is Status.OK and moving and Trait.REPEATS_FIRST_ANSWER in self._protocol.traits:
            balance = self._ledger.balance_after(moving[-1])
        else:
            balance = self._ledger.balance(*purse)
        return Reply(status, Decimal(balance).scaleb(-self._places))

    def _refusal(self, call: Call) -> Status | None:
        if Trait.CHECKS_TOKENS in self._protocol.traits:
            token = call.account.token
            if not token or token.startswith("invalid"):
                return Status.INVALID_TOKEN
            if token.startswith("expired") and call.operation in (Operation.BALANCE, Operation.BET):
                return Status.TOKEN_EXPIRED
        # JSON can spell half of a surrogate pair, which no database stores.
        text = "".join((call.account.user, call.currency, call.game, call.round, call.id, call.reference))
        if text.encode(errors="replace").decode() != text:
            return Status.WRONG_SYNTAX
        units = call.amount.scaleb(self._places)
        return None if 0 <= units <= MAX_BALANCE and units == int(units) else Status.WRONG_TYPES
