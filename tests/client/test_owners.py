"""Clients and agents that are given two nodes go straight to the one that runs their table."""

import asyncio
from contextlib import AsyncExitStack, aclosing, asynccontextmanager

import pytest

from cutcard.agent import Agent
from cutcard.client import Client
from cutcard_drivers.emulator import EmulatedReader
from cutcard_drivers.port import PortSettings
from tests.client.relay import Relay
from tests.rig import TABLE, rig, until


@asynccontextmanager
async def two_nodes(directory, database):
    """The table's node, and a way in to the other one which a test can freeze."""

    def node(name):
        tables = {TABLE: {"node": "north", "reader": {"agent": True}}}
        return rig(directory, data=database, signing_key="signing.key", node={"name": name}, tables=tables)

    async with node("north") as north, node("south") as south, Relay(south.service.address) as to_south:
        await until(lambda: south.service.node.owner_address(TABLE))
        yield north, south, to_south


async def no_streams(node):
    return not (await node.metrics())["cutcard_grpc_streams"]


@pytest.mark.parametrize("batched", [False, True])
async def test_commands_and_a_subscription_move_to_the_owner_with_no_gap(tmp_path, database, batched):
    async with (
        two_nodes(tmp_path, database) as (north, _, to_south),
        Client([to_south.address, north.service.address], batched=batched, patience_s=0) as client,
        aclosing(client.updates(TABLE, 0)) as updates,
    ):
        seen, moves = [], (client.take_seat, client.leave_seat) * (5 if batched else 1)

        async def play():
            # A stream's commands keep their order, so they need not wait for one another.
            sent = [move(TABLE, 1, "p1") for move in moves]
            *_, last = await asyncio.gather(*sent) if batched else [await each for each in sent]
            while not seen or seen[-1] < last.sequence:
                seen.append((await anext(updates)).sequence)
            return client._nodes.for_tables([TABLE]).address == north.service.address

        assert client._nodes.for_tables([TABLE]).address == to_south.address
        await until(play)
        # With no patience, anything that still went that way would fail.
        to_south.frozen = True
        await play()
    assert seen == list(range(1, len(seen) + 1))


async def test_an_agent_moves_to_the_owner_and_loses_no_card(tmp_path, database):
    async with two_nodes(tmp_path, database) as (north, south, to_south):
        with EmulatedReader("beetek") as reader:
            port, addresses = (
                PortSettings("beetek", reader.address),
                [to_south.address, north.service.address],
            )
            async with Agent(TABLE, port, tmp_path / "spool", addresses) as agent:
                await agent.connected.wait()
                await north.open_table()
                await until(lambda: no_streams(south), "the feed to leave")
                assert (await north.play_round(reader)).seats[0].net == 1000
                assert await no_streams(south)


async def test_a_client_that_loses_its_way_to_the_owner_goes_through_the_other_node(tmp_path, database):
    async with two_nodes(tmp_path, database) as (north, south, _), AsyncExitStack() as way:
        to_north = await way.enter_async_context(Relay(north.service.address))
        async with Client([south.service.address, to_north.address]) as client:
            await until(lambda: client._nodes.for_tables([TABLE]).address == to_north.address)
            taken = await client.take_seat(TABLE, 1, "p1")
            await way.aclose()
            assert (await client.leave_seat(TABLE, 1, "p1")).sequence == taken.sequence + 1
