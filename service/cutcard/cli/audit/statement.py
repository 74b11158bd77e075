"""`cutcard audit statement`, and `export --operator`: an operator's signed statement."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

import click

from cutcard.api.access.views import Viewer
from cutcard.audit.export.bundle import Selection
from cutcard.audit.export.selection import header_of, new_file
from cutcard.audit.export.signed_statement import write_statement
from cutcard.audit.rounds import entries, find, require_tables
from cutcard.cli.audit.options import (
    Span,
    json_option,
    operator_option,
    out_option,
    selection_of,
    span_options,
)
from cutcard.cli.connection import Connection, ask, connection_options
from cutcard.cli.terminal.output import count, say, write_json
from cutcard.errors import CutcardError
from cutcard.journal import keys
from cutcard.journal.opening import open_store
from cutcard.journal.store import RoundQuery


@click.command()
@out_option
@span_options
@click.option("--round", "round_id", metavar="ROUND", help="Only this round.")
@operator_option("Whose it is. An operator's own auditor need not say.")
@json_option
@connection_options
def statement(
    connection: Connection, out: Path, span: Span, round_id: str | None, operator: str, as_json: bool
) -> None:
    """Fetch an operator's signed statement of up to 500 rounds from a running service.

    It has the rounds' cards, that operator's wagers and payments, and the checkpoints that cover them.
    `cutcard audit verify` checks it.

    \b
    Example:
      cutcard audit statement --round t1-5f3a9c01-42 --token-file north-audit.token --out dispute.jsonl
    """
    selection = selection_of(span, round_id)
    if len(span.tables) > 1:
        raise click.UsageError("give one --table, or none for all")
    response = ask(
        connection,
        lambda client: client.statement(
            round=selection.round,
            table="".join(span.tables),
            since_ms=span.since_ms,
            until_ms=span.until_ms,
            operator=operator,
        ),
        patience_s=60,
    )
    with new_file(out) as write:
        write(response.statement)
    _tell(out, response.rounds, as_json)


def export_statement(
    data: str,
    signing_key: Path | None,
    operator: str,
    selection: Selection,
    out: Path,
    as_json: bool,
    sealing_key: Path | None = None,
) -> None:
    with closing(open_store(data, sealing_key=sealing_key)) as store:
        signer = keys.signer_of(data, signing_key, store)
        require_tables(store, selection.tables)
        query = RoundQuery(selection.tables, since_ms=selection.since_ms, until_ms=selection.until_ms)
        if not store.rounds(RoundQuery(operator=operator), 1):
            raise CutcardError(f"no round in the journal has a player of the operator {operator}")
        found = (
            [find(store, selection.round)]
            if selection.round
            else entries(store, replace(query, operator=operator))
        )
        header, view = header_of(store, selection), Viewer(operator=operator)
        with new_file(out) as write:
            rounds = write_statement(write, store, signer, header, operator, view, found)
    _tell(out, rounds, as_json)


def _tell(out: Path, rounds: int, as_json: bool) -> None:
    if as_json:
        write_json({"out": str(out), "rounds": rounds})
    else:
        say(f"Wrote a signed statement of {count(rounds, 'round')} to {out}.")
