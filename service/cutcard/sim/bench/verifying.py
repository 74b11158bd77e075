"""How fast `audit verify` reads a journal, beside the `eventsourcing` package replaying its own events."""

import os
import time
from contextlib import closing
from pathlib import Path

from cutcard.audit.verify.verifier import Known, verify_store
from cutcard.errors import CutcardError
from cutcard.journal.opening import open_store
from cutcard.sim.bench.figures import Figures
from cutcard.sim.bench.paced import ROUNDS_PER_HOUR
from cutcard.sim.bench.real_studio import TABLES
from cutcard.sim.direct.history import Play, write_history
from cutcard.sim.direct.lifelike import write_lifelike

DAY_ROUNDS = TABLES * ROUNDS_PER_HOUR * 24
PLAY = Play(players=tuple(f"player-{seat}" for seat in range(1, 8)), wallet=True)
_PEER_EVENTS = 50_000
_TIMES_THE_PEER = 1.5


def verify(directory: Path, rounds: int, *, tables: int = TABLES, lifelike: bool = False) -> Figures:
    """A journal of so many seven-seat rounds, with the wallet on."""
    data, tables = directory / "data", min(tables, rounds)
    (write_lifelike if lifelike else write_history)(str(data), rounds // tables, PLAY, tables=tables)
    with closing(open_store(str(data))) as store:
        records = sum(map(store.head, store.tables()))
    start_s, start_cpu_s = time.monotonic(), _cpu_s()
    verdict = verify_store(str(data), Known())
    elapsed_s, cpu_s = time.monotonic() - start_s, _cpu_s() - start_cpu_s
    if not verdict.ok:
        raise CutcardError(f"the journal did not verify: {verdict.faults[0]}")
    return {
        "rounds": rounds // tables * tables,
        "records": records,
        "disk_mb": round(sum(path.stat().st_size for path in data.iterdir()) / 1e6, 1),
        "verify_s": round(elapsed_s, 1),
        "records_per_second": round(records / elapsed_s),
        "cpu_us_a_record": round(cpu_s / records * 1e6),
    }


def against_peer(directory: Path, rounds: int) -> Figures:
    """The same number of rounds at a studio's tables, and then at one. Both must meet the target."""
    many, one = (_beside_peer(directory / str(tables), rounds, tables) for tables in (TABLES, 1))
    target = f"at least {_TIMES_THE_PEER} times what eventsourcing replays from SQLite, for one table too"
    figures: Figures = {
        "target": target,
        **many,
        **{f"one_table_{name}": value for name, value in one.items()},
    }
    ratios = [each.get("times_the_peer") for each in (many, one)]
    if None in ratios:
        return figures | {"peer": "not measured: install cutcard[bench]"}
    return figures | {"met": all(isinstance(each, float) and each >= _TIMES_THE_PEER for each in ratios)}


def _beside_peer(directory: Path, rounds: int, tables: int) -> Figures:
    directory.mkdir()
    figures = verify(directory, rounds, tables=tables)
    ours, records = figures["records_per_second"], figures["records"]
    assert isinstance(ours, int) and isinstance(records, int)
    try:
        from cutcard.sim.bench.peer import events_per_second
    except ImportError:
        return figures
    peer = events_per_second(directory / "peer.db", tables, min(records, _PEER_EVENTS))
    return figures | {"peer_events_per_second": peer, "times_the_peer": round(ours / peer, 2)}


def _cpu_s() -> float:
    """Of this process, and of the workers that have ended."""
    return sum(os.times()[:4])
