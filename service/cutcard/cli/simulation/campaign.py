"""`cutcard campaign`: plays under faults, and has an independent auditor check that nothing was lost."""

import secrets
import sys
from collections import Counter
from itertools import groupby
from pathlib import Path

import click

from cutcard.cli.terminal.output import count, progress, say
from cutcard.sim.campaign.episodes import Episode, Report, plan, run_all
from cutcard.sim.campaign.real.means import Feature, Means, option_for

# Where no progress bar can show, as in a CI log.
_EPISODES_PER_LINE = 10


@click.command()
@click.option(
    "--rounds",
    type=click.IntRange(0, 10**8),
    metavar="N",
    default=100_000,
    show_default=True,
    help="The least number of rounds to simulate.",
)
@click.option(
    "--kills",
    type=click.IntRange(0, 10**6),
    metavar="N",
    default=200,
    show_default=True,
    help="How many times to kill -9 a real node. The other real faults come between.",
)
@click.option("--seed", type=click.IntRange(0, 2**63), metavar="N", help="Default: a new one.")
@click.option("--replay", metavar="EPISODE", help="Run only this episode, as named by a failure.")
@click.option(
    "--postgres",
    metavar="URL",
    default="",
    help="Also run two nodes, in databases that are made and dropped on this server.",
)
@click.option(
    "--partitions",
    is_flag=True,
    help="Also cut those nodes off, in network namespaces of their own. It needs root and iproute2.",
)
@click.option(
    "--released",
    type=click.Path(exists=True, dir_okay=False, executable=True, path_type=Path),
    metavar="PROGRAM",
    help="Also upgrade in mid-round from this, the released cutcard program.",
)
def command(
    *,
    rounds: int,
    kills: int,
    seed: int | None,
    replay: str | None,
    postgres: str,
    partitions: bool,
    released: Path | None,
) -> None:
    """Play under faults, and audit every card, payout, answer and balance.

    It needs no config, and by default touches only temporary files and loopback. The exit status is 1
    if the auditor finds anything. The defaults take tens of minutes.

    \b
    Examples:
      cutcard campaign --rounds 2000 --kills 5
      cutcard campaign --postgres postgresql://cutcard@localhost/postgres --partitions
      cutcard campaign --replay 7-12-500rounds
    """
    seed = secrets.randbelow(10**9) if seed is None else seed
    means = Means(postgres, partitions, released.absolute() if released else None)
    episodes = plan(seed, rounds, kills, means) if replay is None else [Episode.parse(replay)]
    if not episodes:
        raise click.UsageError("there is nothing to run: give --rounds or --kills above 0")
    if wanted := [option_for(feature) for feature in episodes[0].kind if not means.allow(feature)]:
        raise click.UsageError(f"episode {episodes[0]} needs {' and '.join(wanted)}")
    means.check()
    say(f"Seed {episodes[0].seed}: {count(len(episodes), 'episode')}.")
    totals: dict[str, Counter[str]] = {"rounds": Counter(), "kills": Counter()}
    failed = 0
    with progress("Episodes") as advance:
        for done, report in enumerate(run_all(episodes, means), 1):
            totals[report.episode.unit].update(report.outcome.counts)
            if report.outcome.findings:
                failed += 1
                _tell_failure(report)
            elif replay and report.episode.unit == "rounds":
                say(f"Journal fingerprint {report.outcome.fingerprint}.")
            advance(done, len(episodes))
            if not (done % _EPISODES_PER_LINE or sys.stderr.isatty()):
                say(f"{done:,} of {len(episodes):,} episodes done.", err=True)
    _tell_counts(totals["rounds"], totals["kills"])
    if not replay:
        _tell_left_out(episodes, means)
    if failed:
        say(f"FAILED: {failed:,} of {count(len(episodes), 'episode')}.")
        sys.exit(1)
    both = totals["rounds"] + totals["kills"]
    played, killed = count(both["checked.rounds"], "round"), count(both["service.kill -9"], "kill")
    say(f"Nothing lost in {played} and {killed}.")


def _tell_failure(report: Report) -> None:
    episode = report.episode
    say(f"Episode {episode} failed. Its journal and logs are in {report.kept}")
    for finding in report.outcome.findings:
        for line in str(finding).splitlines():
            say(f"  {line}")
    if episode.unit == "rounds":
        say(f"  Journal fingerprint {report.outcome.fingerprint}. To repeat it exactly:")
    else:
        say("  Real processes never repeat exactly. For the same rules and plan of kills:")
    options = {"--postgres": " --postgres URL", "--released": " --released PROGRAM"}
    wanted = "".join(options.get(option, f" {option}") for option in map(option_for, episode.kind))
    say(f"  cutcard campaign --replay {episode}{wanted}")


def _tell_left_out(episodes: list[Episode], means: Means) -> None:
    if any(episode.unit == "kills" for episode in episodes) and (left_out := means.left_out()):
        say(f"Left out for want of an option: {', '.join(left_out)}.")
    had = {feature for episode in episodes for feature in episode.kind}
    if unused := [option_for(feature) for feature in Feature if means.allow(feature) and feature not in had]:
        say(f"There were too few kills to make use of {' or '.join(unused)}.")


def _tell_counts(simulated: Counter[str], real: Counter[str]) -> None:
    for group, keys in groupby(sorted(simulated + real), lambda key: key.partition(".")[0]):
        say()
        say(f"{group:34}{'simulated':>12}{'real':>10}")
        for key in keys:
            say(f"  {key.partition('.')[2]:32}{simulated[key]:12,}{real[key]:10,}")
    say()
