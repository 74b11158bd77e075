"""Turns the outcomes of many tests into flags, allowing for how many tests were made."""

from bisect import insort
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, TypeAlias

Kind: TypeAlias = Literal["shoe", "table", "player", "player_and_dealer"]

FALSE_ALARM_RATE = 0.01
# Each family has its own share of that, so that thousands of shoes do not blunt the tests of a few tables.
# Evidence about the hole card grows so fast that a small share costs its tests little.
SHARE, HOLE_CARD_SHARE = 0.3, 0.1
MAX_FLAGS_OF_A_KIND = 100


class Outcome(NamedTuple):
    """One test's result."""

    p_value: float
    subject: str
    test: Literal[
        "ranks", "tens", "stakes", "poor_splits", "failed_follows", "hole_card_insurance", "hole_card_plays"
    ]
    evidence: str
    # If it is not its family's.
    kind: Kind | None = None


@dataclass(frozen=True, slots=True)
class Flag:
    """Something for a person to look into. Only `subject` can hold a user's text."""

    kind: Kind
    subject: str
    test: str
    evidence: str
    # The chance of such evidence in this one test, if all is honest.
    p_value: float
    # The most that the chance can be of a flag this strong anywhere in an honest report.
    false_alarm_rate: float


@dataclass(frozen=True, slots=True)
class Findings:
    """How many of each kind had enough play to be tested, and the flags, strongest first."""

    shoes: int
    tables: int
    players: int
    flags: tuple[Flag, ...]
    # The most that the chance can be of any flag at all in an honest report.
    false_alarm_rate: float = FALSE_ALARM_RATE
    # Those who were tested for knowing the hole card. `players` is of the other tests.
    hole_card_players: int = 0


@dataclass(frozen=True, slots=True)
class Family:
    """Tests that have one share of the false-alarm rate. Only the strongest outcomes are kept."""

    kind: Kind
    share: float = SHARE
    subjects: int = 0
    tests: int = 0
    strongest: tuple[Outcome, ...] = ()

    def plus(self, subjects: Iterable[list[Outcome]]) -> "Family":
        """This family with more subjects, each given by its outcomes: none if it could not be tested."""
        tested, tests, strongest = self.subjects, self.tests, list(self.strongest)
        for outcomes in filter(None, subjects):
            tested += 1
            tests += len(outcomes)
            for outcome in outcomes:
                insort(strongest, outcome, key=lambda each: each[:4])
            del strongest[MAX_FLAGS_OF_A_KIND:]
        return replace(self, subjects=tested, tests=tests, strongest=tuple(strongest))

    def flags(self) -> list[Flag]:
        # Bonferroni's bound holds however the tests depend on each other.
        correction = self.tests / self.share
        return [
            Flag(kind or self.kind, subject, test, evidence, p_value, p_value * correction)
            for p_value, subject, test, evidence, kind in self.strongest
            if p_value * correction <= FALSE_ALARM_RATE
        ]
