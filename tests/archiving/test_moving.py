"""What goes to the archive, and that nothing is lost on the way."""

import gzip
import json
import os
import signal
import threading
from contextlib import suppress
from dataclasses import replace
from itertools import count

import pytest

from cutcard import v1 as pb
from cutcard.archiving import handover, moving
from cutcard.audit.verify.verifier import Known, verify_store
from cutcard.backup import copies
from cutcard.blackjack.rules.options import Rules
from cutcard.journal.archive.directory import Directory
from cutcard.journal.sqlite.directory import DirectoryLock
from cutcard.journal.store import StoreError
from cutcard.sim.bench import archiving
from cutcard.sim.direct.history import Scribe, open_history
from tests.archiving.conftest import FOR_EVER_MS, Old
from tests.audit.journals import LIVELY, edited, rehashed, verify_as_store
from tests.cli.in_process import run_here


def test_only_records_from_before_the_time_are_moved(old):
    last_ms = old.logs()["t1"][511].time_ms
    for until_ms, kept in ((0, 1), (last_ms, 257), (last_ms + 1, 513)):
        old.archive(until_ms)
        with old.open() as store:
            assert store.archive.first_kept("t1") == kept


@pytest.mark.parametrize("sealed", [False, True])
def test_a_shoe_in_use_stays_and_a_retired_one_goes_in_the_clear(tmp_path, sealed):
    key = tmp_path / "sealing.key"
    key.write_text(os.urandom(32).hex())
    old = Old(tmp_path / "data", None, None, [])
    with open_history(str(old.data), None, key if sealed else None) as (store, signer):
        scribe = Scribe(store, signer, "t1", LIVELY)
        scribe.play(20)
        assert store.head("t1") > 512 and len({each.shoe for each in scribe.results}) == 1
    assert not old.archive().blocks and not old.place.exists()
    with open_history(str(old.data), None, key if sealed else None) as (store, signer):
        scribe = Scribe(store, signer, "t1", LIVELY)
        scribe.change_shoe()
        retired = store.head("t1")
        scribe.play(15)
        first = store.row("t1", 1).record
    assert old.archive().blocks
    with old.open() as store:
        assert retired - 400 < store.archive.last_block("t1").last <= retired
    line, _, records = gzip.decompress(old.files()[0].read_bytes()).partition(b"\n")
    assert records[: json.loads(line)["lengths"][0]] == first


def test_a_continuous_shuffler_keeps_only_its_last_rounds(tmp_path):
    old = Old(tmp_path / "data", None, None, [])
    with open_history(str(old.data)) as (store, signer):
        scribe = Scribe(store, signer, "t1", LIVELY)
        settings = scribe.table.snapshot().settings
        settings.continuous_shuffler, settings.cut_card_after = True, 0
        scribe.send(pb.Input(configure=settings))
        scribe.play(20)
        assert scribe.results[-1].cards_returned
    assert old.archive().blocks
    with old.open() as store:
        assert 3 <= sum(row.has_snapshot for row in store.rows("t1", store.archive.first_kept("t1"))) < 14


def test_the_file_shrinks(old):
    before = (old.data / "journal.db").stat().st_size
    done = old.archive()
    assert (old.data / "journal.db").stat().st_size + done.size < 0.7 * before and not done.notes
    assert done.size == sum(file.stat().st_size for file in old.place.rglob("*.gz"))


@pytest.mark.parametrize("kept", [lambda data: None, lambda data: data[:-1]])
def test_nothing_is_deleted_if_the_copy_does_not_read_back(played, old, monkeypatch, kept):
    put = Directory.put
    monkeypatch.setattr(
        Directory,
        "put",
        lambda self, name, data: put(self, name if kept(data) else f"{name}x", kept(data) or b""),
    )
    done = old.archive()
    assert not done.blocks and "the archive is damaged" in done.damage[0]
    with old.open() as store:
        assert store.archive.first_kept("t1") == 1 and not store.archive.places()
    assert old.logs() == played.logs()


def test_a_damaged_block_stays_in_the_store_and_the_others_go(old):
    old.sql("UPDATE records SET record = x'08' WHERE tbl = 't1' AND sequence = 300")
    done = run_here("audit", "archive", "--data", old.data, "--to", old.place, "--until", "2100-01-01")
    assert done.returncode and "record 300 of table 't1' does not match its hash" in done.stderr
    assert [file.name[:12] for file in old.files()[:2]] == ["000000000001", "000000000513"]


def test_records_that_were_changed_with_all_their_hashes_are_not_archived(old):
    logs = old.logs()
    logs["t1"][9] = edited(logs["t1"][9], lambda record: setattr(record, "salt", b"other"))
    verify_as_store(old, logs | {"t1": rehashed(logs["t1"])}, Known())
    old.sql("DELETE FROM outbox")
    done = old.archive()
    assert done.tables == {"t2"} and not old.files() and "is not what was signed" in done.damage[0]


def test_a_kill_at_any_point_loses_nothing(played, tmp_path):
    """The child is killed at each sync, link and pause in turn, which lie between all the durable steps."""
    logs = played.logs()
    until_ms = min(rows[300].time_ms for rows in logs.values())

    def killed_at(old, point):
        if child := os.fork():
            return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        try:
            steps = count()

            def deadly(real):
                return lambda *given: (
                    os.kill(os.getpid(), signal.SIGKILL) if next(steps) == point else real(*given)
                )

            os.fsync, os.link, handover.time.sleep = map(deadly, (os.fsync, os.link, handover.time.sleep))
            old.archive(until_ms)
            os._exit(0)
        finally:
            os._exit(1)

    for point in count():
        old = played.copy(tmp_path / str(point))
        status = killed_at(old, point)
        assert status in (0, -signal.SIGKILL)
        with old.open() as store:
            assert all(list(store.stored_rows(table, 1, 300)) == rows[:300] for table, rows in logs.items())
        assert not old.archive(until_ms).damage
        with old.open() as store:
            assert store.archive.first_kept("t1") == 257 and not store.spare_bytes()
        if not status:
            break
    assert point > 10 and verify_store(str(old.data), old.known).ok


