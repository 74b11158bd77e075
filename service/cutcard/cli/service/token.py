"""`cutcard token`: makes, lists and revokes the tokens that callers show."""

from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import click

from cutcard.accounts.opening import open_accounts
from cutcard.accounts.store import Accounts, Token
from cutcard.api.access.tokens import ROLES, new_token
from cutcard.cli.terminal.output import say, write_json, write_table
from cutcard.clock import now_ms
from cutcard.errors import CutcardError
from cutcard.journal.opening import describe, is_postgres
from cutcard.journal.sqlite.directory import ACCOUNTS_FILE, JOURNAL_FILE

_data = click.option(
    "--data",
    metavar="DIR",
    default="cutcard-data",
    show_default=True,
    help="The service's data directory or PostgreSQL URL.",
)


@click.group("token")
def command() -> None:
    """Make, list and revoke tokens. A running service follows within about a second."""


@command.command()
@click.argument("name")
@click.option("--role", required=True, type=click.Choice(list(ROLES), case_sensitive=False))
@click.option(
    "--table", "tables", metavar="ID", multiple=True, help="Limit it to this table. May be repeated."
)
@click.option("--operator", metavar="NAME", help="For an auditor who may see only this operator's players.")
@_data
def create(name: str, role: str, tables: tuple[str, ...], operator: str | None, data: str) -> None:
    """Print a new token for NAME, which the journal will show for all that it does.

    The token is shown this once. To replace one, make another with the same name, then revoke the first.

    \b
        cutcard token create studio --role gateway > studio.token
        cutcard token create agent-bj1 --role agent --table bj1
        cutcard token create north-audit --role auditor --operator north
    """
    if operator is not None and not operator.strip():
        raise CutcardError("--operator is empty: name one, or leave it out for an auditor who sees all")
    only = [table.strip().lower() for listed in tables for table in listed.split(",")]
    secret, token = new_token(name, role, only, (operator or "").strip().lower())
    with closing(open_accounts(data)) as accounts:
        for other in accounts.tokens():
            if other.name == name and _role(other) != _role(token) and other.revoked_ms is None:
                raise CutcardError(
                    f"{name} already has a token as {_role(other)}, and the journal tells callers apart by"
                    f" name alone: choose another name, or first run `cutcard token revoke {name}`"
                )
        accounts.add_token(token)
    click.echo(secret)
    click.echo(f"Made token {token.id} for {name} ({_role(token)}) in {describe(data)}.", err=True)
    if _lacks(data, JOURNAL_FILE):
        click.echo(
            f"warning: no service has run in {describe(str(Path(data).absolute()))}. The token works only"
            " for one whose `data` is that directory: give any other with --data.",
            err=True,
        )


@command.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@_data
def list_tokens(as_json: bool, data: str) -> None:
    """List the tokens, revoked ones too."""
    with closing(_existing(data, write=False)) as accounts:
        rows = [_row(token) for token in accounts.tokens()]
    if as_json:
        write_json({"tokens": iter(rows)})
    elif rows:
        shown = ({**row, "tables": " ".join(row["tables"] or ["all"])} for row in rows)
        write_table(list(rows[0]), (list(row.values()) for row in shown))
    else:
        say(f"{describe(data)} has no tokens.")


@command.command()
@click.argument("which", metavar="ID_OR_NAME")
@_data
def revoke(which: str, data: str) -> None:
    """Revoke one token by its id, or all of a name. Their open streams end."""
    with closing(_existing(data, write=True)) as accounts:
        found = [token for token in accounts.tokens() if which in (token.id, token.name)]
        if not found:
            raise CutcardError(
                f"{describe(data)} has no token with that id or name: see `cutcard token list`"
            )
        for token in found:
            fresh = token.revoked_ms is None and accounts.revoke_token(token.id, now_ms())
            say(f"Token {token.id} of {token.name} {'is now' if fresh else 'was already'} revoked.")


def _role(token: Token) -> str:
    return f"{token.role} of {token.operator}" if token.operator else token.role


def _lacks(data: str, file: str) -> bool:
    return not (is_postgres(data) or Path(data, file).exists())


def _existing(data: str, *, write: bool) -> Accounts:
    if _lacks(data, ACCOUNTS_FILE) and _lacks(data, JOURNAL_FILE):
        raise CutcardError(f"{describe(data)} is not a data directory: give the service's own with --data")
    return open_accounts(data, write=write)


def _row(token: Token) -> dict[str, str | tuple[str, ...] | None]:
    return {
        "id": token.id,
        "name": token.name,
        "role": token.role,
        "tables": token.tables,
        "created": _time(token.created_ms),
        "revoked": _time(token.revoked_ms) if token.revoked_ms else None,
        "operator": token.operator or None,
    }


def _time(time_ms: int) -> str:
    return datetime.fromtimestamp(time_ms // 1000, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
