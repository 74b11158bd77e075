"""`cutcard key`: makes, shows and rotates the key that signs the journal's checkpoints."""

import json
import secrets
from contextlib import closing
from pathlib import Path

import click

from cutcard.cli.audit.options import data_option
from cutcard.errors import CutcardError
from cutcard.journal import keys
from cutcard.journal.opening import describe, is_postgres, open_store
from cutcard.journal.sqlite.store import SqliteStore
from cutcard.text import printable


@click.group()
def command() -> None:
    """Make, show or rotate the key that signs the journal.

    The service makes the key when it first starts.
    """


@command.command()
@click.argument("file", type=click.Path(path_type=Path, dir_okay=False))
def create(file: Path) -> None:
    """Make the key for a new journal ahead of its first start, and print the public key.

    Use it where the service cannot write the file itself, as with a Kubernetes secret.

    \b
    Example:
      cutcard key create signing.key > studio.pub
    """
    signer = keys.create(file, secrets.token_hex(8))
    if signer is None:
        raise CutcardError(f"{file} exists: to replace a key that is in use, run `cutcard key rotate`")
    click.echo(signer.verifier_key)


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
    "--lost", is_flag=True, help="The old key is gone for good, so it cannot vouch for the new one."
)
def rotate(data: str, signing_key: Path | None, lost: bool) -> None:
    """Replace the key, and print the new public key.

    The old key vouches for the new one, so an auditor who holds either can verify the whole journal. The
    service may be running: it takes up the new key when it next starts.

    \b
    Example:
      cutcard key rotate --data /var/lib/cutcard
    """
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
