"""A report made in a process of its own."""

import asyncio
import multiprocessing
import signal
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

from cutcard.audit.reports import process
from cutcard.audit.reports.process import report_apart
from cutcard.audit.reports.report import latest
from cutcard.journal.opening import open_store
from cutcard.journal.store import RoundQuery, StoreError
from cutcard.sim.direct.history import write_history
from tests.audit.journals import LIVELY
from tests.rig import until


def latest_apart(location, query, max_rounds):
    return report_apart(location, partial(latest, query=query, max_rounds=max_rounds))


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


def _never_ends(location, *_):
    Path(location).touch()
    signal.pause()


async def test_a_caller_who_leaves_ends_the_process(tmp_path, monkeypatch):
    monkeypatch.setattr(process, "_report", _never_ends)
    report = asyncio.create_task(latest_apart(str(tmp_path / "begun"), RoundQuery(), 1))
    await until((tmp_path / "begun").exists, "the report to begin")
    report.cancel()
    await until(lambda: not multiprocessing.active_children(), "its end")
