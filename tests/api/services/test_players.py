"""A player's details: needed by the wallet, kept out of the journal, and erasable."""

import asyncio
import subprocess
import sys

from cutcard import v1 as pb
from cutcard.api.access.tokens import new_token
from cutcard.wallet.protocols.rsa_keys import make_key
from cutcard.wallet.reference.server import ReferenceWallet
from tests.rig import TABLE, reason_of, refused, rig, until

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
