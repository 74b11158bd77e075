"""`cutcard audit software`."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import click

from cutcard.audit.records import readable
from cutcard.audit.rounds import require_tables
from cutcard.audit.software.runs import runs
from cutcard.audit.times import iso_time
from cutcard.cli.audit.options import Span, data_option, json_option, sealing_key_option, span_options
from cutcard.cli.terminal.output import plain, say, write_json, write_table
from cutcard.journal.opening import open_store
from cutcard.journal.store import Store
from cutcard.journal.times import spans

_DIGITS_SHOWN = 16


@click.command()
@data_option
@sealing_key_option
@span_options
@json_option
def software(data: str, sealing_key: Path | None, span: Span, as_json: bool) -> None:
    """List what software ran: each start and reload, with the digests of the code and the config.

    A table's list is newest first, and ends with what was running at --since. JSON has the whole digests.

    \b
    Example:
      cutcard audit software --table bj1 --since 2026-03-01
    """
    with closing(open_store(data, sealing_key=sealing_key)) as store:
        lines = [line for table in require_tables(store, span.tables) for line in _lines(store, table, span)]
    if as_json:
        write_json({"runs": lines})
        return
    rows = (
        (
            *(line[name] for name in ("table", "sequence", "time", "node", "version")),
            "reload" if line["reloaded"] else "start",
            *(line[name][:_DIGITS_SHOWN] for name in ("code", "config")),
        )
        for line in lines
    )
    if not write_table(("table", ">record", "time", "node", "version", "at a", "code", "config"), rows):
        say("The journal names no software for that time.", err=True)


def _lines(store: Store, table: str, span: Span) -> Iterator[dict[str, Any]]:
    if not (found := spans(store, table, span.since_ms, span.until_ms)):
        return
    if (last := readable(store, table, found[-1].stop - 1)) < found[-1].stop - 1:
        say(f"Table {table} is sealed from record {last + 1}: give --sealing-key for the rest.", err=True)
    for run in runs(store, table, last):
        yield {"table": table, "time": iso_time(run.row.time_ms, span.zone), **plain(run.as_message())}
        if run.row.sequence <= found[0].start:
            return
