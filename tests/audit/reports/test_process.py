"""A report made in a process of its own."""

import asyncio
import signal
from contextlib import closing

import pytest

from cutcard.audit.reports.process import latest_apart
from cutcard.audit.reports.report import latest
from cutcard.journal.opening import open_store
from cutcard.journal.store import RoundQuery, StoreError
from cutcard.sim.history import write_history
from tests.audit.journals import LIVELY


async def test_it_is_the_same_report(location, tmp_path):
    write_history(location, 3, LIVELY, tables=2, key_path=tmp_path / "key")
    query = RoundQuery(("t2",), since_ms=1)
    with closing(open_store(location)) as store:
        report = latest(store, query, 2)
    assert (report.rounds, report.truncated) == (2, True)
    assert await latest_apart(location, query, 2) == report


async def test_a_failure_names_its_cause(tmp_path):
    with pytest.raises(StoreError, match="there is no journal"):
        await latest_apart(str(tmp_path), RoundQuery(), 1)


async def test_a_caller_who_leaves_ends_the_process(honest, monkeypatch):
    started, start = asyncio.Future(), asyncio.create_subprocess_exec

    async def start_and_freeze(*arguments, **options):
        process = await start(*arguments, **options)
        process.send_signal(signal.SIGSTOP)
        started.set_result(process)
        return process

    monkeypatch.setattr(asyncio, "create_subprocess_exec", start_and_freeze)
    report = asyncio.create_task(latest_apart(str(honest.data), RoundQuery(), 1))
    process = await started
    report.cancel()
    await asyncio.wait([report])
    assert process.returncode == -signal.SIGKILL
