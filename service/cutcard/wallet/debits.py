"""Asks the wallet for each stake, and gives the table exactly one answer."""

import asyncio
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

import structlog

from cutcard import v1 as pb
from cutcard.wallet.line import Line
from cutcard.wallet.protocols.calls import (
    Operation,
    Outcome,
    Reply,
    Silence,
    Status,
    Unsent,
    transaction_uuid,
)
from cutcard.wallet.teller import Teller

MAX_AT_ONCE = 256
MAX_AT_ONCE_FOR_A_PLAYER = 8
# How long a debit lets the same player's earlier transfers go first.
GIVE_WAY_S = 0.5
ASK_A_DOWN_WALLET_EVERY_S = 5.0
MAX_REMEMBERED = 100_000
_CHECK_THE_LINE_EVERY_S = 0.1
# The wallet has said that it took nothing.
_DECLINED = (Status.NOT_ENOUGH_MONEY, Status.LIMIT_REACHED, Status.USER_DISABLED)

Report = Callable[[str, pb.Input], None]
# Hurries the work that is bringing a player money, and gives its tasks.
Arriving = Callable[[str], Collection[asyncio.Task[None]]]

log = structlog.get_logger()


@dataclass(eq=False, slots=True)
class _Debit:
    table: str
    transfer: pb.Transfer
    # An earlier request for it may have reached the wallet, and may yet be honoured.
    repeat: bool
    sent: bool = False
    needs_replaced_stake: bool = False
    task: asyncio.Task[None] = field(init=False)


@dataclass(slots=True)
class _Player:
    debits: dict[str, _Debit] = field(default_factory=dict)
    slots: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(MAX_AT_ONCE_FOR_A_PLAYER))


