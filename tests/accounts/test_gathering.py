"""Callers who ask at the same time share a call, and players register in bulk."""

import asyncio
import threading

from cutcard.accounts.gathering import Gatherer
from tests.crowd import names
from tests.rig import reason_of, refused, rig, until


async def test_those_who_ask_during_a_call_share_the_next_even_if_one_goes_away():
    calls, free = [], threading.Event()

    def call(keys):
        calls.append(list(keys))
        free.wait()
        return {key: len(calls) for key in keys if key != "unknown"}

    gatherer = Gatherer(call)
    first = gatherer.ask("a")
    await until(lambda: calls)
    gone, *later = map(gatherer.ask, ("a", "a", "b", "unknown"))
    gone.cancel()
    free.set()
    assert await asyncio.gather(first, *later) == [1, 2, 2, None]
    assert calls == [["a"], ["a", "b", "unknown"]]


async def test_a_thousand_players_register_in_a_call_or_none_of_them(tmp_path):
    players = [{"player": name, "wallet_token": f"token-{name}"} for name in names(1000)]
    async with rig(tmp_path) as r:
        for wrong, reason in (
            ([*players, {"player": "one more"}], "LIMIT_EXCEEDED"),
            ([*players[:5], players[0]], "BAD_REQUEST"),
            ([*players[:5], {"player": "x", "name": "two\nlines"}], "BAD_REQUEST"),
        ):
            assert reason_of(await refused(r.call("RegisterPlayers", players=wrong))) == reason
        accounts = r.service.node.accounts
        assert not accounts.players(names(1000))
        await r.call("RegisterPlayers")
        await r.call("RegisterPlayers", players=players)
        assert [each.wallet_token for _, each in sorted(accounts.players(names(1000)).items())] == [
            each["wallet_token"] for each in players
        ]
