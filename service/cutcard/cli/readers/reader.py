"""`cutcard reader`: the installer's tools, and an emulated reader."""

import functools
import json
import math
import os
import random
import re
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import click

from cutcard.errors import CutcardError
from cutcard.text import host_port, printable
from cutcard_drivers import DriverError
from cutcard_drivers.deck_check import DeckCheck
from cutcard_drivers.diagnosis import Diagnosis
from cutcard_drivers.discovery import find_ports
from cutcard_drivers.emulator import EmulatedReader, Faults
from cutcard_drivers.emulator.prompt import WORDS, obey
from cutcard_drivers.events import Kind, ReaderEvent
from cutcard_drivers.listening import Listener
from cutcard_drivers.port import PortSettings, make_codec
from cutcard_drivers.registry import lookup, protocols
from cutcard_drivers.shoe import MAX_DECKS, Shoe

T = TypeVar("T")

_CHUNK_BYTES = 65536
_MAX_TYPED_BYTES = 65536
_POLL_S = 0.2
_FAULTS = [field.name for field in fields(Faults)]


class _Seconds(click.FloatRange):
    name = "seconds"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        seconds: float = super().convert(value, param, ctx)
        if math.isnan(seconds):
            self.fail("nan is not a time", param, ctx)
        return seconds


_protocol = click.argument("protocol", type=str.lower)
_card_table = click.option(
    "--card-table",
    type=click.Path(path_type=Path, dir_okay=False),
    help="A CSV file of code and card, for barcode and ssi.",
)


def port_arguments(command: Callable[..., T]) -> Callable[..., T]:
    """Adds PROTOCOL, PORT and their options to a command, which gets them as one argument, `settings`."""

    @_protocol
    @click.argument("port")
    @click.option("--baud", type=int, help="The line's speed. Default: the protocol's usual one.")
    @_card_table
    @functools.wraps(command)
    def with_port(*, protocol: str, port: str, baud: int | None, card_table: Path | None, **others: Any) -> T:
        return command(settings=PortSettings(protocol, port, baud, card_table), **others)

    return with_port


def _tell(text: str) -> None:
    click.echo(printable(text), err=True)


def _as_json(event: ReaderEvent) -> str:
    line = {"event": event.kind.value, "card": event.card, "detail": event.detail}
    return json.dumps({key: value for key, value in line.items() if value})


def _listen(settings: PortSettings, prompt: str, idle_s: float = math.inf) -> Iterator[ReaderEvent | bytes]:
    """What the reader sends, with a hint on the way if it makes no sense."""
    diagnosis, told = Diagnosis(settings.protocol), {""}
    listener = Listener(settings, _tell)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: listener.stop())
    with listener:
        _tell(f"Listening on {settings.address}. {prompt}")
        for heard in listener.hear(idle_s):
            yield heard
            if isinstance(heard, bytes):
                diagnosis.take_bytes(heard)
            else:
                diagnosis.take_event(heard)
            if (hint := diagnosis.hint()) not in told:
                told.add(hint)
                _tell(f"hint: {hint}")


@click.group("reader")
def command() -> None:
    """Find, test and emulate card readers.

    PROTOCOL is angel, barcode, beetek, ssi, or one that another package adds. PORT is a device path,
    usb:SERIALNUMBER, socket://HOST:PORT or rfc2217://HOST:PORT. A port that is in service is refused.
    """


@command.command("list")
def list_ports() -> None:
    """List this computer's serial ports, and the protocols."""
    ports = find_ports()
    click.echo("Ports:" if ports else "No serial port was found.")
    width = max((len(port.address) for port in ports), default=0)
    for port in ports:
        device = "" if port.device == port.address else f"now {port.device}"
        click.echo(printable(f"  {port.address:{width}}  {port.description} {device}").rstrip())
    click.echo("Protocols:")
    for name in protocols():
        try:
            driver = lookup(name)
            click.echo(printable(f"  {name:10}{driver.baud:>6} baud  {driver.title}"))
        except DriverError as error:
            click.echo(printable(f"  {name:10}{error}"))


@command.command()
@port_arguments
def watch(settings: PortSettings) -> None:
    """Show what a reader reports, until Ctrl-C.

    \b
    Example:
      cutcard reader watch beetek /dev/ttyUSB0
    """
    for event in _listen(settings, "Draw a card; Ctrl-C stops."):
        if isinstance(event, ReaderEvent):
            raw = "" if event.kind is Kind.CARD or not event.raw else f"  {repr(event.raw[:48])[1:]}"
            said = f"{time.strftime('%H:%M:%S')}  {event.kind:8}  {event.card or event.detail}{raw}"
            click.echo(printable(said.rstrip()))