class Debits:
    def __init__(self, teller: Teller, report: Report) -> None:
        self._teller = teller
        self._report = report
        self._asked_s = 0.0
        self._line = Line(MAX_AT_ONCE)
        self._checking: asyncio.TimerHandle | None = None
        self._players: dict[str, _Player] = {}
        # By table and wager, the debits that were refused at the first asking: True if certainly untaken.
        self._refused: dict[tuple[str, str], bool] = {}

    def start(
        self,
        table: str,
        transfer: pb.Transfer,
        *,
        repeat: bool = False,
        arriving: Arriving = lambda _: (),
        outbox_full: bool = False,
    ) -> None:
        """The stake may need the money that is `arriving`."""
        player = self._players.setdefault(transfer.player, _Player())
        if transfer.id in player.debits:
            return
        # Earlier debits go first too, so that a side bet does not take the money meant for its main bet.
        ahead = [debit.task for debit in player.debits.values()]
        debit = player.debits[transfer.id] = _Debit(table, transfer, repeat)
        debit.task = asyncio.create_task(self._run(debit, player.slots, ahead, arriving, outbox_full))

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
        return self._refused.get((table, wager), False)

    def was_refused(self, table: str, wager: str) -> bool:
        """The wallet turned the debit down, in a way after which it still expects a rollback."""
        return (table, wager) in self._refused

    def release(self, table: str) -> None:
        # A refusal may not have reached the journal. The next owner then asks again, and may get the money.
        self._refused = {key: certain for key, certain in self._refused.items() if key[0] != table}
        for debit in self._all():
            if debit.table == table:
                debit.task.cancel()
                self._drop(debit)

    def tasks(self) -> list[asyncio.Task[None]]:
        return [debit.task for debit in self._all()]

    def _all(self) -> list[_Debit]:
        return [debit for player in self._players.values() for debit in player.debits.values()]

    async def _run(
        self,
        debit: _Debit,
        slots: asyncio.Semaphore,
        ahead: list[asyncio.Task[None]],
        arriving: Arriving,
        outbox_full: bool,
    ) -> None:
        if outbox_full or not self._worth_asking():
            return self._give_up(debit, Unsent.OUTBOX_FULL if outbox_full else Unsent.WALLET_DOWN)
        try:
            async with asyncio.timeout(self._teller.timeout_s) as queueing, slots:
                queueing.reschedule(None)
                self._watch_the_line()
                if not await self._line.enter(debit):
                    return self._give_up(debit, Unsent.BUSY)
                try:
                    if first := [*arriving(debit.transfer.player), *ahead]:
                        await asyncio.wait(first, timeout=GIVE_WAY_S)
                    ahead.clear()
                    reply = await self._send(debit)
                    if reply.status is Status.NOT_ENOUGH_MONEY and debit.transfer.replaced_amount:
                        debit.needs_replaced_stake = await self._could_pay_instead(debit)
                finally:
                    self._line.leave()
        except TimeoutError:
            return self._give_up(debit, Unsent.BUSY)
        return self._answer(debit, reply)

    def _give_up(self, debit: _Debit, why: Unsent) -> None:
        self._answer(debit, self._teller.count(Operation.BET, Reply(why)))

    def _watch_the_line(self) -> None:
        if self._checking is None:
            self._checking = asyncio.get_running_loop().call_later(
                _CHECK_THE_LINE_EVERY_S, self._check_the_line
            )

    def _check_the_line(self) -> None:
        """A crowd makes the line long, which is no reason to fail a stake. A slow wallet is."""
        self._checking = None
        if not self._teller.answers.is_brisk:
            self._line.turn_away(self._teller.timeout_s)
        if self._line:
            self._watch_the_line()

    def _worth_asking(self) -> bool:
        """A table waits for each debit, so a wallet that hangs would slow every operator's game."""
        now_s = time.monotonic()
        if self._teller.is_down and now_s < self._asked_s + ASK_A_DOWN_WALLET_EVERY_S:
            return False
        self._asked_s = now_s
        return True

    async def _send(self, debit: _Debit) -> Reply:
        debit.sent = True
        reply = await self._teller.send(debit.table, debit.transfer)
        if reply.status is Silence.DISCONNECTED:
            # Usually an idle connection that the wallet closed just then, which is no reason to lose a bet.
            debit.repeat = True
            reply = await self._teller.send(debit.table, debit.transfer)
        return reply

    async def _could_pay_instead(self, debit: _Debit) -> bool:
        """Whether the player could pay for a raise, if the stake that it replaces went back first."""
        stake = debit.transfer
        reply, balance = await self._teller.balance(stake.player, stake.currency, debit.table, stake.session)
        return reply.status is Status.OK and balance + stake.replaced_amount >= stake.amount

    def _answer(self, debit: _Debit, reply: Reply) -> None:
        self._drop(debit)
        wager = debit.transfer.id
        declined = reply.status in _DECLINED
        if not declined and reply.status not in (Status.OK, Unsent.WITHDRAWN):
            log.warning(
                "debit failed",
                table=debit.table,
                operator=debit.transfer.operator,
                transfer=wager,
                transaction_uuid=transaction_uuid(wager),
                cause=str(reply),
            )
        answer = pb.WalletAnswer(
            wager=wager,
            debited=reply.status is Status.OK,
            status=reply.status,
            nothing_taken=not debit.repeat and (declined or isinstance(reply.status, Unsent)),
            needs_replaced_stake=debit.needs_replaced_stake,
            player_refused=reply.status is Status.USER_DISABLED,
        )
        refused = (
            reply.outcome in (Outcome.RENEW, Outcome.REFUSED)
            and reply.status is not Status.DUPLICATE_TRANSACTION
        )
        if answer.nothing_taken or (refused and not debit.repeat):
            self._refused[debit.table, wager] = answer.nothing_taken
            if len(self._refused) > MAX_REMEMBERED:
                del self._refused[next(iter(self._refused))]
        self._report(debit.table, pb.Input(wallet_answer=answer))

    def _drop(self, debit: _Debit) -> None:
        debits = self._players[debit.transfer.player].debits
        del debits[debit.transfer.id]
        if not debits:
            del self._players[debit.transfer.player]
