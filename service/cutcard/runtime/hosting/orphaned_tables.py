"""Finds the tables that are in no node's config, and still have stakes in play or transfers to make."""

import asyncio
import time
from collections.abc import Callable, Iterable

import structlog

from cutcard.journal.store import Damaged, Store, StoreAway
from cutcard.runtime.hosting.hosted_tables import HostedTables
from cutcard.runtime.ops.logs import fault
from cutcard.runtime.runner.recovery import replay_tail

_LOOK_EVERY_S = 1.0
# Taking a table up closes it, so a node that alone has it in its config is given time to come back.
_PATIENCE_S = 30.0


class OrphanedTables:
    def __init__(self, store: Store, hosted: HostedTables, known: Callable[[], set[str]]) -> None:
        """`known` gives the tables that some live node has."""
        self._store = store
        self._hosted = hosted
        self._known = known
        self._seen = known()

    async def take_up_all(self) -> None:
        await self._take_up(set(await asyncio.to_thread(self._store.tables)) - self._seen)

    async def keep_looking(self) -> None:
        """For a table whose last node went before it had finished."""
        gone_s: dict[str, float] = {}
        while True:
            await asyncio.sleep(_LOOK_EVERY_S)
            known, now_s = self._known(), time.monotonic()
            gone_s = {table: gone_s.get(table, now_s) for table in self._seen - known}
            self._seen |= known
            if overdue := {table for table, since_s in gone_s.items() if now_s - since_s >= _PATIENCE_S}:
                try:
                    await self._take_up(overdue)
                except StoreAway:
                    continue
                except Exception as error:
                    structlog.get_logger().error("cannot read a removed table", **fault(error))
                self._seen -= overdue.difference(self._hosted.plans)

    async def _take_up(self, tables: set[str]) -> None:
        unfinished = await asyncio.to_thread(_unfinished, self._store, tables)
        for table in sorted(unfinished - self._known()):
            structlog.get_logger().warning(
                "not in the config, and runs only to finish its business", table=table
            )
            self._hosted.plans[table] = None


def _unfinished(store: Store, tables: Iterable[str]) -> set[str]:
    return {table for table in tables if _is_unfinished(store, table)}


def _is_unfinished(store: Store, table: str) -> bool:
    try:
        return bool(store.outbox(table)) or replay_tail(store, table, store.head(table))[0].has_stakes
    except Damaged:
        # It may be. Its host will meet the damage too, and report it.
        return True
