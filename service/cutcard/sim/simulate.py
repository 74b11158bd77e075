"""Measures a rule set's house edge by playing it on every core."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from math import sqrt
from random import Random

from cutcard.analysis import analyse
from cutcard.errors import CutcardError
from cutcard.game.maths import Strategy
from cutcard.game.rules import Rules
from cutcard.sim.heads_up import BET, HeadsUp

# Each batch has a table and a random stream of its own, so it does not matter which core plays it.
# A change here changes what every seed gives.
BATCH_ROUNDS = 2000


@dataclass(slots=True)
class Sums:
    """Sums over shoes. They are integers, so the order in which batches finish changes no digit."""

    shoes: int = 0
    rounds: int = 0
    net: int = 0
    rounds_squared: int = 0
    net_squared: int = 0
    net_by_rounds: int = 0

    def add(self, shoes: Iterable[tuple[int, int]]) -> None:
        for rounds, net in shoes:
            self.shoes += 1
            self.rounds += rounds
            self.net += net
            self.rounds_squared += rounds * rounds
            self.net_squared += net * net
            self.net_by_rounds += net * rounds

    @property
    def house_edge_percent(self) -> float:
        return -100 * self.net / (BET * self.rounds)

    @property
    def standard_error_percent(self) -> float | None:
        """Rounds of one shoe depend on each other, so the shoes are the samples. One alone tells nothing."""
        if self.shoes < 2:
            return None
        # The sum over shoes of (net - mean * rounds) squared, multiplied through to stay in integers.
        scatter = (
            self.net_squared * self.rounds**2
            - 2 * self.net_by_rounds * self.net * self.rounds
            + self.rounds_squared * self.net**2
        )
        return 100 * sqrt(scatter * self.shoes / (self.shoes - 1)) / (BET * self.rounds**2)


@dataclass(frozen=True, slots=True)
class Simulation:
    rounds: int
    shoes: int
    house_edge_percent: float
    standard_error_percent: float | None
    # Starting the workers is included. Computing the strategy is not.
    rounds_per_second: float
    workers: int


def simulate(
    rules: Rules,
    rounds: int,
    seed: int,
    *,
    cut_card: bool = False,
    workers: int | None = None,
    on_progress: Callable[[int], None] = lambda rounds_played: None,
) -> Simulation:
    """Gives each round a fresh shoe, or with `cut_card` plays each shoe down to its cut card."""
    play = partial(_play_batch, rules, analyse(rules).strategy, cut_card, seed, rounds)
    firsts = range(0, rounds, BATCH_ROUNDS)
    workers = min(workers or _cores(), len(firsts))
    sums, batches, started = Sums(), iter(firsts), time.perf_counter()
    running: set[Future[list[tuple[int, int]]]] = set()
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _end_with_parent)
    try:
        while sums.rounds < rounds:
            with _interrupts_held():
                running |= {pool.submit(play, first) for first in islice(batches, 2 * workers - len(running))}
            finished, running = wait(running, return_when=FIRST_COMPLETED)
            for batch in finished:
                sums.add(batch.result())
            on_progress(sums.rounds)
        pace = rounds / (time.perf_counter() - started)
    except BrokenProcessPool:
        raise CutcardError("a worker process was killed: check that the machine has memory free") from None
    finally:
        with _interrupts_held():
            pool.shutdown(cancel_futures=True)
    return Simulation(rounds, sums.shoes, sums.house_edge_percent, sums.standard_error_percent, pace, workers)


def _play_batch(
    rules: Rules, strategy: Strategy, cut_card: bool, seed: int, rounds: int, first: int
) -> list[tuple[int, int]]:
    game = HeadsUp(rules, strategy, Random(f"{seed}/{first}"), cut_card=cut_card)
    return list(game.shoes(min(BATCH_ROUNDS, rounds - first)))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Puts off Ctrl-C. A worker started meanwhile inherits that for good, so only the parent hears it."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _end_with_parent() -> None:
    """A pool's worker would otherwise wait for ever for a parent that was killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
