"""`cutcard play`: plays round scripts, and prints how each came out."""

import asyncio
import json
import sys
from collections.abc import Callable, Coroutine, Iterable
from contextlib import AbstractAsyncContextManager, nullcontext
from pathlib import Path

import click

from cutcard import v1 as pb
from cutcard.errors import CutcardError
from cutcard.sim.scripts import BadLine, Offline, Result, Script, Venue, play, read_scripts
from cutcard.text import printable

_DEFAULT_READER = "beetek"
_ROW = "{:>4}  {:<10}  {:<20}  {}"


@click.command()
@click.argument("file")
@click.option("--json", "as_json", is_flag=True, help="Print JSON lines, even on a terminal.")
@click.option("--wire", is_flag=True, help="Go through an emulated reader, a gRPC server and a journal.")
@click.option(
    "--reader",
    metavar="PROTOCOL",
    help=f"The reader to emulate. Implies --wire. [default: {_DEFAULT_READER}]",
)
@click.option(
    "--data", type=click.Path(path_type=Path), metavar="DIR", help="Keep the journal here. Implies --wire."
)
def command(file: str, as_json: bool, wire: bool, reader: str | None, data: Path | None) -> None:
    """Play round scripts: one round on each line of FILE, or of standard input for -.

    Exits 1 if a result differs from its "expect", or if a line with no "expect" is refused.

    \b
    Example:
      echo '{"bets": {"1": 1000}, "play": "Th 9d Kc 8s stand"}' | cutcard play -
    """
    scripts = _read(file)
    venue: AbstractAsyncContextManager[Venue] = nullcontext(Offline())
    run: Callable[[Coroutine[None, None, bool]], bool] = asyncio.run
    if wire or reader or data:
        # The server and gRPC take longer to load than most files take to play.
        from cutcard import launch
        from cutcard.sim.scripts.wire import wire_venue

        venue, run = wire_venue(reader or _DEFAULT_READER, data), launch.run
    show = _show_json
    if sys.stdout.isatty() and not as_json:
        show = _show_row
        click.secho(_ROW.format("line", "status", "net by seat", "script"), bold=True)
    if not run(_play_all(scripts, venue, show)):
        sys.exit(1)


def _read(file: str) -> Iterable[Script | BadLine]:
    if file == "-":
        return read_scripts(sys.stdin.buffer, "standard input")
    try:
        with open(file, "rb") as opened:
            return read_scripts(opened, file)
    except OSError as error:
        raise CutcardError(f"cannot read {file}: {error.strerror}") from None


async def _play_all(
    scripts: Iterable[Script | BadLine],
    opening: AbstractAsyncContextManager[Venue],
    show: Callable[[Result], None],
) -> bool:
    passed, result = True, None
    async with opening as venue:
        for script in scripts:
            result = await play(script, venue)
            show(result)
            passed &= not result.failed
            # An offline table never waits, and Ctrl-C is heard only at a wait.
            await asyncio.sleep(0)
    if result is None:
        click.echo("warning: there is no script in the input", err=True)
    return passed


def _show_json(result: Result) -> None:
    click.echo(json.dumps(result.document()))
    if result.error and result.differences():
        click.echo(printable(result.error), err=True)
    for difference in result.differences():
        click.echo(printable(f"line {result.line.number}: {difference}"), err=True)


def _show_row(result: Result) -> None:
    net = "  ".join(f"{name}: {amount:+}" for name, amount in result.net.items())
    row = _ROW.format(result.line.number, result.status, net, printable(result.line.id[:200]))
    click.secho(row, fg="red" if result.failed else None)
    hands = _hands(result.round) if result.status == "settled" and result.round is not None else ""
    slips = f"irregularities: {', '.join(result.irregularities)}" if result.irregularities else ""
    prompt = f"next: {result.prompt}" if result.prompt else ""
    for note in filter(None, (hands, slips, prompt, result.error, *result.differences())):
        click.secho(f"      {printable(note)}", dim=not result.failed)


def _hands(round: pb.RoundResult) -> str:
    owners = [(f"seat {seat.seat}", list(seat.hands)) for seat in round.seats]
    owners += [(f"path {path.name}".strip(), list(path.hands)) for path in round.common.paths]
    return "; ".join(
        f"{owner}: " + ", ".join(f"{' '.join(hand.cards)} ({hand.total})" for hand in hands)
        for owner, hands in [*owners, ("dealer", [round.dealer_hand])]
    )
