"""Tests whether a player's guesses at the hole card are right more often than chance allows.

An imagined gambler starts with 1, and backs each guess at fair odds. If the player knows nothing, the
gambler ever has `x` with a chance of at most 1/x (Ville's inequality). That holds however the player
chooses when to guess and when to stop.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import exp, log

from cutcard.audit.reports.protection.findings import Outcome
from cutcard.audit.reports.protection.hole_card_guesses import Guess, Test

# The gambler's money is shared among purses, each of which stakes this part of itself on every guess.
# The bold one finds a player who always knows, and the careful one a player who seldom does.
_STAKES = (0.1, 0.3, 0.6, 0.95)
# For what an honest player may know and the count does not, such as a burned card that was exposed.
_MARGIN = 1.05
_WHAT = {
    "hole_card_insurance": "took insurance or even money with a ten in the hole in {}",
    "hole_card_plays": "left basic strategy in a way that suited the hole card in {}",
}


@dataclass(slots=True)
class _Run:
    guesses: int = 0
    right: int = 0
    expected: float = 0.0
    # The logarithm of how much each purse has grown.
    growth: list[float] = field(default_factory=lambda: [0.0] * len(_STAKES))
    latest_round: str = ""

    def add(self, guess: Guess, round_id: str) -> None:
        self.guesses += 1
        self.right += guess.right
        self.expected += guess.chance
        pays = guess.right / (guess.chance * _MARGIN)
        for purse, stake in enumerate(_STAKES):
            self.growth[purse] += log(1 - stake + stake * pays)
        if guess.right:
            self.latest_round = round_id

    @property
    def p_value(self) -> float:
        most = max(self.growth)
        money = most + log(sum(exp(each - most) for each in self.growth) / len(_STAKES))
        return exp(-max(money, 0.0))


class HoleCardRecord:
    """One player's guesses, in all and with each dealer."""

    def __init__(self) -> None:
        self._all: defaultdict[Test, _Run] = defaultdict(_Run)
        self._by_dealer: defaultdict[tuple[Test, str], _Run] = defaultdict(_Run)

    def add(self, guess: Guess, dealer: str, round_id: str) -> None:
        self._all[guess.test].add(guess, round_id)
        if dealer:
            self._by_dealer[guess.test, dealer].add(guess, round_id)

    def outcomes(self, player: str) -> list[Outcome]:
        """Even one guess makes a test. Were short runs left out, only the lucky would be counted."""
        return list(self._outcomes(player))

    def _outcomes(self, player: str) -> Iterator[Outcome]:
        for test, run in self._all.items():
            evidence = _WHAT[test].format(_score(run.right, run.guesses, run.expected))
            yield Outcome(run.p_value, player, test, f"{evidence}; latest: {run.latest_round}")
        for (test, dealer), run in self._by_dealer.items():
            evidence = _WHAT[test].format(_score(run.right, run.guesses, run.expected))
            whole = self._all[test]
            # This tells a dealer who helps from one who merely dealt to a cheat.
            if others := whole.guesses - run.guesses:
                score = _score(whole.right - run.right, others, whole.expected - run.expected)
                evidence += f"; with other dealers, in {score}"
            evidence += f"; latest: {run.latest_round}"
            yield Outcome(run.p_value, f"{player} with {dealer}", test, evidence, "player_and_dealer")


def _score(right: int, guesses: int, expected: float) -> str:
    return f"{right:,} of {guesses:,} rounds, against {expected:,.1f} expected"
