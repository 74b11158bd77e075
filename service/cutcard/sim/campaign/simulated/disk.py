"""Stands in for the committer's thread: it writes to the real store, at virtual times, and fails on cue."""

import asyncio
import resource
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from cutcard.journal.store import Batch, Fenced, Store, StoreFailed
from cutcard.sim.people import Chance

_COMMIT_S = (0.005, 0.025)
_PAGE_BYTES = 4096


class Disk:
    """One life's `Committer`."""

    def __init__(
        self,
        chance: Chance,
        data: Path,
        store: Store,
        on_commit: Callable[[float, int], None],
        on_health: Callable[[bool], None],
        on_failure: Callable[[StoreFailed], None],
    ) -> None:
        self._chance = chance
        self._wal = data / "journal.db-wal"
        self._store = store
        self._on_commit = on_commit
        self._on_health = on_health
        self._on_failure = on_failure
        self._waiting: list[tuple[Batch, asyncio.Future[None]]] = []
        self._delivered: list[str] = []
        self._writing: asyncio.Task[None] | None = None
        self._failure: StoreFailed | None = None
        self._away_s = 0.0
        self._room_bytes: int | None = None

    def go_away(self, seconds: float) -> None:
        """The next commit is not answered for so long, and is then tried again. It may have been stored."""
        self._away_s = seconds

    def fill(self) -> None:
        """The next commit runs out of room, perhaps part of the way through."""
        self._room_bytes = self._wal.stat().st_size + self._chance.randrange(3 * _PAGE_BYTES)

    def fail(self) -> None:
        """Nothing more is stored. What was being written may have been, and is never confirmed."""
        if self._failure is None and self._chance.one_in(2):
            self._store.commit([batch for batch, _ in self._waiting], self._delivered)
        self._refuse(StoreFailed("the write failed"))

    async def commit(self, batch: Batch) -> None:
        if self._failure:
            raise StoreFailed(*self._failure.args)
        stored = asyncio.get_running_loop().create_future()
        self._waiting.append((batch, stored))
        self._start()
        await stored

    def delivered(self, transfer_id: str) -> None:
        self._delivered.append(transfer_id)
        self._start()

    async def close(self) -> None:
        if self._writing:
            await self._writing

    def _start(self) -> None:
        if self._writing is None:
            self._writing = asyncio.create_task(self._write())

    async def _write(self) -> None:
        while self._failure is None and (self._waiting or self._delivered):
            await asyncio.sleep(took_s := self._chance.uniform(*_COMMIT_S))
            if self._away_s:
                await self._outage()
            if self._failure is None:
                self._store_group(took_s)
        self._writing = None

    async def _outage(self) -> None:
        away_s, self._away_s = self._away_s, 0.0
        if self._failure is None and self._chance.one_in(2):
            self._store.commit([batch for batch, _ in self._waiting], self._delivered)
        self._on_health(False)
        await asyncio.sleep(away_s)
        self._on_health(self._failure is None)

    def _store_group(self, took_s: float) -> None:
        try:
            with nullcontext() if self._room_bytes is None else _files_up_to(self._room_bytes):
                fenced = self._store.commit([batch for batch, _ in self._waiting], self._delivered)
        except StoreFailed as failure:
            self._refuse(failure)
            return
        if self._room_bytes is not None:
            self._room_bytes = 0
        group, self._waiting, self._delivered = self._waiting, [], []
        for batch, stored in group:
            if batch.table in fenced and not stored.done():
                stored.set_exception(Fenced(batch.table))
            elif not stored.done():
                stored.set_result(None)
        self._on_commit(took_s, sum(len(batch.rows) for batch, _ in group))

    def _refuse(self, failure: StoreFailed) -> None:
        self._failure = failure
        group, self._waiting = self._waiting, []
        for _, stored in group:
            if not stored.done():
                stored.set_exception(StoreFailed(*failure.args))
        self._on_health(False)
        self._on_failure(failure)


@contextmanager
def _files_up_to(size_bytes: int) -> Iterator[None]:
    """The kernel refuses this process any write past that size, so SQLite meets a real error."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size_bytes, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
