"""Rounds dealt through the real service, while cables, agents and nodes fail."""

import asyncio
import signal
import subprocess
import sys
from contextlib import asynccontextmanager, contextmanager, suppress

import pytest

from cutcard import v1 as pb
from cutcard.agent import Agent
from cutcard.errors import CutcardError
from cutcard.text import host_port
from cutcard_drivers.emulator import EmulatedReader
from cutcard_drivers.port import PortSettings
from tests.drivers.lines import PATIENCE_S, ser2net
from tests.rig import TABLE, free_port, rig, until

BY_AGENT = {TABLE: {"reader": {"agent": True}}}


class Wire:
    """A TCP relay that can lose what either side says, and then be cut."""

    def __init__(self, target):
        self.target, self.loses, self._ends = target, set(), []

    async def join(self, from_agent, to_agent):
        from_service, to_service = await asyncio.open_connection(*host_port(self.target))
        self._ends += [to_agent, to_service]
        await asyncio.gather(
            self._carry(from_agent, to_service, "reads"), self._carry(from_service, to_agent, "answers")
        )

    async def _carry(self, source, sink, name):
        with suppress(ConnectionError):
            while data := await source.read(65536):
                if name not in self.loses:
                    sink.write(data)
        sink.close()

    def cut(self):
        while self._ends:
            self._ends.pop().transport.abort()
        self.loses.clear()


@asynccontextmanager
async def wire_to(target):
    wire = Wire(target)
    async with await asyncio.start_server(wire.join, "127.0.0.1", 0) as server:
        wire.address = f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
        try:
            yield wire
        finally:
            wire.cut()


@pytest.fixture
def shoe():
    """It speaks SSI, so once a card is `sent` the agent has it on disk."""
    with EmulatedReader("ssi") as reader:
        yield reader


async def draw(shoe, cards):
    for card in cards.split():
        shoe.present(card)
    assert await asyncio.to_thread(shoe.wait_until_sent, PATIENCE_S)


def agent_of(shoe, directory, *addresses, table=TABLE, **options):
    return Agent(table, PortSettings("ssi", shoe.address), directory / "spool", addresses, **options)


@contextmanager
def agent_process(shoe, directory, address):
    command = [sys.executable, "-m", "cutcard", "agent", TABLE, "ssi", shoe.address, "--server", address]
    with subprocess.Popen(command, cwd=directory) as process:
        try:
            yield process
        finally:
            process.kill()


async def seen(r, condition):
    async def look():
        state = await r.state()
        return state if condition(state) else None

    return await until(look)


async def begin_round(r):
    await seen(r, lambda state: state.reader_up)
    await r.open_table()
    await r.bet()
    await r.act("close_betting")


async def resume_after_gap(r):
    state = await seen(r, lambda state: state.HasField("halt") and state.reader_up)
    assert {each.code for each in state.irregularities} == {"reader_gap"}
    await r.rule(resume=pb.Ruling.Resume())


async def finish_round(r):
    """The cards were Ts 9d Th 8c. One dropped, doubled or moved would give other hands."""
    await r.decide("stand")
    await r.act("reveal")
    await r.act("end")
    state = await r.state()
    assert state.shoe.drawn == 4
    assert list(state.last_result.seats[0].hands[0].cards) == ["Ts", "Th"]
    assert list(state.last_result.dealer_hand.cards) == ["9d", "8c"]
    return state.last_result


@pytest.mark.parametrize("protocol", ["angel", "beetek"])
async def test_a_reader_is_unplugged_and_replugged_in_mid_round(tmp_path, protocol):
    async with rig(tmp_path, tables={TABLE: {"reader": {"emulated": True, "protocol": protocol}}}) as r:
        await begin_round(r)
        await r.deal(r.reader, "Ts 9d")
        r.reader.unplug()
        await seen(r, lambda state: state.HasField("halt") and not state.reader_up)
        r.reader.replug()
        await resume_after_gap(r)
        await r.deal(r.reader, "Th 8c")
        await finish_round(r)


