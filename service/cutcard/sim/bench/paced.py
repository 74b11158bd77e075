"""Many tables at studio pace, each with its own agent's connection and its own subscriber."""

import asyncio
import random
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from cutcard import v1 as pb
from cutcard.errors import CutcardError
from cutcard.journal.opening import open_store
from cutcard.sim.bench.figures import CONFIG, TABLE_DEFAULTS, Figures, latencies, usage
from cutcard.sim.bench.load import INPUTS_IN_A_ROUND, LoadDriver, make_tokens, open_load
from cutcard.sim.process import ServeProcess
from cutcard.sim.studio.remote import Access
from cutcard.v1.table_service_pb2_grpc import TableServiceStub

ROUNDS_PER_HOUR = 50
_STEP_S = 3600 / ROUNDS_PER_HOUR / INPUTS_IN_A_ROUND
_STUDIO_P99_MS, _CLUSTER_P99_MS, _TARGET_MB, _TAKEOVER_S = 25, 50, 500, 5
_POLL_S = 0.1
_WARMING_AT_ONCE = 50
_SCRAPE_S = 15.0


def agent_tables(location: str, count: int, node: str = "bench") -> tuple[str, list[str]]:
    """A config file, and its tables."""
    tables = [f"t{number}" for number in range(1, count + 1)]
    security = "security = { tokens = true, calls_per_second = 1_000_000, max_streams = 100_000 }"
    head = f'{CONFIG}data = "{location}"\nnode.name = "{node}"\n{security}\n'
    sections = "".join(f"[tables.{table}]\n" for table in tables)
    return f"{head}{TABLE_DEFAULTS}reader.agent = true\n{sections}", tables


async def one_node(directory: Path, count: int, seconds: float) -> Figures:
    config, tables = agent_tables("data", count)
    tokens = make_tokens(str(directory / "data"))
    with ServeProcess(config, directory) as service:
        await service.start()
        return await _measure([service], tokens, tables, seconds, _STUDIO_P99_MS)


async def two_nodes(directory: Path, database: str, count: int, seconds: float) -> Figures:
    with closing(open_store(database, write=True, simulated=True)) as store:
        if store.tables():
            raise CutcardError("--postgres must name an empty database")
    tokens, (_, tables) = make_tokens(database), agent_tables(database, count)
    with ExitStack() as stack:
        nodes = [
            stack.enter_context(ServeProcess(agent_tables(database, count, name)[0], directory, name))
            for name in ("north", "south")
        ]
        await asyncio.gather(*(node.start() for node in nodes))
        north, south = nodes
        # Until the second node has been handed its share.
        seen, since_s = list[list[str]](), time.monotonic()
        while sum(map(len, seen)) < count or time.monotonic() < since_s + 5:
            await asyncio.sleep(_POLL_S)
            if (now := [await _run_by(node, tokens, tables) for node in nodes]) != seen:
                seen, since_s = now, time.monotonic()
        figures = await _measure(nodes, tokens, tables, seconds, _CLUSTER_P99_MS)
        north.kill()
        killed_s = time.monotonic()
        while len(await _run_by(south, tokens, tables)) < count:
            await asyncio.sleep(_POLL_S)
        takeover_s = time.monotonic() - killed_s
    return figures | {
        "target": f"{figures['target']}, and a takeover in {_TAKEOVER_S} s",
        "met": bool(figures["met"]) and takeover_s <= _TAKEOVER_S,
        "tables_taken_over": len(seen[0]),
        "takeover_s": round(takeover_s, 1),
    }


async def _measure(
    nodes: Sequence[ServeProcess], tokens: dict[str, str], tables: list[str], seconds: float, p99_ms: int
) -> Figures:
    heading: Figures = {
        "tables": len(tables),
        "target": f"p99 under {p99_ms} ms, in under {_TARGET_MB} MB",
    }
    samples_s: list[float] = []

    def on_card(driver: LoadDriver, due_s: float) -> None:
        samples_s.append(driver.arrived_s - due_s)

    try:
        async with open_load(tokens) as load:
            for node in nodes:
                await load.add(
                    node.address, await _run_by(node, tokens, tables), feeds=True, one_stream=False
                )
            await spread_over_the_round(load.drivers)
            before = [await asyncio.to_thread(usage, node) for node in nodes]
            start_s, own_cpu_s = time.monotonic(), time.process_time()
            scraping = asyncio.create_task(_scrape(nodes))
            await asyncio.gather(*(keep_pace(driver, start_s, seconds, on_card) for driver in load.drivers))
            scraping.cancel()
            elapsed_s, own_cpu_s = time.monotonic() - start_s, time.process_time() - own_cpu_s
            after = [await asyncio.to_thread(usage, node) for node in nodes]
    except CutcardError as error:
        return heading | {"met": False, "failure": str(error)}
    found, memory_mb = latencies(samples_s), max(used.memory_mb for used in after)
    spent = list(zip(before, after, strict=True))
    return heading | {
        "met": found["p99_ms"] < p99_ms and memory_mb < _TARGET_MB,
        **found,
        "memory_mb": memory_mb,
        "cards": len(samples_s),
        "inputs_per_second": round(sum(b.records - a.records for a, b in spent) / elapsed_s),
        "service_cpu_percent": round(sum(b.cpu_s - a.cpu_s for a, b in spent) / elapsed_s * 100),
        "load_cpu_percent": round(own_cpu_s / elapsed_s * 100),
    }


async def _run_by(node: ServeProcess, tokens: dict[str, str], tables: list[str]) -> list[str]:
    """As a client or an agent would learn it."""
    async with Access([node.address], tokens).client("gateway") as client:
        request = pb.LocateTablesRequest(tables=tables)
        here = await client.call(lambda channel: TableServiceStub(channel).LocateTables, request)
    return list(here.tables)


async def spread_over_the_round(drivers: list[LoadDriver]) -> None:
    turns = asyncio.Semaphore(_WARMING_AT_ONCE)

    async def warm(driver: LoadDriver) -> None:
        async with turns:
            for _ in range(3 + random.Random(driver.view.table).randrange(int(INPUTS_IN_A_ROUND))):
                await driver.step()

    await asyncio.gather(*map(warm, drivers))


async def keep_pace(
    driver: LoadDriver, start_s: float, seconds: float, on_card: Callable[[LoadDriver, float], None]
) -> None:
    """A card's latency runs from when it was due, so a stall counts against every card that it held up."""
    due_s = start_s + 0.1 + random.Random(driver.view.table).random() * _STEP_S
    while due_s < start_s + seconds:
        await asyncio.sleep(due_s - time.monotonic())
        if await driver.step():
            on_card(driver, due_s)
        due_s += _STEP_S


async def _scrape(nodes: Sequence[ServeProcess]) -> None:
    """As Prometheus would: it is part of a node's work."""
    while True:
        await asyncio.sleep(_SCRAPE_S)
        for node in nodes:
            await asyncio.to_thread(usage, node)
