"""Asks the wallet for each stake, and gives the table exactly one answer."""

import asyncio
from collections import deque
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

import structlog

from cutcard import v1 as pb
from cutcard.wallet.protocols.calls import Operation, Reply, Silence, Status, Unsent, transaction_uuid
from cutcard.wallet.teller import Teller

MAX_AT_ONCE = 256
MAX_AT_ONCE_FOR_A_PLAYER = 8
# How long a debit lets the same player's earlier transfers go first.
GIVE_WAY_S = 0.5
MAX_REMEMBERED = 1_000

Report = Callable[[str, pb.Input], None]

log = structlog.get_logger()


@dataclass(eq=False, slots=True)
class _Debit:
    table: str
    transfer: pb.Transfer
    # An earlier request for it may have reached the wallet, and may yet be honoured.
    repeat: bool
    sent: bool = False
    task: asyncio.Task[None] = field(init=False)


@dataclass(slots=True)
class _Player:
    debits: dict[str, _Debit] = field(default_factory=dict)
    slots: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(MAX_AT_ONCE_FOR_A_PLAYER))


class Debits:
    def __init__(self, teller: Teller, report: Report, timeout_ms: int) -> None:
        self._teller = teller
        self._report = report
        self._timeout_s = timeout_ms / 1000
        self._slots = asyncio.Semaphore(MAX_AT_ONCE)
        self._players: dict[str, _Player] = {}
        self._untaken: deque[tuple[str, str]] = deque(maxlen=MAX_REMEMBERED)

    def start(
        self,
        table: str,
        transfer: pb.Transfer,
        *,
        repeat: bool = False,
        after: Collection[asyncio.Task[None]] = (),
        outbox_full: bool = False,
    ) -> None:
        """`after` is the work that is bringing the player money, which this stake may need."""
        player = self._players.setdefault(transfer.player, _Player())
        if transfer.id in player.debits:
            return
        # Earlier debits go first too, so that a side bet does not take the money meant for its main bet.
        ahead = [*after, *(debit.task for debit in player.debits.values())]
        debit = player.debits[transfer.id] = _Debit(table, transfer, repeat)
        debit.task = asyncio.create_task(self._run(debit, player.slots, ahead, outbox_full))

    async def make_way_for(self, rollback: pb.Transfer) -> None:
        """Returns once the debit that it undoes is no longer on its way. One not yet sent never will be."""
        player = self._players.get(rollback.player)
        debit = player.debits.get(rollback.reference) if player else None
        if debit is None:
            return
        if debit.sent:
            await asyncio.wait([debit.task])
        else:
            debit.task.cancel()
            self._answer(debit, Reply(Unsent.WITHDRAWN))

    def took_nothing(self, table: str, wager: str) -> bool:
        """True only if it is certain."""
        return (table, wager) in self._untaken

    def release(self, table: str) -> None:
        # A refusal may not have reached the journal. The next owner then asks again, and may get the money.
        self._untaken = deque((each for each in self._untaken if each[0] != table), MAX_REMEMBERED)
        for debit in self._all():
            if debit.table == table:
                debit.task.cancel()
                self._drop(debit)

    def tasks(self) -> list[asyncio.Task[None]]:
        return [debit.task for debit in self._all()]

    def _all(self) -> list[_Debit]:
        return [debit for player in self._players.values() for debit in player.debits.values()]

    async def _run(
        self, debit: _Debit, slots: asyncio.Semaphore, ahead: list[asyncio.Task[None]], outbox_full: bool
    ) -> None:
        if outbox_full:
            self._answer(debit, self._teller.count(Operation.BET, Reply(Unsent.OUTBOX_FULL)))
            return
        if ahead:
            await asyncio.wait(ahead, timeout=GIVE_WAY_S)
            ahead.clear()
        try:
            async with asyncio.timeout(self._timeout_s) as queueing, slots, self._slots:
                queueing.reschedule(None)
                reply = await self._send(debit)
        except TimeoutError:
            reply = self._teller.count(Operation.BET, Reply(Unsent.BUSY))
        self._answer(debit, reply)

    async def _send(self, debit: _Debit) -> Reply:
        debit.sent = True
        reply = await self._teller.send(debit.table, debit.transfer)
        if reply.status is Silence.DISCONNECTED:
            # Usually an idle connection that the wallet closed just then, which is no reason to lose a bet.
            debit.repeat = True
            reply = await self._teller.send(debit.table, debit.transfer)
        return reply

    def _answer(self, debit: _Debit, reply: Reply) -> None:
        self._drop(debit)
        wager = debit.transfer.id
        declined = reply.status in (Status.NOT_ENOUGH_MONEY, Status.LIMIT_REACHED)
        if not declined and reply.status not in (Status.OK, Unsent.WITHDRAWN):
            log.warning(
                "debit failed",
                table=debit.table,
                transfer=wager,
                transaction_uuid=transaction_uuid(wager),
                cause=str(reply),
            )
        answer = pb.WalletAnswer(
            wager=wager,
            debited=reply.status is Status.OK,
            status=reply.status,
            nothing_taken=not debit.repeat and (declined or isinstance(reply.status, Unsent)),
        )
        if answer.nothing_taken:
            self._untaken.append((debit.table, wager))
        self._report(debit.table, pb.Input(wallet_answer=answer))

    def _drop(self, debit: _Debit) -> None:
        debits = self._players[debit.transfer.player].debits
        del debits[debit.transfer.id]
        if not debits:
            del self._players[debit.transfer.player]
