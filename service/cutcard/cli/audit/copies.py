"""`cutcard audit export`, `backup`, `restore`, `salvage` and `copy`."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from cutcard.audit.export import selection as bundles
from cutcard.audit.progress import Progress
from cutcard.backup import copies
from cutcard.cli.audit.demand import witness_option
from cutcard.cli.audit.options import (
    Span,
    data_option,
    json_option,
    operator_option,
    out_option,
    sealing_key_option,
    selection_of,
    span_options,
    tell_left_out,
)
from cutcard.cli.audit.statement import export_statement
from cutcard.cli.terminal.output import count, progress, say, write_json
from cutcard.journal.opening import describe, open_store
from cutcard.journal.tlog.cosignatures import WitnessKey

_new_journal = click.option(
    "--out", required=True, metavar="DIR|URL", help="A new data directory, or the URL of an empty database."
)


@click.command()
@data_option
@sealing_key_option
@out_option
@span_options
@click.option("--round", "round_id", metavar="ROUND", help="Only this round, with its inclusion proofs.")
@click.option(
    "--retired-only", is_flag=True, help="Leave out the shoes in use, whose burned cards are secret."
)
@operator_option("Write a signed statement of this operator's wagers, in place of the records.")
@click.option(
    "--signing-key",
    type=click.Path(path_type=Path, dir_okay=False),
    help="For --operator: the key's file, if the config has `signing_key`.",
)
@witness_option("For --round: refuse unless the witness with this public key has cosigned it.")
@json_option
def export(
    data: str,
    sealing_key: Path | None,
    out: Path,
    span: Span,
    round_id: str | None,
    retired_only: bool,
    operator: str,
    signing_key: Path | None,
    witnesses: list[WitnessKey],
    as_json: bool,
) -> None:
    """Write a bundle that verifies elsewhere with the public key alone.

    It holds whole rounds that have ended, and no player's name or wallet token. It has every operator's
    players, so give an operator only what --operator writes.

    \b
    Examples:
      cutcard audit export --since 2026-03-01 --until 2026-04-01 --out march.jsonl.gz
      cutcard audit export --round t1-5f3a9c01-42 --retired-only --out dispute.jsonl
      cutcard audit export --operator north --since 2026-03-01 --out north.jsonl.gz
    """
    selection = replace(selection_of(span, round_id), retired_only=retired_only and not operator)
    if witnesses and (operator or not selection.round):
        raise click.UsageError("--witness needs --round, and does not go with --operator")
    if operator:
        export_statement(data, signing_key, operator, selection, out, as_json, sealing_key)
        return
    with closing(open_store(data, sealing_key=sealing_key)) as store, progress("Exporting") as advance:
        done = bundles.export(store, selection, out, advance, witnesses)
    if as_json:
        write_json(
            {
                "out": str(out),
                "tables": done.tables,
                "records": done.records,
                "shoes_in_use": done.shoes_in_use,
                "sealed_tables": done.sealed_tables,
            }
        )
    else:
        say(f"Wrote {count(done.records, 'record')} of {count(done.tables, 'table')} to {out}.")
    if done.sealed_tables:
        tell_left_out(f"the last records of {count(len(done.sealed_tables), 'table')}")
    if done.shoes_in_use:
        say(
            f"warning: it shows the burned cards of {count(len(done.shoes_in_use), 'shoe')} still in use. "
            "Keep it from players until the shoe is changed, or use --retired-only.",
            err=True,
        )


@click.command("backup")
@data_option
@click.option("--out", required=True, metavar="DIR", help="A new directory.")
@json_option
def back_up(data: str, out: str, as_json: bool) -> None:
    """Make a consistent copy of a journal, running or not.

    The other audit commands can read the backup. To serve it, restore it.

    \b
    Example:
      cutcard audit backup --data /var/lib/cutcard --out /backups/2026-03-01
    """
    _write_copy(copies.backup, "Backed up", data, out, as_json)


@click.command()
@click.option("--data", required=True, metavar="DIR", help="The backup.")
@_new_journal
@json_option
def restore(data: str, out: str, as_json: bool) -> None:
    """Make a journal from a backup, ready to serve.

    It starts a new lineage, so that no round id is used twice.

    \b
    Example:
      cutcard audit restore --data /backups/2026-03-01 --out /var/lib/cutcard
    """
    _write_copy(copies.restore, "Restored", data, out, as_json)


@click.command()
@data_option
@_new_journal
@sealing_key_option
@click.option("--sealing-key-lost", is_flag=True, help="Leave every sealed record behind, for good.")
@click.option(
    "--backup", metavar="DIR", help="A backup from which to take the damaged records that it has whole."
)
@json_option
def salvage(
    data: str, out: str, backup: str | None, sealing_key: Path | None, sealing_key_lost: bool, as_json: bool
) -> None:
    """Accept damage or lost records: make a new journal of what is sound.

    Stop the service first. It says what it left behind, and the result is served like a restored backup.

    \b
    Example:
      cutcard audit salvage --data /var/lib/cutcard --out /var/lib/cutcard-new
    """
    if sealing_key and sealing_key_lost:
        raise click.UsageError("give --sealing-key or --sealing-key-lost, not both")
    move = partial(copies.salvage, sealing_key=sealing_key, sealing_key_lost=sealing_key_lost, backup=backup)
    _write_copy(move, "Salvaged", data, out, as_json)


@click.command()
@data_option
@_new_journal
@json_option
def copy(data: str, out: str, as_json: bool) -> None:
    """Move a stopped journal to PostgreSQL, or back, with its hashes intact.

    \b
    Example:
      cutcard audit copy --data /var/lib/cutcard --out postgresql://cutcard@db/cutcard
    """
    _write_copy(copies.copy, "Copied", data, out, as_json)


def _write_copy(
    move: Callable[[str, str, Progress], copies.Summary], verb: str, source: str, out: str, as_json: bool
) -> None:
    with progress("Copying") as advance:
        done = move(source, out, advance)
    if as_json:
        counts = {"tables": done.tables, "records": done.records}
        write_json({"out": describe(out), **counts, "lineage": done.info.lineage, "notes": done.notes})
        return
    say(f"{verb} {count(done.records, 'record')} of {count(done.tables, 'table')} to {describe(out)}.")
    for note in done.notes:
        say(note)
