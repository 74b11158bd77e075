"""`cutcard demo`: the service with simulated people at its tables."""

import math
import secrets
import shlex
import shutil
import sys
import textwrap
import time
from contextlib import AsyncExitStack
from pathlib import Path

import click

from cutcard import launch
from cutcard.blackjack.rules.options import PRESETS
from cutcard.cli.service.hosting import address_options, until_stopped
from cutcard.cli.simulation.demo_screen import Screen
from cutcard.config.service import OFF
from cutcard.runtime.ops.logs import configure_logging
from cutcard.sim.studio.demo import CURRENCY, Demo, Plan, open_demo
from cutcard.sim.studio.tally import Tally
from cutcard.text import host_port, is_loopback
from cutcard.wording.amounts import priced
from cutcard.wording.narration import net
from cutcard_drivers.registry import lookup

# Each takes a thread and a few file descriptors.
MAX_TABLES = 200
# The players and their wallets share the service's one core.
MAX_CROWD = 1000
_NAME_COLUMNS = 10


@click.command("demo")
@click.option("--rounds", type=click.IntRange(1), metavar="N", help="End after N rounds at each table.")
@click.option("--tables", type=click.IntRange(1, MAX_TABLES), default=1, metavar="N", help="Default: 1.")
@click.option("--seed", type=int, metavar="N", help="The same seed gives the same cards and results.")
@click.option("--fast", is_flag=True, help="Nobody takes time to think or to deal.")
@click.option(
    "--slips",
    type=click.FloatRange(0, 1),
    default=0.0,
    metavar="RATE",
    help="The dealer's chance of a slip for each round, 0 to 1. A supervisor rules on the halts.",
)
@click.option(
    "--reader", default="beetek", metavar="PROTOCOL", help="What the emulated shoes speak. Default: beetek."
)
@click.option(
    "--rules",
    "preset",
    type=click.Choice(list(PRESETS), case_sensitive=False),
    help="The tables' preset. Default: live, or unlimited with --crowd.",
)
@click.option(
    "--crowd",
    type=click.IntRange(0, MAX_CROWD),
    default=0,
    metavar="N",
    help="N more players at each table, who bet behind the seats or play a common hand.",
)
@click.option("--data", metavar="DIR", help="Keep the journal here. A later run on it carries on.")
@address_options
def command(
    rounds: int | None,
    tables: int,
    seed: int | None,
    fast: bool,
    slips: float,
    reader: str,
    preset: str | None,
    crowd: int,
    data: str | None,
    insecure: bool,
    **addresses: str | None,
) -> None:
    """Watch simulated people play at a real service, with no hardware and no set-up.

    Cards come as bytes from an emulated shoe on a pseudo-terminal, everyone acts over gRPC, stakes go
    through the reference wallet, and every step is journaled. Seat 4 is free: take it in the console.

    \b
        cutcard demo
        cutcard demo --crowd 200
        cutcard demo --rounds 50 --tables 4 --fast --slips 0.3 --data demo-data
    """
    if math.isnan(slips):
        raise click.BadParameter("give a number from 0 to 1", param_hint="--slips")
    if data is not None and (not data or "://" in data):
        raise click.BadParameter("the demo keeps its journal in a directory", param_hint="--data")
    for name in ("listen", "http"):
        address = addresses[name]
        if address and address != OFF and not (insecure or is_loopback(host_port(address)[0])):
            why = "it is beyond loopback, and the demo has no tokens: add --insecure to let anyone in"
            raise click.BadParameter(why, param_hint=f"--{name}")
    preset = preset or ("unlimited" if crowd else "live")
    if crowd and not PRESETS[preset].allows_crowd:
        fit = ", ".join(name for name, rules in PRESETS.items() if rules.allows_crowd)
        raise click.BadParameter(f"{preset} has no room for a crowd: use {fit}", param_hint="--rules")
    if crowd * tables > MAX_CROWD:
        raise click.BadParameter(f"the limit is {MAX_CROWD:,} over all the tables", param_hint="--crowd")
    lookup(reader.lower())
    plan = Plan(
        seed=secrets.randbelow(1_000_000) if seed is None else seed,
        tables=tables,
        rounds=rounds,
        fast=fast,
        slip_rate=slips,
        protocol=reader.lower(),
        preset=preset,
        crowd=crowd,
        data=Path(data) if data else None,
        addresses={name: address for name, address in addresses.items() if address},
        insecure=insecure,
    )
    screen = Screen()
    configure_logging("error" if screen.live else "warning")
    if not launch.run(_run(plan, screen)):
        sys.exit(1)


