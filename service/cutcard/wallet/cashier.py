"""What the runtime sees of the wallet: committed transfers go in, answers come out."""

import asyncio
from collections.abc import Callable, Sequence

from prometheus_client import CollectorRegistry

from cutcard import v1 as pb
from cutcard.accounts.store import Accounts
from cutcard.errors import CutcardError
from cutcard.journal.store import OutboxItem, Store
from cutcard.wallet.debits import Debits, Report
from cutcard.wallet.outbox import Outbox
from cutcard.wallet.protocols.calls import Operation, Reply, Status, Unsent
from cutcard.wallet.settings import WalletSettings
from cutcard.wallet.teller import Teller

MAX_BALANCE_CALLS = 32


class UnknownPlayer(CutcardError):
    """The player is not registered, or was erased."""


class WalletAway(CutcardError):
    """The wallet gave no balance."""


class WalletRefused(WalletAway):
    """The wallet answered, and asking again with the same details will not help."""


class Cashier:
    """Made on the running loop. `report` and `delivered` are called on it, never by a method here."""

    def __init__(
        self,
        settings: WalletSettings,
        store: Store,
        accounts: Accounts,
        report: Report,
        delivered: Callable[[str], None],
        registry: CollectorRegistry,
    ) -> None:
        self._timeout_s = settings.timeout_ms / 1000
        self._teller = Teller(settings, accounts, registry)
        self._debits = Debits(self._teller, report, settings.timeout_ms)
        self._outbox = Outbox(store, self._teller, self._debits, report, delivered, registry)
        self._balance_slots = asyncio.Semaphore(MAX_BALANCE_CALLS)
        self._tables: set[str] = set()

    def adopt(self, table: str, outbox: Sequence[OutboxItem], pending_debits: Sequence[pb.Transfer]) -> None:
        """Takes up what the table's last owner left unfinished. It comes before the table's first `take`."""
        self.release(table)
        self._tables.add(table)
        for item in outbox:
            self._outbox.add(table, item.time_ms, item.transfer, parked=bool(item.parked), retry=True)
        for transfer in pending_debits:
            self._debits.start(table, transfer, repeat=True)

    def release(self, table: str) -> None:
        """Stops all work for the table. The journal has what its next owner needs."""
        if table in self._tables:
            self._tables.remove(table)
            self._debits.release(table)
            self._outbox.release(table)

    def take(self, table: str, time_ms: int, events: Sequence[pb.Event]) -> None:
        """Acts on the events of a committed record."""
        if table not in self._tables:
            return
        # The table holds a transfer by parking it in the record that orders it.
        held = {event.transfer_parked.transfer.id for event in events if event.HasField("transfer_parked")}
        for event in events:
            match event.WhichOneof("kind"):
                case "transfer" if event.transfer.kind == pb.TRANSFER_KIND_DEBIT:
                    player = event.transfer.player
                    self._debits.start(
                        table,
                        event.transfer,
                        after=self._outbox.arriving(player),
                        outbox_full=self._outbox.is_full(player),
                    )
                case "transfer":
                    self._outbox.add(table, time_ms, event.transfer, parked=event.transfer.id in held)
                case "ruling_made" if event.ruling_made.ruling.HasField("resolve_transfer"):
                    ruling = event.ruling_made.ruling.resolve_transfer
                    self._outbox.resolve(ruling.transfer, ruling.settled_outside)

    async def balance(self, player: str, currency: str, table: str) -> int:
        """In minor units, rounded down. Raises UnknownPlayer, UnknownCurrency or WalletAway."""
        try:
            async with asyncio.timeout(self._timeout_s) as queueing, self._balance_slots:
                queueing.reschedule(None)
                reply, balance = await self._teller.balance(player, currency, table)
        except TimeoutError:
            reply = self._teller.count(Operation.BALANCE, Reply(Unsent.BUSY))
        match reply.status:
            case Status.OK:
                return balance
            case Unsent.UNKNOWN_PLAYER:
                raise UnknownPlayer("the player has no wallet details: call RegisterPlayer first")
            case Status() if reply.status not in (Status.UNKNOWN, Status.OPERATOR_API):
                raise WalletRefused(f"the wallet refused to give the balance: {reply.status}")
            case _:
                raise WalletAway(f"the wallet gave no balance: {reply.status}")

    def forget(self, player: str) -> None:
        """The player's details have changed, so transfers that the old ones held up are tried at once."""
        self._outbox.hurry(player)

    async def drain(self, timeout_s: float) -> bool:
        """Waits until nothing is left but what waits for a supervisor. False if time ran out first."""
        self._outbox.hurry()
        try:
            async with asyncio.timeout(timeout_s):
                while tasks := self._tasks():
                    await asyncio.wait(tasks)
        except TimeoutError:
            return False
        return True

    async def close(self) -> None:
        tasks = self._tasks()
        for table in list(self._tables):
            self.release(table)
        await asyncio.gather(*tasks, return_exceptions=True)
        await self._teller.close()

    def _tasks(self) -> list[asyncio.Task[None]]:
        return self._debits.tasks() + self._outbox.tasks()
