"""Workers end with the work, however that ends."""

import errno
import os
import signal
import subprocess
import sys
from concurrent.futures import wait

import pytest

from cutcard.errors import CutcardError
from cutcard.processes import process_pool


def test_leaving_the_block_ends_a_job_that_would_never_end():
    with process_pool(1) as pool:
        worker = pool.submit(os.getpid).result()
        endless = pool.submit(signal.pause)
        while not endless.running():
            wait([endless], 0.005)
    with pytest.raises(ProcessLookupError):
        os.kill(worker, 0)


def test_a_killed_worker_is_a_plain_error():
    with pytest.raises(CutcardError, match="a worker process was killed"), process_pool(1) as pool:
        pool.submit(signal.raise_signal, signal.SIGKILL).result()


def test_a_read_only_shared_memory_is_named(monkeypatch):
    def read_only(*_, **__):
        raise OSError(errno.EROFS, os.strerror(errno.EROFS))

    monkeypatch.setattr("multiprocessing.synchronize.SemLock.__init__", read_only)
    with pytest.raises(CutcardError, match=r"Read-only file system\. Check that /dev/shm"), process_pool(1):
        pass


def test_a_worker_ignores_ctrl_c():
    with process_pool(1) as pool:
        assert pool.submit(signal.raise_signal, signal.SIGINT).exception() is None


def test_an_idle_worker_ends_with_a_parent_that_is_killed():
    script = """if True:
        import os, signal
        from cutcard.processes import process_pool
        with process_pool(1) as pool:
            pool.submit(os.getpid).result()
            signal.raise_signal(signal.SIGKILL)
    """
    # The pipes close only once the worker, which shares them, has gone too.
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert ended.returncode == -signal.SIGKILL
