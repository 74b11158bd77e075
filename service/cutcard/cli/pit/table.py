"""`cutcard table`: look at running tables, and rule on them."""

import asyncio
import json
from contextlib import aclosing, suppress
from datetime import UTC, datetime

import click
from rich.console import Console
from rich.table import Table

from cutcard import v1 as pb
from cutcard.cli.connection import Connection, ask, connection_options
from cutcard.cli.pit.rulings import (
    RULINGS,
    confirm,
    json_option,
    login_name,
    print_events,
    ruling_options,
)
from cutcard.cli.terminal.felt import as_text, felt, overview
from cutcard.cli.terminal.output import plain, say, write_table
from cutcard.client import Client
from cutcard.errors import CutcardError
from cutcard.table import HELD
from cutcard.wording.amounts import priced
from cutcard.wording.events import word
from cutcard.wording.narration import narrate, status, wager_name

# A watcher sits out a restart or a failover.
_WATCH_PATIENCE_S = 60.0
_PARKED_COLUMNS = ("table", "transfer", "kind", "player", ">amount", "cause")


@click.group("table", commands=RULINGS)
def command() -> None:
    """Look at running tables, and rule on them.

    Every ruling is journaled with who made it and why, and shows its effect before it is confirmed.

    \b
        cutcard table list
        cutcard table show bj1
        cutcard table resume bj1 --deal 412 --reason "The felt matches the screen"
    """


@command.command("list")
@json_option
@connection_options
def list_tables(connection: Connection, as_json: bool) -> None:
    """List the tables, halted ones first."""
    states = ask(connection, Client.tables)
    if as_json:
        for state in states:
            click.echo(json.dumps(plain(state)))
    else:
        _console().print(overview(states))
        for state in states:
            if state.damage:
                how = "plays on, but" if state.sequence else "is stopped, since"
                say(f"Table {state.table} {how} {state.damage}.")


@command.command()
@click.argument("table")
@json_option
@connection_options
def show(connection: Connection, table: str, as_json: bool) -> None:
    """Show a table's felt, with the read numbers and ids that rulings take."""
    state = ask(connection, lambda client: client.table(table))
    if as_json:
        click.echo(json.dumps(plain(state)))
        return
    console, details = _console(), Table.grid(padding=(0, 2))
    details.add_column(style="bold", no_wrap=True)
    details.add_column(overflow="fold")
    for name, value in _details(state):
        details.add_row(name, as_text(value))
    panel = felt(state, reads=True)
    panel.width = min(console.width, 100)
    console.print(panel, details)


def _details(state: pb.TableState) -> list[tuple[str, str]]:
    rows = [("Status", status(state)), ("Round", state.round or "none")]
    if state.crowd.players:
        rows.append(("Players", f"{state.crowd.players:,}"))
    for cause in state.halt.causes:
        ruled = f", by {cause.supervisor} ({cause.reason})" * bool(cause.supervisor)
        rows.append((f"Halt {state.halt.id}", f"{cause.code}, since {_time(cause.since_ms)}{ruled}"))
    # The remedy for one that halts may be out of date, and the halt says what to do now.
    rows += [
        ("Irregularity", each.code + f": {each.text}" * (not each.halts)) for each in state.irregularities
    ]
    for number, each in enumerate(state.queued, 1):
        rows.append(
            (
                f"Waiting card {number}",
                f"read {each.read}{', keyed in' if each.keyed else ''} at {_time(each.time_ms)}",
            )
        )
    rows += [("Set aside", f"read {each.read}: {word(pb.Fate, each.fate)}") for each in state.set_aside]
    for proposal in state.proposals:
        ruling, lines = proposal.ruling, " ".join(proposal.effect.lines)
        rows.append(("Proposal", f"{proposal.id} by {ruling.supervisor}: {lines} Reason: {ruling.reason}"))
    if state.last_result.round:
        rows.append(("Last round", state.last_result.round))
    for payout in (payout for seat in state.last_result.seats for payout in seat.payouts):
        wager = payout.wager
        staked, paid = (priced(amount, wager) for amount in (wager.amount, payout.amount))
        rows.append(("", f"{wager.id}: seat {wager.seat}, {wager_name(wager)} {staked}, paid {paid}"))
    for total in state.last_result.crowd:
        staked, paid = (priced(amount, total) for amount in (total.staked, total.paid))
        where = "on the common hand" if state.last_result.HasField("common") else f"behind seat {total.seat}"
        rows.append(("", f"{total.positions:,} {where}: staked {staked}, paid {paid}"))
    return rows


