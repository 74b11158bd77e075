"""`cutcard key`: makes, shows and rotates the keys that sign and seal the journal."""

import json
import secrets
from contextlib import closing
from pathlib import Path

import click

from cutcard.cli.audit.options import data_option
from cutcard.errors import CutcardError
from cutcard.journal import keys, sealing_setup
from cutcard.journal.opening import describe, is_postgres, open_store
from cutcard.journal.sqlite.store import SqliteStore
from cutcard.text import printable

_KEEP_APART = "Keep a copy, away from the journal and its backups."


@click.group()
def command() -> None:
    """Make, show or rotate the keys that sign and seal the journal.

    The service makes its keys when it first starts.
    """


@command.command()
@click.argument("file", type=click.Path(path_type=Path, dir_okay=False))
@click.option("--sealing", is_flag=True, help="Make a sealing key, for a journal or for an agent's spool.")
def create(file: Path, sealing: bool) -> None:
    """Make a key ahead of the first start. Of a signing key, print the public key.

    Use it where the service cannot write the file itself, as with a Kubernetes secret.

    \b
    Examples:
      cutcard key create signing.key > studio.pub
      cutcard key create --sealing /etc/cutcard/sealing.key
    """
    if sealing and (fingerprint := sealing_setup.create(file)):
        click.echo(f"Sealing key {fingerprint} is in {printable(str(file))}. {_KEEP_APART}", err=True)
    elif not sealing and (signer := keys.create(file, secrets.token_hex(8))):
        click.echo(signer.verifier_key)
    else:
        rotate = "cutcard key rotate" + " --sealing-key FILE" * sealing
        raise CutcardError(f"{file} exists: to replace a key that is in use, run `{rotate}`")


@command.command()
@data_option
@click.option("--all", "every", is_flag=True, help="Print the earlier keys too, oldest first.")
@click.option("--json", "as_json", is_flag=True, help="Print every key and its handover note as JSON.")
def show(data: str, every: bool, as_json: bool) -> None:
    """Print the public key, for an auditor to keep.

    It is read from the journal, so the private key is not needed.

    \b
    Example:
      cutcard key show --data /var/lib/cutcard > studio.pub
    """
    with closing(open_store(data)) as store:
        entries = store.keys()
    if not entries:
        raise CutcardError(f"{describe(data)} has no key yet: the service makes one when it first starts")
    if as_json:
        history = [{"key": entry.key, "handover": entry.handover} for entry in entries]
        click.echo(json.dumps({"key": entries[-1].key, "history": history}, indent=2))
    else:
        for entry in entries if every else entries[-1:]:
            click.echo(printable(entry.key))


@command.command()
@data_option
@click.option(
    "--signing-key",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="The key's file, if the config has `signing_key`.  [default: DIR/signing.key]",
)
@click.option(
    "--sealing-key",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Rotate this sealing key, and not the signing key.",
)
@click.option("--lost", is_flag=True, help="The old key is gone for good.")
def rotate(data: str, signing_key: Path | None, sealing_key: Path | None, lost: bool) -> None:
    """Replace the signing key and print the new public key, or replace a sealing key.

    The old key vouches for the new one, so an auditor who holds either can verify the whole journal. The
    service may be running: it takes up the new key when it next starts. A sealing key's file keeps the old
    keys below the new one, and only --lost needs its journal.

    \b
    Examples:
      cutcard key rotate --data /var/lib/cutcard
      cutcard key rotate --sealing-key /etc/cutcard/sealing.key
    """
    if sealing_key:
        if signing_key:
            raise click.UsageError("rotate one key at a time: give --signing-key or --sealing-key")
        made = sealing_setup.replace_lost(data, sealing_key) if lost else sealing_setup.rotate(sealing_key)
        click.echo(
            f"Sealing key {made} is in {printable(str(sealing_key))}. {_KEEP_APART}"
            " Give the file to every node, and then restart each in turn.",
            err=True,
        )
        return
    if signing_key is None and is_postgres(data):
        raise CutcardError("a journal in PostgreSQL keeps its key in a file: name it with --signing-key")
    with closing(open_store(data)) as store:
        if isinstance(store, SqliteStore) and store.is_backup:
            raise CutcardError(
                f"{describe(data)} is a backup: rotate the key of the journal that is in service"
            )
        file = keys.rotate(data, signing_key, store, lost=lost)
    click.echo(file.signer.verifier_key)
    path = printable(str(keys.key_file_path(data, signing_key)))
    step = "Copy it to every node, and restart each in turn" if store.info.shared else "Restart the service"
    click.echo(f"The new key is in {path}. {step} to sign with it.", err=True)
    if lost:
        click.echo(
            "Give every auditor the new public key: the one that they hold does not lead to it.", err=True
        )
