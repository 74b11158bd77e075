"""The arguments that the `reader` commands and the agent share."""

import functools
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from cutcard_drivers.framing import Framing
from cutcard_drivers.port import PortSettings

T = TypeVar("T")


class Seconds(click.FloatRange):
    name = "seconds"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        seconds: float = super().convert(value, param, ctx)
        if math.isnan(seconds):
            self.fail("nan is not a time", param, ctx)
        return seconds


protocol_argument = click.argument("protocol", type=str.lower)
card_table_option = click.option(
    "--card-table",
    type=click.Path(path_type=Path, dir_okay=False),
    help="A CSV file of code and card, for barcode, rfid and ssi.",
)


def framing_options(command: Callable[..., T]) -> Callable[..., T]:
    """Adds the settings for a reader of lines to a command, which gets them as one argument, `framing`."""

    @click.option("--prefix", default="", help="Text before each code, to be dropped. For barcode and rfid.")
    @click.option("--ignore", multiple=True, help="A whole line that is not a read. It may be given again.")
    @click.option(
        "--repeat-ms",
        type=int,
        help="How long a code must be out of view to count again. Default: 500 for barcode, 3000 for rfid.",
    )
    @functools.wraps(command)
    def with_framing(*, prefix: str, ignore: tuple[str, ...], repeat_ms: int | None, **others: Any) -> T:
        return command(framing=Framing(prefix, ignore, repeat_ms), **others)

    return with_framing


def port_arguments(command: Callable[..., T]) -> Callable[..., T]:
    """Adds PROTOCOL, PORT and their options to a command, which gets them as one argument, `settings`."""

    @protocol_argument
    @click.argument("port")
    @click.option("--baud", type=int, help="The line's speed. Default: the protocol's usual one.")
    @click.option("--rtscts", is_flag=True, help="Use RTS/CTS flow control, which needs those two wires.")
    @card_table_option
    @framing_options
    @functools.wraps(command)
    def with_port(
        *,
        protocol: str,
        port: str,
        baud: int | None,
        rtscts: bool,
        card_table: Path | None,
        framing: Framing,
        **others: Any,
    ) -> T:
        return command(settings=PortSettings(protocol, port, baud, card_table, framing, rtscts), **others)

    return with_port
