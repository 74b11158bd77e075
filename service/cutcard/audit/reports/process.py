"""Makes a report in a process of its own. In a thread, it would take the GIL from a service's tables."""

import asyncio
import json
import os
import sys
from contextlib import closing, suppress
from dataclasses import asdict
from subprocess import PIPE

from cutcard import v1 as pb
from cutcard.audit.reports.report import latest
from cutcard.errors import CutcardError
from cutcard.journal.opening import open_store
from cutcard.journal.store import RoundQuery, StoreAway, StoreError

_NICENESS = 5
_STORE_AWAY = 75


async def latest_apart(location: str, query: RoundQuery, max_rounds: int) -> pb.GetReportResponse:
    """As `report.latest`. Cancelling it ends the process."""
    # Not as arguments, where every user could read a database's password.
    order = json.dumps([location, asdict(query), max_rounds]).encode()
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-P", "-m", __name__, stdin=PIPE, stdout=PIPE, stderr=PIPE, process_group=0
    )
    try:
        report, complaint = await process.communicate(order)
    finally:
        if process.returncode is None:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()
    if process.returncode:
        cause = complaint.decode(errors="replace").strip().rpartition("\n")[2]
        kind = StoreAway if process.returncode == _STORE_AWAY else StoreError
        raise kind(f"the report failed: {cause or f'its process ended with status {process.returncode}'}")
    return pb.GetReportResponse.FromString(report)


def _main() -> None:
    location, query, max_rounds = json.load(sys.stdin)
    os.nice(_NICENESS)
    try:
        with closing(open_store(location)) as store:
            report = latest(store, RoundQuery(**query | {"tables": tuple(query["tables"])}), max_rounds)
    except CutcardError as error:
        print(error, file=sys.stderr)
        sys.exit(_STORE_AWAY if isinstance(error, StoreAway) else 1)
    sys.stdout.buffer.write(report.SerializeToString())


if __name__ == "__main__":
    _main()
