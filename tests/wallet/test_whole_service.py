"""The whole service as a wallet meets it: a round's requests, a refused win, restarts and rulings."""

import pytest
from structlog.testing import capture_logs

from cutcard import v1 as pb
from cutcard.audit.verify.verifier import Known, verify_store
from cutcard.journal.opening import is_postgres
from cutcard.wallet import debits
from cutcard.wallet.protocols.calls import Operation
from tests.rig import rig, until
from tests.wallet.desk import PATIENT_MS, WatchedWallet, answer


@pytest.fixture
async def wallet(key):
    async with WatchedWallet(key, opening_balance=100) as wallet:
        yield wallet


@pytest.fixture
def config(wallet, key):
    return {"wallet": {"url": wallet.url, "key": str(key), "timeout_ms": PATIENT_MS}}


async def confirmed(r):
    async def answered():
        return {it.state for seat in (await r.state()).seats for it in seat.wagers} == {
            pb.WAGER_STATE_CONFIRMED
        }

    await until(answered)


async def parked(r):
    async def listed():
        return list((await r.call("ListParkedTransfers")).transfers)

    [it] = await until(listed)
    return it


async def resolve(r, it, settled_outside):
    async def emptied():
        return not r.service.node.store.owes("p1") and not (await r.metrics())["cutcard_outbox_depth"]

    await r.rule(resolve_transfer={"transfer": it.transfer.id, "settled_outside": settled_outside})
    await until(emptied)


async def park_a_win(r, wallet):
    """Of 20.00, on a stake of 10.00."""

    async def disable(call, fields, request):
        return answer(fields, "RS_ERROR_USER_DISABLED") if call is Operation.WIN else None

    wallet.hook = disable
    await r.call("RegisterPlayer", player="p1", wallet_token="token")
    await r.open_table()
    await r.bet()
    await confirmed(r)
    await r.act("close_betting")
    await r.deal(r.reader, "Ts 9d Kh 8c")
    await r.decide("stand")
    await r.act("reveal")
    await r.act("end")
    it = await parked(r)
    wallet.hook = None
    return it


async def test_a_changed_bet_that_doubles_loses_and_is_amended(tmp_path, wallet, config, monkeypatch):
    monkeypatch.setattr(debits, "GIVE_WAY_S", 60)
    calls = []

    async def note(call, fields, request):
        if call is Operation.BALANCE:
            wallet.seen.remove(fields)
        else:
            calls.append(call)

    wallet.hook = note
    async with rig(tmp_path, **config) as r:
        await r.call("RegisterPlayer", player="p1", wallet_token="token")
        await r.open_table()
        for amount in (500, 1000):
            await r.bet(amount=amount)
            await confirmed(r)
        await r.act("close_betting")
        await r.deal(r.reader, "6s 9d 5h Tc")
        await r.decide("double")
        await confirmed(r)
        await r.deal(r.reader, "2d")
        await r.act("reveal")
        await r.act("end")
        round = wallet.seen[0]["round"]
        await r.rule(adjust={"round": round, "wager": f"{round}-w2", "payout": 1250})
        await r.rule(void_settled={"round": round})
        await until(lambda: len(calls) == 12 and not r.service.node.store.owes("p1"))
    places = {each["transaction_uuid"]: place for place, each in enumerate(wallet.seen)}
    assert [
        (call, each["amount"], places.get(each.get("reference_transaction_uuid")), each["round_closed"])
        for call, each in zip(calls, wallet.seen, strict=True)
    ] == [
        ("bet", 500_000, None, False),
        ("bet", 1_000_000, None, False),
        ("rollback", 500_000, 0, False),
        ("bet", 1_000_000, None, False),
        ("win", 0, 1, False),
        ("win", 0, 3, True),
        ("rollback", 0, 4, False),
        ("win", 1_250_000, 1, True),
        ("rollback", 1_250_000, 7, False),
        ("rollback", 1_000_000, 1, False),
        ("rollback", 0, 5, False),
        ("rollback", 1_000_000, 3, True),
    ]
    assert {(each["game_code"], each["round"]) for each in wallet.seen} == {("bj1", round)}
    assert await wallet.balance("p1", "EUR") == 10_000_000


async def test_a_parked_win_outlasts_a_restart_and_is_paid_on_a_ruling(tmp_path, wallet, config):
    async with rig(tmp_path, **config) as r:
        await park_a_win(r, wallet)
    with capture_logs() as lines:
        async with rig(tmp_path):
            assert "transfers are owed, and no wallet is configured" in [line["event"] for line in lines]
    async with rig(tmp_path, **config) as r:
        it = await parked(r)
        assert (it.cause, (await r.metrics())["cutcard_outbox_parked"]) == ("RS_ERROR_USER_DISABLED", 1)
        await resolve(r, it, settled_outside=False)
    assert await wallet.balance("p1", "EUR") == 11_000_000


async def test_a_win_settled_outside_is_not_paid_again_after_a_restart(tmp_path, wallet, config, location):
    config["data"] = location
    if is_postgres(location):
        config["signing_key"] = str(tmp_path / "signing.key")
    async with rig(tmp_path, **config) as r:
        win = await park_a_win(r, wallet)
        await resolve(r, win, settled_outside=True)
    async with rig(tmp_path, **config) as r:
        await r.rule(adjust={"round": win.transfer.round, "wager": win.transfer.reference, "payout": 2500})
        it = await parked(r)
        assert (it.transfer.reference, it.cause) == (win.transfer.id, "UNDOES_SETTLED_OUTSIDE")
        assert await wallet.balance("p1", "EUR") == 9_000_000
        await resolve(r, it, settled_outside=True)
    assert await wallet.balance("p1", "EUR") == 11_500_000
    assert verify_store(location, Known()).ok
