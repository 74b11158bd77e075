"""`cutcard reader check-deck` and `enrol`: whole decks go through a reader."""

import sys
from dataclasses import replace
from pathlib import Path

import click

from cutcard.cli.readers.listening import listen, stopped_by_signals, tell
from cutcard.cli.readers.options import Seconds, port_arguments
from cutcard.cli.readers.private_file import new_private_file
from cutcard.errors import CutcardError
from cutcard.text import printable
from cutcard_drivers import tags
from cutcard_drivers.events import Kind, ReaderEvent
from cutcard_drivers.installing.deck_check import DeckCheck
from cutcard_drivers.installing.enrolment import ORDER, Enrolment
from cutcard_drivers.port import PortSettings
from cutcard_drivers.shoe import MAX_DECKS


@click.command("check-deck")
@port_arguments
@click.option(
    "--decks",
    type=click.IntRange(1, MAX_DECKS),
    help="Full decks. Default: 1, or for rfid the whole set in the card table.",
)
@click.option(
    "--idle",
    type=Seconds(0.1, 3600),
    default=10,
    show_default=True,
    help="Finish when the reader has had nothing new for so long.",
)
def check_deck(settings: PortSettings, decks: int | None, idle: float) -> None:
    """Run cards through a reader, and name the missing and the extra ones.

    Exits 1 unless the decks are complete and every read was good.

    \b
    Example:
      cutcard reader check-deck beetek /dev/ttyUSB0 --decks 8
    """
    check = DeckCheck(decks, _tags(settings))
    for event in listen(settings, f"Draw every card, then wait {idle:g} s or press Ctrl-C.", idle):
        if isinstance(event, ReaderEvent):
            check.take(event)
            if event.kind in (Kind.MISREAD, Kind.GAP):
                tell(f"{event.kind} after card {check.cards}: {event.detail}")
    click.echo(f"cards read: {check.cards} of {check.expected.total()}")
    click.echo(f"missing: {' '.join(check.missing) or 'none'}")
    for tag in check.missing_tags:
        click.echo(f"  {_named(tag)}")
    click.echo(f"extra: {' '.join(check.extra) or 'none'}")
    for tag in check.foreign_tags:
        click.echo(f"  {_named(tag)}")
    click.echo(f"failed reads: {check.failed_reads}")
    sys.exit(1 if check.missing or check.extra or check.failed_reads else 0)


@click.command()
@port_arguments
@click.argument("file", type=click.Path(path_type=Path, dir_okay=False))
@click.option("--decks", type=click.IntRange(1, MAX_DECKS), default=1, show_default=True, help="Full decks.")
@click.option(
    "--set", "card_set", default="", help="A name for these decks, which go into one shoe together."
)
def enrol(settings: PortSettings, file: Path, decks: int, card_set: str) -> None:
    """Make the card table for decks with RFID tags, in a new FILE.

    Pass the cards over the reader one at a time, deck by deck: ace to king of spades, then of hearts,
    diamonds and clubs. With --card-table, FILE also gets the sets that are in that table.

    \b
    Example:
      cutcard reader enrol rfid /dev/ttyUSB0 cards.csv --decks 8 --set blue
    """
    if settings.protocol != "rfid":
        raise CutcardError(
            f"only rfid cards are enrolled: a {settings.protocol[:40]} reader reports no tag's id"
        )
    enrolment = Enrolment(decks, card_set, settings.framing, _tags(settings))
    with new_private_file(file) as out:
        _hear_decks(replace(settings, card_table=None), enrolment)
        out.write(tags.as_csv(enrolment.table()).encode())
    click.echo(
        printable(f"Enrolled {enrolment.cards} cards in {file}. Keep it as secret as the order of a shoe.")
    )


def _hear_decks(settings: PortSettings, enrolment: Enrolment) -> None:
    with stopped_by_signals(settings) as listener:
        tell(f"Listening on {settings.address}. Pass each deck one card at a time: {ORDER}.")
        tell(f"next: {_named(enrolment.place(0))}")
        for heard in listener.hear():
            before = enrolment.cards
            for failed in enrolment.feed(heard) if isinstance(heard, bytes) else ():
                if failed.kind is Kind.MISREAD:
                    tell(f"not enrolled: {failed.detail}")
            if enrolment.cards == enrolment.wanted:
                return
            if enrolment.cards != before:
                tell(f"next: {_named(enrolment.place(enrolment.cards))}")
    raise CutcardError(f"only {enrolment.cards} of {enrolment.wanted} cards were read, so nothing was saved")


def _tags(settings: PortSettings) -> tags.TagTable:
    return tags.load(settings.card_table) if settings.card_table and settings.protocol == "rfid" else {}


def _named(tag: tags.Tag) -> str:
    parts = (("of deck {}", tag.deck), ("in set {}", tag.card_set), ("(line {} of the card table)", tag.line))
    return " ".join([tag.card, *(words.format(value) for words, value in parts if value)])
