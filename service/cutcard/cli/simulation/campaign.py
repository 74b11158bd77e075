"""`cutcard campaign`: plays under faults, and has an independent auditor check that nothing was lost."""

import secrets
import sys
from collections import Counter
from itertools import groupby

import click

from cutcard.cli.terminal.output import count, progress, say
from cutcard.sim.campaign.episodes import Episode, Report, plan, run_all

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
    help="How many times to kill -9 a real service.",
)
@click.option("--seed", type=click.IntRange(0, 2**63), metavar="N", help="Default: a new one.")
@click.option("--replay", metavar="EPISODE", help="Run only this episode, as named by a failure.")
def command(rounds: int, kills: int, seed: int | None, replay: str | None) -> None:
    """Play under faults, and audit every card, payout, answer and balance.

    It needs no config, and touches only temporary files and loopback. The exit status is 1 if the
    auditor finds anything. The defaults take tens of minutes.

    \b
    Examples:
      cutcard campaign --rounds 2000 --kills 5
      cutcard campaign --replay 7-12-500rounds
    """
    seed = secrets.randbelow(10**9) if seed is None else seed
    episodes = plan(seed, rounds, kills) if replay is None else [Episode.parse(replay)]
    if not episodes:
        raise click.UsageError("there is nothing to run: give --rounds or --kills above 0")
    say(f"Seed {episodes[0].seed}: {count(len(episodes), 'episode')}.")
    totals: dict[str, Counter[str]] = {"rounds": Counter(), "kills": Counter()}
    failed = 0
    with progress("Episodes") as advance:
        for done, report in enumerate(run_all(episodes), 1):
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
    say(f"  cutcard campaign --replay {episode}")


def _tell_counts(simulated: Counter[str], real: Counter[str]) -> None:
    for group, keys in groupby(sorted(simulated + real), lambda key: key.partition(".")[0]):
        say()
        say(f"{group:34}{'simulated':>12}{'real':>10}")
        for key in keys:
            say(f"  {key.partition('.')[2]:32}{simulated[key]:12,}{real[key]:10,}")
    say()
