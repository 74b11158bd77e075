"""Plays one test account against a wallet, watching its balance, and puts the balance back afterwards."""

import asyncio
import contextlib
import uuid
from dataclasses import dataclass, field

from cutcard.wallet.http import HttpLink
from cutcard.wallet.protocols import hub88
from cutcard.wallet.protocols.hub88 import Fields, Operation, Reply, Silence, Status
from cutcard.wallet.protocols.rsa_keys import load_private_key, sign
from cutcard.wallet.protocols.units import in_major_units, wire_per_minor
from cutcard.wallet.settings import WalletSettings


class Broken(Exception):
    """The wallet broke a rule."""


@dataclass(frozen=True, slots=True)
class Account:
    user: str
    token: str = field(repr=False)
    currency: str
    game: str
    # A token of the same user that has expired, or "".
    expired_token: str = field(default="", repr=False)


@dataclass(frozen=True, slots=True)
class Request:
    operation: Operation
    fields: Fields

    def but(self, **changes: object) -> "Request":
        return Request(self.operation, {**self.fields, **changes})


class Probe:
    """Amounts are in the wallet's unit."""

    def __init__(self, settings: WalletSettings, http: HttpLink, account: Account, stake_minor: int) -> None:
        self.account = account
        self.key = load_private_key(settings.key)
        self.minor = wire_per_minor(account.currency, settings.minor_digits)
        self.stake = stake_minor * self.minor
        self.enquiry = Request(Operation.BALANCE, {"currency": account.currency})
        # What the balance should be now.
        self.balance = 0
        self._http = http
        self._round = ""
        # The bets and wins of this round that moved money, or may have.
        self._standing: dict[object, Request] = {}

    def new_round(self) -> None:
        self._round = f"check-{uuid.uuid4().hex[:16]}"
        self._standing.clear()

    def bet(self, amount: int) -> Request:
        return self._transaction(Operation.BET, amount, closes=False)

    def win(self, bet: Request, amount: int, *, closes: bool = True) -> Request:
        win = self._transaction(Operation.WIN, amount, closes)
        return win.but(reference_transaction_uuid=bet.fields["transaction_uuid"])

    def rollback(self, undone: Request, *, closes: bool = False) -> Request:
        rollback = self._transaction(Operation.ROLLBACK, undone.fields.get("amount", 0), closes)
        return rollback.but(reference_transaction_uuid=undone.fields["transaction_uuid"])

    def attempt(self, request: Request) -> Fields:
        return hub88.attempt(self.account.user, self.account.token, request.fields)

    async def send(self, request: Request) -> Reply:
        fields = self.attempt(request)
        body = hub88.encode(fields)
        return await self.send_raw(request, fields, body, sign(self.key, body))

    async def send_raw(self, request: Request, fields: Fields, body: bytes, signature: str) -> Reply:
        reply = await self._http.post(request.operation, fields, body, signature)
        if request.operation is Operation.ROLLBACK and reply.status is Status.OK:
            self._standing.pop(request.fields["reference_transaction_uuid"], None)
        elif request.operation in (Operation.BET, Operation.WIN) and reply.status in (
            Status.OK,
            Status.UNKNOWN,
            *Silence,
        ):
            self._standing.setdefault(request.fields["transaction_uuid"], request)
        return reply

    async def taken(self, request: Request, moves: int, what: str = "") -> None:
        """The request must be answered RS_OK, and move the balance by so much."""
        what = what or f"the {request.operation}"
        reply = await self.send(request)
        await self.expect(what, reply, Status.OK, moves=moves)
        if moves and reply.balance != self.balance:
            raise Broken(f"the reply to {what} gave a balance of {_off(reply.balance, self.balance)}")

    async def refused(self, what: str, request: Request, *statuses: Status) -> None:
        """The request must be refused with one of the statuses, or with any if none is given."""
        refusals = statuses or [status for status in Status if status is not Status.OK]
        await self.expect(what, await self.send(request), *refusals)

    async def together(self, what: str, requests: list[Request], moves: int) -> None:
        """The requests, sent at the same moment, must all be answered RS_OK."""
        replies = await asyncio.gather(*map(self.send, requests))
        worst = next((reply for reply in replies if reply.status is not Status.OK), replies[0])
        await self.expect(what, worst, Status.OK, moves=moves)

    async def expect(self, what: str, reply: Reply, *statuses: Status, moves: int = 0) -> None:
        if reply.status not in statuses:
            wanted = " or ".join(statuses) if len(statuses) < 4 else "a refusal"
            raise Broken(f"{what} got {reply}, not {wanted}")
        self.balance += moves
        if (balance := await self.ask_balance()) != self.balance:
            raise Broken(f"after {what} the balance was {_off(balance, self.balance)}")

    async def ask_balance(self) -> int:
        reply = await self.send(self.enquiry)
        if reply.status is not Status.OK:
            raise Broken(f"the balance call got {reply}")
        return reply.balance

    async def restore(self, opening: int) -> None:
        """Undoes what a broken rule left behind, then makes up any difference with a round of its own."""
        for request in reversed(list(self._standing.values())):
            await self.send(self.rollback(request))
        with contextlib.suppress(Broken):
            if excess := await self.ask_balance() - opening:
                self.new_round()
                stake = max(excess, self.stake)
                bet = self.bet(stake)
                if (await self.send(bet)).status is Status.OK:
                    await self.send(self.win(bet, stake - excess))
            self.balance = await self.ask_balance()

    def _transaction(self, operation: Operation, amount: object, closes: bool) -> Request:
        fields = {
            "transaction_uuid": str(uuid.uuid4()),
            "game_code": self.account.game,
            "round": self._round,
            "round_closed": closes,
            "currency": self.account.currency,
            "amount": amount,
        }
        return Request(operation, fields)


def _off(seen: int, right: int) -> str:
    return f"{in_major_units(seen)}, not {in_major_units(right)}"
