"""An adjustment does not count as paid at a wallet that takes a second win and pays nothing."""

import pytest
from aiohttp import web

from cutcard.wallet.protocols import Operation
from cutcard.wallet.reference.server import ReferenceWallet
from tests.rig import rig, until
from tests.wallet.desk import PATIENT_MS, WatchedWallet, answer
from tests.wallet.test_whole_service import confirmed, parked, resolve


@pytest.fixture
async def wallet(key):
    async with WatchedWallet(key, opening_balance=100) as wallet:
        yield wallet


async def win_a_round(r):
    await r.call("RegisterPlayer", player="p1", wallet_token="token")
    round = await r.open_table()
    await r.bet()
    await confirmed(r)
    await r.act("close_betting")
    await r.deal(r.reader, "Ts 9d Kh 8c")
    await r.decide("stand")
    await r.act("reveal")
    await r.act("end")
    await until(lambda: not r.service.node.store.owes("p1"))
    return round


@pytest.mark.parametrize("gives_balances", [True, False])
async def test_a_second_win_that_is_not_paid_is_parked_until_it_is(tmp_path, wallet, key, gives_balances):
    async def pay_nothing(call, fields, request):
        if call is Operation.BALANCE and not gives_balances:
            return answer(fields, "RS_ERROR_TOKEN_EXPIRED")
        return answer(fields, balance=await wallet.balance("p1", "EUR")) if call is Operation.WIN else None

    async with rig(tmp_path, wallet={"url": wallet.url, "key": str(key), "timeout_ms": PATIENT_MS}) as r:
        round = await win_a_round(r)
        wallet.hook = pay_nothing
        await r.rule(adjust={"round": round, "wager": f"{round}-w1", "payout": 2500})
        it = await parked(r)
        assert (it.cause, it.transfer.amount) == ("NOT_PAID", 2500)
        wallet.hook = None
        await resolve(r, it, settled_outside=False)
    assert await wallet.balance("p1", "EUR") == 11_500_000


@pytest.mark.parametrize("pays", [True, False])
@pytest.mark.parametrize("unanswered", [Operation.ROLLBACK, Operation.WIN])
async def test_a_restart_tells_a_win_that_was_not_paid_from_a_repeat(tmp_path, wallet, key, unanswered, pays):
    """The service stops before the second win is sent, or after the wallet has handled it."""
    stuck = []
    losing = True

    async def hook(call, fields, request):
        if call is Operation.WIN and not pays:
            reply = answer(fields, balance=await wallet.balance("p1", "EUR"))
        else:
            reply = await ReferenceWallet._handle(wallet, request.path.lstrip("/"), request)
        if losing and call is unanswered:
            stuck.append(call)
            return web.Response(status=503)
        return reply

    config = {"wallet": {"url": wallet.url, "key": str(key), "timeout_ms": PATIENT_MS}}
    async with rig(tmp_path, **config) as r:
        round = await win_a_round(r)
        wallet.hook = hook
        await r.rule(adjust={"round": round, "wager": f"{round}-w1", "payout": 2500})
        await until(lambda: stuck)
    losing = False
    async with rig(tmp_path, **config) as r:
        if pays:
            await until(lambda: not r.service.node.store.owes("p1"))
        else:
            it = await parked(r)
            assert (it.cause, it.transfer.amount) == ("NOT_PAID", 2500)
    assert await wallet.balance("p1", "EUR") == (11_500_000 if pays else 9_000_000)
