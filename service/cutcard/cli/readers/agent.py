"""`cutcard agent`: serve a table's reader from the computer that it is plugged into."""

import asyncio
import signal
from pathlib import Path

import click
import structlog

from cutcard.agent import Agent
from cutcard.cli.connection import Connection, connection_options
from cutcard.cli.readers.options import port_arguments
from cutcard.runtime.ops.logs import configure_logging
from cutcard_drivers.port import PortSettings


@click.command("agent")
@click.argument("table")
@port_arguments
@click.option(
    "--spool",
    type=click.Path(path_type=Path, file_okay=False),
    default="cutcard-spool",
    show_default=True,
    help="Where reads wait until the service has stored them. Keep it on a disk, and private.",
)
@click.option(
    "--sealing-key",
    type=click.Path(path_type=Path, dir_okay=False),
    metavar="FILE",
    help="Encrypt the spool with this key, from `cutcard key create --sealing`. Give each agent its own.",
)
@connection_options
def command(
    table: str, settings: PortSettings, spool: Path, sealing_key: Path | None, connection: Connection
) -> None:
    """Send a reader's cards to a service on another computer.

    Each read is written to disk first, so cards drawn while the service is away arrive once and in order.
    In the service's config the table has `reader = { agent = true }`.

    \b
    Example:
      cutcard agent bj1 beetek /dev/ttyUSB0 --server pit.example:50051 --ca ca.pem --token-file bj1.token
    """
    configure_logging()
    if sealing_key is None:
        structlog.get_logger().warning("whoever can read the spool can read a hole card: give --sealing-key")

    async def run() -> None:
        agent = Agent(
            table,
            settings,
            spool,
            connection.addresses,
            connection.token,
            connection.tls,
            insecure=connection.insecure,
            sealing_key=sealing_key,
        )
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, agent.stop)
        async with agent:
            await agent.wait()

    asyncio.run(run())