@command.command()
@click.argument("tables", nargs=-1)
@click.option("--after", type=click.IntRange(0, 2**63), metavar="N", help="Start after this sequence number.")
@json_option
@connection_options
def watch(connection: Connection, tables: tuple[str, ...], after: int | None, as_json: bool) -> None:
    """Print what happens at some tables, or at all, until Ctrl-C."""

    async def follow() -> None:
        # A wrong address is reported quickly.
        async with connection.client() as client:
            known = [state.table for state in await client.tables()]
        cursors = dict.fromkeys(tables or known, after)
        async with (
            connection.client(patience_s=_WATCH_PATIENCE_S) as client,
            aclosing(client.watch(cursors)) as batches,
        ):
            async for batch in batches:
                for update in batch.updates:
                    _print_update(update, as_json)

    with suppress(KeyboardInterrupt):
        asyncio.run(follow())


def _print_update(update: pb.Update, as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps(plain(update)))
        return
    for line in filter(None, map(narrate, update.events)):
        click.echo(f"{_time(update.time_ms)}  {update.table} {update.sequence}  {line}")


@command.command()
@click.argument("table", default="")
@json_option
@connection_options
def parked(connection: Connection, table: str, as_json: bool) -> None:
    """List the transfers that the wallet refused, or that are held. See `resolve` and `release`."""
    found = ask(connection, lambda client: client.parked_transfers(table))
    if as_json:
        for each in found:
            click.echo(json.dumps(plain(each)))
    elif not write_table(_PARKED_COLUMNS, _parked(found)):
        click.echo("No transfer is parked.")


@command.command()
@click.argument("table")
@click.argument("round_id", metavar="ROUND")
@click.option("--settled-outside", is_flag=True, help="The wallet is right as it stands: send none of them.")
@ruling_options
def release(
    connection: Connection,
    table: str,
    round_id: str,
    settled_outside: bool,
    reason: str,
    by: str | None,
    yes: bool,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Send a ROUND's transfers that are held after a restore, or write them off.

    Run `cutcard audit reconcile` first: the wallet may have paid the round already. Each transfer gets a
    `resolve` ruling of its own.
    """
    found = ask(connection, lambda client: client.parked_transfers(table))
    held = [each for each in found if each.cause == HELD and each.transfer.round == round_id]
    if not held:
        raise CutcardError(f"round {round_id!r} has no held transfer: `cutcard table parked` lists them")
    if as_json:
        click.echo(json.dumps({"held": [plain(each) for each in held]}))
    else:
        write_table(_PARKED_COLUMNS, _parked(held))
    if dry_run:
        return
    if not yes:
        confirm("Write these off?" if settled_outside else "Send these to the wallet?")

    async def resolve_each(client: Client) -> None:
        for each in held:
            how = pb.Ruling.ResolveTransfer(transfer=each.transfer.id, settled_outside=settled_outside)
            ruling = pb.Ruling(supervisor=by or login_name(), reason=reason, resolve_transfer=how)
            update = await client.rule(table, ruling)
            if as_json:
                click.echo(json.dumps({"update": plain(update)}))
            else:
                print_events(table, update, pb.RulingEffect())

    ask(connection, resolve_each)


def _parked(found: list[pb.ParkedTransfer]) -> list[tuple[str, ...]]:
    return [
        (parked.table, it.id, word(pb.TransferKind, it.kind), it.player, priced(it.amount, it), cause)
        for parked in found
        for it, cause in [
            (parked.transfer, parked.cause),
            *((each, "waits its turn") for each in parked.behind),
        ]
    ]


def _console() -> Console:
    console = Console(highlight=False)
    # In a pipe nothing is folded, so that an id stays in one piece.
    return console if console.is_terminal else Console(highlight=False, width=250)


def _time(time_ms: int) -> str:
    return f"{datetime.fromtimestamp(time_ms / 1000, UTC):%H:%M:%S}Z"
