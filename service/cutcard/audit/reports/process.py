"""Makes a report in a process of its own. In a thread, it would take the GIL from a service's tables."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

from cutcard import v1 as pb
from cutcard.journal.opening import open_store
from cutcard.journal.store import Store
from cutcard.processes import apart

# Starts each process and waits for its end, so reports are made one at a time.
_REPORTING = ThreadPoolExecutor(1, "report")


async def report_apart(
    location: str, report: Callable[[Store], pb.GetReportResponse], sealing_key: Path | None = None
) -> pb.GetReportResponse:
    """`report` is pickled. Cancelling this ends the process."""
    made = await apart(partial(_report, location, report, sealing_key), _REPORTING)
    return pb.GetReportResponse.FromString(made)


def _report(
    location: str, report: Callable[[Store], pb.GetReportResponse], sealing_key: Path | None = None
) -> bytes:
    with closing(open_store(location, sealing_key=sealing_key)) as store:
        return report(store).SerializeToString()