def test_the_writer_takes_the_blocks_of_a_command_or_says_why_not(played, old, monkeypatch):
    monkeypatch.setattr(moving, "BLOCKS_PER_HANDOVER", 3)
    stop = threading.Event()

    def serve(store):
        while not stop.wait(0.01):
            for asked in handover.waiting(old.data):
                with pytest.MonkeyPatch.context() as patch, suppress(StoreError):
                    if blind:
                        patch.setattr(Directory, "copies", lambda *_: iter(()))
                    handover.take(store, asked)

    with old.open(write=True) as store:
        service = threading.Thread(target=serve, args=(store,))
        blind = True
        service.start()
        try:
            with pytest.raises(StoreError, match=r"the service kept the records: .* is missing from"):
                old.archive()
            assert store.archive.first_kept("t1") == 1
            blind = False
            assert old.archive().blocks > 3 and store.archive.first_kept("t1") > 1 and not store.spare_bytes()
        finally:
            stop.set()
            service.join()
    assert old.logs() == played.logs() and not list(old.data.glob("archiving*"))


def test_a_holder_that_takes_no_blocks_is_found_out_before_any_is_written(old, monkeypatch):
    monkeypatch.setattr(handover, "PATIENCE_S", 0)
    lock = DirectoryLock(old.data)
    with pytest.raises(StoreError, match="upgrade the service, or stop it"):
        old.archive()
    lock.release()
    assert not old.place.exists() and not handover.waiting(old.data)


def test_a_backup_and_what_is_restored_from_it_use_the_archive(played, old, location, tmp_path):
    place, location = str(old.place), location.replace("/data", "/restored")
    done = old.archive(old.logs()["t1"][600].time_ms)
    notes = copies.backup(str(old.data), str(tmp_path / "backup")).notes
    assert any(f"{done.records:,} records are in the archive at {place}" in note for note in notes)
    assert verify_store(str(tmp_path / "backup"), old.known).ok
    with pytest.raises(StoreError, match="is a backup"):
        moving.archive(str(tmp_path / "backup"), place, FOR_EVER_MS)
    assert len(old.files()) == 2
    # The source goes on, and so the restored store finds some of its blocks there already.
    later = old.archive()
    copies.restore(str(tmp_path / "backup"), location)
    assert moving.archive(location, "", FOR_EVER_MS).blocks == later.blocks
    assert verify_store(location, old.known).ok


def test_salvage_cuts_nothing_for_a_lost_block(played, old, tmp_path):
    old.archive()
    file = old.files()[0]
    hidden = file.rename(tmp_path / "hidden")
    new = replace(old, data=tmp_path / "new")
    assert any(file.name in note for note in copies.salvage(str(old.data), str(new.data)).notes)
    hidden.rename(file)
    assert new.logs() == played.logs() and verify_store(str(new.data), old.known).ok


def test_salvage_brings_back_the_block_in_which_the_log_now_ends(played, old, tmp_path):
    old.archive()
    old.sql("DELETE FROM records WHERE tbl = 't1'")
    new = replace(old, data=tmp_path / "new")
    copies.salvage(str(old.data), str(new.data))
    with new.open() as store:
        assert store.archive.first_kept("t1") == store.head("t1") - 255
        assert list(store.rows("t1")) == played.logs()["t1"][: store.head("t1")]
    assert verify_store(str(new.data), Known([old.key])).ok


@pytest.mark.parametrize(
    ("to", "problem"),
    [
        (None, "has no archive yet"),
        (" ", "is one line of"),
        ("x" * 5000, "is one line of"),
        ("data/signing.key", "is a file: give a directory"),
        ("gs://bucket/prefix", "no place for an archive"),
        ("s3:/bucket", "no place for an archive"),
        ("s3://", "no place for an archive"),
        ("s3://user:hunter2@bucket/prefix", "no place for an archive"),
        ("s3://bucket/prefix?secret=hunter2", "Credentials go in"),
        ("s3://bucket?endpoint=http://user:hunter2@127.0.0.1:1", "Credentials go in"),
    ],
)
def test_a_bad_place_is_refused(old, monkeypatch, to, problem):
    monkeypatch.chdir(old.data.parent)
    monkeypatch.setattr("cutcard.journal.archive.s3.Bucket", None)
    done = run_here(
        "audit", "archive", "--data", "data", "--until", "2100-01-01", *(["--to", to] if to else [])
    )
    assert done.returncode and problem in done.stderr and "hunter2" not in done.stderr
    with old.open() as store:
        assert store.archive.first_kept("t1") == 1


def test_the_benchmark_counts_the_store_and_the_archive(tmp_path, monkeypatch):
    monkeypatch.setattr(archiving, "TABLES", 1)
    monkeypatch.setattr(archiving, "_RECALLS", 1)
    monkeypatch.setattr(archiving, "_show", archiving._recall)
    monkeypatch.setattr(archiving, "PLAY", replace(archiving.PLAY, rules=Rules(decks=2), careless=True))
    found = archiving.archiving(tmp_path, 12, "")
    blocks = sum(file.stat().st_size for file in (tmp_path / "archive").rglob("*.gz"))
    assert (found["rounds"], found["archive_kb_a_round"]) == (120, round(blocks / 120_000, 2))
    assert found["store_kb_a_round"] + found["archive_kb_a_round"] < found["unarchived_kb_a_round"] / 2
