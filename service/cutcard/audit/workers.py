"""Runs a job on each of a store's tables, on every core if there is enough to do."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import FIRST_EXCEPTION, Executor, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from multiprocessing.sharedctypes import Synchronized
from typing import TypeAlias

from cutcard.audit.verify.segment_check import Advance
from cutcard.audit.verify.verdict import TableVerdict
from cutcard.errors import CutcardError
from cutcard.journal.opening import open_store
from cutcard.journal.store import Store

# Told (done, total).
Progress: TypeAlias = Callable[[int, int], None]
# Given the store, a table, its last record, and perhaps a second process to use. It must pickle.
Job: TypeAlias = Callable[[Store, str, int, Advance, Executor | None], TableVerdict]

# Below this, starting a process costs more than it saves.
RECORDS_PER_WORKER = 15_000
_PROGRESS_INTERVAL_S = 0.2
_STOP = -(2**62)
_KILLED = "a worker process was killed, so the check is unfinished: run it again"


def no_progress(done: int, total: int) -> None:
    """For a caller that shows none."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def across_tables(
    location: str, store: Store, heads: Mapping[str, int], job: Job, progress: Progress
) -> list[TableVerdict]:
    total = sum(heads.values())
    workers = min(cores(), len(heads), total // RECORDS_PER_WORKER)
    # Two workers are no use if one table is most of the work: that one is better shared.
    if workers > 1 and 3 * max(heads.values()) <= 2 * total:
        return _in_processes(location, heads, job, progress, workers)
    done = 0

    def advance(records: int) -> None:
        nonlocal done
        done += records
        progress(done, total)

    with second_process() as second:
        return [job(store, table, head, advance, second(head)) for table, head in heads.items()]


@contextmanager
def second_process() -> Iterator[Callable[[int], Executor | None]]:
    """Gives a function that offers the process for so many records, if that is worth its start."""
    pool: ProcessPoolExecutor | None = None

    def offer(records: int) -> Executor | None:
        nonlocal pool
        if not pool and records >= RECORDS_PER_WORKER and cores() > 1:
            pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _follow_parent)
        return pool

    try:
        yield offer
    except BrokenProcessPool:
        raise CutcardError(_KILLED) from None
    finally:
        if pool:
            pool.shutdown(cancel_futures=True)


def _in_processes(
    location: str, heads: Mapping[str, int], job: Job, progress: Progress, workers: int
) -> list[TableVerdict]:
    context = multiprocessing.get_context("spawn")
    done = context.Value("q", 0)
    pool = ProcessPoolExecutor(workers, context, _start_worker, (location, done))
    try:
        longest_first = sorted(heads, key=heads.__getitem__, reverse=True)
        futures = {table: pool.submit(_work, job, table, heads[table]) for table in longest_first}
        waiting = set(futures.values())
        while waiting:
            finished, waiting = wait(waiting, _PROGRESS_INTERVAL_S, FIRST_EXCEPTION)
            for future in finished:
                future.result()
            progress(done.value, sum(heads.values()))
        return [futures[table].result() for table in heads]
    except BrokenProcessPool:
        raise CutcardError(_KILLED) from None
    finally:
        done.value = _STOP
        pool.shutdown(cancel_futures=True)


# Set in each worker. A count below zero tells the workers to stop.
_location: str
_done: "Synchronized[int]"
_store: Store | None = None


def _start_worker(location: str, done: "Synchronized[int]") -> None:
    global _location, _done
    _location, _done = location, done
    _follow_parent()


def _follow_parent() -> None:
    """Ctrl-C is for the parent to act on, and a worker must not outlive one that is killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def _work(job: Job, table: str, head: int) -> TableVerdict:
    global _store
    _store = _store or open_store(_location)
    return job(_store, table, head, _advance, None)


def _advance(records: int) -> None:
    with _done.get_lock():
        _done.value += records
        if _done.value < 0:
            raise CutcardError("the check was stopped")
