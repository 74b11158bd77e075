"""Damage that a call has met in a table's past. The pit and the alert hear of it for an hour."""

import time
from collections.abc import Iterable

import structlog

from cutcard import v1 as pb
from cutcard.runtime.ops.metrics import Metrics

SHOWN_FOR_S = 3600.0


class DamageFound:
    def __init__(self, metrics: Metrics) -> None:
        # By table: the latest, and until when it is shown.
        self._latest: dict[str, tuple[str, float]] = {}
        metrics.damage_found.set_function(lambda: sum(bool(self.at(table)) for table in list(self._latest)))

    def note(self, table: str, damage: str) -> None:
        if damage != self.at(table):
            structlog.get_logger(table=table).error("damage found", damage=damage)
        self._latest[table] = damage, time.monotonic() + SHOWN_FOR_S

    def note_all(self, rounds: Iterable[pb.FoundRound | pb.PlayedRound]) -> None:
        for table, damage in {each.table: each.damage for each in rounds if each.damage}.items():
            self.note(table, damage)

    def at(self, table: str) -> str:
        damage, until_s = self._latest.get(table, ("", 0.0))
        return damage if time.monotonic() < until_s else ""
