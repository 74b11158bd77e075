"""Tables played as fast as they answer: the rate of durable inputs, and what sealing and history cost."""

import asyncio
import statistics
import time
from collections.abc import Callable
from contextlib import AsyncExitStack
from pathlib import Path

from cutcard.sim.bench.figures import Figures, usage
from cutcard.sim.bench.floors import Floors
from cutcard.sim.bench.load import Load, LoadDriver, make_tokens, open_load
from cutcard.sim.bench.paced import agent_tables
from cutcard.sim.process import ServeProcess

_BUSY_TABLES = 200
_HISTORY_TABLES = 10
_STARTS = 5
_TOLERANCE = 1.2
_TURNS = 12
_SEALING_PERCENT = 10


async def throughput(directory: Path, seconds: float, floors: Floors) -> Figures:
    config, tables = agent_tables("data", _BUSY_TABLES)
    tokens = make_tokens(str(directory / "data"))
    with ServeProcess(config, directory) as service:
        await service.start()
        async with open_load(tokens) as load:
            await load.add(service.address, tables, feeds=True, one_stream=True)
            before, start_s = usage(service), time.monotonic()
            await _play(load, lambda _: time.monotonic() < start_s + seconds)
            elapsed_s, after = time.monotonic() - start_s, usage(service)
    rate = (after.records - before.records) / elapsed_s
    return {
        "target": "at least half the bare echo's messages a second",
        "met": rate >= floors.echo_messages_per_second / 2,
        "inputs_per_second": round(rate),
        "times_the_echo": round(rate / floors.echo_messages_per_second, 2),
        "service_cpu_percent": round((after.cpu_s - before.cpu_s) / elapsed_s * 100),
    }


async def sealing(directory: Path, seconds: float) -> Figures:
    """Two services take short turns at the same load, since a machine's speed drifts by more than this."""
    async with AsyncExitStack() as stack:
        sides = []
        for name, setting in (("clear", ""), ("sealed", 'sealing_key = "sealing.key"')):
            config, tables = agent_tables(name, _BUSY_TABLES)
            tokens = make_tokens(str(directory / name))
            service = stack.enter_context(ServeProcess(setting + config, directory, name))
            await service.start()
            load = await stack.enter_async_context(open_load(tokens))
            await load.add(service.address, tables, feeds=True, one_stream=True)
            sides.append((service, load, usage(service)))
        spent_s = [0.0, 0.0]
        for turn in range(2 * _TURNS):
            # Neither always goes first.
            side = (0, 1, 1, 0)[turn % 4]
            start_s = time.monotonic()
            end_s = start_s + seconds / (2 * _TURNS)
            await _play(sides[side][1], lambda _, end_s=end_s: time.monotonic() < end_s)  # type: ignore[misc]
            spent_s[side] += time.monotonic() - start_s
        used = [(usage(service), before) for service, _, before in sides]
    inputs = [after.records - before.records for after, before in used]
    clear, sealed = (count / spent for count, spent in zip(inputs, spent_s, strict=True))
    cost_percent = (1 - sealed / clear) * 100
    return {
        "target": f"sealing costs under {_SEALING_PERCENT}% of throughput",
        "met": cost_percent < _SEALING_PERCENT,
        "inputs_per_second": [round(clear), round(sealed)],
        "cost_percent": round(cost_percent, 1),
        "cpu_per_input_us": [
            round((after.cpu_s - before.cpu_s) / count * 1e6)
            for (after, before), count in zip(used, inputs, strict=True)
        ],
    }


async def history(directory: Path, rounds: int) -> Figures:
    """One service plays `rounds` rounds, and another ten times as many. Then each is started again."""
    services, memory_mb = [], []
    for name, times in (("short", 1), ("long", 10)):
        config, tables = agent_tables(name, _HISTORY_TABLES)
        tokens, each = make_tokens(str(directory / name)), times * max(1, rounds // _HISTORY_TABLES)
        with ServeProcess(config, directory, name) as service:
            await service.start()
            async with open_load(tokens) as load:
                await load.add(service.address, tables, feeds=True, one_stream=True)
                await _play(load, lambda driver, each=each: driver.view.rounds_ended < each)  # type: ignore[misc]
            memory_mb.append(usage(service).memory_mb)
            await service.stop()
        services.append(service)
    starts_s: list[list[float]] = [[], []]
    for _ in range(_STARTS):
        for service, times_s in zip(services, starts_s, strict=True):
            with service:
                start_s = time.monotonic()
                await service.start()
                times_s.append(time.monotonic() - start_s)
    short_s, long_s = (round(statistics.median(times_s), 3) for times_s in starts_s)
    return {
        "target": "start-up and memory within 20% with ten times the history",
        "met": long_s <= short_s * _TOLERANCE and memory_mb[1] <= memory_mb[0] * _TOLERANCE,
        "rounds": [rounds, 10 * rounds],
        "start_up_s": [short_s, long_s],
        "memory_mb": memory_mb,
    }


async def _play(load: Load, going: Callable[[LoadDriver], bool]) -> None:
    async def play(driver: LoadDriver) -> None:
        while going(driver):
            await driver.burst()

    await asyncio.gather(*map(play, load.drivers))
