"""`cutcard reader emulate`: an emulated reader, worked by hand or by the clock."""

import random
import re
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import fields
from pathlib import Path

import click

from cutcard.cli.readers.listening import tell
from cutcard.cli.readers.options import Seconds, protocol_argument
from cutcard.errors import CutcardError
from cutcard.text import host_port, printable
from cutcard_drivers import DriverError
from cutcard_drivers.emulator import EmulatedReader, Faults
from cutcard_drivers.emulator.prompt import WORDS, obey
from cutcard_drivers.shoe import MAX_DECKS, Shoe

_MAX_TYPED_BYTES = 65536
_POLL_S = 0.2
_FAULTS = [field.name for field in fields(Faults)]


def _faults(given: tuple[str, ...]) -> Faults:
    rates = {}
    for text in given:
        name, _, rate = text.lower().replace("-", "_").partition("=")
        if name not in _FAULTS or not re.fullmatch(r"\d*\.?\d+", rate):
            raise CutcardError(
                f"{text[:40]!r} is not a fault: write NAME=RATE, as in noise=0.1, "
                f"with one of {', '.join(_FAULTS)}"
            )
        rates[name] = float(rate)
    return Faults(**rates)


def _typed_words() -> Iterator[str]:
    while line := sys.stdin.buffer.readline(_MAX_TYPED_BYTES):
        words = line.decode("utf-8-sig", errors="replace").replace(",", " ").split()
        yield from words or (["draw"] if sys.stdin.isatty() else [])


def _timed_draws(every_s: float) -> Iterator[str]:
    while True:
        yield "draw"
        time.sleep(every_s)


@click.command()
@protocol_argument
@click.option(
    "--card-table", type=click.Path(path_type=Path, dir_okay=False), help="For rfid: the tags to send."
)
@click.option("--link", type=click.Path(path_type=Path), help="The path to give the pseudo-terminal.")
@click.option(
    "--tcp", metavar="HOST:PORT", help="Listen like a device server, in place of a pseudo-terminal."
)
@click.option("--every", type=Seconds(0, 3600), help="Draw from the shoe at this pace, in place of typing.")
@click.option("--decks", type=click.IntRange(1, MAX_DECKS), default=8, show_default=True, help="In the shoe.")
@click.option("--seed", type=int, help="Repeats a shuffle and its faults. Default: a new one.")
@click.option(
    "--fault",
    metavar="NAME=RATE",
    multiple=True,
    help=f"The chance, for each read, of: {', '.join(_FAULTS)}.",
)
def emulate(
    protocol: str,
    card_table: Path | None,
    link: Path | None,
    tcp: str | None,
    every: float | None,
    decks: int,
    seed: int | None,
    fault: tuple[str, ...],
) -> None:
    """Run an emulated reader until Ctrl-C. The first line printed is its PORT.

    Type cards (As 10d), or draw, misread, cut, unplug or replug. Enter alone draws from a shuffled shoe.
    With rfid, again brings the very first card out again.

    \b
    Examples:
      cutcard reader emulate beetek --link /tmp/shoe
      cutcard reader emulate ssi --tcp 127.0.0.1:4001 --every 2 --fault bad_checksums=0.1
    """
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    seed = random.randrange(10**6) if seed is None else seed
    typed_by_hand = every is None and sys.stdin.isatty()
    shoe, endpoint = Shoe(decks, seed), host_port(tcp) if tcp else None
    with (
        suppress(KeyboardInterrupt),
        EmulatedReader(
            protocol, seed=seed, faults=_faults(fault), link=link, tcp=endpoint, card_table=card_table
        ) as reader,
    ):
        click.echo(printable(reader.address))
        tell(f"Seed {seed}." + (f" Type {WORDS}." if every is None else ""))
        for word in _typed_words() if every is None else _timed_draws(every):
            try:
                click.echo(obey(word, reader, shoe))
            except DriverError as error:
                tell(f"error: {error}")
            # The first read waits for a host, and those after it must not pile up meanwhile.
            while not (typed_by_hand or reader.wait_until_sent(_POLL_S)):
                pass
        # Closing a pseudo-terminal would discard what the host has not read, and look like an unplugging.
        tell("The input has ended. The reader stays plugged in until Ctrl-C.")
        while True:
            time.sleep(_POLL_S)
