"""What the store log costs a node: the time of one turn, and the space of one entry.

python benchmarks/store_log.py [TABLES]
"""

import sqlite3
import statistics
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from cutcard.journal.store import Damaged
from cutcard.journal.witnessing.writer import extend
from cutcard.sim.direct.history import Play, Scribe, open_history

TURNS = 9


def fail(table: str, damage: Damaged) -> None:
    raise damage


def main(tables: int) -> None:
    """A round takes 45 s and a turn 5 s, so a ninth of the tables have news at each turn."""
    with tempfile.TemporaryDirectory() as data:
        with open_history(data) as (store, signer):
            scribes = [Scribe(store, signer, f"t{number}", Play(careless=True)) for number in range(tables)]
            for scribe in scribes:
                scribe.commit()
            extend(store, signer, 0, fail)
            spent_s = []
            for turn in range(TURNS):
                for scribe in scribes[turn::TURNS]:
                    scribe.play(1)
                started_s = time.process_time()
                extend(store, signer, turn, fail)
                spent_s.append(time.process_time() - started_s)
        with closing(sqlite3.connect(Path(data, "journal.db"))) as database:
            [(size,)] = database.execute("SELECT sum(pgsize) FROM dbstat WHERE name LIKE '%store_log%'")
            [(entries,)] = database.execute("SELECT count(*) FROM store_log")
    turn_ms = statistics.median(spent_s) * 1000
    print(f"{tables} tables: {turn_ms:.0f} ms of CPU a turn, {size / entries:.0f} bytes an entry")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1000)
