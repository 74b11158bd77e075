"""The one way to start the service, for `serve`, the demo, the campaign, `play --wire` and the tests."""

import asyncio
from collections.abc import AsyncIterator, Coroutine, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any, TypeVar

import uvloop

from cutcard.api.rpc import Rpc
from cutcard.api.server import NO_PORTS, Service
from cutcard.config.service import OFF, Config
from cutcard.console.server import Console
from cutcard.console.tls import renewing_context
from cutcard.runtime.ops.tuning import tune_process

T = TypeVar("T")


def run(main: Coroutine[Any, Any, T]) -> T:
    """As `asyncio.run`, on the service's own kind of loop."""
    with asyncio.Runner(loop_factory=new_event_loop) as runner:
        return runner.run(main)


def new_event_loop() -> asyncio.AbstractEventLoop:
    """It tunes the process too, so that no service runs without that."""
    tune_process()
    return uvloop.new_event_loop()


@asynccontextmanager
async def start_service(
    config: Config, extra: Sequence[Rpc] = (), ports: Mapping[str, str] = NO_PORTS
) -> AsyncIterator[Service]:
    """With its console. `extra` are further RPCs, and `ports` gives each emulated table its emulator."""
    async with AsyncExitStack() as stack:
        service = await stack.enter_async_context(Service(config, extra, ports))
        if config.http != OFF:
            service.console_url = (await stack.enter_async_context(console_for(service, config.http))).url
        yield service


def console_for(service: Service, address: str) -> Console:
    config = service.config
    tls = renewing_context(lambda: service.config.security) if config.security.cert else None
    digits = config.currencies
    return Console(
        address,
        service.private_address,
        tls,
        config.security.tokens,
        config.http_hosts,
        digits,
        lambda: service.config.languages,
    )