@command.command()
@port_arguments
@click.argument("file", type=click.Path(path_type=Path, dir_okay=False))
def capture(settings: PortSettings, file: Path) -> None:
    """Save a reader's raw bytes in a new FILE, until Ctrl-C.

    \b
    Example:
      cutcard reader capture angel /dev/ttyUSB0 shoe.bin
    """
    if os.path.lexists(file):
        raise CutcardError(f"{file} already exists: name a new file")
    cards = 0
    with open(file, "xb", buffering=0, opener=functools.partial(os.open, mode=0o600)) as out:
        try:
            for heard in _listen(settings, "Ctrl-C stops."):
                if isinstance(heard, bytes):
                    out.write(heard)
                else:
                    cards += heard.kind is Kind.CARD
        except DriverError:
            file.unlink()
            raise
        _tell(f"Saved {out.tell():,} bytes in {file}. Cards among them: {cards:,}.")


@command.command()
@_protocol
@click.argument("file", type=click.File("rb"))
@_card_table
def decode(protocol: str, file: BinaryIO, card_table: Path | None) -> None:
    """Print one line of JSON for each event in a capture. FILE may be -.

    \b
    Example:
      cutcard reader decode angel shoe.bin
    """
    codec, diagnosis = make_codec(protocol, card_table), Diagnosis(protocol)

    def show(events: list[ReaderEvent]) -> None:
        for event in events:
            diagnosis.take_event(event)
            click.echo(_as_json(event))

    while data := file.read(_CHUNK_BYTES):
        diagnosis.take_bytes(data)
        show(codec.feed(data))
    show(codec.flush())
    if hint := diagnosis.hint():
        _tell(f"hint: {hint}")


@command.command("check-deck")
@port_arguments
@click.option("--decks", type=click.IntRange(1, MAX_DECKS), default=1, show_default=True, help="Full decks.")
@click.option(
    "--idle",
    type=_Seconds(0.1, 3600),
    default=10,
    show_default=True,
    help="Finish when the reader has been silent for so long.",
)
def check_deck(settings: PortSettings, decks: int, idle: float) -> None:
    """Run cards through a reader, and name the missing and the extra ones.

    Exits 1 unless the decks are complete and every read was good.

    \b
    Example:
      cutcard reader check-deck beetek /dev/ttyUSB0 --decks 8
    """
    check = DeckCheck(decks)
    for event in _listen(settings, f"Draw every card, then wait {idle:g} s or press Ctrl-C.", idle):
        if isinstance(event, ReaderEvent):
            check.take(event)
            if event.kind in (Kind.MISREAD, Kind.GAP):
                _tell(f"{event.kind} after card {check.cards}: {event.detail}")
    click.echo(f"cards read: {check.cards} of {52 * decks}")
    click.echo(f"missing: {' '.join(check.missing) or 'none'}")
    click.echo(f"extra: {' '.join(check.extra) or 'none'}")
    click.echo(f"failed reads: {check.failed_reads}")
    sys.exit(1 if check.missing or check.extra or check.failed_reads else 0)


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


@command.command()
@_protocol
@click.option("--link", type=click.Path(path_type=Path), help="The path to give the pseudo-terminal.")
@click.option(
    "--tcp", metavar="HOST:PORT", help="Listen like a device server, in place of a pseudo-terminal."
)
@click.option("--every", type=_Seconds(0, 3600), help="Draw from the shoe at this pace, in place of typing.")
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
    link: Path | None,
    tcp: str | None,
    every: float | None,
    decks: int,
    seed: int | None,
    fault: tuple[str, ...],
) -> None:
    """Run an emulated reader until Ctrl-C. The first line printed is its PORT.

    Type cards (As 10d), or draw, misread, cut, unplug or replug. Enter alone draws from a shuffled shoe.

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
        EmulatedReader(protocol, seed=seed, faults=_faults(fault), link=link, tcp=endpoint) as reader,
    ):
        click.echo(printable(reader.address))
        _tell(f"Seed {seed}." + (f" Type {WORDS}." if every is None else ""))
        for word in _typed_words() if every is None else _timed_draws(every):
            try:
                click.echo(obey(word, reader, shoe))
            except DriverError as error:
                _tell(f"error: {error}")
            # The first read waits for a host, and those after it must not pile up meanwhile.
            while not (typed_by_hand or reader.wait_until_sent(_POLL_S)):
                pass
        # Closing a pseudo-terminal would discard what the host has not read, and look like an unplugging.
        _tell("The input has ended. The reader stays plugged in until Ctrl-C.")
        while True:
            time.sleep(_POLL_S)
