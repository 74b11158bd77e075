"""The series that the alerts rest on, from a real service."""

from cutcard.agent import Agent
from cutcard_drivers.emulator import EmulatedReader
from cutcard_drivers.port import PortSettings
from tests.rig import rig, until

PROGRESS = "cutcard_round_progress_timestamp_seconds{table=bj1}"
MONEY = ("stakes", "payouts", "seat_results", "stakes_squared", "round_net_squared")


async def money(service):
    samples = await service.metrics()
    return [samples[f"cutcard_{name}_total{{currency=EUR}}"] for name in MONEY]


async def progress(service):
    return (await service.metrics())[PROGRESS]


async def test_money_starts_at_zero_and_squares_the_net_of_the_whole_round(tmp_path):
    async with rig(tmp_path) as r:
        assert await money(r) == [0] * 5
        await r.open_table()
        await r.bet(1, 1000, "p1")
        await r.bet(2, 300, "p2")
        await r.act("close_betting")
        await r.deal(r.reader, "Ts Td 9d Kh 6c 8c")
        await r.decide("stand", "p1")
        await r.decide("stand", "p2")
        await r.act("reveal")
        await r.act("end")
        assert await money(r) == [1300, 2000, 2, 1000**2 + 300**2, 700**2]
    async with rig(tmp_path) as r:
        assert await money(r) == [0] * 5


async def test_a_stalled_round_still_shows_after_a_restart(tmp_path):
    # Unlike a port's table, an agent's is not halted by the restart.
    defaults = {"reader": {"agent": True}}
    with EmulatedReader("beetek") as reader:
        port = PortSettings("beetek", reader.address)
        async with (
            rig(tmp_path, defaults=defaults) as r,
            Agent("bj1", port, tmp_path / "spool", [r.service.address], None, None) as agent,
        ):
            await until(lambda: agent.connected.is_set() and agent.waiting == 0, "the agent")
            await r.open_table()
            assert await progress(r) == 0
            await r.bet()
            await r.act("close_betting")
            before = await progress(r)
    async with rig(tmp_path, defaults=defaults) as r:
        assert await progress(r) > before > 0
