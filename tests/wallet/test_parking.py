"""A refused win through the whole service: the journal, a restart, and a supervisor's ruling."""

import pytest

from cutcard import v1 as pb
from cutcard.wallet.protocol import Call
from tests.rig import rig, until
from tests.wallet.desk import PATIENT_MS, WatchedWallet, answer


@pytest.mark.parametrize(("settled_outside", "balance"), [(False, 11_000_000), (True, 9_000_000)])
async def test_a_parked_win_outlasts_a_restart_and_follows_the_ruling(
    tmp_path, key, settled_outside, balance
):
    async def disable(call, fields, request):
        return answer(fields, "RS_ERROR_USER_DISABLED") if call is Call.WIN else None

    async def parked():
        return list((await r.call("ListParkedTransfers")).transfers)

    async def confirmed():
        return any(
            it.state == pb.WAGER_STATE_CONFIRMED for seat in (await r.state()).seats for it in seat.wagers
        )

    async def emptied():
        return not r.service.node.store.owes("p1") and not (await r.metrics())["cutcard_outbox_depth"]

    async with WatchedWallet(key, opening_balance=100) as wallet:
        wallet.hook = disable
        config = {"wallet": {"url": wallet.url, "key": str(key), "timeout_ms": PATIENT_MS}}
        async with rig(tmp_path, **config) as r:
            await r.call("RegisterPlayer", player="p1", wallet_token="token")
            await r.open_table()
            await r.bet()
            await until(confirmed)
            await r.act("close_betting")
            await r.deal(r.reader, "Ts 9d Kh 8c")
            await r.decide("stand")
            await r.act("reveal")
            await r.act("end")
            await until(parked)
        wallet.hook = None
        async with rig(tmp_path, **config) as r:
            [it] = await parked()
            assert (it.cause, (await r.metrics())["cutcard_outbox_parked"]) == ("RS_ERROR_USER_DISABLED", 1)
            await r.rule(resolve_transfer={"transfer": it.transfer.id, "settled_outside": settled_outside})
            await until(emptied)
        assert await wallet.balance("p1", "EUR") == balance
