"""A pool of worker processes that never outlive the work that they were started for."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from cutcard.errors import CutcardError

T = TypeVar("T")

_RECHECK_S = 0.01
_NICENESS = 5
# Set in a worker while it runs a job.
_working = threading.Event()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def process_pool(
    workers: int, initializer: Callable[..., object] | None = None, initargs: tuple[Any, ...] = ()
) -> Iterator[Executor]:
    """Leaving the block, or being killed, ends the workers even in mid-job. Only the parent hears Ctrl-C.

    To let the jobs in hand finish, call the pool's `shutdown` inside the block.
    """
    lifeline, parents_end = multiprocessing.Pipe(duplex=False)
    # gRPC's threads do not survive a fork.
    spawn = multiprocessing.get_context("spawn")
    with lifeline, parents_end:
        try:
            pool = _Pool(workers, spawn, _start_worker, (lifeline, initializer, initargs))
        except OSError as error:
            raise CutcardError(
                f"cannot start a worker process: {error.strerror}. Check that /dev/shm is writable"
            ) from None
        try:
            yield pool
        except BrokenProcessPool:
            raise CutcardError(
                "a worker process was killed: check that the machine has memory free, and run it again"
            ) from None
        finally:
            with _interrupts_held():
                parents_end.close()
                pool.shutdown(cancel_futures=True)


async def apart(job: Callable[[], T], waiter: Executor | None = None) -> T:
    """Runs the job, pickled, in a process that gives way to others. Cancelling this ends the process."""
    unwanted: Future[T] = Future()

    def run() -> T:
        with process_pool(1, _give_way) as pool:
            return wait([pool.submit(job), unwanted], return_when=FIRST_COMPLETED).done.pop().result()

    try:
        return await asyncio.get_running_loop().run_in_executor(waiter, run)
    finally:
        unwanted.set_exception(asyncio.CancelledError())


def _give_way() -> None:
    # A system-call filter may forbid it, and work at the usual priority is better than none.
    with suppress(PermissionError):
        os.nice(_NICENESS)


class _Pool(ProcessPoolExecutor):
    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        # This is where a worker starts. It inherits the hold, so Ctrl-C cannot catch it unprepared.
        with _interrupts_held():
            return super().submit(_work, partial(fn, *args, **kwargs))


@contextmanager
def _interrupts_held() -> Iterator[None]:
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker(
    lifeline: Connection, initializer: Callable[..., object] | None, initargs: tuple[Any, ...]
) -> None:
    threading.Thread(target=_end_with, args=(lifeline,), daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT})
    if initializer:
        initializer(*initargs)


def _work(job: Callable[[], T]) -> T:
    _working.set()
    try:
        return job()
    finally:
        _working.clear()


def _end_with(lifeline: Connection) -> None:
    lifeline.poll(None)
    # Between jobs it may be sending a result, and a parent would wait for ever for the rest of that.
    parent = multiprocessing.parent_process()
    while parent and parent.is_alive() and not _working.wait(_RECHECK_S):
        continue
    os._exit(1)
