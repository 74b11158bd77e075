"""`cutcard witness`: what a witness needs to know of the store, and how far each has cosigned."""

from contextlib import closing

import click

from cutcard.audit.times import iso_time
from cutcard.cli.audit.options import data_option, json_option
from cutcard.cli.terminal.output import say, write_json, write_table
from cutcard.journal.opening import open_store
from cutcard.journal.store import Damaged, Store
from cutcard.journal.tlog.cosignatures import WitnessKey
from cutcard.journal.witnessing.entries import origin_of
from cutcard.journal.witnessing.proofs import cosigned_note, entry_at


@click.group()
def command() -> None:
    """Look at the store log, which outside witnesses cosign."""


@command.command()
@data_option
@json_option
def status(data: str, as_json: bool) -> None:
    """Print the origin and key to give a witness, and how far each witness has cosigned.

    \b
    Example:
      cutcard witness status --data /var/lib/cutcard
    """
    with closing(open_store(data)) as store:
        origin = origin_of(store.info.id, store.info.lineage)
        key = keys[-1].key if (keys := store.keys()) else ""
        witnesses = [_standing(store, witness) for witness in store.log.witnesses()]
        last = store.log.last()
        entries, note = (last.place, cosigned_note(store, last)) if last else (0, "")
    if as_json:
        write_json(
            {"origin": origin, "key": key, "entries": entries, "checkpoint": note, "witnesses": witnesses}
        )
        return
    say(f"origin   {origin}")
    say(f"key      {key or 'none yet: the service makes one when it first starts'}")
    say(f"entries  {entries}")
    say()
    rows = ((each["name"], each["cosigned_to"], each["time"]) for each in witnesses)
    if not write_table(("witness", ">cosigned to", "at"), rows):
        say("No witness has cosigned the store log.")


def _standing(store: Store, written: str) -> dict[str, str | int]:
    witness = WitnessKey.parse(written)
    entry = entry_at(store, store.log.cosigned_to(written))
    if (cosignature := witness.cosignature(cosigned_note(store, entry))) is None:
        raise Damaged(f"the store log at entry {entry.place} is not what {witness.name} cosigned")
    return {
        "name": witness.name,
        "key": written,
        "cosigned_to": entry.place,
        "time": iso_time(cosignature.time_ms),
    }