async def _run(plan: Plan, screen: Screen) -> bool:
    """False if the wallet disagrees with the results."""
    demo = gaps = None
    started_s = time.monotonic()
    async with AsyncExitStack() as stack, until_stopped():
        with screen.starting():
            demo = await stack.enter_async_context(open_demo(plan, screen.take))
        _introduce(plan, demo)
        tally, started_s = demo.tally, time.monotonic()
        async with screen.showing(demo.states, lambda: _progress(plan, tally)):
            gaps = await demo.play()
    if demo:
        _summarise(plan, demo.tally, gaps, time.monotonic() - started_s)
    return not gaps


def _introduce(plan: Plan, demo: Demo) -> None:
    metrics = demo.service.metrics_address
    _rows(
        {
            "Console": demo.service.console_url,
            "API": demo.service.address,
            "Metrics": OFF if demo.service.config.metrics == OFF else f"http://{metrics}/metrics",
            "Journal": str(plan.data or "temporary; --data DIR keeps it"),
            "Seed": str(plan.seed),
        }
    )
    for address in demo.busy:
        click.echo(f"{address} is in use, so the demo took a free port in its place.")
    for table in demo.cleared:
        click.echo(f"{table}: the supervisor voided a round that an earlier run left unfinished.")
    click.echo()


def _progress(plan: Plan, tally: Tally) -> str:
    goal = f" of {plan.rounds * plan.tables:,}" if plan.rounds else ""
    house, slips = net(tally.staked - tally.paid, CURRENCY), tally.slips.total()
    return f"Rounds {tally.rounds.total():,}{goal} · house {house} · slips {slips:,}"


def _summarise(plan: Plan, tally: Tally, gaps: dict[str, int] | None, seconds: float) -> None:
    rounds, slips = tally.rounds.total(), ", ".join(f"{code} {n}" for code, n in sorted(tally.slips.items()))
    rows = {
        "Rounds": f"{rounds:,} ({rounds - tally.void:,} settled, {tally.void:,} void) in {seconds:.1f} s",
        "Hands": f"{tally.hands:,}",
        "Cards": f"{tally.cards:,}",
        "Staked": priced(tally.staked, CURRENCY),
        "Paid": priced(tally.paid, CURRENCY),
        "House": net(tally.staked - tally.paid, CURRENCY),
        "Slips": _fitted(f"{tally.slips.total():,} ({slips})") if slips else "0",
        "Rulings": f"{tally.rulings:,}",
    }
    if tally.tips:
        rows["Tips"] = priced(tally.tips, CURRENCY)
    if gaps:
        rows["Wallet"] = "DIFFERS for " + ", ".join(
            f"{player} by {net(gap, CURRENCY)}" for player, gap in gaps.items()
        )
    elif gaps is not None:
        rows["Wallet"] = "every simulated player's balance moved by exactly their results"
    if plan.data:
        rows["Check it"] = f"cutcard audit verify --data {shlex.quote(str(plan.data))}"
    click.echo()
    _rows(rows)


def _fitted(value: str) -> str:
    if not sys.stdout.isatty():
        return value
    width = max(shutil.get_terminal_size().columns - _NAME_COLUMNS, _NAME_COLUMNS)
    return f"\n{'':{_NAME_COLUMNS}}".join(textwrap.wrap(value, width))


def _rows(rows: dict[str, str]) -> None:
    for name, value in rows.items():
        click.echo(f"{click.style(f'{name:{_NAME_COLUMNS}}', bold=True)}{value}")
