"""Group commit: one thread stores, in one transaction, whatever arrived while it stored the last."""

import asyncio
import contextlib
import threading
import time
from collections import deque
from collections.abc import Callable

import structlog

from cutcard.journal.store import Batch, Fenced, Store, StoreAway, StoreError, StoreFailed

MAX_GROUP_ROWS = 4096
MAX_GROUP_DELIVERIES = 4096
# How long a delivery waits for a commit to ride with. If it is lost, the wallet only hears a repeat.
DELIVERY_DELAY_S = 0.05
FIRST_RETRY_S = 0.05
LONGEST_RETRY_S = 0.5

_Waiter = tuple[Batch, asyncio.Future[None]]


class Committer:
    """Made and used on the event loop. Its queue is bounded by its callers, who each wait for their batch.

    `on_commit(seconds, records)` follows each group with records, and `on_health(up)` each change of health.
    """

    def __init__(
        self,
        store: Store,
        on_commit: Callable[[float, int], None],
        on_health: Callable[[bool], None],
        on_failure: Callable[[StoreFailed], None] = lambda _: None,
    ) -> None:
        self._store = store
        self._on_commit = on_commit
        self._on_health = on_health
        self._on_failure = on_failure
        self._loop = asyncio.get_running_loop()
        self._wake = threading.Condition(threading.Lock())
        self._waiting: deque[_Waiter] = deque()
        self._delivered: list[str] = []
        self._closing = threading.Event()
        # Why no more batches are taken.
        self._refusal: StoreError | None = None
        self._ended: asyncio.Future[None] = self._loop.create_future()
        threading.Thread(target=self._run, name="cutcard-commit", daemon=True).start()

    async def commit(self, batch: Batch) -> None:
        """Returns once the batch is durable. Cancelling the call does not take the batch back."""
        with self._wake:
            if self._refusal:
                raise _like(self._refusal)
            if not batch.rows:
                return
            stored: asyncio.Future[None] = self._loop.create_future()
            self._waiting.append((batch, stored))
            self._wake.notify()
        await stored

    def delivered(self, transfer_id: str) -> None:
        with self._wake:
            if self._refusal is None:
                self._delivered.append(transfer_id)
                if len(self._delivered) == 1:
                    self._wake.notify()

    async def close(self) -> None:
        """Stores what is queued. If the store is away, callers get StoreAway: the outcome is unknown."""
        with self._wake:
            self._refusal = self._refusal or StoreAway("the journal is closing")
            self._closing.set()
            self._wake.notify()
        await asyncio.shield(self._ended)

    def _run(self) -> None:
        group: list[_Waiter] = []
        try:
            while work := self._next():
                group, delivered = work
                started = time.perf_counter()
                fenced = self._persist([batch for batch, _ in group], delivered)
                if group:
                    self._tell(self._answer, group, fenced, time.perf_counter() - started)
                    group = []
        except Exception as error:
            if isinstance(error, StoreAway | StoreFailed):
                refusal: StoreError = error
            else:
                refusal = StoreFailed(f"the journal failed: {type(error).__name__}: {error}")
            with self._wake:
                self._refusal = refusal
                group += self._waiting
                self._waiting.clear()
            self._tell(self._refuse, group, refusal)
        finally:
            self._tell(self._ended.set_result, None)

    def _next(self) -> tuple[list[_Waiter], list[str]] | None:
        with self._wake:
            self._wake.wait_for(lambda: self._waiting or self._delivered or self._closing.is_set())
            self._wake.wait_for(lambda: self._waiting or self._closing.is_set(), DELIVERY_DELAY_S)
            group: list[_Waiter] = []
            epochs: dict[str, int] = {}
            rows = 0
            while self._waiting and rows < MAX_GROUP_ROWS:
                batch = self._waiting[0][0]
                # The store answers by table, so a table's old lease and its new one cannot share a commit.
                if epochs.setdefault(batch.table, batch.epoch) != batch.epoch:
                    break
                group.append(self._waiting.popleft())
                rows += len(batch.rows)
            delivered = self._delivered[:MAX_GROUP_DELIVERIES]
            del self._delivered[:MAX_GROUP_DELIVERIES]
            return (group, delivered) if group or delivered else None

    def _persist(self, batches: list[Batch], delivered: list[str]) -> set[str]:
        pause_s = 0.0
        while True:
            try:
                fenced = self._store.commit(batches, delivered)
            except StoreAway as error:
                if self._closing.is_set():
                    raise
                if not pause_s:
                    structlog.get_logger().warning("commits wait for the journal", cause=str(error))
                    self._tell(self._on_health, False)
                pause_s = min(pause_s * 2 or FIRST_RETRY_S, LONGEST_RETRY_S)
                self._closing.wait(pause_s)
                continue
            if pause_s:
                self._tell(self._on_health, True)
            return fenced

    def _tell(self, callback: Callable[..., object], *arguments: object) -> None:
        # The loop may have closed without closing this, and then there is nobody to tell.
        with contextlib.suppress(RuntimeError):
            self._loop.call_soon_threadsafe(callback, *arguments)

    def _answer(self, group: list[_Waiter], fenced: set[str], seconds: float) -> None:
        records = 0
        for batch, stored in group:
            if batch.table not in fenced:
                records += len(batch.rows)
                if not stored.done():
                    stored.set_result(None)
            elif not stored.done():
                stored.set_exception(Fenced(f"table {batch.table} has another writer now"))
        if records:
            self._on_commit(seconds, records)

    def _refuse(self, group: list[_Waiter], refusal: StoreError) -> None:
        for _, stored in group:
            if not stored.done():
                stored.set_exception(_like(refusal))
        if isinstance(refusal, StoreFailed):
            self._on_health(False)
            # The commit may have held only deliveries, and then no caller hears of it.
            self._on_failure(refusal)


def _like(error: StoreError) -> StoreError:
    """One exception raised many times would gather every traceback."""
    return type(error)(*error.args)
