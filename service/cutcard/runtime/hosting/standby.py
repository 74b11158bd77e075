"""Rebuilds the tables of a node that has fallen silent, while its lease is still running out.

It only reads. A takeover uses what it made only if the table's log has not grown since.
"""

import asyncio
from collections.abc import Set

from cutcard.journal.store import Store
from cutcard.runtime.runner.recovery import Rebuilt, rebuild


class Standby:
    def __init__(self, store: Store, recoveries: asyncio.Semaphore) -> None:
        self._store = store
        self._recoveries = recoveries
        self._tasks: dict[str, asyncio.Task[Rebuilt | None]] = {}

    def expect(self, tables: Set[str]) -> None:
        """Starts on those tables, and forgets all others."""
        for table in self._tasks.keys() - tables:
            self._tasks.pop(table).cancel()
        for table in tables - self._tasks.keys():
            self._tasks[table] = asyncio.create_task(self._rebuild(table))

    def take(self, table: str) -> Rebuilt | None:
        """The table, if it is ready. Either way it is no longer expected."""
        if task := self._tasks.pop(table, None):
            if task.done():
                return task.result()
            task.cancel()
        return None

    async def _rebuild(self, table: str) -> Rebuilt | None:
        try:
            async with self._recoveries:
                return await asyncio.to_thread(rebuild, self._store, table)
        except Exception:
            # The table is not this node's yet. If it becomes so, its host meets the fault and reports it.
            return None
