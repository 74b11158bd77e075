"""The reference wallet's books and its protocol, behind an unreliable network in place of HTTP."""

import asyncio
from decimal import Decimal

from cutcard.sim.people import Chance
from cutcard.wallet.protocols import Request, registry
from cutcard.wallet.protocols.calls import Call, Operation, Reply, Silence, Status
from cutcard.wallet.reference.ledger import Ledger, Transaction

TIMEOUT_S = 0.5
_LONGEST_DELAY_S = 3.0
_MOVING = (Operation.BET, Operation.WIN, Operation.ROLLBACK)


class Bank:
    def __init__(self, chance: Chance, protocol: str) -> None:
        self._chance = chance
        self._loop = asyncio.get_running_loop()
        self._protocol = registry.lookup(protocol)
        places = self._protocol.decimal_places
        # In major units: as much as its books can hold, with room to win.
        self.opening_balance: int = 10 ** (18 - places)
        self.ledger = Ledger(None, self.opening_balance * 10**places, protocol=protocol)
        self._heard_of: set[str] = set()
        self._down_until_s = 0.0

    def go_down(self, seconds: float) -> None:
        self._down_until_s = self._loop.time() + seconds

    async def settle(self) -> None:
        """Waits until every delayed request has landed."""
        await asyncio.sleep(_LONGEST_DELAY_S)

    async def answer(self, call: Call) -> Reply:
        if (request := self._protocol.write_request(call)) is None:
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
        slow = chance.strikes("wallet.slow", 0.02)
        delay_s = chance.uniform(0, _LONGEST_DELAY_S if slow else 0.01)
        booked: asyncio.Future[Reply] = self._loop.create_future()
        # A request that has left lands, whatever becomes of its sender.
        self._loop.call_later(delay_s, self._book, request, booked)
        if chance.strikes("wallet.request delivered twice", 0.01):
            self._loop.call_later(chance.uniform(delay_s, _LONGEST_DELAY_S), self._book, request, None)
        if delay_s > TIMEOUT_S:
            await asyncio.sleep(TIMEOUT_S)
            return Reply(Silence.TIMEOUT)
        reply = await booked
        if chance.strikes("wallet.reply lost after booking", 0.015):
            return Reply(chance.choice((Status.UNKNOWN, Silence.BAD_REPLY, Silence.DISCONNECTED)))
        return reply

    def _book(self, request: Request, booked: asyncio.Future[Reply] | None) -> None:
        protocol, places = self._protocol, self._protocol.decimal_places
        if isinstance(calls := protocol.read_request(request), Status):
            reply = Reply(calls)
        else:
            moving = (Transaction.of(call, places) for call in calls if call.operation in _MOVING)
            status = self.ledger.book(*moving)
            balance = self.ledger.balance(calls[-1].account.user, calls[-1].currency)
            reply = Reply(status, Decimal(balance).scaleb(-places))
        if booked and not booked.done():
            booked.set_result(protocol.read_reply(request, protocol.write_reply(request, reply)))


class BankLink:
    """One life's `WalletClient` for one operator."""

    def __init__(self, bank: Bank) -> None:
        self._bank = bank
        self.cut = False

    async def ask(self, call: Call) -> Reply:
        return Reply(Silence.UNREACHABLE) if self.cut else await self._bank.answer(call)

    async def close(self) -> None:
        self.cut = True
