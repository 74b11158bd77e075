"""A real cashier, real accounts, and a reference wallet whose answers a test can hold up or replace."""

import asyncio
import functools
import json
from contextlib import asynccontextmanager

from aiohttp import web
from cryptography.hazmat.primitives import serialization
from prometheus_client import CollectorRegistry

from cutcard import v1 as pb
from cutcard.accounts.opening import open_accounts
from cutcard.accounts.store import Player
from cutcard.clock import now_ms
from cutcard.journal.keys import load_signer
from cutcard.journal.log import Log
from cutcard.journal.opening import open_store
from cutcard.wallet.cashier import Cashier
from cutcard.wallet.protocols.calls import Operation, transaction_uuid
from cutcard.wallet.protocols.rsa_keys import new_key
from cutcard.wallet.reference.server import ReferenceWallet
from cutcard.wallet.settings import WalletSettings

# Long enough that no test meets it unless it means to.
PATIENT_MS = 60_000


@functools.cache
def _pem():
    form = serialization.PrivateFormat.PKCS8
    return new_key().private_bytes(serialization.Encoding.PEM, form, serialization.NoEncryption())


def key_in(directory):
    path = directory / "wallet.key"
    path.write_bytes(_pem())
    return path


async def until(condition, timeout_s=60):
    async with asyncio.timeout(timeout_s):
        while not (value := condition()):
            await asyncio.sleep(0.005)
    return value


def debit(name, amount=1000, player="ann", round="r1", currency="EUR"):
    return pb.Transfer(
        id=name, kind=pb.TRANSFER_KIND_DEBIT, round=round, player=player, currency=currency, amount=amount
    )


def _after(earlier, name, kind, amount):
    transfer = debit(name, amount, earlier.player, earlier.round, earlier.currency)
    transfer.kind, transfer.reference = kind, earlier.id
    return transfer


def win(bet, amount, revision=0):
    return _after(bet, f"{bet.id}-win{revision}", pb.TRANSFER_KIND_WIN, amount)


def rollback(undone):
    return _after(undone, f"{undone.id}-back", pb.TRANSFER_KIND_ROLLBACK, undone.amount)


def answer(fields, status="RS_OK", **changes):
    reply = {"status": status, "user": fields["supplier_user"], "balance": 0}
    return web.json_response(reply | {name: fields[name] for name in ("request_uuid", "currency")} | changes)


class WatchedWallet(ReferenceWallet):
    """`hook(call, fields, request)` runs before each request is handled, and may answer it instead."""

    def __init__(self, *args, **options):
        super().__init__(*args, **options)
        self.seen = []
        self.hook = None

    async def _handle(self, path, request):
        call = Operation(path.rpartition("/")[2])
        fields = json.loads(await request.read())
        self.seen.append(fields)
        response = await self.hook(call, fields, request) if self.hook else None
        return await super()._handle(path, request) if response is None else response

    def attempts(self, transfer):
        return [each for each in self.seen if is_for(each, transfer)]


def is_for(fields, transfer):
    return fields.get("transaction_uuid") == transaction_uuid(transfer.id)


class Desk:
    def __init__(self, wallet, location, settings):
        self.wallet, self.location = wallet, location
        self.store, self.accounts = open_store(location, write=True), open_accounts(location)
        self.reports, self.delivered = [], []
        self.registry = CollectorRegistry()
        self.cashier = Cashier(self.store, self.accounts, self._report, self.registry)
        self.cashier.configure({"": settings}, lambda _: "")
        self.cashier.adopt("bj1", [], [])

    def _report(self, _, given):
        if given.HasField("wallet_outcomes"):
            self.delivered += [outcome.transfer.id for outcome in given.wallet_outcomes.outcomes]
        else:
            self.reports.append(given)

    def register(self, player, token="secret-token", user=None):
        self.accounts.put_player(Player(player, "Secret Name", user or f"user-{player}", token))
        self.cashier.forget(player)

    def take(self, *transfers, table="bj1"):
        self.cashier.take(table, now_ms(), [pb.Event(transfer=transfer) for transfer in transfers])

    def resolve(self, transfer, settled_outside=False):
        ruling = {"resolve_transfer": {"transfer": transfer.id, "settled_outside": settled_outside}}
        log = Log.open(self.store, "bj1", load_signer(self.location, None, self.store))
        record = pb.Record(input={"sequence": log.size + 1}, events=[{"ruling_made": {"ruling": ruling}}])
        log.add(record)
        assert not self.store.commit([log.take()])
        self.cashier.take("bj1", now_ms(), record.events)

    def answers(self, bet):
        return [it.wallet_answer for it in self.reports if it.wallet_answer.wager == bet.id]

    async def answered(self, bet):
        [it] = await until(lambda: self.answers(bet))
        return it.debited, it.status, it.nothing_taken

    async def stake(self, bet):
        self.take(bet)
        return await self.answered(bet)

    def parked(self):
        notices = [it.transfer_parked for it in self.reports if it.HasField("transfer_parked")]
        return [(notice.transfer.id, notice.cause) for notice in notices]

    async def settle(self):
        assert await self.cashier.drain(60)

    async def cents(self, player="ann"):
        return await self.wallet.balance(f"user-{player}", "EUR") / 1000

    def metric(self, name, **labels):
        return self.registry.get_sample_value(f"cutcard_{name}", labels)


@asynccontextmanager
async def open_desk(directory, url=None, **settings):
    """Ann and Bob are registered, with 100.00 each."""
    key = key_in(directory)
    async with WatchedWallet(key, opening_balance=100) as wallet:
        settings = WalletSettings(url or wallet.url, key, **{"timeout_ms": PATIENT_MS} | settings)
        desk = Desk(wallet, str(directory / "data"), settings)
        desk.register("ann")
        desk.register("bob")
        try:
            yield desk
        finally:
            await desk.cashier.close()
            desk.accounts.close()
            desk.store.close()
