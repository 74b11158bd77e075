"""`cutcard software`: the digest of an install, and the check of it against the journal."""

import re
import sys
from contextlib import closing
from dataclasses import replace
from datetime import UTC
from pathlib import Path

import click

from cutcard import __version__
from cutcard.audit.software.check import Comparison, compare
from cutcard.audit.times import iso_time
from cutcard.cli.terminal.output import count, plain, say, write_json, write_table
from cutcard.config.service import load_config
from cutcard.journal.keys import signer_of
from cutcard.journal.opening import open_store
from cutcard.software.install import Install

_json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


@click.group("software")
def command() -> None:
    """Check the installed code and the config against the journal."""


@command.command()
@_json_option
def digest(as_json: bool) -> None:
    """Print the digest of this install's code, as a start would journal it. JSON has each part's too."""
    install = Install.running()
    if as_json:
        write_json({"version": __version__, "code": install.digest, "parts": install.parts})
    else:
        say(install.digest)


def _digest_given(context: click.Context, option: click.Parameter, given: str | None) -> str | None:
    if given is not None and not re.fullmatch("[0-9a-f]{64}", given := given.strip().lower()):
        raise click.BadParameter("give the 64 hex digits that `cutcard software digest` printed")
    return given


@command.command()
@click.option(
    "--config", "path", required=True, type=click.Path(path_type=Path), metavar="FILE", help="The service's."
)
@click.option("--data", metavar="DIR|URL", help="The journal, if the service is given one by a flag.")
@click.option(
    "--approved",
    envvar="CUTCARD_APPROVED_CODE",
    show_envvar=True,
    callback=_digest_given,
    metavar="DIGEST",
    help="The code must also have this digest, which no restart can change.",
)
@_json_option
def check(path: Path, data: str | None, approved: str | None, as_json: bool) -> None:
    """Check this install and its config against what this node last journaled.

    It reads every installed file, writes nothing, and works while the service runs. Exits 1 if anything
    differs, and 2 if it cannot tell.

    \b
        cutcard software check --config /etc/cutcard/cutcard.toml
    """
    config = load_config(path)
    config = replace(config, data=data or config.data)
    with closing(open_store(config.data, sealing_key=config.sealing_key)) as store:
        found = compare(store, Install.running(), config, signer_of(config.data, config.signing_key, store))
    unapproved = approved not in (None, found.code)
    ok = not (found.differences or unapproved)
    if as_json:
        journaled = found.journaled
        write_json(
            {
                "ok": ok,
                "code": found.code,
                "config": found.config,
                "approved": None if approved is None else not unapproved,
                "journaled": {"table": journaled.row.table, **plain(journaled.as_message())},
                "differences": [each._asdict() for each in found.differences],
            }
        )
    else:
        _tell(found, unapproved)
    sys.exit(0 if ok else 1)


def _tell(found: Comparison, unapproved: bool) -> None:
    row, node = found.journaled.row, found.journaled.software.node
    say(f"code    {found.code}")
    say(f"config  {found.config}")
    say()
    if write_table(("of", "part", "how"), found.differences):
        say()
    source = (
        f"what node {node} journaled at {iso_time(row.time_ms, UTC)} ({row.table}, record {row.sequence})"
    )
    if found.differences:
        say(f"FAILED: {count(len(found.differences), 'difference')} from {source}.")
    if unapproved:
        say("FAILED: the code does not have the approved digest.")
    elif not found.differences:
        say(f"OK: the code and the config are {source}.")
