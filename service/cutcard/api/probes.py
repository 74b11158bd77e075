"""The HTTP port for operations: /metrics, /healthz and /readyz."""

import asyncio
import copy
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web
from prometheus_client import CollectorRegistry, Metric, generate_latest
from prometheus_client.registry import Collector

from cutcard.errors import CutcardError
from cutcard.runtime.node import Node
from cutcard.text import host_port, join_host_port

_METRICS_TYPE = "text/plain; version=0.0.4; charset=utf-8"
_SAMPLES_IN_A_SLICE = 100
# A slice takes about a millisecond, and a nearly full event loop has a fifth of its time to spare.
_BETWEEN_SLICES_S = 0.005


class _Slice(Collector):
    def __init__(self, family: Metric, start: int) -> None:
        self._family = copy.copy(family)
        self._family.samples = family.samples[start : start + _SAMPLES_IN_A_SLICE]

    def collect(self) -> list[Metric]:
        return [self._family]


async def exposition(registry: CollectorRegistry) -> bytes:
    """Made a slice at a time: with a thousand tables, all at once would hold up cards, even on a thread."""
    parts = []
    for family in registry.collect():
        parts.append(generate_latest(_Slice(family, 0)))
        for start in range(_SAMPLES_IN_A_SLICE, len(family.samples), _SAMPLES_IN_A_SLICE):
            await asyncio.sleep(_BETWEEN_SLICES_S)
            # The family's HELP and TYPE lines have been written.
            parts.append(generate_latest(_Slice(family, start)).split(b"\n", 2)[2])
    return b"".join(parts)


@asynccontextmanager
async def serve_probes(node: Node, address: str) -> AsyncIterator[str]:
    """Gives the address that it listens on."""
    one_at_a_time = asyncio.Lock()

    async def metrics(_: web.Request) -> web.Response:
        async with one_at_a_time:
            body = await exposition(node.registry)
        return web.Response(body=body, headers={"Content-Type": _METRICS_TYPE})

    async def alive(_: web.Request) -> web.Response:
        return web.Response(text="alive\n")

    async def ready(_: web.Request) -> web.Response:
        if node.ready:
            damage = node.hosted.damage
            stopped = "".join(f"table {table} is stopped, since {why}\n" for table, why in damage.items())
            # Callers are sent only to a node that is ready, and the other tables need them.
            if damage and node.tables() <= damage.keys():
                return web.Response(status=503, text=stopped)
            return web.Response(text=f"ready\n{stopped}")
        return web.Response(
            status=503, text="starting or stopping\n" if node.store_up else "the store is away\n"
        )

    app = web.Application()
    app.add_routes([web.get("/metrics", metrics), web.get("/healthz", alive), web.get("/readyz", ready)])
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        host, port = host_port(address)
        try:
            await web.TCPSite(runner, host, port).start()
        except (OSError, UnicodeError) as error:
            raise cannot_listen("metrics", address, error) from None
        yield join_host_port(host, runner.addresses[0][1])
    finally:
        await runner.cleanup()


def cannot_listen(key: str, address: str, error: OSError | UnicodeError) -> CutcardError:
    why: str | None = "that is not a host's name"
    if isinstance(error, OSError):
        # asyncio wraps the system's words in its own, and a failed look-up of a name has a negative number.
        why = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
    return CutcardError(
        f"cannot listen on {address} ({why}): choose another with --{key} or `{key}` in the config"
    )
