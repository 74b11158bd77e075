"""Divides a campaign into episodes, each with a seed of its own, and runs them on every core."""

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
from concurrent.futures import as_completed
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from cutcard.errors import CutcardError
from cutcard.processes import cores, process_pool
from cutcard.sim.campaign.auditor import Check, Finding
from cutcard.sim.campaign.killed import killed_episode
from cutcard.sim.campaign.simulated import simulated_episode
from cutcard.sim.campaign.trial import EpisodeOutcome

_SIZES = {"kills": 10, "rounds": 500}
_NAME = re.compile(r"(\d{1,19})-(\d{1,9})-([1-9]\d{0,2})(kills|rounds)")
_MEMORY = Path("/dev/shm")
_MIN_FREE_MEMORY_BYTES = 2**31
_MAX_WORKERS = 16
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

    def __str__(self) -> str:
        return f"{self.seed}-{self.number}-{self.size}{self.unit}"

    @classmethod
    def parse(cls, name: str) -> Self:
        if not (match := _NAME.fullmatch(name)):
            raise CutcardError(
                f"{name[:60]!r} does not name an episode: give one as printed, like 7-12-500rounds"
            )
        return cls(int(match[1]), int(match[2]), int(match[3]), match[4])


@dataclass(frozen=True, slots=True)
class Report:
    episode: Episode
    outcome: EpisodeOutcome
    # Where a failed episode's journal and logs are.
    kept: Path | None


def plan(seed: int, rounds: int, kills: int) -> list[Episode]:
    """Those with kills wait more than they work, so they are spread among the first of the others."""
    episodes = [
        Episode(seed, number, min(_SIZES[unit], total - done), unit)
        for unit, total in (("kills", kills), ("rounds", rounds))
        for number, done in enumerate(range(0, total, _SIZES[unit]), 1)
    ]
    return sorted(episodes, key=lambda episode: episode.number)


def run_all(episodes: Sequence[Episode]) -> Iterator[Report]:
    """In the order that they finish."""
    workers = min(cores() + 1, len(episodes), _MAX_WORKERS)
    # An episode keeps all its evidence, and the collector would walk it again and again.
    with process_pool(workers, gc.disable) as pool:
        try:
            for future in as_completed([pool.submit(_work, episode) for episode in episodes]):
                yield future.result()
        finally:
            # The episodes in hand have processes and files to clear up.
            pool.shutdown(cancel_futures=True)


def run(episode: Episode) -> Report:
    simulated = episode.unit == "rounds"
    with tempfile.TemporaryDirectory(
        prefix="cutcard-campaign-", dir=_memory() if simulated else None
    ) as scratch:
        try:
            play = simulated_episode if simulated else killed_episode
            outcome = play(f"{episode.seed}-{episode.number}-{episode.unit}", episode.size, Path(scratch))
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


def _work(episode: Episode) -> Report:
    if _interrupted.is_set():
        raise KeyboardInterrupt
    # Ctrl-C ends an episode, which clears up after itself.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        return run(episode)
    except KeyboardInterrupt:
        _interrupted.set()
        raise
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        gc.collect()
