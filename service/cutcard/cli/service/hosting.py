"""What `serve` and `demo` share: their address flags, and stopping on a signal."""

import asyncio
import signal
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import TypeVar

import click

from cutcard.config.service import OFF
from cutcard.errors import CutcardError
from cutcard.text import host_port

T = TypeVar("T")

_PURPOSES = {
    "listen": "The gRPC API. Default: 127.0.0.1:50051. Port 0 picks a free one.",
    "metrics": "Prometheus metrics and health checks, or 'off'. Default: 127.0.0.1:9464.",
    "http": "The web console, or 'off'. Default: 127.0.0.1:8080.",
}


def address_options(command: Callable[..., T]) -> Callable[..., T]:
    """Adds --listen, --metrics and --http, each None unless it is given, and --insecure."""
    click.option("--insecure", is_flag=True, help="Allow addresses beyond loopback without TLS and tokens.")(
        command
    )
    for name, purpose in reversed(_PURPOSES.items()):
        click.option(f"--{name}", metavar="HOST:PORT", callback=_address, help=purpose)(command)
    return command


def _address(_: click.Context, option: click.Parameter, address: str | None) -> str | None:
    if address is None:
        return None
    if address.strip().lower() == OFF and option.name != "listen":
        return OFF
    try:
        host_port(address)
    except CutcardError as error:
        raise click.BadParameter(str(error)) from None
    return address.strip()


@asynccontextmanager
async def until_stopped() -> AsyncIterator[None]:
    """SIGINT or SIGTERM ends the block quietly. Later ones are ignored, so that the way out stays clean."""
    loop = asyncio.get_running_loop()
    inside = True

    def stop() -> None:
        if inside and not scope.expired():
            scope.reschedule(loop.time())

    try:
        async with asyncio.timeout(None) as scope:
            for number in (signal.SIGINT, signal.SIGTERM):
                loop.add_signal_handler(number, stop)
            yield
    except TimeoutError:
        if not scope.expired():
            raise
    finally:
        inside = False