@pytest.mark.parametrize("scheme", ["socket", "rfc2217"])
async def test_a_round_through_ser2net(tmp_path, shoe, scheme):
    with ser2net(shoe.address, scheme, tmp_path) as address:
        async with rig(tmp_path, tables={TABLE: {"reader": {"protocol": "ssi", "port": address}}}) as r:
            await begin_round(r)
            await r.deal(shoe, "Ts 9d Th 8c")
            assert not (await finish_round(r)).irregularities


@pytest.mark.parametrize("lost", ["reads", "answers"])
async def test_the_agent_is_cut_off_before_it_hears_that_a_card_was_stored(tmp_path, shoe, lost):
    async with (
        rig(tmp_path, tables=BY_AGENT) as r,
        wire_to(r.service.address) as wire,
        agent_of(shoe, tmp_path, wire.address) as agent,
    ):
        await begin_round(r)
        await until(lambda: agent.waiting == 0)
        wire.loses.add(lost)
        await draw(shoe, "Ts")
        await seen(r, lambda state: state.shoe.drawn == (lost == "answers"))
        assert agent.waiting == 1
        wire.cut()
        await draw(shoe, "9d Th 8c")
        assert not (await finish_round(r)).irregularities


@pytest.mark.parametrize("lost", ["reads", "answers"])
async def test_the_agent_is_killed_before_it_hears_that_a_card_was_stored(tmp_path, shoe, lost):
    async with rig(tmp_path, tables=BY_AGENT) as r, wire_to(r.service.address) as wire:
        with agent_process(shoe, tmp_path, wire.address):
            await begin_round(r)
            wire.loses.add(lost)
            await draw(shoe, "Ts")
            await seen(r, lambda state: state.shoe.drawn == (lost == "answers"))
        await seen(r, lambda state: not state.reader_up)
        with agent_process(shoe, tmp_path, r.service.address) as process:
            await resume_after_gap(r)
            assert (await r.state()).shoe.drawn == 1
            await draw(shoe, "9d Th 8c")
            await finish_round(r)
            process.send_signal(signal.SIGTERM)
            assert await asyncio.to_thread(process.wait, PATIENCE_S) == 0


async def test_with_an_agent_a_restart_of_the_service_needs_no_halt(tmp_path, shoe):
    old, new = (f"127.0.0.1:{free_port()}" for _ in range(2))
    async with agent_of(shoe, tmp_path, old, new):
        async with rig(tmp_path, tables=BY_AGENT, listen=old) as r:
            await begin_round(r)
            await r.deal(shoe, "Ts")
        await draw(shoe, "9d Th")
        async with rig(tmp_path, tables=BY_AGENT, listen=new) as r:
            await draw(shoe, "8c")
            assert not (await finish_round(r)).irregularities


async def test_a_new_agent_displaces_the_old_one(tmp_path, shoe):
    async with rig(tmp_path, tables=BY_AGENT) as r, agent_of(shoe, tmp_path, r.service.address) as old:
        await begin_round(r)
        await r.deal(shoe, "Ts 9d")
        with EmulatedReader("ssi") as spare:
            async with agent_of(spare, tmp_path / "spare", r.service.address) as new:
                with pytest.raises(CutcardError, match="another agent"):
                    await old.wait()
                await until(lambda: new.waiting == 0)
                await resume_after_gap(r)
                await draw(spare, "Th 8c")
                await finish_round(r)


@pytest.mark.parametrize(("table", "message"), [("nowhere", "nowhere"), (TABLE, "agent")])
async def test_an_agent_for_the_wrong_table_says_so(tmp_path, shoe, table, message):
    async with rig(tmp_path) as r, agent_of(shoe, tmp_path, r.service.address, table=table) as agent:
        with pytest.raises(CutcardError, match=f": .*{message}"):
            await agent.wait()
