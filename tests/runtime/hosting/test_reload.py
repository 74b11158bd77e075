"""Tables that leave the config file, come back, or move to another node."""

from contextlib import AsyncExitStack

from cutcard import v1 as pb
from cutcard.journal.store import OutboxItem
from cutcard.runtime.hosting import orphaned_tables
from tests.api.services.test_reader import AGENT
from tests.rig import TABLE, kinds, make_config, reason_of, refused, rig, until

OTHER = {"bj2": AGENT}


async def test_a_table_removed_with_a_bet_down_plays_its_round_first(tmp_path):
    async with rig(tmp_path) as r:
        await r.open_table()
        await r.bet()
        await r.service.reload(make_config(tmp_path, tables=OTHER))
        assert (await r.play_round(r.reader)).seats[0].net == 1000
        await until(lambda: not r.service.node.knows(TABLE))
        await r.service.reload(make_config(tmp_path), {TABLE: r.reader.address})
        await r.open_table()
        assert (await r.play_round(r.reader)).seats[0].net == 1000


async def test_a_table_put_back_before_its_round_ends_stays_open(tmp_path):
    async with rig(tmp_path) as r:
        await r.open_table()
        await r.bet()
        await r.service.reload(make_config(tmp_path, tables=OTHER))
        await r.service.reload(make_config(tmp_path), {TABLE: r.reader.address})
        for _ in range(2):
            assert (await r.play_round(r.reader)).seats[0].net == 1000


async def test_a_table_removed_before_its_first_start_leaves_nothing(tmp_path):
    async with rig(tmp_path, tables=OTHER) as r:
        hosted = r.service.node.hosted
        hosted.replan(make_config(tmp_path, tables=OTHER | {TABLE: AGENT}).tables)
        hosted.start(TABLE)
        await r.service.reload(make_config(tmp_path, tables=OTHER))
        assert r.service.node.store.head(TABLE) == 0
        await until(lambda: not r.service.node.knows(TABLE))


def on(node, database):
    tables = {TABLE: AGENT | {"node": node}}
    return {"data": database, "signing_key": "signing.key", "tables": tables}


async def test_a_table_moves_to_another_node_with_its_transfers_still_owed(tmp_path, database, monkeypatch):
    async with (
        rig(tmp_path, **on("north", database), node={"name": "north"}) as north,
        rig(tmp_path, **on("north", database), node={"name": "south"}) as south,
    ):
        parked = OutboxItem(TABLE, 1, 0, pb.Transfer(id="owed"), "the wallet refused it")
        monkeypatch.setattr(north.service.node.store, "outbox", lambda _: [parked])
        for r in (north, south):
            moved = make_config(tmp_path, **on("south", database), node={"name": r.service.config.node.name})
            await r.service.reload(moved)
        await until(lambda: south.service.node.runner(TABLE), "the move")
        assert (await south.state()).status == pb.TABLE_STATUS_OPEN
        assert TABLE not in north.service.node.hosted.plans


async def test_a_node_that_has_not_yet_heard_of_a_takeover_calls_no_cursor_unknown(tmp_path, monkeypatch):
    async with rig(tmp_path) as r:
        stream = r.call("WatchTable", after_sequence=2)
        assert reason_of(await refused(stream.read())) == "UNKNOWN_SEQUENCE"
        asked = []
        monkeypatch.setattr(r.service.node.store, "head", lambda table: asked.append(table) or 2)
        stream = r.call("WatchTable", after_sequence=2)
        await until(lambda: asked or stream.done())
        for seat in (1, 2):
            await r.call("TakeSeat", seat=seat, player="p1")
        assert (await stream.read()).update.sequence == 3


async def test_stakes_at_a_removed_table_are_taken_up_when_its_last_node_goes(
    tmp_path, database, monkeypatch
):
    shared = {"data": database, "signing_key": "signing.key"}
    monkeypatch.setattr(orphaned_tables, "_PATIENCE_S", 0)
    async with AsyncExitStack() as later:
        async with rig(tmp_path, **shared, node={"name": "north"}) as north:
            await north.open_table()
            await north.bet()
            south = await later.enter_async_context(
                rig(tmp_path, **shared, node={"name": "south"}, tables=OTHER)
            )
        await until(lambda: south.service.node.runner(TABLE), "the table to be taken up")
        assert "round_ended" in kinds(await south.rule(void_round={}))
        await until(lambda: not south.service.node.knows(TABLE))
