"""`cutcard reader`: the installer's tools."""

import json
import time
from pathlib import Path
from typing import BinaryIO

import click

from cutcard.cli.readers.decks import check_deck, enrol
from cutcard.cli.readers.emulate import emulate
from cutcard.cli.readers.listening import listen, tell
from cutcard.cli.readers.options import card_table_option, framing_options, port_arguments, protocol_argument
from cutcard.cli.readers.private_file import new_private_file
from cutcard.text import printable
from cutcard_drivers import DriverError
from cutcard_drivers.events import Kind, ReaderEvent
from cutcard_drivers.framing import Framing
from cutcard_drivers.installing.diagnosis import Diagnosis
from cutcard_drivers.installing.discovery import find_ports
from cutcard_drivers.port import PortSettings, make_codec
from cutcard_drivers.registry import lookup, protocols

_CHUNK_BYTES = 65536


def _as_json(event: ReaderEvent) -> str:
    line = {"event": event.kind.value, "card": event.card, "detail": event.detail}
    return json.dumps({key: value for key, value in line.items() if value})


@click.group("reader", commands=[check_deck, emulate, enrol])
def command() -> None:
    """Find, test and emulate card readers.

    PROTOCOL is angel, barcode, beetek, rfid, ssi, or one that another package adds. PORT is a device path,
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
    for event in listen(settings, "Draw a card; Ctrl-C stops."):
        if isinstance(event, ReaderEvent):
            raw = "" if event.kind is Kind.CARD or not any(event.raw) else f"  {repr(event.raw[:48])[1:]}"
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
    cards = 0
    with new_private_file(file) as out:
        for heard in listen(settings, "Ctrl-C stops."):
            if isinstance(heard, bytes):
                out.write(heard)
            else:
                cards += heard.kind is Kind.CARD
        tell(f"Saved {out.tell():,} bytes in {file}. Cards among them: {cards:,}.")


@command.command()
@protocol_argument
@click.argument("file", type=click.File("rb"))
@card_table_option
@framing_options
def decode(protocol: str, file: BinaryIO, card_table: Path | None, framing: Framing) -> None:
    """Print one line of JSON for each event in a capture. FILE may be -.

    \b
    Example:
      cutcard reader decode angel shoe.bin
    """
    codec = make_codec(protocol, card_table, framing)
    diagnosis = Diagnosis(protocol, codec)

    def show(events: list[ReaderEvent]) -> None:
        for event in events:
            diagnosis.take_event(event)
            click.echo(_as_json(event))

    while data := file.read(_CHUNK_BYTES):
        diagnosis.take_bytes(data)
        show(codec.feed(data))
    show(codec.flush())
    if hint := diagnosis.hint():
        tell(f"hint: {hint}")
