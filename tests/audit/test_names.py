"""Players and dealers are found by names as people type them, in either store."""

from cutcard.audit.names import as_spelled
from cutcard.journal.store import RoundQuery
from tests.rig import rig

PLAYERS = ["web:4711", "app:4711", "web:47110", "web:Äijä", "loose", "Loose"]


async def test_any_gateway_and_any_case_will_do_unless_the_very_name_is_known(tmp_path, database):
    for data in ("data", database):
        async with rig(tmp_path, data=data, signing_key="signing.key", node={"name": "north"}) as r:
            round = await r.open_table()
            for seat, player in enumerate(PLAYERS, 1):
                await r.bet(seat, player=player)
            await r.rule(halt={})
            await r.rule(void_round={})

            def meant(name, prefixes=(), store=r.service.node.store):
                return sorted(each.player for each in as_spelled(store, RoundQuery(player=name), prefixes))

            assert meant("4711") == ["app:4711", "web:4711"]
            assert meant("4711", ["web:"]) == meant("WEB:4711") == ["web:4711"]
            assert (meant("äIJÄ"), meant("loose"), meant("LOOSE")) == (
                ["web:Äijä"],
                ["loose"],
                ["Loose", "loose"],
            )
            assert meant("471") == meant("app:4711", ["web:"]) == meant("%") == []
            [found] = (await r.call("SearchRounds", player="4711", dealer="Dealer-1")).rounds
            assert (found.result.round, sorted(each.seat for each in found.positions)) == (round, [1, 2])
