"""How fast `audit verify` reads a journal, beside the `eventsourcing` package replaying its own events."""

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


def verify(directory: Path, rounds: int, *, lifelike: bool = False) -> Figures:
    """A journal of so many seven-seat rounds, with the wallet on."""
    data, tables = directory / "data", min(TABLES, rounds)
    (write_lifelike if lifelike else write_history)(str(data), rounds // tables, PLAY, tables=tables)
    with closing(open_store(str(data))) as store:
        records = sum(map(store.head, store.tables()))
    start_s = time.monotonic()
    verdict = verify_store(str(data), Known())
    elapsed_s = time.monotonic() - start_s
    if not verdict.ok:
        raise CutcardError(f"the journal did not verify: {verdict.faults[0]}")
    return {
        "rounds": rounds // tables * tables,
        "records": records,
        "disk_mb": round(sum(path.stat().st_size for path in data.iterdir()) / 1e6, 1),
        "verify_s": round(elapsed_s, 1),
        "records_per_second": round(records / elapsed_s),
    }


def against_peer(directory: Path, rounds: int) -> Figures:
    figures = verify(directory, rounds)
    ours, records = figures["records_per_second"], figures["records"]
    assert isinstance(ours, int) and isinstance(records, int)
    heading: Figures = {"target": "at least twice what eventsourcing replays from SQLite"}
    try:
        from cutcard.sim.bench.peer import events_per_second
    except ImportError:
        return heading | figures | {"peer": "not measured: install cutcard[bench]"}
    peer = events_per_second(directory / "peer.db", TABLES, min(records, _PEER_EVENTS))
    return heading | {
        "met": ours >= 2 * peer,
        **figures,
        "peer_events_per_second": peer,
        "times_the_peer": round(ours / peer, 2),
    }
