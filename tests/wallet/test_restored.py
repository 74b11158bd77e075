"""A service that has lost records, and a wallet that remembers them."""

import asyncio

import pytest
from click.testing import CliRunner

from cutcard import v1 as pb
from cutcard.audit.verify.verifier import Known, verify_store
from cutcard.backup import copies
from cutcard.cli.pit.table import command
from cutcard.wallet.protocols.calls import Operation
from tests.rig import TABLE, rig, until
from tests.wallet.desk import PATIENT_MS, WatchedWallet, answer

# The wallet's unit, in euros. The player starts with 100, and stakes 10.
EURO = 100_000


@pytest.fixture
async def wallet(key):
    async with WatchedWallet(key, opening_balance=100) as wallet:
        yield wallet


@pytest.fixture
def config(wallet, key):
    return {"wallet": {"url": wallet.url, "key": str(key), "timeout_ms": PATIENT_MS}}


async def stake(r):
    await r.bet()
    await r.act("close_betting")
    return (await r.due(pb.DUE_KIND_CARD)).round


async def win(r):
    await r.deal(r.reader, "Ts 9d Kh 8c")
    await r.decide("stand")
    await r.act("reveal")
    await r.act("end")


async def paid(r):
    await until(lambda: not r.service.node.store.owes("p1"))


async def begin(r):
    await r.call("RegisterPlayer", player="p1", wallet_token="token")
    await r.open_table()
    return await stake(r)


async def back_up(directory):
    await asyncio.to_thread(copies.backup, str(directory / "data"), str(directory / "backup"))


def restored(directory, config):
    copies.restore(str(directory / "backup"), str(directory / "restored"))
    return rig(directory, data="restored", **config)


async def held(r):
    """Once the outbox has done all that it will."""
    assert await r.service.node.cashier.drain(60)
    return [(it.transfer.amount, it.cause) for it in (await r.call("ListParkedTransfers")).transfers]


async def release(r, round, *flags):
    arguments = ["release", TABLE, round, *flags, "--reason", "reconciled", "-y", "--by", "sue"]
    result = await asyncio.to_thread(CliRunner().invoke, command, [*arguments, "--server", r.service.address])
    assert result.exception is None, result.output
    await paid(r)


@pytest.mark.parametrize("was_paid", [True, False])
async def test_a_restored_round_is_refunded_only_on_a_supervisors_word(tmp_path, wallet, config, was_paid):
    async with rig(tmp_path, **config) as r:
        round = await begin(r)
        await back_up(tmp_path)
        if was_paid:
            await win(r)
            await paid(r)
    async with restored(tmp_path, config) as r:
        await r.rule(void_round={})
        assert await held(r) == [(1000, "HELD")]
    async with rig(tmp_path, data="restored", **config) as r:
        assert await held(r) == [(1000, "HELD")]
        assert await wallet.balance("p1", "EUR") == (110 if was_paid else 90) * EURO
        await release(r, round, *["--settled-outside"] * was_paid)
        assert await wallet.balance("p1", "EUR") == (110 if was_paid else 100) * EURO
    assert verify_store(str(tmp_path / "restored"), Known()).ok


async def test_a_transfer_is_held_through_a_restart_on_postgresql_too(tmp_path, wallet, config, database):
    async with rig(tmp_path, **config) as r:
        round = await begin(r)
        await back_up(tmp_path)
    copies.restore(str(tmp_path / "backup"), database)
    config |= {"data": database, "signing_key": "data/signing.key"}
    async with rig(tmp_path, **config) as r:
        await r.rule(void_round={})
    async with rig(tmp_path, **config) as r:
        assert await held(r) == [(1000, "HELD")]
        assert await wallet.balance("p1", "EUR") == 90 * EURO
        await release(r, round)
        assert await wallet.balance("p1", "EUR") == 100 * EURO


async def test_a_win_that_the_backup_still_owed_is_held(tmp_path, wallet, config):
    async def fail(call, fields, request):
        return answer(fields, "RS_ERROR_UNKNOWN") if call is Operation.WIN else None

    async with rig(tmp_path, **config) as r:
        round = await begin(r)
        wallet.hook = fail
        await win(r)
        await back_up(tmp_path)
    wallet.hook = None
    async with restored(tmp_path, config) as r:
        assert await held(r) == [(2000, "HELD")]
        assert await wallet.balance("p1", "EUR") == 90 * EURO
        await release(r, round)
        assert await wallet.balance("p1", "EUR") == 110 * EURO


async def test_rounds_after_an_unnoticed_loss_are_not_taken_for_repeats(tmp_path, wallet, config):
    async with rig(tmp_path, **config) as r:
        await r.call("RegisterPlayer", player="p1", wallet_token="token")
        await r.open_table()
    # The same lineage, and no checkpoint file to tell of what the other copy goes on to play.
    copies.copy(str(tmp_path / "data"), str(tmp_path / "older"))
    for data in ("data", "older"):
        async with rig(tmp_path, data=data, **config) as r:
            for _ in range(2):
                await stake(r)
                await win(r)
            await paid(r)
    assert await wallet.balance("p1", "EUR") == 140 * EURO
