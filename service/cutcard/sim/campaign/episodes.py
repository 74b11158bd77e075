"""Divides a campaign into episodes, each with a seed of its own, and runs several at once."""

import gc
import os
import re
import shutil
import signal
import tempfile
import threading
import traceback
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from cutcard.errors import CutcardError
from cutcard.processes import cores, process_pool
from cutcard.sim.campaign.auditor import Check, Finding
from cutcard.sim.campaign.real.episode import real_episode
from cutcard.sim.campaign.real.means import Feature, Kind, Means
from cutcard.sim.campaign.simulated import simulated_episode
from cutcard.sim.campaign.trial import EpisodeOutcome

_SIZES = {"kills": 20, "rounds": 500}
_NAME = re.compile(
    r"(\d{1,19})-(\d{1,9})-([1-9]\d{0,2})(rounds$|kills)((?:-cluster(?:-partitions)?)?(?:-upgrade)?)"
)
_MEMORY = Path("/dev/shm")
_MIN_FREE_MEMORY_BYTES = 2**31
_MAX_WORKERS = 16
# A real episode mostly waits, on timers and leases. One with two nodes takes up to 20 database connections.
_REAL_FOR_A_CORE, _MAX_REAL = 3, 6
_NICENESS = 5
_NO_MEANS = Means()
# A pool hands out some work ahead, which can no longer be cancelled.
_interrupted = threading.Event()


@dataclass(frozen=True, slots=True)
class Episode:
    """Its name is all that it takes to run it again."""

    seed: int
    number: int
    size: int
    # "rounds" for a simulated episode, "kills" for one with real processes.
    unit: str
    kind: Kind = ()

    def __str__(self) -> str:
        return "-".join((f"{self.seed}-{self.number}-{self.size}{self.unit}", *self.kind))

    @classmethod
    def parse(cls, name: str) -> Self:
        if not (match := _NAME.fullmatch(name)):
            raise CutcardError(
                f"{name[:60]!r} does not name an episode: give one as printed, like 7-12-500rounds"
            )
        kind = tuple(map(Feature, match[5].split("-")[1:]))
        return cls(int(match[1]), int(match[2]), int(match[3]), match[4], kind)


@dataclass(frozen=True, slots=True)
class Report:
    episode: Episode
    outcome: EpisodeOutcome
    # Where a failed episode's journal and logs are.
    kept: Path | None


def plan(seed: int, rounds: int, kills: int, means: Means = _NO_MEANS) -> list[Episode]:
    return [
        Episode(
            seed, number, min(_SIZES[unit], total - done), unit, means.kind(number) if unit == "kills" else ()
        )
        for unit, total in (("kills", kills), ("rounds", rounds))
        for number, done in enumerate(range(0, total, _SIZES[unit]), 1)
    ]


def run_all(episodes: Sequence[Episode], means: Means = _NO_MEANS) -> Iterator[Report]:
    """In the order that they finish. The simulated ones take what time the real ones leave."""
    with (
        process_pool(min(cores(), _MAX_WORKERS), _prepare_to_simulate) as simulating,
        ThreadPoolExecutor(min(_REAL_FOR_A_CORE * cores(), _MAX_REAL)) as real,
    ):
        try:
            futures = [
                simulating.submit(_work, episode, means)
                if episode.unit == "rounds"
                else real.submit(_work_apart, episode, means)
                for episode in episodes
            ]
            for future in as_completed(futures):
                yield future.result()
        finally:
            # The episodes in hand have processes and files to clear up.
            real.shutdown(wait=False, cancel_futures=True)
            simulating.shutdown(cancel_futures=True)


def _prepare_to_simulate() -> None:
    # An episode keeps all its evidence, and the collector would walk it again and again.
    gc.disable()
    # Its clock is virtual, while a real node that is kept waiting loses its lease.
    os.nice(_NICENESS)


def run(episode: Episode, means: Means = _NO_MEANS) -> Report:
    simulated = episode.unit == "rounds"
    with tempfile.TemporaryDirectory(
        prefix="cutcard-campaign-", dir=_memory() if simulated else None
    ) as scratch:
        try:
            seed = f"{episode.seed}-{episode.number}-{episode.unit}"
            if simulated:
                outcome = simulated_episode(seed, episode.size, Path(scratch))
            else:
                outcome = real_episode(seed, episode.size, Path(scratch), episode.kind, means)
        except Exception:
            # One episode that breaks down must not cost the rest, or hide its own name.
            outcome = EpisodeOutcome([Finding(Check.SERVICE, traceback.format_exc())], Counter(), "")
        if not outcome.findings:
            return Report(episode, outcome, None)
        kept = Path(tempfile.mkdtemp(prefix=f"cutcard-campaign-{episode}-"))
        shutil.copytree(scratch, kept, dirs_exist_ok=True)
        return Report(episode, outcome, kept)


def _memory() -> Path | None:
    """No simulated episode loses a page that it has written, so it need not wait for a real disk."""
    usable = os.access(_MEMORY, os.W_OK) and shutil.disk_usage(_MEMORY).free > _MIN_FREE_MEMORY_BYTES
    return _MEMORY if usable else None


def _work_apart(episode: Episode, means: Means) -> Report:
    """In a new process, which can enter a network namespace whole."""
    if _interrupted.is_set():
        raise KeyboardInterrupt
    try:
        with process_pool(1) as pool:
            return pool.submit(_work, episode, means).result()
    except KeyboardInterrupt:
        _interrupted.set()
        raise


def _work(episode: Episode, means: Means) -> Report:
    if _interrupted.is_set():
        raise KeyboardInterrupt
    # Ctrl-C ends an episode, which clears up after itself.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        return run(episode, means)
    except KeyboardInterrupt:
        _interrupted.set()
        raise
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        gc.collect()
