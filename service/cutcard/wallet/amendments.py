"""Checks by the balance that an amendment moved its money, since a wallet may take one and not move it.

Some wallets answer a second win on one bet with success, and pay nothing. Others take a win back only as far
as a balance of zero.

A repeat moves nothing either, so the balance before the first attempt is stored. After a restart, the same
balance shows that no attempt has moved money yet.
"""

import re
from collections.abc import Awaitable, Callable
from concurrent.futures import Executor
from dataclasses import dataclass
from decimal import Decimal

from cutcard import v1 as pb
from cutcard.accounts.gathering import Gatherer
from cutcard.accounts.store import Accounts, BalanceNote
from cutcard.wallet.protocols.calls import Call, Operation, Outcome, Reply, Silence, Status, Unmoved, Unsent
from cutcard.wallet.protocols.protocol import Trait

MAX_REMEMBERED = 10_000
# The ends of the ids that a table gives to wins. Revision 0 is the round's own.
_WIN = re.compile(r"-win[0-9]+$")
_LATER_WIN = re.compile(r"-win[1-9][0-9]*$")
_Ask = Callable[[Call], Awaitable[Reply]]
# Given the balances before and after, says what is wrong.
_Judge = Callable[[pb.Transfer, Call, Decimal | None, Decimal], Reply | None]


@dataclass(slots=True)
class _Purse:
    """What is known of one user's balance in one currency."""

    # Calls under way that may move it.
    moving: int = 0
    # How many such calls have begun. While it stays the same, none can have blurred a comparison.
    begun: int = 0
    # From the last answer to a rollback, with `begun` as it then was.
    last: tuple[int, Decimal] | None = None
    # The amendment that is being tried, and the balance before its first attempt.
    before: tuple[str, Decimal] | None = None


class Notes:
    """The stored balances. A ruling on a crowd has many, so they share their writes."""

    def __init__(self, accounts: Accounts, threads: Executor) -> None:
        self.noting = Gatherer(accounts.note_balances, threads)
        self.forgetting = Gatherer(accounts.forget_balances, threads)


class Amendments:
    """Every transfer to one wallet goes through it, since any of them may move a balance that is watched."""

    def __init__(self, traits: frozenset[Trait]) -> None:
        self._traits = traits
        self._purses: dict[tuple[str, str], _Purse] = {}
        # Those that may have moved money, and are still being tried.
        self._in_doubt: set[str] = set()

    async def send(self, transfer: pb.Transfer, call: Call, ask: _Ask, notes: Notes) -> Reply:
        key = call.account.user, call.currency
        purse = self._purses.setdefault(key, _Purse())
        judge = self._judge_of(transfer)
        if purse.before and purse.before[0] != call.id:
            purse.before = None
        purse.moving += 1
        purse.begun += 1
        first = False
        try:
            if judge and call.id not in self._in_doubt:
                earlier = await self._note_balance(purse, transfer, call, ask, notes)
                if isinstance(earlier, Exception):
                    # Whatever ails the store, the transfer must live to be tried again.
                    return Reply(Unsent.STORE_AWAY, detail=type(earlier).__name__)
                first = earlier is None
                self._in_doubt.add(call.id)
            begun = purse.begun
            reply = await ask(call)
        finally:
            purse.moving -= 1
        turned_away = reply.status is Silence.UNREACHABLE or reply.outcome in (Outcome.RENEW, Outcome.REFUSED)
        undisturbed = not purse.moving and purse.begun == begun
        if reply.status is Status.OK and reply.balance is not None:
            if undisturbed and call.operation is Operation.ROLLBACK and _WIN.search(transfer.reference):
                purse.last = begun, reply.balance
            if judge:
                before = purse.before[1] if purse.before and undisturbed else None
                reply = judge(transfer, call, before, reply.balance) or reply
        unmoved = reply.status is Unmoved.NOT_PAID or (first and turned_away)
        if unmoved or reply.outcome is not Outcome.RETRY:
            purse.before = None
            self._in_doubt.discard(call.id)
        watched = purse.before or (purse.last and purse.last[0] == purse.begun)
        if not purse.moving and (not watched or len(self._purses) > MAX_REMEMBERED):
            self._purses.pop(key, None)
        if unmoved:
            await notes.forgetting.ask(transfer.id)
        return reply

    def _judge_of(self, transfer: pb.Transfer) -> _Judge | None:
        if not transfer.amount:
            return None
        if transfer.kind == pb.TRANSFER_KIND_WIN and _LATER_WIN.search(transfer.id):
            return _not_paid if Trait.WIN_NEEDS_BET in self._traits else None
        if transfer.kind == pb.TRANSFER_KIND_ROLLBACK and _WIN.search(transfer.reference):
            return _fell_short if Trait.STOPS_AT_ZERO in self._traits else None
        return None

    async def _note_balance(
        self, purse: _Purse, transfer: pb.Transfer, call: Call, ask: _Ask, notes: Notes
    ) -> str | Exception | None:
        """Gives what was noted before an earlier attempt, if there was one."""
        begun, alone = purse.begun, purse.moving == 1
        balance = (await ask(Call(Operation.BALANCE, call.account, call.currency, call.game))).balance
        if balance is None and purse.last and purse.last[0] == begun - 1:
            # An expired token is refused the balance, but the rollback just before was answered with it.
            balance = purse.last[1]
        noted = f"{balance.normalize():f}" if balance is not None and alone and purse.begun == begun else ""
        earlier = await notes.noting.ask(BalanceNote(transfer.id, transfer.player, noted))
        if noted and earlier in (None, noted) and purse.begun == begun:
            purse.before = call.id, Decimal(noted)
        return earlier


def _not_paid(_: pb.Transfer, __: Call, before: Decimal | None, after: Decimal) -> Reply | None:
    if after != before:
        return None
    return Reply(
        Unmoved.NOT_PAID, after, "the wallet took a second win on the bet, and the balance stood still"
    )


def _fell_short(transfer: pb.Transfer, call: Call, before: Decimal | None, after: Decimal) -> Reply | None:
    if after > 0 or (before is not None and before >= call.amount):
        return None
    stopped = f"taking back a win of {call.amount:f}, the balance stopped at 0"
    if before is None:
        return Reply(Unmoved.FELL_SHORT, after, f"{stopped}: the wallet's statement says how much it took")
    short = call.amount - before
    return Reply(
        Unmoved.FELL_SHORT, after, f"{stopped}, {short:f} short", int(short * transfer.amount / call.amount)
    )
