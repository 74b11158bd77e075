"""`cutcard audit verify` and `cutcard audit replay`."""

import os
import sys
from dataclasses import asdict
from pathlib import Path

import click

from cutcard.audit.verify.demand import Demand
from cutcard.audit.verify.trusted import require_replaceable
from cutcard.audit.verify.verdict import Verdict
from cutcard.audit.verify.verifier import Known, replay_store, verify_bundle, verify_store
from cutcard.cli.audit.demand import demand_options, keys_in
from cutcard.cli.audit.options import (
    DEFAULT_DATA,
    data_option,
    json_option,
    sealing_key_option,
    tell_left_out,
)
from cutcard.cli.terminal.output import count, progress, say, write_json, write_table
from cutcard.journal.files import write_private
from cutcard.journal.tlog.notes import Verifier
from cutcard.wording.amounts import total

# Of the things not proved about single tables. JSON has them all.
_MAX_NOTES_SHOWN = 10


@click.command()
@click.argument("file", required=False)
@click.option(
    "--data", metavar="DIR|URL", help=f"The journal, if no FILE is given.  [default: {DEFAULT_DATA}]"
)
@click.option(
    "--key",
    "keys",
    multiple=True,
    metavar="KEY|FILE",
    help="The studio's public key, from `cutcard key show`, or a file with it.",
)
@click.option(
    "--checkpoint",
    "checkpoints",
    multiple=True,
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Checkpoints that were kept away from the journal. May be repeated.",
)
@click.option(
    "--accept-loss",
    "losses",
    multiple=True,
    metavar="LINEAGE",
    help="A restore is known to have dropped this lineage's last records.",
)
@click.option(
    "--from-checkpoint",
    "trusted_file",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Check only what is new since these checkpoints, up to which you have verified the journal.",
)
@click.option(
    "--save-checkpoint",
    "save_to",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="After a pass, write the checkpoints that it reached, for the next --from-checkpoint.",
)
@demand_options
@sealing_key_option
@json_option
def verify(
    file: str | None,
    data: str | None,
    keys: tuple[str, ...],
    checkpoints: tuple[Path, ...],
    losses: tuple[str, ...],
    trusted_file: Path | None,
    save_to: Path | None,
    demand: Demand | None,
    sealing_key: Path | None,
    as_json: bool,
) -> None:
    """Prove that a journal or a bundle is whole, and its payouts right.

    Checks every hash, signature and sequence number, replays every record and balances the money. FILE is a
    bundle from `cutcard audit export`, or an operator's signed statement. If anything is wrong it exits 1,
    naming the table and the first bad record.

    \b
    Examples:
      cutcard audit verify --data /var/lib/cutcard --key studio.pub --checkpoint checkpoints.txt
      cutcard audit verify --key studio.pub --from-checkpoint verified.txt --save-checkpoint verified.txt
      cutcard audit verify march.jsonl.gz --key studio.pub
      cutcard audit verify --data /var/lib/cutcard --witness witness.pub --origin cutcard/4e2eccad/ffe55072
    """
    if file is not None and data is not None:
        raise click.UsageError("give a bundle FILE or --data, not both")
    is_store = file is None or "://" in file or os.path.isdir(file)
    if not is_store and (trusted_file or save_to):
        raise click.UsageError(
            "--from-checkpoint and --save-checkpoint are for a store or a backup, not a bundle"
        )
    if trusted_file and not trusted_file.exists():
        raise click.UsageError(
            f"there is no {trusted_file}: the first time, verify all with --save-checkpoint alone"
        )
    if save_to:
        require_replaceable(save_to)
    accepted = frozenset(lineage.strip().lower() for lineage in losses)
    known = Known(keys_in(Verifier, "--key", keys), checkpoints, accepted, demand, trusted_file)
    with progress("Verifying") as advance:
        if file is None or is_store:
            verdict = verify_store(
                file or (DEFAULT_DATA if data is None else data), known, advance, sealing_key
            )
        else:
            verdict = verify_bundle(Path(file), known, advance)
    if as_json:
        money_by_currency = {currency: asdict(balance) for currency, balance in verdict.money.items()}
        write_json({**_summary(verdict), "money": money_by_currency, **asdict(verdict)})
    else:
        _tell(verdict, demand)
    if save_to:
        _save(verdict, save_to, quietly=as_json)
    sys.exit(0 if verdict.ok else 1)


