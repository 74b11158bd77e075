"""`cutcard serve`: runs the tables of a config file until it is told to stop."""

from __future__ import annotations

import asyncio
import secrets
import signal
from collections.abc import Callable
from contextlib import AsyncExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import structlog

from cutcard import launch
from cutcard.api.server import Service
from cutcard.cli.service.hosting import address_options, until_stopped
from cutcard.config.service import Config, load_config, parse_config
from cutcard.errors import CutcardError
from cutcard.runtime.ops.logs import configure_logging, fault
from cutcard_drivers import DriverError

if TYPE_CHECKING:
    from cutcard.sim.studio.house import House

# The timers leave a person time to type a command.
_WITHOUT_A_FILE = {
    "tables": {
        "bj1": {
            "reader": {"emulated": True},
            "timers": {
                "betting_ms": 10_000,
                "offers_ms": 60_000,
                "decision_ms": 120_000,
                "idle_seat_ms": 900_000,
            },
        }
    }
}
_DEALERS_PACE = 0.3

log = structlog.get_logger()


@click.command("serve")
@click.option(
    "--config", "path", type=click.Path(path_type=Path), metavar="FILE", help="The tables, in TOML."
)
@click.option(
    "--data", metavar="DIR", help="The journal's directory or PostgreSQL URL. Default: cutcard-data."
)
@address_options
@click.option(
    "--log-level",
    type=click.Choice(["debug", "info", "warning", "error"], case_sensitive=False),
    default="info",
    help="The least that is logged. Default: info.",
)
def command(path: Path | None, insecure: bool, log_level: str, **flags: Any) -> None:
    """Run tables until SIGTERM or Ctrl-C.

    With no file there is one table, bj1, with an emulated shoe and an automatic dealer: you have only
    to bet and decide. A flag overrides the file. SIGHUP reads the file again; a bad one changes nothing.

    \b
        cutcard serve
        cutcard serve --config /etc/cutcard/cutcard.toml
    """
    given = {name: value for name, value in flags.items() if value is not None}
    if given.get("data") == "":
        raise click.BadParameter("give a directory or a PostgreSQL URL", param_hint="--data")

    def read() -> Config:
        config = load_config(path) if path else parse_config(_WITHOUT_A_FILE, Path.cwd())
        security = replace(config.security, insecure=insecure or config.security.insecure)
        config = replace(config, security=security, **given)
        config.check()
        return config

    configure_logging(log_level)
    launch.run(_serve(read))


async def _serve(read: Callable[[], Config]) -> None:
    hung_up = asyncio.Event()
    asyncio.get_running_loop().add_signal_handler(signal.SIGHUP, hung_up.set)
    async with AsyncExitStack() as stack, until_stopped():
        config = read()
        house = None
        if config.simulated:
            # Imported here so that a service with real tables never loads the simulator.
            from cutcard.sim.studio.driver import Cast
            from cutcard.sim.studio.house import House
            from cutcard.sim.studio.opening import open_house

            house = House(Cast(seed=secrets.randbits(64), pace=_DEALERS_PACE))
            house.play()
            service = await stack.enter_async_context(open_house(house, config))
        else:
            service = await stack.enter_async_context(launch.start_service(config))
        log.info("serving", listen=service.address, metrics=service.metrics_address, http=service.console_url)
        service.failed.add_done_callback(lambda _: hung_up.set())
        while await hung_up.wait():
            hung_up.clear()
            if service.failed.done():
                await service.failed
            await _reload(service, house, read)
    log.info("stopped")


async def _reload(service: Service, house: House | None, read: Callable[[], Config]) -> None:
    refusal: dict[str, object] = {}
    try:
        config = await asyncio.to_thread(read)
        await service.reload(config, house.ports(config) if house else {})
    except (CutcardError, DriverError, OSError) as error:
        refusal = {"cause": str(error)}
    except Exception as error:
        # No file, however odd, may stop the tables.
        refusal = fault(error)
    if house:
        await house.staff(service)
    if refusal:
        log.error("reload_refused", **refusal)
    else:
        log.info("reloaded", tables=len(service.config.tables))
