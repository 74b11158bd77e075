"""`cutcard audit consistency`."""

import sys
from pathlib import Path

import click

from cutcard import v1 as pb
from cutcard.cli.audit.demand import keys_in, witness_option
from cutcard.cli.audit.options import json_option
from cutcard.cli.connection import Connection, ask, connection_options
from cutcard.cli.terminal.output import say, write_json
from cutcard.client import Client, Refused
from cutcard.errors import CutcardError
from cutcard.journal.tlog.checkpoint_file import read_checkpoints
from cutcard.journal.tlog.cosignatures import WitnessKey
from cutcard.journal.tlog.merkle import verify_consistency
from cutcard.journal.tlog.notes import Checkpoint, Origin, Verifier
from cutcard.journal.witnessing.entries import ORIGIN


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--studio-key",
    multiple=True,
    metavar="KEY|FILE",
    help="The public key that must have signed the new checkpoint.",
)
@witness_option("The public key of a witness that must have cosigned the store log's new checkpoint.")
@connection_options
@json_option
def consistency(
    file: Path,
    studio_key: tuple[str, ...],
    witnesses: list[WitnessKey],
    connection: Connection,
    as_json: bool,
) -> None:
    """Check that a running service's logs have only grown since your checkpoints.

    FILE has checkpoints of tables or of the store log. For the latest of each log, this fetches a proof and
    checks it. It prints the new checkpoints, to keep for next time, or exits 1.

    \b
    Example:
      cutcard audit consistency monday.txt --server studio.example:50051 --tls > tuesday.txt
    """
    keys = keys_in(Verifier, "--studio-key", studio_key)
    kept = {_table_of(checkpoint): checkpoint for checkpoint in read_checkpoints(file)}
    if not kept:
        raise CutcardError(f"{file} holds no checkpoint")
    if witnesses and "" not in kept:
        raise CutcardError(f"witnesses cosign only the store log, and {file} has no checkpoint of that")

    async def check(client: Client, table: str, old: Checkpoint) -> dict[str, object]:
        try:
            proof = await client.consistency_proof(old.size, table=table)
        except Refused as refusal:
            if refusal.reason not in (pb.REASON_UNKNOWN_SEQUENCE, pb.REASON_UNKNOWN_TABLE):
                raise
            return {"origin": old.origin, "problem": str(refusal), "checkpoint": ""}
        problem = _problem(old, proof, keys, [] if table else witnesses)
        return {"origin": old.origin, "problem": problem, "checkpoint": proof.checkpoint}

    async def check_all(client: Client) -> list[dict[str, object]]:
        return [await check(client, table, old) for table, old in sorted(kept.items())]

    logs = ask(connection, check_all)
    ok = not any(log["problem"] for log in logs)
    if as_json:
        write_json({"ok": ok, "logs": logs})
    else:
        for log in logs:
            if log["problem"]:
                say(f"FAILED: {log['origin']}: {log['problem']}", err=True)
            else:
                click.echo(str(log["checkpoint"]).encode(), nl=False)
                say(f"OK: {log['origin']} has only grown.", err=True)
    sys.exit(0 if ok else 1)


def _table_of(checkpoint: Checkpoint) -> str:
    return "" if ORIGIN.fullmatch(checkpoint.origin) else Origin.parse(checkpoint.origin).table


def _problem(
    old: Checkpoint, proof: pb.GetConsistencyProofResponse, keys: list[Verifier], witnesses: list[WitnessKey]
) -> str:
    new = Checkpoint.parse(proof.checkpoint)
    if new.origin != old.origin:
        return f"the service's log has the origin {new.origin}: it was restored, or is another store's"
    if keys and not any(key.signed(new.note) for key in keys):
        return "the new checkpoint is not signed by the studio's key"
    if not verify_consistency(old.size, new.size, old.root, new.root, proof.hashes):
        return f"the log no longer starts with the {old.size} leaves of your checkpoint: it was rewritten"
    lacking = [witness.name for witness in witnesses if not witness.cosignature(new.note)]
    return f"{lacking[0]} has not cosigned the new checkpoint" if lacking else ""
