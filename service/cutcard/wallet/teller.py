"""One signed, measured attempt at an operation on a player's behalf."""

import asyncio
import dataclasses
import time
from concurrent.futures import ThreadPoolExecutor

import structlog
from prometheus_client import CollectorRegistry, Counter, Histogram

from cutcard import v1 as pb
from cutcard.accounts.store import Accounts
from cutcard.journal.store import Damaged
from cutcard.wallet.http import HttpLink
from cutcard.wallet.protocols import hub88
from cutcard.wallet.protocols.hub88 import OPERATIONS, Fields, Operation, Reply, Silence, Status, Unsent
from cutcard.wallet.protocols.rsa_keys import load_private_key, sign
from cutcard.wallet.protocols.units import UnknownCurrency, wire_per_minor
from cutcard.wallet.settings import WalletSettings

SIGNING_THREADS = 2
BUCKETS_S = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2, 5, 10)


class Teller:
    def __init__(self, settings: WalletSettings, accounts: Accounts, registry: CollectorRegistry) -> None:
        self._minor_digits = settings.minor_digits
        self._accounts = accounts
        self._key = load_private_key(settings.key)
        self._http = HttpLink(settings)
        self._threads = ThreadPoolExecutor(SIGNING_THREADS, "wallet")
        self._requests = Counter(
            "cutcard_wallet_requests",
            "Attempts to call the wallet, by result: ok, refused, error, timeout or unsent.",
            ["call", "result"],
            registry=registry,
        )
        self._seconds = Histogram(
            "cutcard_wallet_request_seconds",
            "How long the wallet took to answer, or to fail.",
            ["call"],
            buckets=BUCKETS_S,
            registry=registry,
        )
        self._damaged = Counter(
            "cutcard_damaged_account_reads",
            "Calls that were not made, since the player's wallet account did not match its checksum.",
            registry=registry,
        )
        # A series that starts at 1 hides its first step from rate().
        for operation in Operation:
            self._seconds.labels(operation)
            for result in ("ok", "refused", "error", "timeout", "unsent"):
                self._requests.labels(operation, result)

    async def send(self, table: str, transfer: pb.Transfer) -> Reply:
        operation = OPERATIONS[transfer.kind]
        try:
            scale = wire_per_minor(transfer.currency, self._minor_digits)
        except UnknownCurrency:
            return self.count(operation, Reply(Unsent.UNKNOWN_CURRENCY))
        return await self._ask(operation, transfer.player, hub88.transaction(table, transfer, scale))

    async def balance(self, player: str, currency: str) -> Reply:
        """The reply, with its balance in minor units, rounded down."""
        scale = wire_per_minor(currency, self._minor_digits)
        reply = await self._ask(Operation.BALANCE, player, {"currency": currency})
        return dataclasses.replace(reply, balance=reply.balance // scale)

    def count(self, operation: Operation, reply: Reply) -> Reply:
        match reply.status:
            case Status.OK:
                result = "ok"
            case Silence.TIMEOUT:
                result = "timeout"
            case Silence() | Status.UNKNOWN | Status.INVALID_PARTNER | Status.INVALID_SIGNATURE:
                result = "error"
            case Unsent():
                result = "unsent"
            case _:
                result = "refused"
        self._requests.labels(operation, result).inc()
        return reply

    async def close(self) -> None:
        await self._http.close()
        self._threads.shutdown(wait=False, cancel_futures=True)

    async def _ask(self, operation: Operation, player: str, fields: Fields) -> Reply:
        signed = await asyncio.get_running_loop().run_in_executor(self._threads, self._sign, player, fields)
        if isinstance(signed, Reply):
            return self.count(operation, signed)
        started = time.monotonic()
        reply = await self._http.post(operation, *signed)
        self._seconds.labels(operation).observe(time.monotonic() - started)
        return self.count(operation, reply)

    def _sign(self, reference: str, fields: Fields) -> tuple[Fields, bytes, str] | Reply:
        # Read for every attempt, since another node or process may have renewed or erased the details.
        try:
            player = self._accounts.player(reference)
        except Damaged as damage:
            self._damaged.inc()
            structlog.get_logger().error("damage found", damage=str(damage))
            # As for a player who was erased, nothing is sent until RegisterPlayer brings the details.
            return Reply(Unsent.UNKNOWN_PLAYER, detail="the wallet account is damaged")
        except Exception as error:
            # Whatever ails the store, the transfer must live to be tried again.
            return Reply(Unsent.STORE_AWAY, detail=type(error).__name__)
        if player is None:
            return Reply(Unsent.UNKNOWN_PLAYER)
        request = hub88.attempt(player.wallet_user or reference, player.wallet_token, fields)
        body = hub88.encode(request)
        return request, body, sign(self._key, body)
