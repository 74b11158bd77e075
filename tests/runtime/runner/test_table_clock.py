"""A service that runs with its clock a year ahead, which is then put right."""

import time
from contextlib import closing

import pytest

from cutcard import v1 as pb
from cutcard.audit.verify.verifier import Known, verify_store
from cutcard.clock import now_ms
from cutcard.journal import times
from cutcard.journal.opening import is_postgres, open_store
from cutcard.journal.store import RoundQuery
from tests.cli.in_process import run_here
from tests.rig import TABLE, rig, until

HOUR_MS = 3_600_000
YEAR_MS = 365 * 24 * HOUR_MS


@pytest.fixture
def set_clock(monkeypatch):
    real = time.time_ns
    return lambda ahead_ms: monkeypatch.setattr(time, "time_ns", lambda: real() + ahead_ms * 1_000_000)


async def jumps_journaled(r, count):
    await until(lambda: len(r.service.node.store.clock_jumps()) == count, f"{count} jumps")


def check_journal(location, tmp_path, before, wrong, after):
    today_ms = now_ms()
    assert abs(wrong.ended_ms - YEAR_MS - today_ms) < HOUR_MS
    assert abs(after.ended_ms - today_ms) < HOUR_MS
    assert verify_store(location, Known()).ok
    with closing(open_store(location)) as store:
        today = today_ms - HOUR_MS, today_ms + HOUR_MS
        found = store.rounds(RoundQuery(since_ms=today[0], until_ms=today[1]), 10)
        assert [each.round for each in found] == [after.round, before.round]
        for since_ms, until_ms in (today, (None, today[1]), (today[1], None), (None, None)):
            within = range(since_ms or 0, until_ms or 2**62)
            assert [n for span in times.spans(store, TABLE, since_ms, until_ms) for n in span] == [
                row.sequence for row in store.rows(TABLE) if row.time_ms in within
            ]
        assert any(wrong.last_sequence in span for span in times.possible_spans(store, TABLE, *today))
        next_week = (each + 7 * 24 * HOUR_MS for each in today)
        assert times.possible_spans(store, TABLE, *next_week) == []
        assert times.clock_is_suspect(store, today_ms)
        assert not times.clock_is_suspect(store, today_ms + 25 * HOUR_MS)
    bundle, since = tmp_path / "today.jsonl", time.strftime("%Y-%m-%dT%H:%M", time.gmtime(today[0] / 1000))
    exported = run_here("audit", "export", "--data", location, "--since", since, "--out", bundle)
    assert exported.returncode == 0, exported.stderr
    assert run_here("audit", "verify", bundle).returncode == 0


async def test_a_clock_that_jumps_and_is_put_right_while_the_service_runs(location, tmp_path, set_clock):
    key = {"signing_key": "signing.key"} if is_postgres(location) else {}
    async with rig(tmp_path, data=location, **key) as r:
        await r.open_table()
        before = await r.play_round(r.reader)
        assert (await r.metrics())["cutcard_clock_suspect"] == 0
        set_clock(YEAR_MS)
        await jumps_journaled(r, 1)
        wrong = await r.play_round(r.reader)
        set_clock(0)
        after = await r.play_round(r.reader)
        await jumps_journaled(r, 2)

        async def alerted():
            return (await r.metrics())["cutcard_clock_suspect"]

        await until(alerted)
    check_journal(location, tmp_path, before, wrong, after)


async def test_one_run_with_the_clock_a_year_ahead(tmp_path, set_clock):
    results = []
    for run, ahead_ms in enumerate((0, YEAR_MS, 0)):
        set_clock(ahead_ms)
        async with rig(tmp_path) as r:
            await jumps_journaled(r, run)
            if not run:
                await r.open_table()
            results.append(await r.play_round(r.reader))
    check_journal(str(tmp_path / "data"), tmp_path, *results)


async def test_a_deadline_follows_the_clock_and_a_small_step_is_no_jump(tmp_path, set_clock):
    set_clock(YEAR_MS)
    async with rig(tmp_path, defaults={"timers": {"betting_ms": HOUR_MS}}) as r:
        await r.open_table()
        first = await r.bet()
        set_clock(YEAR_MS - 30_000)
        assert (await r.bet(seat=2)).time_ms >= first.time_ms
        assert r.service.node.store.clock_jumps() == []
        set_clock(0)
        await jumps_journaled(r, 1)
        assert 0 < (await r.due(pb.DUE_KIND_BETS)).due.deadline_ms - now_ms() <= HOUR_MS
