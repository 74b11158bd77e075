"""`cutcard audit reconcile`: compares the journal with a wallet's statement."""

import sys
from collections.abc import Mapping
from contextlib import closing
from dataclasses import asdict
from decimal import Decimal
from pathlib import Path

import click

from cutcard.audit.reconcile import MEANINGS, Difference, Reconciliation, journaled_currencies, reconcile
from cutcard.audit.reports.books import find_operator
from cutcard.cli.audit.options import Span, data_option, json_option, sealing_key_option, span_options
from cutcard.cli.terminal.output import count, say, write_json, write_table
from cutcard.cli.wallet.options import minor_digits_option
from cutcard.config.operators import UNNAMED
from cutcard.currencies import ISO_DIGITS
from cutcard.journal.opening import open_store
from cutcard.wallet.protocols.units import shown, wire_digits
from cutcard.wallet.statements.amounts import Unit
from cutcard.wallet.statements.reading import Layout, read_statement

_HEADINGS = (
    "difference",
    "transfer",
    "kind",
    "currency",
    ">journal",
    ">statement",
    ">line",
    "transaction_uuid",
)


@click.command("reconcile")
@click.argument("statement", type=click.Path(path_type=Path, dir_okay=False))
@data_option
@sealing_key_option
@span_options
@click.option(
    "--amounts",
    type=click.Choice([unit.value for unit in Unit], case_sensitive=False),
    help="The statement's unit: 12.50 EUR is 1250000, 12.50 or 1250.  "
    "[default: major if the ids are headed id_provider, or else wallet]",
)
@click.option("--decimal-mark", type=click.Choice([".", ","]), help="Needed for an amount such as 1.250.")
@click.option("--operator", metavar="NAME", help=f"Only its transfers. {UNNAMED} is for those of [wallet].")
@minor_digits_option
@json_option
def command(
    statement: Path,
    data: str,
    sealing_key: Path | None,
    span: Span,
    amounts: str | None,
    decimal_mark: str | None,
    operator: str | None,
    minor_digits: Mapping[str, int],
    as_json: bool,
) -> None:
    """Compare the journal with a wallet's statement in CSV.

    STATEMENT needs the columns transaction_uuid, kind (bet, win or rollback), currency and amount.
    Every row is compared, and every transfer of the tables and the period must have one.
    Exits 1 on a difference.

    \b
    Example:
      cutcard audit reconcile march.csv --since 2026-03-01 --until 2026-04-01 --amounts major
    """
    if operator is not None:
        operator = operator.strip().lower()
        operator = "" if operator == UNNAMED else operator
    with closing(open_store(data, sealing_key=sealing_key)) as store:
        minor_digits = {**journaled_currencies(store), **minor_digits}
        lines = read_statement(
            statement, Layout(Unit(amounts) if amounts else None, decimal_mark or "", minor_digits)
        )
        result = reconcile(store, lines, minor_digits, span.tables, span.since_ms, span.until_ms, operator)
        if operator and not result.transfers:
            # A mistyped name is refused, in place of a difference for every row.
            find_operator(store, operator)
    if as_json:
        write_json({"ok": result.ok, **vars(result), "listed": map(asdict, result.listed)})
    else:
        _describe(result, {**ISO_DIGITS, **minor_digits})
    sys.exit(0 if result.ok else 1)


def _describe(result: Reconciliation, digits: Mapping[str, int]) -> None:
    if write_table(_HEADINGS, (_cells(each, digits) for each in result.listed)):
        say()
        for kind in dict.fromkeys(each.kind for each in result.listed):
            say(f"{kind}: {MEANINGS[kind]}")
        say()
    transfers, rows = count(result.transfers, "transfer"), count(result.lines, "row")
    verdict = count(result.differences, "difference") if result.differences else "they agree"
    say(f"{transfers} in the journal, {rows} in the statement: {verdict}.")
    if result.differences > len(result.listed):
        say(f"The first {len(result.listed):,} are listed.")
    if result.settled_outside:
        say(f"Settled outside the wallet by a supervisor's ruling: {result.settled_outside:,}.")
    for table, sequences in result.damaged.items():
        say(
            f"Table {table}: left out {count(len(sequences), 'damaged record')}, starting with record"
            f" {sequences[0]}. A transfer that was in one shows as unknown."
        )


def _cells(it: Difference, digits: Mapping[str, int]) -> list[object]:
    unit, places = wire_digits(it.currency, digits), digits.get(it.currency, 0)
    amounts = (
        None if amount is None else shown(Decimal(amount).scaleb(-unit), places)
        for amount in (it.journal_amount, it.statement_amount)
    )
    return [it.kind, it.transfer, it.call, it.currency, *amounts, it.line, it.transaction_uuid]
