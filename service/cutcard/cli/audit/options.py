"""The options that the audit commands share."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from datetime import tzinfo
from pathlib import Path
from typing import Any

import click

from cutcard.audit.export.bundle import Selection
from cutcard.audit.times import parse_time, parse_zone
from cutcard.cli.terminal.output import say
from cutcard.config.operators import OPERATOR_NAME, UNNAMED
from cutcard.errors import CutcardError
from cutcard.journal.store import RoundQuery

DEFAULT_DATA = "cutcard-data"

data_option = click.option(
    "--data",
    default=DEFAULT_DATA,
    show_default=True,
    metavar="DIR|URL",
    help="The journal: a data directory or a postgresql:// URL.",
)
sealing_key_option = click.option(
    "--sealing-key",
    type=click.Path(path_type=Path, dir_okay=False),
    metavar="FILE",
    help="Opens the records of the shoes in use, if the config has `sealing_key`.",
)
out_option = click.option(
    "--out",
    required=True,
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="A new file. It is compressed if its name ends in .gz.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
zone_option = click.option(
    "--timezone",
    "zone",
    default="UTC",
    show_default=True,
    metavar="ZONE",
    callback=lambda context, option, name: parse_zone(name),
    help="For the times given and shown, such as Europe/Malta.",
)


def tell_left_out(what: str) -> None:
    say(f"warning: left out, since sealed until the shoe is retired: {what}. Give --sealing-key.", err=True)


def operator_option(help: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    def named(context: click.Context, option: click.Parameter, name: str | None) -> str:
        if name is not None and not OPERATOR_NAME.fullmatch(name.strip().lower()):
            raise click.BadParameter("write an operator's name, as in [operators.north]")
        if name is not None and name.strip().lower() == UNNAMED:
            raise click.BadParameter(f"only report and reconcile take {UNNAMED}: name an operator")
        return (name or "").strip().lower()

    return click.option("--operator", metavar="NAME", callback=named, help=help)


@dataclass(frozen=True, slots=True)
class Span:
    """The tables and the time that were asked for. `until_ms` is left out."""

    tables: tuple[str, ...]
    since_ms: int | None
    until_ms: int | None
    zone: tzinfo

    @property
    def query(self) -> RoundQuery:
        return RoundQuery(self.tables, since_ms=self.since_ms, until_ms=self.until_ms)


def span_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds --table, --since, --until and --timezone, and passes them on as `span`."""

    @click.option(
        "--table", "tables", multiple=True, metavar="TABLE", help="Only this table. May be repeated."
    )
    @click.option("--since", metavar="TIME", help="From this time on: 2026-03-01 or 2026-03-01T18:30.")
    @click.option(
        "--until", metavar="TIME", help="Up to this time, and not including it. A date is its start."
    )
    @zone_option
    @functools.wraps(command)
    def with_span(
        tables: tuple[str, ...], since: str | None, until: str | None, zone: tzinfo, **rest: Any
    ) -> None:
        since_ms, until_ms = (None if text is None else parse_time(text, zone) for text in (since, until))
        if since_ms is not None and until_ms is not None and until_ms <= since_ms:
            raise CutcardError(
                "--until must be after --since: for one whole day, give the next day as --until"
            )
        names = tuple(dict.fromkeys(table.strip().lower() for table in tables))
        command(span=Span(names, since_ms, until_ms, zone), **rest)

    return with_span


def selection_of(span: Span, round_id: str | None) -> Selection:
    selection = Selection(span.tables, span.since_ms, span.until_ms)
    if round_id is not None and (selection != Selection() or not round_id.strip()):
        raise click.UsageError("--round takes a round's id, and does not go with --table, --since or --until")
    return selection if round_id is None else Selection(round=round_id.strip().lower())
