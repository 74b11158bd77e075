"""Shows how recall and `verify` grow with the journal. Exits 1 if either grows faster than it should.

python benchmarks/audit_scaling.py --small 10000 --large 100000
"""

import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple

import click

from cutcard.audit.recall.round import recall
from cutcard.audit.rounds import find
from cutcard.journal.opening import open_store
from cutcard.journal.store import Store
from cutcard.sim.direct.history import write_history

RECALLS = 300
NEW_ROUNDS = 200
# The most that each may be for the large journal, as a multiple of what it is for the small one.
LIMITS = {
    "recall time": 2.0,
    "verify time for each record": 1.25,
    "verify memory": 1.25,
    "verify time for what is new": 1.25,
}


class Verified(NamedTuple):
    records: int
    seconds: float
    # Of the largest process.
    peak_mib: float


@click.command(help=__doc__)
@click.option("--small", default=10_000, type=click.IntRange(1), show_default=True, help="Rounds.")
@click.option("--large", default=100_000, type=click.IntRange(1), show_default=True, help="Rounds.")
@click.option("--tables", default=1, type=click.IntRange(1), show_default=True, help="They share the rounds.")
@click.option("--keep", type=click.Path(path_type=Path), help="Keep the journals here, and use them again.")
def main(small: int, large: int, tables: int, keep: Path | None) -> None:
    sizes = [max(rounds // tables, 1) for rounds in (small, large)]
    with ExitStack() as stack:
        directory = keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        journals = [directory / f"{tables}x{rounds}" for rounds in sizes]
        for journal, rounds in zip(journals, sizes, strict=True):
            if not journal.exists():
                click.echo(f"Writing {rounds * tables:,} rounds...", err=True)
                write_history(str(journal), rounds, tables=tables)
        stores = [stack.enter_context(closing(open_store(str(journal)))) for journal in journals]
        # In turns, so that a busy moment slows both alike.
        dice = random.Random(1)
        turns = [
            [
                time_recall(store, f"t1-{store.info.lineage}", rounds, dice)
                for store, rounds in zip(stores, sizes, strict=True)
            ]
            for _ in range(RECALLS)
        ]
        recalls = [statistics.median(times) for times in zip(*turns, strict=True)]
        verified, nightly = [], []
        for journal in journals:
            saved = str(journal.with_suffix(".verified"))
            verified.append(time_verify(journal, "--save-checkpoint", saved))
            write_history(str(journal), max(NEW_ROUNDS // tables, 1), tables=tables)
            nightly.append(time_verify(journal, "--from-checkpoint", saved).seconds)

    click.echo(
        f"{'rounds':>9} {'records':>10} {'recall ms':>10} {'verify s':>9} {'records/s':>10} {'peak MiB':>9}"
        f" {'only new s':>11}"
    )
    for rounds, seconds, run, new_s in zip(sizes, recalls, verified, nightly, strict=True):
        click.echo(
            f"{rounds * tables:>9,} {run.records:>10,} {seconds * 1000:>10.2f} {run.seconds:>9.1f} "
            f"{run.records / run.seconds:>10,.0f} {run.peak_mib:>9.1f} {new_s:>11.2f}"
        )
    pairs = (
        recalls,
        [run.seconds / run.records for run in verified],
        [run.peak_mib for run in verified],
        nightly,
    )
    ratios = {name: second / first for name, (first, second) in zip(LIMITS, pairs, strict=True)}
    for name, ratio in ratios.items():
        click.echo(f"{name}: {ratio:.2f} times (limit {LIMITS[name]})")
    sys.exit(any(ratio > LIMITS[name] for name, ratio in ratios.items()))


def time_recall(store: Store, prefix: str, rounds: int, dice: random.Random) -> float:
    """From the id to the whole story, with its signature checked and its replay."""
    # A round that gave way to a new shoe has a number and no record.
    while not store.round(round_id := f"{prefix}-{dice.randint(1, rounds)}"):
        pass
    started = time.perf_counter()
    told = recall(store, find(store, round_id))
    seconds = time.perf_counter() - started
    if not told.check.verified:
        raise click.ClickException(f"round {round_id} does not verify: {told.check.problem}")
    return seconds


def time_verify(journal: Path, *options: str) -> Verified:
    started = time.perf_counter()
    command = [sys.executable, "-m", "cutcard", "audit", "verify", "--data", str(journal), "--json", *options]
    # A child's peak starts at its parent's size, so a small process stands between this one and the command.
    measure = (
        "import resource, subprocess, sys; status = subprocess.call(sys.argv[1:]);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr); sys.exit(status)"
    )
    done = subprocess.run([sys.executable, "-c", measure, *command], capture_output=True, text=True)
    seconds = time.perf_counter() - started
    if done.returncode:
        raise click.ClickException(f"verify failed:\n{done.stdout}{done.stderr}")
    peak_bytes = int(done.stderr.split()[-1]) * (1 if sys.platform == "darwin" else 1024)
    return Verified(json.loads(done.stdout)["records"], seconds, peak_bytes / 2**20)


if __name__ == "__main__":
    main()
