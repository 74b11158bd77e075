"""Plays one test account against a wallet, watching its balance, and puts the balance back afterwards."""

import asyncio
import contextlib
import uuid
from dataclasses import dataclass, field
from decimal import Decimal

from cutcard.wallet.client import WalletClient
from cutcard.wallet.protocols.calls import Account, Call, Operation, Outcome, Reply, Status
from cutcard.wallet.protocols.protocol import Request, encode
from cutcard.wallet.protocols.units import shown

NOTHING = Decimal(0)


class Broken(Exception):
    """The wallet broke a rule."""


@dataclass(frozen=True, slots=True)
class Tester:
    """The test user, and what they play."""

    user: str
    token: str = field(repr=False)
    currency: str
    game: str
    # A token of the same user that has expired, or "".
    expired_token: str = field(default="", repr=False)


class Probe:
    """Amounts are in major units."""

    def __init__(self, client: WalletClient, tester: Tester, decimal_places: int, stake_minor: int) -> None:
        self.client = client
        self.tester = tester
        self.minor = Decimal(1).scaleb(-decimal_places)
        self.stake = stake_minor * self.minor
        self.enquiry = Call(
            Operation.BALANCE, Account(tester.user, tester.token), tester.currency, tester.game
        )
        # What the balance should be now.
        self.balance = NOTHING
        self._round = ""
        # The bets and wins of this round that moved money, or may have.
        self._standing: dict[str, Call] = {}

    def new_round(self) -> None:
        self._round = f"check-{uuid.uuid4().hex[:16]}"
        self._standing.clear()

    def bet(self, amount: Decimal) -> Call:
        return self._call(Operation.BET, "", amount, closes=False)

    def win(self, bet: Call, amount: Decimal, *, closes: bool = True) -> Call:
        return self._call(Operation.WIN, bet.id, amount, closes)

    def rollback(self, undone: Call, *, closes: bool = False) -> Call:
        return self._call(Operation.ROLLBACK, undone.id, undone.amount, closes)

    def close(self) -> Call:
        return self._call(Operation.CLOSE, "", NOTHING, closes=True)

    def request(self, call: Call) -> Request:
        request = self.client.protocol.write_request(call)
        if request is None:
            raise Broken(f"the protocol makes no request for a {call.operation}")
        return request

    async def send(self, call: Call) -> Reply:
        return self._note(call, await self.client.ask(call))

    async def send_raw(
        self, call: Call, request: Request, body: bytes = b"", signature: str | None = None
    ) -> Reply:
        """Sends a request that stands for the call, with another body or signature if one is given."""
        body = body or encode(request.fields)
        signature = self.client.sign(body) if signature is None else signature
        return self._note(call, await self.client.post(request, body, signature))

    async def taken(self, call: Call, moves: Decimal = NOTHING, what: str = "") -> Reply:
        """The call must be taken, and move the balance by so much."""
        what = what or f"the {call.operation}"
        reply = await self.send(call)
        await self.expect(what, reply, Status.OK, moves=moves)
        if moves and reply.balance is not None and reply.balance != self.balance:
            raise Broken(f"the reply to {what} gave a balance of {_off(reply.balance, self.balance)}")
        return reply

    async def refused(self, what: str, call: Call, *statuses: Status) -> None:
        """The call must be refused with one of the statuses, or with any if none is given."""
        refusals = statuses or [status for status in Status if status is not Status.OK]
        await self.expect(what, await self.send(call), *refusals)

    async def together(self, what: str, calls: list[Call], moves: Decimal) -> None:
        """The calls, sent at the same moment, must all be taken."""
        replies = await asyncio.gather(*map(self.send, calls))
        worst = next((reply for reply in replies if reply.status is not Status.OK), replies[0])
        await self.expect(what, worst, Status.OK, moves=moves)

    async def expect(self, what: str, reply: Reply, *statuses: Status, moves: Decimal = NOTHING) -> None:
        if reply.status not in statuses:
            wanted = " or ".join(statuses) if len(statuses) < 4 else "a refusal"
            raise Broken(f"{what} got {reply}, not {wanted}")
        self.balance += moves
        if (balance := await self.ask_balance()) != self.balance:
            raise Broken(f"after {what} the balance was {_off(balance, self.balance)}")

    async def ask_balance(self) -> Decimal:
        reply = await self.send(self.enquiry)
        if reply.status is not Status.OK or reply.balance is None:
            raise Broken(f"the balance call got {reply}")
        return reply.balance

    async def restore(self, opening: Decimal) -> None:
        """Undoes what a broken rule left behind, then makes up any difference with a round of its own."""
        for call in reversed(list(self._standing.values())):
            await self.send(self.rollback(call))
        with contextlib.suppress(Broken):
            if excess := await self.ask_balance() - opening:
                self.new_round()
                stake = max(excess, self.stake)
                bet = self.bet(stake)
                if (await self.send(bet)).status is Status.OK:
                    await self.send(self.win(bet, stake - excess))
            self.balance = await self.ask_balance()

    def _note(self, call: Call, reply: Reply) -> Reply:
        if call.operation is Operation.ROLLBACK and reply.status is Status.OK:
            self._standing.pop(call.reference, None)
        elif call.operation in (Operation.BET, Operation.WIN) and reply.outcome in (
            Outcome.TAKEN,
            Outcome.RETRY,
        ):
            self._standing.setdefault(call.id, call)
        return reply

    def _call(self, operation: Operation, reference: str, amount: Decimal, closes: bool) -> Call:
        who = (self.enquiry.account, self.tester.currency, self.tester.game)
        return Call(operation, *who, self._round, str(uuid.uuid4()), reference, amount, closes)


def _off(seen: Decimal, right: Decimal) -> str:
    return f"{shown(seen)}, not {shown(right)}"
