"""Turns the outcomes of many tests into flags, allowing for how many tests were made."""

from bisect import insort
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, TypeAlias, get_args

Kind: TypeAlias = Literal["shoe", "table", "player"]

FALSE_ALARM_RATE = 0.01
MAX_FLAGS_OF_A_KIND = 100


class Outcome(NamedTuple):
    """One test's result. Outcomes sort with the strongest first."""

    p_value: float
    subject: str
    test: Literal["ranks", "tens", "stakes", "poor_splits", "failed_follows"]
    evidence: str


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


@dataclass(frozen=True, slots=True)
class Family:
    """All the tests of one kind of subject. Only the strongest outcomes are kept."""

    kind: Kind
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
                insort(strongest, outcome)
            del strongest[MAX_FLAGS_OF_A_KIND:]
        return replace(self, subjects=tested, tests=tests, strongest=tuple(strongest))

    def flags(self) -> list[Flag]:
        # Bonferroni's bound holds however the tests depend on each other. Each kind gets an equal share of
        # the rate, so that thousands of shoes do not blunt the tests of a few tables.
        correction = self.tests * len(get_args(Kind))
        return [
            Flag(self.kind, subject, test, evidence, p_value, p_value * correction)
            for p_value, subject, test, evidence in self.strongest
            if p_value * correction <= FALSE_ALARM_RATE
        ]
