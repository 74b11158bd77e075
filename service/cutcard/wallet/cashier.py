"""What the runtime sees of the operators' wallets: committed transfers go in, answers come out."""

import asyncio
from collections.abc import Callable, Mapping, Sequence

import structlog
from prometheus_client import CollectorRegistry

from cutcard import v1 as pb
from cutcard.accounts.store import Accounts
from cutcard.errors import CutcardError
from cutcard.journal.store import OutboxItem, Store
from cutcard.wallet.connection import Connection
from cutcard.wallet.debits import Debits, Report
from cutcard.wallet.metrics import WalletMetrics
from cutcard.wallet.outbox import Outbox
from cutcard.wallet.protocols.calls import Operation, Reply, Status, Unsent
from cutcard.wallet.settings import WalletSettings
from cutcard.wallet.teller import Teller

MAX_BALANCE_CALLS = 32
# The transfers that wallets take within this time share a record, so that a round's wins cost few.
GATHER_OUTCOMES_S = 0.05
MAX_OUTCOMES_IN_A_RECORD = 500


class UnknownPlayer(CutcardError):
    """The player is not registered, or was erased."""


class WalletAway(CutcardError):
    """The wallet gave no balance."""


class WalletRefused(WalletAway):
    """The wallet answered, and asking again with the same details will not help."""


class _Share:
    """One operator's own queues and limits. A wallet that is down or slow can fill only these."""

    def __init__(self, teller: Teller, debits: Debits, outbox: Outbox) -> None:
        self.teller, self.debits, self.outbox = teller, debits, outbox
        self.balance_slots = asyncio.Semaphore(MAX_BALANCE_CALLS)


