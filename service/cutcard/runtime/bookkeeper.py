"""Keeps each operator's calendar in the store, and closes its gaming days. Any node may: the first wins."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import replace

import structlog

from cutcard.clock import now_ms
from cutcard.config.operators import UNNAMED, Operators
from cutcard.errors import CutcardError
from cutcard.journal import times
from cutcard.journal.books.bookmarks import Bookmark, bookmark_at
from cutcard.journal.books.calendar import ONE_DAY, GamingDay
from cutcard.journal.books.days import change_of_calendar, next_closing
from cutcard.journal.books.timeline import Timeline
from cutcard.journal.keys import Signer
from cutcard.journal.store import Damaged, Store
from cutcard.runtime.ops.logs import fault
from cutcard.runtime.ops.metrics import Metrics
from cutcard.runtime.runner.table_clock import JUMP_MS, clock_offset_ms

# For the last records of a day to be committed, on nodes whose clocks differ a little.
CLOSE_AFTER_MS = 5 * 60_000
# For a machine that has just booted to set its clock, and for the tables to journal a jump.
WAIT_AFTER_START_S = 10 * 60.0
LOOK_EVERY_S = 30.0


class Bookkeeper:
    def __init__(self, store: Store, signer: Signer, metrics: Metrics) -> None:
        self._store = store
        self._signer = signer
        self._metrics = metrics
        # Each is written once. Nodes whose config files differ for a while must not keep undoing each other.
        self._unwritten: dict[str, GamingDay] = {}
        self._latest: dict[str, Bookmark] = {}
        self._offset_ms = clock_offset_ms()
        self._trusted_from_s = time.monotonic() + WAIT_AFTER_START_S
        self._turn = asyncio.Lock()

    async def configure(self, operators: Operators) -> None:
        """What the store cannot take now is written later."""
        async with self._turn:
            self._unwritten |= {name: operator.gaming_day for name, operator in operators.named.items()}
        await self._attempt(self._write_calendars)

    async def keep_looking(self) -> None:
        while True:
            await asyncio.sleep(LOOK_EVERY_S)
            await self.look()

    async def look(self) -> None:
        await self._attempt(self._write_calendars)
        # A day at a time, so that a long history holds up neither a reload nor a stop.
        while await self._attempt(self._close_a_day_of_each):
            pass

    def trusts_clock(self) -> bool:
        """Whether what cannot be undone may be decided by the time. It blocks."""
        self._watch_clock()
        return time.monotonic() >= self._trusted_from_s and not times.clock_is_suspect(self._store, now_ms())

    async def _attempt(self, work: Callable[[], bool | None]) -> bool | None:
        try:
            async with self._turn:
                return await asyncio.to_thread(work)
        except CutcardError as error:
            structlog.get_logger().error("cannot keep the gaming days", error=str(error))
        except Exception as error:
            structlog.get_logger().error("cannot keep the gaming days", **fault(error))
        return False

    def _write_calendars(self) -> None:
        for operator, calendar in list(self._unwritten.items()):
            try:
                # Another node may take the place first.
                while changed := change_of_calendar(self._store, operator, calendar):
                    self._add(changed)
            except Damaged as damage:
                _log_damage(damage)
            del self._unwritten[operator]

    def _close_a_day_of_each(self) -> bool:
        now = now_ms()
        self._watch_clock()
        overdue = []
        for operator, place in ({"": 0} | self._store.last_bookmarks()).items():
            gauge = self._metrics.day_overdue.labels(operator or UNNAMED)
            try:
                last = self._bookmark(operator, place)
            except Damaged as damage:
                _log_damage(damage)
                gauge.set(1)
                continue
            due = last.calendar.at(now - CLOSE_AFTER_MS) - ONE_DAY
            gauge.set(late := not last.closed or last.closed < due)
            if late:
                overdue.append((last.calendar.end_ms(due), operator, due))
        if not overdue or not self.trusts_clock():
            return False
        timeline = Timeline(self._store)
        for _, operator, due in sorted(overdue):
            self._add(closing := next_closing(self._latest[operator], timeline, due))
            structlog.get_logger().info(
                "gaming day closed", operator=operator or UNNAMED, day=str(closing.closed)
            )
        return True

    def _bookmark(self, operator: str, place: int) -> Bookmark:
        if operator not in self._latest or self._latest[operator].place != place:
            self._latest[operator] = bookmark_at(self._store, operator, place)
        return self._latest[operator]

    def _watch_clock(self) -> None:
        # The node may see a jump before any table has journaled it, and a table of engine 1 never does.
        before_ms, self._offset_ms = self._offset_ms, clock_offset_ms()
        if abs(self._offset_ms - before_ms) > JUMP_MS:
            self._trusted_from_s = time.monotonic() + times.SUSPECT_FOR_MS / 1000

    def _add(self, bookmark: Bookmark) -> None:
        signed = replace(bookmark, made_ms=now_ms()).signed(self._store.info.id, self._signer)
        self._store.add_bookmark(signed)


def _log_damage(damage: Damaged) -> None:
    structlog.get_logger().error("cannot keep an operator's gaming days", damage=str(damage))
