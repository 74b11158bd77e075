"""`cutcard player erase` says why there was nothing to erase."""

import asyncio

from tests.cli.in_process import run_here
from tests.rig import rig


async def test_only_a_player_with_no_gateway_gets_the_hint_to_name_one(tmp_path):
    async with rig(tmp_path) as r:
        for player, hinted in (("p1042", True), ("studio:p1042", False)):
            done = await asyncio.to_thread(run_here, "player", "erase", player, "--server", r.service.address)
            told = " ".join(done.stderr.split())
            assert done.returncode == 2 and "erased already, or were never registered" in told
            assert ("GATEWAY:PLAYER" in told) == hinted
