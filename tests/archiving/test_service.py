"""Archiving beside a running service: by the command, and on the schedule."""

import asyncio
from contextlib import closing
from dataclasses import replace

import pytest
from structlog.testing import capture_logs

from cutcard import v1 as pb
from cutcard.archiving.moving import archive
from cutcard.audit.verify.verifier import Known, verify_store
from cutcard.clock import now_ms
from cutcard.config.service import ConfigError
from cutcard.journal.opening import open_store
from cutcard.runtime import archivist, bookkeeper
from cutcard.runtime.hosting import hosted_tables
from cutcard.runtime.runner import retries
from cutcard.sim.direct.history import Play, Scribe, open_history
from tests.archiving.conftest import FOR_EVER_MS
from tests.rig import TABLE, make_config, reason_of, refused, rig, until

DAY_MS = 24 * 3_600_000


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(bookkeeper, "WAIT_AFTER_START_S", 0)
    monkeypatch.setattr(archivist, "LOOK_FOR_BLOCKS_S", 0.02)


def played_days_ago(location, directory, days):
    """Gives a round of the first block, and the config keys for the store."""
    key = directory / "signing.key"
    play = replace(Play(careless=True), start_ms=now_ms() - days * DAY_MS)
    with open_history(location, key) as (store, signer):
        scribe = Scribe(store, signer, TABLE, play)
        scribe.play(25)
        scribe.change_shoe()
        scribe.play(4)
    return scribe.results[0].round, {"data": location, "signing_key": str(key)}


def archived(location):
    with closing(open_store(location)) as store:
        return 256 * len(list(store.archive.blocks(TABLE)))


async def test_the_command_archives_a_running_store_whose_rounds_can_then_be_recalled_and_amended(
    location, tmp_path
):
    old, keys = played_days_ago(location, tmp_path, 3)
    place = tmp_path / "archive"
    void = pb.Ruling.VoidSettled(round=old)
    async with rig(tmp_path, **keys) as r:
        await until(lambda: r.service.node.runner(TABLE))
        before = await r.call("GetRound", round=old)
        done = await asyncio.to_thread(archive, location, str(place), FOR_EVER_MS)
        assert done.records == archived(location) > 0 and not done.notes
        place.rename(tmp_path / "unmounted")
        for call in (r.call("GetRound", round=old), r.rule(void_settled=void)):
            error = await refused(call)
            assert "UNAVAILABLE" in reason_of(error) and "records 1 to 256 of table bj1" in error.details()
        (tmp_path / "unmounted").rename(place)
        assert await r.call("GetRound", round=old) == before
        await r.rule(void_settled=void)
        after = await r.call("GetRound", round=old)
    assert after.check.verified and after.result.revision == 1 and verify_store(location, Known()).ok


async def test_a_table_says_so_while_its_start_waits_for_requests_that_were_just_archived(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(retries, "KEEP_MS", 10 * DAY_MS)
    monkeypatch.setattr(hosted_tables, "_RETRY_AFTER_FAULT_S", 0.05)
    _, keys = played_days_ago(location := str(tmp_path / "data"), tmp_path, 3)
    archive(location, str(place := tmp_path / "archive"), FOR_EVER_MS)
    hidden = place.rename(tmp_path / "unmounted")
    with capture_logs() as logs:
        async with rig(tmp_path, **keys) as r:
            said = await until(
                lambda: [line for line in logs if line["event"] == "table waits for the archive"]
            )
            assert "is out of reach" in said[0]["error"] and not r.service.node.runner(TABLE)
            hidden.rename(place)
            await until(lambda: r.service.node.runner(TABLE))


async def test_the_schedule_archives_what_is_old_enough_and_tells_of_failure(tmp_path):
    location = str(tmp_path / "data")
    _, keys = played_days_ago(location, tmp_path, 3)
    async with rig(tmp_path, archive={"to": "archive", "after_days": 2}, **keys) as r:
        node = r.service.node

        def metric(name):
            return node.registry.get_sample_value(f"cutcard_{name}")

        assert await until(lambda: metric("archived_records_total")) == archived(location)
        files = (tmp_path / "archive").rglob("*.gz")
        assert metric("archived_bytes_total") == sum(file.stat().st_size for file in files)
        assert not metric("archive_failing")
        (tmp_path / "archive").rename(tmp_path / "unmounted")
        assert await node.archivist.run(node.config.archive)
        assert metric("archive_failing") and not (tmp_path / "archive").exists()


async def test_the_schedule_waits_while_the_clock_is_suspect(tmp_path):
    location = str(tmp_path / "data")
    # After so long a rest, the start is journaled as a jump of the clock.
    _, keys = played_days_ago(location, tmp_path, 300)
    config = make_config(tmp_path, archive={"to": "archive"}).archive
    async with rig(tmp_path, **keys) as r:
        await until(r.service.node.store.clock_jumps)
        assert not await r.service.node.archivist.run(config)
    assert not archived(location)


@pytest.mark.parametrize(
    ("section", "problem"),
    [
        ({"after_days": 30}, "archive.to is missing"),
        ({"to": "ftp://host/path"}, "archive.to: that is no place"),
        ({"to": "archive", "after_days": 0}, "archive.after_days must be a whole number from 1"),
        ({"to": "archive", "after_day": 9}, "did you mean after_days"),
    ],
)
def test_a_bad_section_is_refused(tmp_path, section, problem):
    with pytest.raises(ConfigError, match=problem):
        make_config(tmp_path, archive=section)
