"""The reference wallet's books behind an unreliable network, in place of HTTP."""

import asyncio

from cutcard.sim.campaign.setups import OPENING_BALANCE
from cutcard.sim.people import Chance
from cutcard.wallet.protocols.calls import Call, Operation, Reply, Silence, Status
from cutcard.wallet.protocols.hub88 import WIRE_DIGITS
from cutcard.wallet.reference.ledger import Ledger, Transaction

TIMEOUT_S = 0.5
_OPENING = OPENING_BALANCE * 10**WIRE_DIGITS
_LONGEST_DELAY_S = 3.0


class Bank:
    def __init__(self, chance: Chance) -> None:
        self._chance = chance
        self._loop = asyncio.get_running_loop()
        self.ledger = Ledger(None, _OPENING)
        self._heard_of: set[str] = set()
        self._down_until_s = 0.0

    def go_down(self, seconds: float) -> None:
        self._down_until_s = self._loop.time() + seconds

    async def settle(self) -> None:
        """Waits until every delayed request has landed."""
        await asyncio.sleep(_LONGEST_DELAY_S)

    async def answer(self, call: Call) -> Reply:
        if call.operation in (Operation.BALANCE, Operation.CLOSE):
            return Reply(Status.OK)
        chance, uuid = self._chance, call.id
        if self._loop.time() < self._down_until_s:
            return Reply(Silence.UNREACHABLE)
        new = uuid not in self._heard_of
        self._heard_of.add(uuid)
        if new and call.operation is Operation.BET and chance.strikes("wallet.not enough money", 0.02):
            return Reply(Status.NOT_ENOUGH_MONEY)
        if chance.strikes("wallet.refused for good", 0.004):
            return Reply(chance.choice((Status.USER_DISABLED, Status.TOKEN_EXPIRED)))
        if chance.strikes("wallet.error before booking", 0.01):
            return Reply(chance.choice((Status.UNKNOWN, Silence.HTTP_ERROR, Silence.DISCONNECTED)))
        transaction = Transaction.of(call, WIRE_DIGITS)
        slow = chance.strikes("wallet.slow", 0.02)
        delay_s = chance.uniform(0, _LONGEST_DELAY_S if slow else 0.01)
        booked: asyncio.Future[Status] = self._loop.create_future()
        # A request that has left lands, whatever becomes of its sender.
        self._loop.call_later(delay_s, self._book, transaction, booked)
        if chance.strikes("wallet.request delivered twice", 0.01):
            self._loop.call_later(chance.uniform(delay_s, _LONGEST_DELAY_S), self._book, transaction, None)
        if delay_s > TIMEOUT_S:
            await asyncio.sleep(TIMEOUT_S)
            return Reply(Silence.TIMEOUT)
        status = await booked
        if chance.strikes("wallet.reply lost after booking", 0.015):
            return Reply(chance.choice((Status.UNKNOWN, Silence.BAD_REPLY, Silence.DISCONNECTED)))
        return Reply(status)

    def _book(self, transaction: Transaction, booked: asyncio.Future[Status] | None) -> None:
        status = self.ledger.book(transaction)
        if booked and not booked.done():
            booked.set_result(status)


class BankLink:
    """One life's `WalletClient` for one operator."""

    def __init__(self, bank: Bank) -> None:
        self._bank = bank
        self.cut = False

    async def ask(self, call: Call) -> Reply:
        return Reply(Silence.UNREACHABLE) if self.cut else await self._bank.answer(call)

    async def close(self) -> None:
        self.cut = True
