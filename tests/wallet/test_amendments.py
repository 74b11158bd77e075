"""An adjustment does not count as paid at a wallet that takes a second win and pays nothing."""

import pytest

from cutcard.wallet.protocols import Operation
from tests.rig import rig, until
from tests.wallet.desk import PATIENT_MS, WatchedWallet, answer
from tests.wallet.test_whole_service import confirmed, parked, resolve


@pytest.fixture
async def wallet(key):
    async with WatchedWallet(key, opening_balance=100) as wallet:
        yield wallet


@pytest.mark.parametrize("gives_balances", [True, False])
async def test_a_second_win_that_is_not_paid_is_parked_until_it_is(tmp_path, wallet, key, gives_balances):
    async def pay_nothing(call, fields, request):
        if call is Operation.BALANCE and not gives_balances:
            return answer(fields, "RS_ERROR_TOKEN_EXPIRED")
        return answer(fields, balance=await wallet.balance("p1", "EUR")) if call is Operation.WIN else None

    async with rig(tmp_path, wallet={"url": wallet.url, "key": str(key), "timeout_ms": PATIENT_MS}) as r:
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
        wallet.hook = pay_nothing
        await r.rule(adjust={"round": round, "wager": f"{round}-w1", "payout": 2500})
        it = await parked(r)
        assert (it.cause, it.transfer.amount) == ("NOT_PAID", 2500)
        wallet.hook = None
        await resolve(r, it, settled_outside=False)
    assert await wallet.balance("p1", "EUR") == 11_500_000
