"""A record as the rest of the service hears of it, once it is on disk."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from cutcard import v1 as pb
from cutcard.journal.integrity.rows import DamagedRecord
from cutcard.journal.store import Damaged, Row, Store
from cutcard.phrases import phrase
from cutcard.refusal import Refused
from cutcard.wording import ENGLISH, Language, fill


@dataclass(slots=True)
class Committed:
    """It leaves out the input, which may hold a secret card. Its events have their sentences."""

    table: str
    sequence: int
    time_ms: int
    caller: str
    events: Sequence[pb.Event]
    checkpoint: str
    # What each kind of viewer sees, made once however many of them watch.
    views: dict[object, Any] = field(default_factory=dict)

    @classmethod
    def stored(cls, row: Row, record: pb.Record) -> "Committed":
        events = [fill(event) for event in record.events]
        return cls(row.table, row.sequence, row.time_ms, record.input.caller, events, row.checkpoint)

    def part(self, caller: str, events: Sequence[pb.Event]) -> "Committed":
        """What one input of a shared record caused, which is all that its caller is answered with."""
        return Committed(self.table, self.sequence, self.time_ms, caller, events, self.checkpoint)

    def in_language(self, language: Language) -> "Committed":
        """Worded once, however many watch in that language."""
        if language == ENGLISH:
            return self
        if language not in self.views:
            events = [fill(copy.deepcopy(event), language) for event in self.events]
            self.views[language] = replace(self, events=events, views={})
        worded: Committed = self.views[language]
        return worded

    @property
    def refusal(self) -> pb.Refusal | None:
        return refusal_in(self.events)


def is_private(event: pb.Event) -> bool:
    """It concerns one player, and the others are not even told that it happened."""
    return event.WhichOneof("kind") in ("player_event", "transfer")


def refusal_in(events: Sequence[pb.Event]) -> pb.Refusal | None:
    return events[0].refused.refusal if len(events) == 1 and events[0].HasField("refused") else None


class RefusedForDamage(Refused):
    """For a call that met damage in the past.

    The table plays on. Its own state is sound, and a stop before its next snapshot could cost it the round.
    """

    def __init__(self, damage: Damaged) -> None:
        super().__init__(pb.REASON_DAMAGED, phrase("damage-found", damage=str(damage)))
        self.table = damage.table if isinstance(damage, DamagedRecord) else ""
        self.damage = str(damage)


def read_committed(store: Store, table: str, first: int, last: int) -> list[Committed]:
    return [Committed.stored(row, pb.Record.FromString(row.record)) for row in store.rows(table, first, last)]


def read_record(store: Store, table: str, sequence: int) -> tuple[Row, pb.Record]:
    row = store.row(table, sequence)
    return row, pb.Record.FromString(row.record)
