"""Measures a rule set's house edge by playing it on every core."""

import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import astuple, dataclass
from functools import partial
from itertools import islice
from math import sqrt
from operator import add
from random import Random

from cutcard.blackjack.maths import Strategy
from cutcard.blackjack.maths.cache import analyse
from cutcard.blackjack.rules.options import Rules
from cutcard.blackjack.side_bets.bet import SideBet
from cutcard.processes import cores, process_pool
from cutcard.sim.direct.heads_up import BET, HeadsUp

# Each batch has a table and a random stream of its own, so it does not matter which core plays it.
# A change here changes what every seed gives.
BATCH_ROUNDS = 2000


@dataclass(frozen=True, slots=True)
class Sums:
    """Sums over shoes. They are integers, so the order in which batches finish changes no digit."""

    shoes: int = 0
    rounds: int = 0
    net: int = 0
    rounds_squared: int = 0
    net_squared: int = 0
    net_by_rounds: int = 0

    @classmethod
    def over(cls, shoes: Iterable[tuple[int, int]]) -> "Sums":
        """From each shoe's number of rounds and net."""
        terms = ((1, rounds, net, rounds * rounds, net * net, net * rounds) for rounds, net in shoes)
        return cls(*map(sum, zip(*terms, strict=True)))

    def __add__(self, other: "Sums") -> "Sums":
        return Sums(*map(add, astuple(self), astuple(other)))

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
class SideBetResult:
    return_percent: float
    standard_error_percent: float | None


@dataclass(frozen=True, slots=True)
class Simulation:
    rounds: int
    shoes: int
    house_edge_percent: float
    standard_error_percent: float | None
    # Starting the workers is included. Computing the strategy is not.
    rounds_per_second: float
    workers: int
    side_bets: dict[str, SideBetResult]


def simulate(
    rules: Rules,
    rounds: int,
    seed: int,
    *,
    cut_card: bool = False,
    side_bets: Sequence[SideBet] = (),
    workers: int | None = None,
    on_progress: Callable[[int], None] = lambda rounds_played: None,
) -> Simulation:
    """Gives each round a fresh shoe, or with `cut_card` plays each shoe down to its cut card."""
    play = partial(_play_batch, rules, analyse(rules).strategy, side_bets, cut_card, seed, rounds)
    firsts = range(0, rounds, BATCH_ROUNDS)
    workers = min(workers or cores(), len(firsts))
    sums, batches, started = Sums(), iter(firsts), time.perf_counter()
    sides = [Sums()] * len(side_bets)
    running: set[Future[list[Sums]]] = set()
    with process_pool(workers) as pool:
        while sums.rounds < rounds:
            running |= {pool.submit(play, first) for first in islice(batches, 2 * workers - len(running))}
            finished, running = wait(running, return_when=FIRST_COMPLETED)
            for batch in finished:
                sums, *sides = map(add, (sums, *sides), batch.result())
            on_progress(sums.rounds)
        pace = rounds / (time.perf_counter() - started)
    measured = {
        bet.name: SideBetResult(100 - own.house_edge_percent, own.standard_error_percent)
        for bet, own in zip(side_bets, sides, strict=True)
    }
    edge, error = sums.house_edge_percent, sums.standard_error_percent
    return Simulation(rounds, sums.shoes, edge, error, pace, workers, measured)


def _play_batch(
    rules: Rules,
    strategy: Strategy,
    side_bets: Sequence[SideBet],
    cut_card: bool,
    seed: int,
    rounds: int,
    first: int,
) -> list[Sums]:
    """The main game's, and then each side bet's."""
    game = HeadsUp(rules, strategy, Random(f"{seed}/{first}"), cut_card=cut_card, side_bets=side_bets)
    main = Sums.over(game.shoes(min(BATCH_ROUNDS, rounds - first)))
    return [main, *map(Sums.over, game.side_shoes.values())]
