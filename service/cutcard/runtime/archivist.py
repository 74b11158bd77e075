"""Archives on a schedule, and takes the blocks that `cutcard audit archive` hands to a running service."""

import asyncio
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import structlog

from cutcard.archiving import handover
from cutcard.archiving.moving import archive
from cutcard.clock import now_ms
from cutcard.config.archive import ArchiveConfig
from cutcard.errors import CutcardError
from cutcard.journal.store import Store
from cutcard.processes import apart
from cutcard.runtime.ops.logs import fault
from cutcard.runtime.ops.metrics import Metrics

LOOK_FOR_BLOCKS_S = 1.0
LOOK_AT_CLOCK_S = 30.0
_DAY_MS = 24 * 3_600_000


class Archivist:
    def __init__(
        self,
        store: Store,
        location: str,
        metrics: Metrics,
        trusts_clock: Callable[[], bool],
        elsewhere: Callable[[], Collection[str]],
    ) -> None:
        """`elsewhere` gives the tables that other nodes run, and so archive."""
        self._store = store
        self._location = location
        self._metrics = metrics
        self._trusts_clock = trusts_clock
        self._elsewhere = elsewhere

    async def keep_taking(self) -> None:
        while not self._store.info.shared:
            await asyncio.sleep(LOOK_FOR_BLOCKS_S)
            with suppress(OSError):
                for asked in handover.waiting(Path(self._location)):
                    with _logged("cannot take archived blocks"):
                        await asyncio.to_thread(handover.take, self._store, asked)

    async def keep_archiving(self, config: ArchiveConfig | None) -> None:
        while config:
            await asyncio.sleep(config.every_minutes * 60 if await self.run(config) else LOOK_AT_CLOCK_S)

    async def run(self, config: ArchiveConfig) -> bool:
        """False if the clock cannot yet be trusted to say what is old."""
        failing = True
        with _logged("cannot archive"):
            now = now_ms()
            if not await asyncio.to_thread(self._trusts_clock):
                return False
            until_ms = now - config.after_days * _DAY_MS
            moved = await apart(partial(archive, self._location, config.place, until_ms, self._elsewhere()))
            self._metrics.archived_records.inc(moved.records)
            self._metrics.archived_bytes.inc(moved.size)
            log = structlog.get_logger()
            if moved.blocks:
                log.info("archived", records=moved.records, to=moved.place, notes=moved.notes[:10])
            if failing := bool(moved.damage):
                log.error("cannot archive", damage=moved.damage[0], more=len(moved.damage) - 1)
        self._metrics.archive_failing.set(failing)
        return True


@contextmanager
def _logged(event: str) -> Iterator[None]:
    try:
        yield
    except CutcardError as error:
        structlog.get_logger().error(event, error=str(error))
    except Exception as error:
        structlog.get_logger().error(event, **fault(error))
