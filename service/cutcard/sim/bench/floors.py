"""What the libraries cost with no cutcard in the way. Run as a module, this is the echo server."""

import asyncio
import os
import sqlite3
import statistics
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import grpc
import uvloop

from cutcard.journal.sqlite.store import WRITER_SETTINGS

# A quiet table's cards, and the floors that they are held to, all come this far apart: an idle core is
# slower to wake than a busy one.
QUIET_PAUSE_S = 0.01
_METHOD = "/bench.Echo/Echo"
_PAYLOAD = os.urandom(200)


@dataclass(frozen=True, slots=True)
class Floors:
    # One to a message, with as many in flight as the stream will take.
    echo_messages_per_second: int
    round_trip_ms: float
    commit_ms: float
    # The same two with no pause between one and the next.
    busy_round_trip_ms: float
    busy_commit_ms: float


async def measure_floors(directory: Path, seconds: float) -> Floors:
    async with open_echo() as call:
        quiet_ms, busy_ms = [await round_trip_ms(call, seconds, pause_s) for pause_s in (QUIET_PAUSE_S, 0)]
        rate = await _messages_per_second(call, seconds)
    commits_ms = [commit_ms(directory, seconds, pause_s) for pause_s in (QUIET_PAUSE_S, 0)]
    return Floors(rate, quiet_ms, commits_ms[0], busy_ms, commits_ms[1])


@asynccontextmanager
async def open_echo() -> AsyncIterator[Any]:
    """A stream to an echo server in another process."""
    server = await asyncio.create_subprocess_exec(
        sys.executable, "-m", __name__, stdout=asyncio.subprocess.PIPE
    )
    try:
        assert server.stdout
        port = int(await server.stdout.readline())
        async with grpc.aio.insecure_channel(f"127.0.0.1:{port}", [("grpc.enable_http_proxy", 0)]) as channel:
            yield channel.stream_stream(_METHOD)()
    finally:
        server.kill()
        await server.wait()


async def round_trip_ms(call: Any, seconds: float, pause_s: float) -> float:
    times_s, end_s = list[float](), time.monotonic() + seconds
    while (sent_s := time.monotonic()) < end_s or not times_s:
        await call.write(_PAYLOAD)
        await call.read()
        times_s.append(time.monotonic() - sent_s)
        await asyncio.sleep(pause_s)
    return round(statistics.median(times_s) * 1000, 3)


async def _messages_per_second(call: Any, seconds: float) -> int:
    async def write() -> None:
        while time.monotonic() < start_s + seconds:
            await call.write(_PAYLOAD)
        await call.done_writing()

    start_s, echoed = time.monotonic(), 0
    writing = asyncio.create_task(write())
    while isinstance(await call.read(), bytes):
        echoed += 1
    await writing
    return round(echoed / (time.monotonic() - start_s))


def commit_ms(directory: Path, seconds: float, pause_s: float) -> float:
    with closing(sqlite3.connect(directory / "floor.db", isolation_level=None)) as database:
        for setting in ("journal_mode = WAL", *WRITER_SETTINGS):
            database.execute(f"PRAGMA {setting}").fetchall()
        database.execute("CREATE TABLE IF NOT EXISTS records (record BLOB)")
        times_s, end_s = list[float](), time.monotonic() + seconds
        while (start_s := time.monotonic()) < end_s or not times_s:
            database.execute("INSERT INTO records VALUES (?)", [_PAYLOAD])
            times_s.append(time.monotonic() - start_s)
            time.sleep(pause_s)
    return round(statistics.median(times_s) * 1000, 3)


async def _serve_echo() -> None:
    async def echo(_: AsyncIterator[bytes], context: Any) -> None:
        while isinstance(message := await context.read(), bytes):
            await context.write(message)

    _, service, method = _METHOD.split("/")
    handler = grpc.method_handlers_generic_handler(
        service, {method: grpc.stream_stream_rpc_method_handler(echo)}
    )
    server = grpc.aio.server(handlers=[handler])
    port = server.add_insecure_port("127.0.0.1:0")
    await server.start()
    print(port, flush=True)
    await server.wait_for_termination()


if __name__ == "__main__":
    uvloop.run(_serve_echo())
