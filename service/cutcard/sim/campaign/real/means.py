"""What the campaign was given to work with, and so which kinds of real episode it can run."""

import subprocess
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from cutcard.errors import CutcardError
from cutcard.sim.campaign.real.database import ScratchDatabase
from cutcard.sim.campaign.real.namespaces import Namespaces

_ANSWER_S = 60


class Feature(StrEnum):
    """Something that a real episode has beyond one node on SQLite."""

    CLUSTER = "cluster"
    PARTITIONS = "partitions"
    UPGRADE = "upgrade"


Kind = tuple[Feature, ...]

_WANTS = {
    Feature.CLUSTER: ("two nodes on PostgreSQL", "--postgres"),
    Feature.PARTITIONS: ("network partitions", "--partitions"),
    Feature.UPGRADE: ("upgrades in mid-round", "--released"),
}
_KINDS: tuple[Kind, ...] = (
    (Feature.CLUSTER, Feature.PARTITIONS),
    (Feature.UPGRADE,),
    (),
    (Feature.CLUSTER, Feature.PARTITIONS, Feature.UPGRADE),
)


@dataclass(frozen=True, slots=True)
class Means:
    postgres: str = ""
    partitions: bool = False
    released: Path | None = None

    def kind(self, number: int) -> Kind:
        """Episodes take the kinds in turn, each with as much of its kind as there are means for."""
        return tuple(feature for feature in _KINDS[(number - 1) % len(_KINDS)] if self.allow(feature))

    def allow(self, feature: Feature) -> bool:
        given = {
            Feature.CLUSTER: self.postgres,
            Feature.PARTITIONS: self.partitions,
            Feature.UPGRADE: self.released,
        }
        return bool(given[feature])

    def left_out(self) -> list[str]:
        return [f"{what} ({option})" for each, (what, option) in _WANTS.items() if not self.allow(each)]

    def check(self) -> None:
        """Tries each once, so that a mistake costs seconds and not a campaign."""
        if self.partitions and not self.postgres:
            raise CutcardError("a partition takes two nodes: give --postgres with --partitions")
        if self.released:
            _try_program(self.released)
        if self.partitions:
            with Namespaces(["north"]):
                pass
        if self.postgres:
            with ScratchDatabase(self.postgres):
                pass


def option_for(feature: Feature) -> str:
    return _WANTS[feature][1]


def _try_program(program: Path) -> None:
    command = [str(program), "serve", "--help"]
    try:
        ran = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_ANSWER_S, check=False
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise CutcardError(f"cannot run {program}: {error}") from None
    if ran.returncode or b"--config" not in ran.stdout:
        raise CutcardError(f"{program} has no `serve` command: give --released the release's cutcard program")