@click.command()
@data_option
@sealing_key_option
@json_option
def replay(data: str, sealing_key: Path | None, as_json: bool) -> None:
    """Run each recorded input through the table again, and compare.

    Exits 1 if a card, a code or an amount differs. It checks no hash or signature: `verify` does that too.

    \b
    Example:
      cutcard audit replay --data /var/lib/cutcard
    """
    with progress("Replaying") as advance:
        verdict = replay_store(data, advance, sealing_key)
    if as_json:
        tables = [
            {"table": t.table, "records": t.records, "rounds": t.rounds, "sealed": t.sealed}
            for t in verdict.tables
        ]
        write_json({**_summary(verdict), "tables": tables, "faults": list(map(asdict, verdict.faults))})
    else:
        _tell_outcome(verdict, "replay gives the same events for")
    sys.exit(0 if verdict.ok else 1)


def _save(verdict: Verdict, path: Path, *, quietly: bool) -> None:
    told = f"Nothing was saved in {path}."
    if verdict.reached:
        write_private(path, "".join(verdict.reached).encode(), replace=True)
        told = f"Saved {count(len(verdict.reached), 'checkpoint')} in {path}."
    if not quietly:
        say()
        say(told)


def _summary(verdict: Verdict) -> dict[str, object]:
    records, rounds = sum(t.records for t in verdict.tables), sum(t.rounds for t in verdict.tables)
    return {"ok": verdict.ok, "records": records, "rounds": rounds}


def _tell(verdict: Verdict, demand: Demand | None) -> None:
    only_new = any(table.trusted_to for table in verdict.tables)
    rows = (
        (
            t.table,
            *[t.trusted_to or "-"] * only_new,
            t.records,
            t.rounds,
            t.signed_to or "-",
            t.witnessed_to or "-",
            "BAD" if t.fault else "ok",
        )
        for t in verdict.tables
    )
    counts = (">trusted to", ">new records", ">new rounds") if only_new else (">records", ">rounds")
    if write_table(("table", *counts, ">signed to", ">outside checkpoint", "result"), rows):
        say()
    if verdict.ok:
        balances = (
            (
                currency,
                *(
                    total(amount, currency, each.decimal_places)
                    for amount in (each.staked, each.paid, each.house)
                ),
            )
            for currency, each in verdict.money.items()
        )
        if write_table(("currency", ">staked", ">paid", ">house"), balances):
            say()
    if verdict.ok and verdict.operator:
        rounds = count(sum(table.rounds for table in verdict.tables), "round")
        say(f"OK: the studio signed this statement of {verdict.operator}'s part in {rounds}, and it adds up.")
    else:
        _tell_outcome(verdict, "hashes, signatures, replay and money check out for")
    if not verdict.ok:
        return
    if only_new:
        say("OK: they carry on from the trusted checkpoints. The records before those were not checked.")
    if demand:
        names = " and ".join(witness.name for witness in demand.witnesses)
        say(f"OK: {names} cosigned them within {demand.within_ms // 1000} s.")
    notes = [f"Table {table.table}: {note}" for table in verdict.tables for note in table.unproven]
    if len(notes) > _MAX_NOTES_SHOWN:
        notes[_MAX_NOTES_SHOWN:] = [f"And {len(notes) - _MAX_NOTES_SHOWN} more: --json lists them all."]
    say()
    say("Not proved:")
    for note in (*verdict.unproven, *notes):
        say(f"  - {note}")


def _tell_outcome(verdict: Verdict, success: str) -> None:
    for fault in verdict.faults:
        say(f"FAILED: {fault}")
    if verdict.ok:
        tables = verdict.tables
        rounds, records = sum(t.rounds for t in tables), sum(t.records for t in tables)
        say(
            f"OK: {success} {count(rounds, 'round')} "
            f"in {count(records, 'record')} of {count(len(tables), 'table')}."
        )
        if sealed := sum(table.sealed for table in tables):
            tell_left_out(count(sealed, "record"))
