"""`cutcard audit archive`."""

from datetime import tzinfo
from pathlib import Path

import click

from cutcard.archiving import moving
from cutcard.audit.times import parse_time
from cutcard.cli.audit.options import data_option, json_option, zone_option
from cutcard.cli.terminal.output import count, progress, say, write_json
from cutcard.journal.archive.places import parse_place
from cutcard.journal.store import BLOCK_RECORDS, Damaged


@click.command()
@data_option
@click.option(
    "--to", metavar="DIR|URL", help="A directory, or s3://BUCKET/PREFIX.  [default: the store's archive]"
)
@click.option("--until", required=True, metavar="TIME", help="Only records from before this time.")
@zone_option
@json_option
def archive(data: str, to: str | None, until: str, zone: tzinfo, as_json: bool) -> None:
    """Move old records to compressed blocks in a directory or in S3.

    Nothing is deleted until its copy has been read back and checked. The store remembers where its archive
    is, so every other command works as before. The service may be running.

    \b
    Examples:
      cutcard audit archive --data /var/lib/cutcard --to /mnt/archive --until 2026-01-01
      cutcard audit archive --data /var/lib/cutcard --to s3://studio-archive/cutcard --until 2026-01-01
    """
    place, until_ms = "" if to is None else parse_place(to, Path()), parse_time(until, zone)
    with progress("Archiving") as advance:
        done = moving.archive(data, place, until_ms, progress=advance)
    if as_json:
        counts = {"tables": len(done.tables), "records": done.records, "blocks": done.blocks}
        write_json(
            {"to": done.place, **counts, "bytes": done.size, "notes": done.notes, "damage": done.damage}
        )
    else:
        if done.blocks:
            say(
                f"Archived {count(done.records, 'record')} of {count(len(done.tables), 'table')}"
                f" to {done.place}, in {count(done.blocks, 'block')} of {done.size / 1e6:,.1f} MB in all."
            )
        else:
            say(
                f"Nothing was moved to {done.place}. Records go in whole blocks of {BLOCK_RECORDS},"
                " and a table keeps its shoe in use and its last rounds."
            )
        for note in done.notes:
            say(note)
    if done.damage:
        raise Damaged(f"some records were not archived, first because {done.damage[0]}")
