"""One signed, measured attempt at an operation on a player's behalf."""

import asyncio
import math
import time
from concurrent.futures import ThreadPoolExecutor

import structlog
from prometheus_client import CollectorRegistry, Counter, Histogram

from cutcard import v1 as pb
from cutcard.accounts.store import Accounts
from cutcard.currencies import UnknownCurrency, decimal_places
from cutcard.journal.store import Damaged
from cutcard.wallet.amendments import Amendments
from cutcard.wallet.client import WalletClient
from cutcard.wallet.protocols.calls import (
    OPERATIONS,
    Account,
    Call,
    Operation,
    Outcome,
    Reply,
    Silence,
    Unsent,
)
from cutcard.wallet.settings import WalletSettings

LOOKUP_THREADS = 2
BUCKETS_S = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2, 5, 10)


class Teller:
    def __init__(self, settings: WalletSettings, accounts: Accounts, registry: CollectorRegistry) -> None:
        self._minor_digits = settings.minor_digits
        self._accounts = accounts
        self._client = WalletClient(settings)
        self._amendments = Amendments(self._ask, settings.speaks.traits)
        self._threads = ThreadPoolExecutor(LOOKUP_THREADS, "wallet")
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

    async def send(self, table: str, transfer: pb.Transfer, *, unmoved: bool = False) -> Reply:
        """`unmoved` says that no earlier attempt can have moved money."""
        operation = OPERATIONS[transfer.kind]
        try:
            places = decimal_places(transfer.currency, self._minor_digits)
        except UnknownCurrency:
            return self.count(operation, Reply(Unsent.UNKNOWN_CURRENCY))
        account = await self._account(transfer.player)
        if isinstance(account, Reply):
            return self.count(operation, account)
        return await self._amendments.send(
            transfer, Call.of(table, transfer, account, places), unmoved=unmoved
        )

    async def balance(self, player: str, currency: str, table: str) -> tuple[Reply, int]:
        """The reply, and its balance in minor units, rounded down."""
        places = decimal_places(currency, self._minor_digits)
        account = await self._account(player)
        if isinstance(account, Reply):
            return self.count(Operation.BALANCE, account), 0
        reply = await self._ask(Call(Operation.BALANCE, account, currency, table))
        minor = math.floor(reply.balance.scaleb(places)) if reply.balance else 0
        return (reply, minor) if abs(minor) < 2**63 else (Reply(Silence.BAD_REPLY), 0)

    def count(self, operation: Operation, reply: Reply) -> Reply:
        if reply.status is Silence.TIMEOUT:
            result = "timeout"
        elif isinstance(reply.status, Unsent):
            result = "unsent"
        else:
            result = {Outcome.TAKEN: "ok", Outcome.RETRY: "error"}.get(reply.outcome, "refused")
        self._requests.labels(operation, result).inc()
        return reply

    async def close(self) -> None:
        await self._client.close()
        self._threads.shutdown(wait=False, cancel_futures=True)

    async def _ask(self, call: Call) -> Reply:
        started = time.monotonic()
        reply = await self._client.ask(call)
        self._seconds.labels(call.operation).observe(time.monotonic() - started)
        return self.count(call.operation, reply)

    async def _account(self, reference: str) -> Account | Reply:
        return await asyncio.get_running_loop().run_in_executor(self._threads, self._look_up, reference)

    def _look_up(self, reference: str) -> Account | Reply:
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
        return Account(player.wallet_user or reference, player.wallet_token)