class Cashier:
    """Made on the running loop. `report` is called on it, and by no method here but `flush` and `drain`."""

    def __init__(self, store: Store, accounts: Accounts, report: Report, registry: CollectorRegistry) -> None:
        self._store = store
        self._accounts = accounts
        self._report = report
        self._metrics = WalletMetrics(registry)
        self._connections: dict[str, Connection] = {}
        self._closing: dict[Connection, asyncio.Task[None]] = {}
        self._operator_of: Callable[[str], str] = lambda _: ""
        self._shares: dict[str, _Share] = {}
        self._tables: set[str] = set()
        self._outcomes: dict[str, list[pb.TransferOutcome]] = {}

    def configure(self, wallets: Mapping[str, WalletSettings], operator_of: Callable[[str], str]) -> None:
        """`wallets` is by operator, with "" for `[wallet]`. Transfers for one that has gone wait for it.

        `operator_of` says whose a player is now.
        """
        before, self._operator_of = self._connections, operator_of
        self._connections = {
            operator: old if (old := before.get(operator)) and old.serves(settings) else Connection(settings)
            for operator, settings in wallets.items()
        }
        for operator in before.keys() | wallets.keys():
            if (old := before.get(operator)) is not self._connections.get(operator):
                self._share(operator).outbox.hurry()
                if old:
                    self._closing[old] = asyncio.create_task(self._close_when_idle(old))

    def adopt(self, table: str, outbox: Sequence[OutboxItem], pending_debits: Sequence[pb.Transfer]) -> None:
        """Takes up what the table's last owner left unfinished. It comes before the table's first `take`."""
        self.release(table)
        self._tables.add(table)
        if stranded := sum(not self._connection(it.transfer.operator, it.transfer.player) for it in outbox):
            structlog.get_logger(table=table).error(
                "transfers are owed, and no wallet is configured", transfers=stranded
            )
        for item in outbox:
            share = self._share(item.transfer.operator)
            share.outbox.add(table, item.time_ms, item.transfer, parked=bool(item.parked), retry=True)
        for transfer in pending_debits:
            self._share(transfer.operator).debits.start(table, transfer, repeat=True)

    def release(self, table: str) -> None:
        """Stops all work for the table. The journal has what its next owner needs."""
        if table in self._tables:
            self._tables.remove(table)
            self._outcomes.pop(table, None)
            for share in self._shares.values():
                share.debits.release(table)
                share.outbox.release(table)

    def take(self, table: str, time_ms: int, events: Sequence[pb.Event]) -> None:
        """Acts on the events of a committed record."""
        if table not in self._tables:
            return
        # The table holds a transfer by parking it in the record that orders it.
        held = {event.transfer_parked.transfer.id for event in events if event.HasField("transfer_parked")}
        for event in events:
            match event.WhichOneof("kind"):
                case "transfer" if event.transfer.kind == pb.TRANSFER_KIND_DEBIT:
                    share, player = self._share(event.transfer.operator), event.transfer.player
                    share.debits.start(
                        table,
                        event.transfer,
                        arriving=share.outbox.arriving,
                        outbox_full=share.outbox.is_full(player),
                    )
                case "transfer":
                    outbox = self._share(event.transfer.operator).outbox
                    outbox.add(table, time_ms, event.transfer, parked=event.transfer.id in held)
                case "ruling_made" if event.ruling_made.ruling.HasField("resolve_transfer"):
                    ruling = event.ruling_made.ruling.resolve_transfer
                    for share in self._shares.values():
                        share.outbox.resolve(ruling.transfer, ruling.settled_outside)

    async def balance(self, player: str, currency: str, table: str) -> int:
        """In minor units, rounded down. Raises UnknownPlayer, UnknownCurrency or WalletAway."""
        share = self._share(self._operator_of(player))
        try:
            async with asyncio.timeout(share.teller.timeout_s) as queueing, share.balance_slots:
                queueing.reschedule(None)
                reply, balance = await share.teller.balance(player, currency, table)
        except TimeoutError:
            reply = share.teller.count(Operation.BALANCE, Reply(Unsent.BUSY))
        match reply.status:
            case Status.OK:
                return balance
            case Unsent.UNKNOWN_PLAYER:
                raise UnknownPlayer("the player has no wallet details: call RegisterPlayer first")
            case Status() if reply.status not in (Status.UNKNOWN, Status.OPERATOR_API):
                raise WalletRefused(str(reply.status))
            case _:
                raise WalletAway(str(reply.status))

    @property
    def is_in_a_rush(self) -> bool:
        return any(share.teller.answers.is_brisk for share in self._shares.values())

    def forget(self, player: str) -> None:
        """The player's details have changed, so transfers that the old ones held up are tried at once."""
        for share in self._shares.values():
            share.outbox.hurry(player)

    def flush(self, table: str | None = None) -> None:
        """Reports the outcomes that have been gathered, for one table or for all."""
        for each in [table] if table else list(self._outcomes):
            outcomes = self._outcomes.pop(each, [])
            for start in range(0, len(outcomes), MAX_OUTCOMES_IN_A_RECORD):
                some = pb.WalletOutcomes(outcomes=outcomes[start : start + MAX_OUTCOMES_IN_A_RECORD])
                self._report(each, pb.Input(wallet_outcomes=some))

    async def drain(self, timeout_s: float) -> bool:
        """Waits until nothing is left but what waits for a supervisor. False if time ran out first."""
        for share in self._shares.values():
            share.outbox.hurry()
        try:
            async with asyncio.timeout(timeout_s):
                while tasks := self._tasks():
                    await asyncio.wait(tasks)
        except TimeoutError:
            return False
        finally:
            self.flush()
        return True

    async def close(self) -> None:
        tasks, connections = self._tasks(), [*self._connections.values(), *self._closing]
        for table in list(self._tables):
            self.release(table)
        for task in self._closing.values():
            task.cancel()
        await asyncio.gather(*tasks, *self._closing.values(), return_exceptions=True)
        for share in self._shares.values():
            share.teller.close()
        for connection in connections:
            await connection.close()

    def _share(self, operator: str) -> _Share:
        if operator not in self._shares:
            teller = Teller(operator, self._connection, self._accounts, self._metrics)
            debits = Debits(teller, self._report)
            outbox = Outbox(self._store, teller, debits, self._report, self._gather, self._metrics)
            self._shares[operator] = _Share(teller, debits, outbox)
        return self._shares[operator]

    def _connection(self, operator: str, player: str) -> Connection | None:
        """When `[wallet]` has made way for operators, what it was owed goes to each player's operator."""
        if not operator and "" not in self._connections:
            operator = self._operator_of(player)
        return self._connections.get(operator)

    def _gather(self, table: str, outcome: pb.TransferOutcome) -> None:
        if table not in self._outcomes:
            asyncio.get_running_loop().call_later(GATHER_OUTCOMES_S, self.flush, table)
        self._outcomes.setdefault(table, []).append(outcome)

    async def _close_when_idle(self, connection: Connection) -> None:
        await connection.idle()
        await connection.close()
        del self._closing[connection]

    def _tasks(self) -> list[asyncio.Task[None]]:
        return [task for each in self._shares.values() for task in each.debits.tasks() + each.outbox.tasks()]
