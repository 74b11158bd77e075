"""One measured attempt at an operation on a player's behalf, with the account that staked."""

import math
import time
from collections.abc import Awaitable, Callable, Collection
from concurrent.futures import ThreadPoolExecutor

import structlog

from cutcard import v1 as pb
from cutcard.accounts.gathering import Gatherer
from cutcard.accounts.store import Accounts
from cutcard.currencies import UnknownCurrency, decimal_places
from cutcard.journal.store import Damaged
from cutcard.wallet.amendments import Notes
from cutcard.wallet.connection import Connection
from cutcard.wallet.line import Pace
from cutcard.wallet.metrics import WalletMetrics
from cutcard.wallet.protocols.calls import (
    OPERATIONS,
    Account,
    Call,
    Operation,
    Outcome,
    Reply,
    Silence,
    Status,
    Unsent,
)

LOOKUP_THREADS = 2
# The wallet is down once calls for this many players have timed out, with no answer in between.
DOWN_AFTER_PLAYERS = 3
_USUAL_TIMEOUT_S = 2.0


class Teller:
    """Serves one operator. `connection` gives the wallet for an operator and a player, as now configured."""

    def __init__(
        self,
        operator: str,
        connection: Callable[[str, str], Connection | None],
        accounts: Accounts,
        metrics: WalletMetrics,
    ) -> None:
        self.operator = operator
        self._connection = connection
        self._accounts = accounts
        self._metrics = metrics
        self.answers = Pace()
        self._unanswered: set[str] = set()
        self._threads = ThreadPoolExecutor(LOOKUP_THREADS, "wallet")
        self._players = Gatherer(accounts.players, self._threads)
        self._sessions = Gatherer(accounts.sessions, self._threads)
        self._newest_tokens = Gatherer(self._read_newest_tokens, self._threads)
        self._notes = Notes(accounts, self._threads)
        # A series that starts at 1 hides its first step from rate().
        self._damaged = metrics.damaged.labels(operator)
        for operation in Operation:
            metrics.seconds.labels(operator, operation)
            for result in ("ok", "refused", "error", "timeout", "unsent"):
                metrics.requests.labels(operator, operation, result)

    @property
    def is_down(self) -> bool:
        return len(self._unanswered) >= DOWN_AFTER_PLAYERS

    @property
    def timeout_s(self) -> float:
        connection = self._connection(self.operator, "")
        return connection.settings.timeout_ms / 1000 if connection else _USUAL_TIMEOUT_S

    async def send(self, table: str, transfer: pb.Transfer) -> Reply:
        operation = OPERATIONS[transfer.kind]
        if not (wallet := self._connection(self.operator, transfer.player)):
            return self.count(operation, Reply(Unsent.NO_WALLET))
        try:
            places = decimal_places(transfer.currency, wallet.settings.minor_digits)
        except UnknownCurrency:
            return self.count(operation, Reply(Unsent.UNKNOWN_CURRENCY))

        async def attempt(account: Account) -> Reply:
            call = Call.of(table, transfer, account, places)
            return await wallet.amendments.send(
                transfer, call, lambda each: self._ask(wallet, each), self._notes
            )

        with wallet.in_use():
            return await self._with_account(operation, transfer.player, transfer.session, attempt)

    async def balance(self, player: str, currency: str, table: str, session: str = "") -> tuple[Reply, int]:
        """The reply, and its balance in minor units, rounded down."""
        if not (wallet := self._connection(self.operator, player)):
            return self.count(Operation.BALANCE, Reply(Unsent.NO_WALLET)), 0
        places = decimal_places(currency, wallet.settings.minor_digits)

        async def attempt(account: Account) -> Reply:
            return await self._ask(wallet, Call(Operation.BALANCE, account, currency, table))

        with wallet.in_use():
            reply = await self._with_account(Operation.BALANCE, player, session, attempt)
        minor = math.floor(reply.balance.scaleb(places)) if reply.balance else 0
        return (reply, minor) if abs(minor) < 2**63 else (Reply(Silence.BAD_REPLY), 0)

    def count(self, operation: Operation, reply: Reply) -> Reply:
        if reply.status is Silence.TIMEOUT:
            result = "timeout"
        elif isinstance(reply.status, Unsent):
            result = "unsent"
        else:
            result = {Outcome.TAKEN: "ok", Outcome.RETRY: "error"}.get(reply.outcome, "refused")
        self._metrics.requests.labels(self.operator, operation, result).inc()
        return reply

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    async def _ask(self, wallet: Connection, call: Call) -> Reply:
        started = time.monotonic()
        reply = await wallet.client.ask(call)
        if isinstance(reply.status, Status):
            self.answers.note()
        if reply.status is not Silence.TIMEOUT:
            self._unanswered.clear()
        elif not self.is_down:
            self._unanswered.add(call.account.user)
        self._metrics.seconds.labels(self.operator, call.operation).observe(time.monotonic() - started)
        return self.count(call.operation, reply)

    async def _with_account(
        self, operation: Operation, player: str, session: str, attempt: Callable[[Account], Awaitable[Reply]]
    ) -> Reply:
        """With the session's token, and if the wallet refuses that, with the account's newest.

        Both are read for every attempt, since another node or process may have renewed or erased them.
        """
        details = await (self._sessions.ask((player, session)) if session else self._players.ask(player))
        if isinstance(details, Exception):
            return self.count(operation, self._unread(details))
        if details is None:
            return self.count(operation, Reply(Unsent.UNKNOWN_PLAYER))
        user = details.wallet_user or player
        reply = await attempt(Account(user, details.wallet_token))
        if session and reply.outcome is Outcome.RENEW:
            newest = await self._newest_tokens.ask((player, details.wallet_user))
            if isinstance(newest, str) and newest != details.wallet_token:
                return await attempt(Account(user, newest))
        return reply

    def _read_newest_tokens(self, accounts: Collection[tuple[str, str]]) -> dict[tuple[str, str], str | None]:
        return {account: self._accounts.newest_token(*account) for account in accounts}

    def _unread(self, error: Exception) -> Reply:
        if not isinstance(error, Damaged):
            # Whatever ails the store, the transfer must live to be tried again.
            return Reply(Unsent.STORE_AWAY, detail=type(error).__name__)
        self._damaged.inc()
        structlog.get_logger().error("damage found", damage=str(error))
        # As for a player who was erased, nothing is sent.
        return Reply(Unsent.UNKNOWN_PLAYER, detail="the wallet account is damaged")
