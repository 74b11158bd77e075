"""A node that is cut off says so, where silence would pass for a quiet table, and clients go elsewhere."""

import asyncio
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from dataclasses import replace

import grpc
import pytest

from cutcard.agent import Agent
from cutcard.api import gate, subscription
from cutcard.client import Client
from cutcard.journal.store import StoreAway
from cutcard_drivers.emulator import EmulatedReader
from cutcard_drivers.port import PortSettings
from tests.client.relay import Relay
from tests.rig import PATIENCE_S, TABLE, refused, rig, until

AGENT = {"reader": {"agent": True}}
PINNED = {"bj1": AGENT | {"node": "north"}, "bj2": AGENT | {"node": "south"}}


@pytest.fixture(autouse=True)
def short_streams(monkeypatch):
    for module in (gate, subscription):
        monkeypatch.setattr(module, "LEAST_STREAM_S", 0.2)


@asynccontextmanager
async def two_nodes(directory, database, tables, *, apart=False):
    async with AsyncExitStack() as stack:
        nodes = []
        for name in ("north", "south"):
            node = {"name": name, "lease_ms": 1000}
            if apart:
                way_in = await stack.enter_async_context(Relay(""))
                node["advertise"] = way_in.address
            starting = rig(directory, data=database, signing_key="signing.key", node=node, tables=tables)
            nodes.append(await stack.enter_async_context(starting))
            if apart:
                way_in.target, way_in.frozen = nodes[-1].service.address, True
        running = [each.service.node for each in nodes]
        await until(
            lambda: all(
                any(n.runner(t) for n in running) and any(n.owner_address(t) for n in running) for t in tables
            )
        )
        yield nodes


def addresses(nodes):
    return [node.service.address for node in nodes]


async def hear(batches, seen, table, sequence):
    async with asyncio.timeout(PATIENCE_S):
        while len(seen[table]) < sequence:
            for update in (await anext(batches)).updates:
                seen[update.table].append(update.sequence)
    assert seen[table] == list(range(1, len(seen[table]) + 1))


async def test_a_subscription_has_both_nodes_tables_when_the_nodes_cannot_reach_each_other(
    tmp_path, database, monkeypatch
):
    # No node gives up on its peer, so the client finds the way by itself.
    monkeypatch.setattr(subscription, "LEAST_STREAM_S", 1000)
    async with (
        two_nodes(tmp_path, database, PINNED, apart=True) as nodes,
        Client(addresses(nodes)) as client,
        aclosing(client.watch(dict.fromkeys(PINNED, 0))) as batches,
    ):
        seen = {table: [] for table in PINNED}
        for seat in (1, 2):
            for table, node in zip(PINNED, nodes, strict=True):
                taken = await node.call("TakeSeat", table=table, seat=seat, player=f"p{seat}")
                await hear(batches, seen, table, taken.update.sequence)


async def test_a_stream_ends_when_its_tables_node_is_alive_and_out_of_reach(tmp_path, database):
    async with two_nodes(tmp_path, database, PINNED, apart=True) as (north, _):
        error = await refused(north.call("WatchTable", table="bj2").read())
        assert error.code() == grpc.StatusCode.UNAVAILABLE
        assert "cannot be reached" in error.details()


async def test_a_watcher_and_an_agent_leave_a_node_that_has_lost_its_database(tmp_path, database):
    def away(*_):
        raise StoreAway("cut off")

    async with (
        two_nodes(tmp_path, database, {TABLE: AGENT}) as nodes,
        AsyncExitStack() as stack,
    ):

        def settled():
            node = nodes[0].service.node
            best = node.cluster.roster.members.get(node.cluster._preferred[TABLE])
            owners = [n for n in nodes if n.service.node.runner(TABLE)]
            return next((n for n in owners if best and best.name == n.service.config.node.name), None)

        owner = await until(settled)
        (other,) = (node for node in nodes if node is not owner)
        reader = stack.enter_context(EmulatedReader("beetek"))
        port, both = PortSettings("beetek", reader.address), addresses([owner, other])
        agent = await stack.enter_async_context(Agent(TABLE, port, tmp_path / "spool", both))
        client = await stack.enter_async_context(Client(both))
        batches = await stack.enter_async_context(aclosing(client.watch({TABLE: 0})))
        seen = {TABLE: []}
        await agent.connected.wait()
        await hear(batches, seen, TABLE, 1)

        owner.service.node.cluster._leases.beat = away
        await until(lambda: other.service.node.runner(TABLE), "the takeover")
        taken = await other.call("TakeSeat", seat=2, player="p2")
        await hear(batches, seen, TABLE, taken.update.sequence)
        await other.open_table()
        assert (await other.play_round(reader)).seats[0].net == 1000
        assert not (await owner.call("LocateTables", tables=[TABLE])).tables


async def test_a_subscription_outlives_the_removal_of_one_nodes_share(tmp_path, database):
    async with two_nodes(tmp_path, database, PINNED) as nodes, Client(addresses(nodes)) as client:
        await until(lambda: len(set(client._nodes.ways_to(PINNED).values())) == 2)
        async with aclosing(client.watch(dict.fromkeys(PINNED, 0))) as batches:
            seen = {table: [] for table in PINNED}
            for table in PINNED:
                await hear(batches, seen, table, 1)
            for node in nodes:
                await node.service.reload(
                    replace(node.service.config, tables={"bj1": node.service.config.tables["bj1"]})
                )

            async def share_has_ended():
                return not (await nodes[1].metrics())["cutcard_grpc_streams"]

            await until(share_has_ended)
            for seat in (1, 2):
                taken = await nodes[0].call("TakeSeat", seat=seat, player=f"p{seat}")
                await hear(batches, seen, "bj1", taken.update.sequence)
