"""The options that the audit commands share."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from datetime import tzinfo
from typing import Any

import click

from cutcard.audit.times import parse_time, parse_zone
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
