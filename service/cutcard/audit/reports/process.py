"""Makes a report in a process of its own. In a thread, it would take the GIL from a service's tables."""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing, suppress
from pathlib import Path

from cutcard import v1 as pb
from cutcard.journal.opening import open_store
from cutcard.journal.store import Store
from cutcard.processes import process_pool

_NICENESS = 5
# Starts each process and waits for its end, so reports are made one at a time.
_REPORTING = ThreadPoolExecutor(1, "report")


async def report_apart(
    location: str, report: Callable[[Store], pb.GetReportResponse], sealing_key: Path | None = None
) -> pb.GetReportResponse:
    """`report` is pickled. Cancelling this ends the process."""
    unwanted: Future[bytes] = Future()

    def make() -> bytes:
        with process_pool(1, _give_way) as pool:
            made = pool.submit(_report, location, report, sealing_key)
            return wait([made, unwanted], return_when=FIRST_COMPLETED).done.pop().result()

    try:
        return pb.GetReportResponse.FromString(await asyncio.wrap_future(_REPORTING.submit(make)))
    finally:
        unwanted.set_result(b"")


def _give_way() -> None:
    # A system-call filter may forbid it, and a report at the usual priority is better than none.
    with suppress(PermissionError):
        os.nice(_NICENESS)


def _report(
    location: str, report: Callable[[Store], pb.GetReportResponse], sealing_key: Path | None = None
) -> bytes:
    with closing(open_store(location, sealing_key=sealing_key)) as store:
        return report(store).SerializeToString()
