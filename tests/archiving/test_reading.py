"""A store reads the same whether its records are in the database or in the archive."""

import random
import shutil
from contextlib import closing

import pytest

from cutcard.archiving.moving import archive
from cutcard.audit.recall.round import recall
from cutcard.audit.records import sound_rows
from cutcard.audit.rounds import find
from cutcard.audit.verify.verifier import verify_store
from cutcard.backup import copies
from cutcard.journal.archive import reading
from cutcard.journal.opening import open_store
from cutcard.journal.store import ArchiveAway, BadBlock, Damaged
from cutcard.journal.tlog.proofs import consistency_proof, inclusion_proof
from cutcard.runtime.runner.recovery import recover
from cutcard.sim.direct.history import Scribe, open_history
from tests.archiving.conftest import FOR_EVER_MS
from tests.audit.journals import LIVELY, adjust, own_signer


def answers(store, table, seed):
    chance, head = random.Random(seed), store.head(table)
    rows = list(store.stored_rows(table, -(2**63), 2**70))
    yield store.tables(), rows
    for one in sorted([1, 255, 256, 257, 512, 513, *chance.sample(range(1, head), 4)]):
        last = min(one + chance.choice([0, 1, chance.randrange(300)]), head)
        yield list(store.stored_rows(table, one, last)), store.hashes(table, [one, last, head + 1, 0])
        yield store.last_snapshot(table, one), store.last_checkpoint(table, one)
        yield inclusion_proof(store, table, one, head), consistency_proof(store, table, one, last)
        for time_ms in (rows[one - 1].time_ms, rows[one - 1].time_ms + 1):
            yield store.sequence_at(table, time_ms, range(1, head + 1))


def test_every_question_has_the_same_answer_after_archiving(played, location, tmp_path):
    copies.copy(str(played.data), location)
    with played.open() as before, closing(open_store(location)) as store:
        middle_ms = before.row("t1", 600).time_ms
        for seed, until_ms in enumerate((middle_ms, FOR_EVER_MS)):
            kept = store.archive.first_kept("t1")
            archive(location, str(tmp_path / "archive"), until_ms)
            assert store.archive.first_kept("t1") > kept
            assert list(answers(store, "t1", seed)) == list(answers(before, "t1", seed))
        for ended in played.rounds[:3]:
            assert recall(store, find(store, ended.round)) == recall(before, find(before, ended.round))
    assert verify_store(location, played.known).ok


def test_a_block_that_stays_between_archived_ones_is_read_in_its_turn(played, old):
    old.sql("INSERT INTO outbox VALUES ('w', 't1', 300, 0, 0, 'p', x'0a0177', '')")
    assert old.archive().notes == [
        "Records 257 to 512 of table t1 stay until the wallet has taken the transfer w."
    ]
    with played.open() as before, old.open() as store:
        assert [block.first for block in store.archive.blocks("t1")][:2] == [1, 513]
        assert list(answers(store, "t1", 1)) == list(answers(before, "t1", 1))
    old.sql("DELETE FROM outbox")
    assert old.archive().blocks == 1


def test_a_reader_misses_nothing_that_is_moved_while_it_reads(played, old, monkeypatch):
    monkeypatch.setattr(reading, "MAX_CACHED_BYTES", 1)
    with old.open() as store:
        rows = store.rows("t1")
        begun = [next(rows) for _ in range(100)]
        assert old.archive().blocks
        assert [*begun, *rows] == played.logs()["t1"]


def test_an_archived_round_can_be_amended(old):
    old.archive()
    with open_history(str(old.data)) as (store, signer):
        assert find(store, old.rounds[2].round).last_sequence < store.archive.first_kept("t1")
        scribe = Scribe(store, signer, "t1", LIVELY)
        amended = adjust(scribe, old.rounds[2], 300)
        scribe.commit()
        told = recall(store, find(store, amended.round))
    assert told.check.verified and told.result.revision == 1
    assert verify_store(str(old.data), old.known).ok


