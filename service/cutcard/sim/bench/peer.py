"""The `eventsourcing` package replaying small events from SQLite. It checks no hash and applies no rules."""

import time
from pathlib import Path
from typing import Any

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event


class PeerTable(Aggregate):
    def __init__(self) -> None:
        self.hands: dict[int, str] = {}

    @event("CardDealt")
    def deal(self, seat: int, card: str) -> None:
        self.hands[seat] = card


def events_per_second(path: Path, tables: int, events: int) -> int:
    application: Any = Application(
        env={"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(path)}
    )
    felts = [PeerTable() for _ in range(tables)]
    for felt in felts:
        for number in range(events // tables):
            felt.deal(number % 7 + 1, "As")
        application.save(felt)
    start_s = time.monotonic()
    replayed: int = sum(application.repository.get(felt.id).version for felt in felts)
    elapsed_s = time.monotonic() - start_s
    application.close()
    return round(replayed / elapsed_s)
