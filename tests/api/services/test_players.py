"""A player's details: needed by the wallet, kept out of the journal, and erasable."""

import asyncio
import subprocess
import sys

import pytest

from cutcard import v1 as pb
from cutcard.api.access.tokens import new_token
from cutcard.client import Client, Refused
from cutcard.wallet.protocols.rsa_keys import make_key
from cutcard.wallet.reference.server import ReferenceWallet
from tests.rig import TABLE, reason_of, refused, rig, until
from tests.wallet.desk import WatchedWallet

DETAILS = {
    "player": "p1",
    "name": "a-name-to-erase",
    "wallet_user": "a-user-to-erase",
    "wallet_token": "a-token-to-erase",
}


async def cutcard(*arguments):
    command = [sys.executable, "-m", "cutcard", *arguments]
    return await asyncio.to_thread(subprocess.run, command, capture_output=True, text=True)


async def test_a_player_is_erased_once_paid_and_the_journal_still_verifies(tmp_path):
    make_key(key := tmp_path / "wallet.key")
    async with (
        ReferenceWallet(key) as wallet,
        rig(tmp_path, wallet={"url": wallet.url, "key": str(key)}) as r,
    ):
        assert reason_of(await refused(r.call("GetBalance", player="p1", currency="EUR"))) == "NOT_FOUND"
        await r.call("RegisterPlayer", **DETAILS)
        opening = (await r.call("GetBalance", player="p1", currency="eur")).balance
        await r.open_table()
        await r.bet()
        for call in (
            r.call("ErasePlayer", player="p1"),
            r.call("RegisterPlayer", **DETAILS | {"wallet_user": "x"}),
        ):
            assert reason_of(await refused(call)) == "PLAYER_IN_PLAY"
        await r.act("close_betting")
        await r.due(pb.DUE_KIND_CARD)
        await r.deal(r.reader, "Ts 9d Kh 8c")
        await r.decide("stand")
        await r.act("reveal")
        await r.act("end")
        await until(lambda: not r.service.node.store.owes("p1"))
        assert (await r.call("GetBalance", player="p1", currency="EUR")).balance == opening + 1000

        erased = await cutcard("player", "erase", "p1", "--server", r.service.address)
        assert erased.returncode == 0, erased.stderr
        assert not (await r.call("ErasePlayer", player="p1")).erased
        assert b"to-erase" not in b"".join(path.read_bytes() for path in (tmp_path / "data").iterdir())
    verified = await cutcard("audit", "verify", "--data", str(tmp_path / "data"))
    assert verified.returncode == 0, verified.stdout + verified.stderr


async def test_a_player_is_not_erased_while_the_wallet_is_asked_for_their_tip(tmp_path):
    make_key(key := tmp_path / "wallet.key")
    free, limits = asyncio.Event(), {"EUR": {"min_bet": 100, "max_bet": 5000, "max_tip": 500}}

    async def hold(*_):
        await free.wait()

    async with WatchedWallet(key) as wallet:
        section = {"url": wallet.url, "key": str(key), "timeout_ms": 30_000}
        async with (
            rig(tmp_path, wallet=section, defaults={"limits": limits}) as r,
            Client(r.service.address, token=r.service.issue("web", pb.ROLE_GATEWAY)) as web,
        ):
            for player in ("ann", "bo"):
                await web.register_player(player, wallet_token="token")
            await r.open_table()
            wallet.hook = hold
            await web.tip(TABLE, "ann", 100)
            (tip,) = (await web.positions(TABLE, ["ann", "bo"])).pending_tips
            assert (tip.player, tip.amount, tip.session) == ("ann", 100, "")
            with pytest.raises(Refused, match="cannot be erased"):
                await web.erase_player("ann")
            assert await web.erase_player("bo")
            free.set()
            await until(lambda: len(wallet.seen) == 2 and not r.service.node.store.owes("web:ann"))
            assert await web.erase_player("ann")


async def test_a_token_that_cannot_see_all_its_gateways_tables_cannot_redirect_a_win(tmp_path):
    make_key(key := tmp_path / "wallet.key")
    async with (
        ReferenceWallet(key) as wallet,
        rig(tmp_path, wallet={"url": wallet.url, "key": str(key)}, tables={TABLE: {}, "bj2": {}}) as r,
    ):
        narrow, token = new_token("studio", "gateway", ["bj2"])
        r.service.node.accounts.add_token(token)
        await r.call("RegisterPlayer", **DETAILS, token=narrow)
        assert (await r.call("ErasePlayer", player="p1", token=narrow)).erased

        wide, token = new_token("studio", "gateway")
        r.service.node.accounts.add_token(token)
        await r.call("RegisterPlayer", **DETAILS, token=narrow)
        await r.open_table()
        await r.bet(token=wide)
        for call in (
            r.call("RegisterPlayer", **DETAILS | {"wallet_user": "x"}, token=narrow),
            r.call("ErasePlayer", player="p1", token=narrow),
        ):
            assert reason_of(await refused(call)) == "FORBIDDEN"
