"""What archiving saves, and how long an archived round takes to recall."""

import random
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from cutcard.archiving.moving import archive
from cutcard.audit.recall.round import recall
from cutcard.audit.rounds import entries, find
from cutcard.errors import CutcardError
from cutcard.journal.archive.places import parse_place
from cutcard.journal.opening import open_store
from cutcard.journal.store import RoundQuery
from cutcard.sim.bench.figures import Figures, judged, under
from cutcard.sim.bench.verifying import PLAY
from cutcard.sim.direct.lifelike import write_lifelike

# Each keeps its shoe in use, so a short history on many tables would have little to archive.
TABLES = 2
# What the first release takes for the same rounds, as benchmarks/release_space.py measures it.
RELEASE_KB_A_ROUND = 20.0
_RECALLS = 20
_COMMANDS = 3
_FOR_EVER_MS = 2**62


def archiving(directory: Path, rounds: int, s3: str) -> Figures:
    """At so many rounds, and then at ten times as many."""
    data, each = directory / "data", max(rounds // TABLES, 1)
    place = parse_place(s3 or "archive", directory)
    write_lifelike(str(data), each, PLAY, tables=TABLES)
    unarchived_kb = _kb_in(data) / (each * TABLES)
    first = archive(str(data), place, _FOR_EVER_MS)
    if not first.blocks:
        raise CutcardError("no shoe was played out, so there is nothing to archive: give more --rounds")
    short_s = _slowest(_recall, data, _RECALLS)
    write_lifelike(str(data), 9 * each, PLAY, tables=TABLES)
    start_s = time.monotonic()
    second = archive(str(data), place, _FOR_EVER_MS)
    elapsed_s, total = time.monotonic() - start_s, 10 * each * TABLES
    store_kb, archive_kb = _kb_in(data) / total, (first.size + second.size) / 1000 / total
    return judged(
        {
            "place": "S3" if s3 else "a directory: give --s3 for S3",
            "rounds": total,
            "release_kb_a_round": RELEASE_KB_A_ROUND,
            "unarchived_kb_a_round": round(unarchived_kb, 2),
            "store_kb_a_round": round(store_kb, 2),
            "archive_kb_a_round": round(archive_kb, 2),
            "percent_of_the_release": under(33.3, 100 * (store_kb + archive_kb) / RELEASE_KB_A_ROUND),
            "records_per_second": round(second.records / elapsed_s),
            "recall_at_a_tenth_s": under(1, short_s),
            "recall_s": under(1, _slowest(_recall, data, _RECALLS)),
            "show_command_s": round(_slowest(_show, data, _COMMANDS), 2),
        }
    )


def _kb_in(directory: Path) -> float:
    return sum(path.stat().st_size for path in directory.glob("journal.db*")) / 1000


def _slowest(ask: Callable[[Path, str], bool], data: Path, count: int) -> float:
    """Of so many archived rounds, drawn at random."""
    with closing(open_store(str(data))) as store:
        ends = {table: store.archive.first_kept(table) or 0 for table in store.tables()}
        archived = [
            each.round for each in entries(store, RoundQuery()) if each.last_sequence < ends[each.table]
        ]
    times_s = []
    for round_id in random.Random(1).choices(archived, k=count):
        start_s = time.monotonic()
        if not ask(data, round_id):
            raise CutcardError(f"the archived round {round_id} did not verify")
        times_s.append(time.monotonic() - start_s)
    return max(times_s)


def _recall(data: Path, round_id: str) -> bool:
    """Opens the store anew, so that it has no block in memory and no connection."""
    with closing(open_store(str(data))) as store:
        return recall(store, find(store, round_id)).check.verified


def _show(data: Path, round_id: str) -> bool:
    command = [sys.executable, "-m", "cutcard", "audit", "show", round_id, "--data", str(data)]
    return not subprocess.run(command, capture_output=True).returncode