def test_a_table_starts_and_plays_while_the_archive_is_away(old):
    old.archive()
    old.place.rename(old.place.with_name("unmounted"))
    with open_history(str(old.data)) as (store, signer):
        assert not recover(store, "t1", signer, 0, old.checkpoints).mismatch
        Scribe(store, signer, "t1", LIVELY).play(2)
        with pytest.raises(ArchiveAway, match=r"t1/000000/000000000001-\w+\.gz, .* is out of reach"):
            list(store.rows("t1"))
    with pytest.raises(ArchiveAway):
        verify_store(str(old.data), old.known)


def test_a_start_finds_the_requests_of_records_that_were_archived_minutes_ago(old, monkeypatch):
    def remembered():
        with old.open() as store:
            ended_ms = store.row("t1", store.head("t1")).time_ms
            monkeypatch.setattr("cutcard.runtime.runner.recovery.now_ms", lambda: ended_ms)
            return vars(recover(store, "t1", own_signer(old), 0).requests)

    monkeypatch.setattr("cutcard.runtime.runner.retries.KEEP_MS", 10**8)
    before = remembered()
    assert old.archive().blocks and remembered() == before


SPOILED = {
    "is missing from": lambda file, other: file.unlink(),
    "has been changed in": lambda file, other: file.write_bytes(file.read_bytes()[:-1]),
    "has been changed": lambda file, other: file.write_bytes(file.read_bytes() + b"\0"),
    "has been": lambda file, other: shutil.copy(other, file),
}


@pytest.mark.parametrize("problem", SPOILED)
def test_a_bad_block_is_named_and_is_never_an_empty_stretch(old, problem):
    old.archive()
    first, second, *_ = old.files()
    SPOILED[problem](second, first)
    named = f"{second.name}, with records 257 to 512 of table 't1', {problem}"
    with old.open() as store:
        for read in (
            lambda: list(store.stored_rows("t1", 300, 310)),
            lambda: store.hashes("t1", [300]),
            lambda: store.last_snapshot("t1", 400),
            lambda: store.last_checkpoint("t1", 400),
        ):
            with pytest.raises(BadBlock, match=named):
                read()
    [fault] = verify_store(str(old.data), old.known).faults
    assert (fault.table, fault.sequence) == ("t1", 257) and named in fault.problem


@pytest.mark.parametrize(
    "change",
    [
        "DELETE FROM blocks WHERE tbl = 't1' AND sequence = 512",
        "DELETE FROM places",
        "DELETE FROM records WHERE tbl = 't1'",
        *(
            f"UPDATE blocks SET {column} = {value} WHERE tbl = 't1' AND sequence = 512"
            for column, value in {
                "sequence": 511,
                "earliest_ms": 0,
                "latest_ms": "'x'",
                "snapshots": 0,
                "checkpoints": 0,
                "leaf": "peak",
                "peak": "leaf",
                "digest": "leaf",
                "size": 7,
            }.items()
        ),
    ],
)
def test_verify_finds_any_change_to_the_list_of_blocks(old, change):
    old.archive()
    old.sql(change)
    try:
        assert not verify_store(str(old.data), old.known).ok
    except Damaged as damage:
        assert "cannot be read" in str(damage)


def test_an_archive_that_was_moved_is_found_once_the_store_is_told(played, old):
    old.archive()
    moved = old.place.rename(old.place.with_name("elsewhere"))
    assert "looked for there" in old.archive(place=moved).notes[0]
    assert old.logs() == played.logs()
    assert not old.archive(place=old.place.with_name("mistyped")).notes
    with old.open() as store:
        assert store.archive.places() == [str(moved), str(old.place)]


def test_a_bad_block_does_not_hide_the_rest_of_a_report(old):
    old.archive()
    old.files()[1].unlink()
    damage = []
    with old.open() as store:
        read = [row.sequence for row in sound_rows(store, "t1", range(300, 520), damage.append)]
    assert read == list(range(513, 520)) and len(damage) == 1
