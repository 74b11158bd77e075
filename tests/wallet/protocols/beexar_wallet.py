"""An operator's betwin wallet. The `beexar` package checks each signature and field."""

from collections import defaultdict
from contextlib import asynccontextmanager
from decimal import Decimal

from aiohttp import web
from aiohttp.test_utils import TestServer
from beexar import Money, WalletError, WalletServer, types

OPENING = Decimal(100)


def _money(amount):
    return Money.parse(f"{amount:f}")


class Books:
    """With no flaw it keeps the protocol."""

    def __init__(self, flaw=""):
        self.flaw = flaw
        self.balances = defaultdict(lambda: OPENING)
        # By id: what it moved, and the balance afterwards.
        self.booked, self.kinds = {}, {}
        self.undone, self.open_rounds, self.routes = set(), set(), []

    def balance(self, request, _):
        return types.BalanceResult(_money(self.balances[request.account_id, request.currency]))

    def bet_win(self, request, _):
        [it], purse = request.transactions, (request.account_id, request.currency)
        if it.id_provider not in self.booked:
            moved = Decimal(str(it.amount)) * (-1 if it.type == "bet" else 1)
            if it.id_provider in self.undone:
                raise WalletError.already_rolled_back()
            if self.balances[purse] + moved < 0:
                raise WalletError.insufficient_funds(_money(self.balances[purse]))
            self._book(it, purse, moved, request.round_id, request.finished)
        booked = [types.BetWinTransactionResult(it.id_provider, "ours")]
        return types.BetWinResult("our-round", self._first_answer(it.id_provider, purse), booked)

    def rollback(self, request, _):
        [it], purse = request.transactions, (request.account_id, request.currency)
        if it.id_provider not in self.booked:
            original = it.original_id_provider
            moved = 0 if original in self.undone else -self.booked.get(original, (0,))[0]
            if self.flaw == "refuses to fall short" and self.balances[purse] + moved < 0:
                raise WalletError.insufficient_funds(_money(self.balances[purse]))
            self.undone.add(original)
            moved = max(moved, -self.balances[purse])
            self._book(it, purse, moved, request.round_id_provider, request.finished)
        booked = [types.RollbackTransactionResult(it.id_provider, "")]
        return types.RollbackResult(self._first_answer(it.id_provider, purse), "our-round", booked)

    def finish(self, request, context):
        round = (request.account_id, request.currency, request.round_id)
        if round not in self.open_rounds and self.flaw == "finishes once":
            raise WalletError.not_found()
        self.open_rounds.discard(round)
        return types.FinishResult(self.balance(request, context).balance)

    def _book(self, it, purse, moved, round, finished):
        self.balances[purse] += moved
        self.booked[it.id_provider] = moved, self.balances[purse]
        self.kinds[it.id_provider] = getattr(it, "type", "rollback")
        (self.open_rounds.discard if finished else self.open_rounds.add)((*purse, round))

    def _first_answer(self, id, purse):
        return _money(self.balances[purse] if self.flaw == "repeats today's balance" else self.booked[id][1])


@asynccontextmanager
async def beexar_wallet(directory, flaw=""):
    """Gives the books, and the config's section for the wallet."""
    books, secret = Books(flaw), directory / "shared.secret"
    secret.write_bytes("\ufeffsesame-é\r\n".encode())
    judge = WalletServer(books, "sesame-é")

    async def handle(request):
        books.routes.append(route := request.match_info["route"])
        response = judge.dispatch(f"/{route}", await request.read(), request.headers.get("X-REQUEST-SIGN"))
        return web.Response(status=response.status, body=response.body, headers=response.headers)

    app = web.Application()
    app.router.add_post("/psp/{route}", handle)
    async with TestServer(app) as server:
        url = str(server.make_url("/psp"))
        yield books, {"protocol": "betwin", "url": url, "secret_file": str(secret), "timeout_ms": 60_000}
