"""Runs a job on each of a store's tables, on every core if there is enough to do."""

import multiprocessing
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import FIRST_EXCEPTION, Executor, wait
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from multiprocessing.sharedctypes import Synchronized
from typing import TypeAlias

from cutcard.audit.progress import Progress
from cutcard.audit.verify.segment_check import Advance
from cutcard.audit.verify.verdict import TableVerdict
from cutcard.journal.opening import open_store
from cutcard.journal.store import Store
from cutcard.processes import cores, process_pool

# Given the store, a table, its last record, and perhaps a second process to use. It must pickle.
Job: TypeAlias = Callable[[Store, str, int, Advance, Executor | None], TableVerdict]

# Below this, starting a process costs more than it saves.
RECORDS_PER_WORKER = 15_000
_PROGRESS_INTERVAL_S = 0.2


def across_tables(
    location: str, store: Store, heads: Mapping[str, int], job: Job, progress: Progress
) -> list[TableVerdict]:
    total = sum(heads.values())
    workers = min(cores(), len(heads), total // RECORDS_PER_WORKER)
    # Two workers are no use if one table is most of the work: that one is better shared.
    if workers > 1 and 3 * max(heads.values()) <= 2 * total:
        return _in_processes(_opener(location, store), heads, job, progress, workers)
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
    with ExitStack() as stack:
        pool = cache(lambda: stack.enter_context(process_pool(1)))
        yield lambda records: pool() if records >= RECORDS_PER_WORKER and cores() > 1 else None


def _opener(location: str, store: Store) -> Callable[[], Store]:
    return partial(open_store, location, sealing_key=store.sealing.path if store.sealing else None)


def _in_processes(
    opener: Callable[[], Store], heads: Mapping[str, int], job: Job, progress: Progress, workers: int
) -> list[TableVerdict]:
    done = multiprocessing.get_context("spawn").Value("q", 0)
    with process_pool(workers, _start_worker, (opener, done)) as pool:
        longest_first = sorted(heads, key=heads.__getitem__, reverse=True)
        futures = {table: pool.submit(_work, job, table, heads[table]) for table in longest_first}
        waiting = set(futures.values())
        while waiting:
            finished, waiting = wait(waiting, _PROGRESS_INTERVAL_S, FIRST_EXCEPTION)
            for future in finished:
                future.result()
            # Without the lock, which a killed worker may have taken with it.
            progress(done.get_obj().value, sum(heads.values()))
        return [futures[table].result() for table in heads]


# Set in each worker.
_open: Callable[[], Store]
_done: "Synchronized[int]"
_store: Store | None = None


def _start_worker(opener: Callable[[], Store], done: "Synchronized[int]") -> None:
    global _open, _done
    _open, _done = opener, done


def _work(job: Job, table: str, head: int) -> TableVerdict:
    global _store
    _store = _store or _open()
    return job(_store, table, head, _advance, None)


def _advance(records: int) -> None:
    with _done.get_lock():
        _done.value += records
