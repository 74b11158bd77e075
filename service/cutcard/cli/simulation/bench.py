"""`cutcard bench`: measures the service on this machine."""

import os
import platform
import sqlite3
import tempfile
from collections.abc import AsyncIterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import click
import grpc

from cutcard import __version__, launch
from cutcard.cli.terminal.output import say, write_json
from cutcard.runtime.ops.logs import configure_logging
from cutcard.sim.bench import archiving, dead_wallet, flat_out, paced, quiet, real_studio, verifying
from cutcard.sim.bench.crowd import killing
from cutcard.sim.bench.crowd import measure as crowd
from cutcard.sim.bench.figures import Figures
from cutcard.sim.bench.floors import Floors, measure_floors

_USUAL = ("quiet", "throughput", "sealing", "studio", "verify", "history", "real_floor", "operators", "crowd")
_PARTS = (*_USUAL, "crowd_wallets", "crowd_killed", "archive", "cluster", "day")
_STUDIO_TABLES = (1_000, 1_250, 1_500, 2_000)
_MOST_FOR_A_FLOOR_S = 3.0


@dataclass(frozen=True)
class Run:
    seconds: float
    tables: Sequence[int]
    rounds: int
    postgres: str
    s3: str
    players: int


@click.command("bench")
@click.argument("parts", nargs=-1, type=click.Choice(_PARTS, case_sensitive=False), metavar="[PART]...")
@click.option(
    "--seconds", type=click.FloatRange(1, 3600), default=30, show_default=True, help="For each load."
)
@click.option(
    "--tables",
    type=click.IntRange(1, 5_000),
    multiple=True,
    help="May be repeated. Default: 1000 and up for studio, 1000 for cluster, 40 for real_floor and crowd.",
)
@click.option(
    "--rounds", type=click.IntRange(1), default=1_000, show_default=True, help="The shorter history's length."
)
@click.option(
    "--players",
    type=click.IntRange(30, 20_000),
    default=crowd.PLAYERS,
    show_default=True,
    help="For crowd and crowd_killed. crowd_wallets has half as many.",
)
@click.option("--postgres", metavar="URL", default="", help="An empty database, for the cluster part.")
@click.option(
    "--s3", metavar="URL", default="", help="s3://BUCKET/PREFIX, for the archive part. Its blocks stay there."
)
@click.option(
    "--directory",
    type=click.Path(exists=True, file_okay=False, writable=True, path_type=Path),
    default=".",
    help="The disk to measure. Nothing is left there. Default: the current directory.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def command(
    parts: tuple[str, ...],
    seconds: float,
    tables: tuple[int, ...],
    rounds: int,
    players: int,
    postgres: str,
    s3: str,
    directory: Path,
    as_json: bool,
) -> None:
    """Measure a real service, with the load in another process, beside bare gRPC and bare SQLite.

    With no PART it runs all but the last four, and takes about 13 minutes.

    \b
        quiet       serial byte to subscriber, on one table
        throughput  durable inputs a second, flat out
        sealing     throughput without a sealing key, and with one
        studio      many tables at 50 rounds an hour, until the node gives out
        verify      `audit verify` beside the eventsourcing package
        history     start-up and memory with ten times the history
        real_floor  serial emulators, agents, TLS and the wallet
        operators   three operators' bets and wins, with one wallet dead
        crowd       one common table beside ordinary ones, and then crowd_wallets:
                    its bets, doubles and wins through three wallets
        crowd_killed  kills the service while it pays a crowd, and checks the money
        archive     the space of old rounds, and the time to recall one; takes --s3
        cluster     studio on two nodes, then a takeover; needs --postgres
        day         the time and disk to verify a day of real_floor
    """
    if "cluster" in parts and not postgres:
        raise click.UsageError("the cluster part needs --postgres, with the URL of an empty database")
    chosen = parts or (*_USUAL, *(["cluster"] if postgres else []))
    chosen = tuple(
        each for part in chosen for each in ((part, "crowd_wallets") if part == "crowd" else (part,))
    )
    configure_logging("error")
    launch.run(_report(chosen, Run(seconds, tables, rounds, postgres, s3, players), directory, as_json))


async def _report(parts: Sequence[str], run: Run, directory: Path, as_json: bool) -> None:
    results: dict[str, object] = {}
    async for name, figures in _measure(parts, run, directory):
        if name == "studio":
            results[name] = [*results.get(name, []), figures]  # type: ignore[misc]
        else:
            results[name] = figures
        if as_json:
            click.echo(f"measured {name}", err=True)
            continue
        say(f"{name}: {_verdict(figures)}" if "met" in figures else name)
        width = max([25, *map(len, figures)])
        for key, value in figures.items():
            if isinstance(value, dict) and "met" in value:
                say(f"  {key:<{width}} {value['value']:<9} {_verdict(value)}")
            elif key not in ("met", "target"):
                say(f"  {key:<{width}} {value}")
    if as_json:
        write_json(results)


def _verdict(figures: Figures) -> str:
    return f"{'met' if figures['met'] else 'MISSED'} ({figures['target']})"


async def _measure(parts: Sequence[str], run: Run, directory: Path) -> AsyncIterator[tuple[str, Figures]]:
    def scratch() -> "tempfile.TemporaryDirectory[str]":
        return tempfile.TemporaryDirectory(prefix="cutcard-bench-", dir=directory.absolute())

    yield "machine", _machine()
    with scratch() as place:
        floors = await measure_floors(Path(place), min(run.seconds / 10, _MOST_FOR_A_FLOOR_S))
    yield "floors", asdict(floors)
    for part in dict.fromkeys(parts):
        for count in (run.tables or _STUDIO_TABLES) if part == "studio" else run.tables[:1] or (0,):
            with scratch() as place:
                figures = await _part(part, run, Path(place), floors, count)
            yield part, figures
            if figures.get("met") is False:
                break


async def _part(part: str, run: Run, place: Path, floors: Floors, count: int) -> Figures:
    match part:
        case "quiet":
            return await quiet.quiet_table(place, run.seconds)
        case "throughput":
            return await flat_out.throughput(place, run.seconds / 3, floors)
        case "sealing":
            return await flat_out.sealing(place, run.seconds)
        case "studio":
            return await paced.one_node(place, count, run.seconds)
        case "verify":
            return verifying.against_peer(place, 4 * run.rounds)
        case "history":
            return await flat_out.history(place, run.rounds)
        case "real_floor":
            return await real_studio.real_studio(place, count or real_studio.TABLES, 2 * run.seconds)
        case "operators":
            return await dead_wallet.dead_wallet(place, count or dead_wallet.TABLES, run.seconds)
        case "crowd":
            return await crowd.crowd(place, run.players, count or crowd.TABLES)
        case "crowd_wallets":
            return await crowd.crowd_with_wallets(place, run.players // 2)
        case "crowd_killed":
            return await killing.killed_while_paying(place, run.players)
        case "archive":
            return archiving.archiving(place, run.rounds, run.s3)
        case "cluster":
            return await paced.two_nodes(place, run.postgres, count or _STUDIO_TABLES[0], run.seconds)
    return verifying.verify(place, verifying.DAY_ROUNDS, lifelike=True)


def _machine() -> Figures:
    return {
        "cores": os.cpu_count(),
        "system": f"{platform.system()} {platform.machine()}",
        "cutcard": __version__,
        "python": platform.python_version(),
        "grpcio": grpc.__version__,
        "sqlite": sqlite3.sqlite_version,
    }
