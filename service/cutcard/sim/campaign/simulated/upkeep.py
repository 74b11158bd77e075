"""What is done to the store from outside the service: archiving, damage, and the way out of damage."""

import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

from cutcard.archiving import handover
from cutcard.archiving.moving import archive
from cutcard.backup import copies
from cutcard.clock import now_ms
from cutcard.journal.store import Store
from cutcard.sim.campaign.trial import SEALING_KEY, Trouble
from cutcard.sim.people import Chance

_SINCE_THE_SNAPSHOT = """
SELECT sequence, record FROM records WHERE tbl = ?1
AND sequence >= (SELECT coalesce(max(sequence), 1) FROM records WHERE tbl = ?1 AND has_snapshot)
ORDER BY sequence
"""


class Upkeep:
    def __init__(self, chance: Chance, directory: Path) -> None:
        self._chance = chance
        self._directory = directory
        self._data = directory / "data"
        self._backup = directory / "backup"

    def archive(self, served: Store | None) -> None:
        """All that may go. `served` is the store of a running service, which must take the blocks itself."""

        def service_looks(_seconds: float) -> None:
            assert served
            for asked in handover.waiting(self._data):
                handover.take(served, asked)

        waits = SimpleNamespace(sleep=service_looks, monotonic=time.monotonic)
        with patch.object(handover, "time", waits), patch("time.sleep"):
            moved = archive(str(self._data), str(self._directory / "archive"), now_ms())
        self._chance.counts["checked.records archived"] += moved.records
        if moved.damage:
            raise Trouble(f"archiving found damage: {moved.damage[0]}")

    def damage(self, table: str) -> None:
        """Backs a stopped store up, and then flips one bit of a record that the table needs to start."""
        copies.backup(str(self._data), str(self._backup))
        with closing(sqlite3.connect(self._data / "journal.db")) as database, database:
            sequence, sound = self._chance.choice(database.execute(_SINCE_THE_SNAPSHOT, (table,)).fetchall())
            record = bytearray(sound)
            record[self._chance.randrange(len(record))] ^= 1 << self._chance.randrange(8)
            change = "UPDATE records SET record = ? WHERE tbl = ? AND sequence = ?"
            database.execute(change, (record, table, sequence))

    def salvage(self) -> None:
        """With the backup, so that nothing may be lost. The old store stays, for its checkpoints."""
        new, key = self._directory / "salvaged", self._directory / SEALING_KEY
        copies.salvage(str(self._data), str(new), sealing_key=key, backup=str(self._backup))
        self._data.rename(self._directory / f"damaged-{len(list(self._directory.glob('damaged-*')))}")
        new.rename(self._data)
        shutil.rmtree(self._backup)
