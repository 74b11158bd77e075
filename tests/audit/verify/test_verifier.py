"""Honest journals verify, whatever has happened to them, and the verdict says what it did not prove."""

import sqlite3
import threading
from contextlib import closing
from dataclasses import replace

import pytest

from cutcard import v1 as pb
from cutcard.audit.export.bundle import Selection
from cutcard.audit.export.selection import export
from cutcard.audit.verify import cutting, workers
from cutcard.audit.verify.verifier import Known, verify_bundle, verify_store
from cutcard.backup import copies
from cutcard.engines import NewerEngine
from cutcard.errors import CutcardError
from cutcard.journal.keys import rotate
from cutcard.journal.opening import open_store
from cutcard.journal.tlog.notes import Signer
from cutcard.sim.direct.history import Scribe, open_history, write_history
from tests.audit.journals import (
    LIVELY,
    edited,
    keep_checkpoints,
    own_signer,
    rehashed,
    step_until,
    verify_as_bundle,
    verify_as_store,
)


def exported(data, path, **selection):
    with closing(open_store(str(data))) as store:
        export(store, Selection(**selection), path)
    return path


def test_either_store_verifies(location, tmp_path):
    write_history(location, 5, LIVELY, tables=2, key_path=tmp_path / "key")
    known = Known(checkpoint_files=[keep_checkpoints(location, tmp_path / "kept")])
    verdict = verify_store(location, known)
    assert verdict.ok
    assert [(t.table, t.rounds, t.records - t.witnessed_to) for t in verdict.tables] == [
        ("t1", 5, 0),
        ("t2", 5, 0),
    ]
    assert verify_bundle(exported(location, tmp_path / "bundle"), known).tables == verdict.tables


def test_the_money_is_that_of_the_rounds_as_last_amended(honest):
    seats = [seat for result in honest.rounds for seat in result.seats]
    voided = honest.rounds[1].seats[1]
    money = verify_store(str(honest.data), honest.known).tables[0].money
    for currency, change in (("EUR", 700), ("JPY", -voided.net)):
        staked = sum(seat.staked for seat in seats if seat.currency == currency)
        paid = sum(seat.paid for seat in seats if seat.currency == currency) + change
        assert (money[currency].staked, money[currency].paid, money[currency].house) == (
            staked,
            paid,
            staked - paid,
        )


def test_an_unsigned_tail_and_an_old_checkpoint_are_owned_up_to(journal):
    signed = len(journal.logs()["t1"])
    with open_history(str(journal.data)) as (store, signer):
        scribe = Scribe(store, signer, "t1", LIVELY)
        scribe.play(1)
        step_until(scribe, pb.DUE_KIND_DECISION)
        scribe.commit()
    verdict = verify_store(str(journal.data), journal.known)
    assert verdict.ok
    tail, unwitnessed = verdict.tables[0].unproven
    assert f"Records {verdict.tables[0].signed_to + 1} to {verdict.tables[0].records}" in tail
    assert f"after {signed}" in unwitnessed
    assert not verdict.tables[1].unproven


@pytest.mark.parametrize("lost", [False, True])
def test_a_rotated_key_is_trusted_only_if_the_old_one_vouched(journal, tmp_path, lost):
    data = str(journal.data)
    if lost:
        (journal.data / "signing.key").unlink()
    with closing(open_store(data)) as store:
        new = rotate(data, None, store, lost=lost).signer.verifier
    write_history(data, 1, LIVELY)
    bundle = exported(data, tmp_path / "bundle")
    for key, trusted in ((journal.key, not lost), (new, True), (Signer.generate("x").verifier, False)):
        assert verify_store(data, Known([key])).ok == verify_bundle(bundle, Known([key])).ok == trusted


def test_going_back_to_a_replaced_key_is_pointed_out(journal):
    data, old = str(journal.data), own_signer(journal)
    with closing(open_store(data)) as store:
        rotate(data, None, store)
    with open_history(data) as (store, new):
        for signer in (new, old):
            Scribe(store, signer, "t1", LIVELY).play(1)
    verdict = verify_store(data, Known([journal.key]))
    assert verdict.ok
    assert "went back to a key" in verdict.tables[0].unproven[0]


@pytest.mark.parametrize("rounds_since", [0, 1, 4])
def test_records_lost_by_a_restore_fail_until_the_loss_is_accepted(journal, tmp_path, rounds_since):
    data, restored = str(journal.data), str(tmp_path / "restored")
    copies.backup(data, str(tmp_path / "backup"))
    write_history(data, 2, LIVELY)
    later = Known([journal.key], [keep_checkpoints(data, tmp_path / "later")])
    copies.restore(str(tmp_path / "backup"), restored)
    if rounds_since:
        write_history(restored, rounds_since, LIVELY)
    assert verify_store(restored, journal.known).ok

    lineage = journal.rounds[0].round.split("-")[1]
    [fault] = verify_store(restored, later).faults
    assert fault.sequence == journal.rounds[-1].last_sequence + 1
    assert f"--accept-loss {lineage}" in fault.problem
    accepted = verify_store(restored, replace(later, accepted_losses=frozenset([lineage])))
    assert accepted.ok
    assert "A restore dropped records" in accepted.tables[0].unproven[0]


def test_accepting_a_loss_does_not_excuse_a_cut_with_no_restore(journal):
    logs, lineage = journal.logs(), journal.rounds[0].round.split("-")[1]
    logs["t1"] = logs["t1"][: journal.rounds[-2].last_sequence]
    assert not verify_as_store(journal, logs, replace(journal.known, accepted_losses=frozenset([lineage]))).ok


def test_outside_checkpoints_that_prove_nothing_never_pass(honest, tmp_path):
    write_history(str(tmp_path / "other"), 1, LIVELY)
    foreign = keep_checkpoints(str(tmp_path / "other"), tmp_path / "foreign")
    [fault] = verify_store(str(honest.data), Known([], [foreign])).faults
    assert "another journal" in fault.problem
    both = verify_store(str(honest.data), Known([], [foreign, honest.checkpoints]))
    assert both.ok
    assert "2 outside checkpoint(s) of other journals were passed over." in both.unproven
    (tmp_path / "empty").write_text("hello\n")
    with pytest.raises(CutcardError, match="holds no checkpoint"):
        verify_store(str(honest.data), Known([], [tmp_path / "empty"]))


def test_checkpoints_in_the_data_directory_are_not_from_outside(journal):
    beside = keep_checkpoints(str(journal.data), journal.data / "checkpoints.txt")
    assert "lies with the journal" in verify_store(str(journal.data), Known([], [beside])).unproven[0]


def test_a_round_of_a_newer_engine_is_not_called_a_forgery(journal):
    def newer(record):
        record.engine += 1

    logs = {"t1": rehashed([edited(row, newer) for row in journal.logs()["t1"]], own_signer(journal))}
    with pytest.raises(NewerEngine, match="upgrade cutcard"):
        verify_as_store(journal, logs, Known())


def test_it_passes_while_the_journal_is_being_written(journal):
    finished = threading.Event()

    def write():
        with open_history(str(journal.data)) as (store, signer):
            scribe = Scribe(store, signer, "t2", LIVELY)
            while not finished.wait(0.02):
                scribe.play(1)

    writer = threading.Thread(target=write)
    writer.start()
    try:
        sizes = set()
        while len(sizes) < 3 and writer.is_alive():
            verdict = verify_store(str(journal.data), journal.known)
            assert verdict.faults == []
            sizes.add(verdict.tables[1].records)
    finally:
        finished.set()
        writer.join()
    assert len(sizes) == 3


@pytest.mark.parametrize("verify", [verify_as_store, verify_as_bundle])
def test_worker_processes_give_the_same_verdict(journal, monkeypatch, verify):
    def misdeal(record):
        next(event for event in record.events if event.HasField("round_ended")).round_ended.dealer = "other"

    logs, wrong = journal.logs(), journal.rounds[4].last_sequence
    logs["t1"][wrong - 1] = edited(logs["t1"][wrong - 1], misdeal)
    logs["t1"] = rehashed(logs["t1"], own_signer(journal))
    # Later damage is read first, and must not be named first.
    logs["t1"][wrong + 2] = replace(logs["t1"][wrong + 2], record=b"\xff")
    alone = verify(journal, logs, Known([journal.key]))
    assert [(fault.table, fault.sequence) for fault in alone.faults] == [("t1", wrong)]
    assert alone.tables[1].rounds == 3
    monkeypatch.setattr(workers, "RECORDS_FOR_WORKERS", 1)
    monkeypatch.setattr(workers, "cores", lambda: 2)
    monkeypatch.setattr(cutting, "PIECE_RECORDS", 7)
    monkeypatch.setattr("cutcard.audit.verify.piece.Replay", lambda *_: pytest.fail("it replayed here"))
    assert verify(journal, logs, Known([journal.key])) == alone


def test_a_restore_that_nothing_signed_shows_is_not_taken_for_a_fact(journal):
    journal.sql("UPDATE store SET lineage = '0badf00d'")
    assert any("No signed record" in note for note in verify_store(str(journal.data), journal.known).unproven)
    logs = journal.logs()
    logs["t1"] = logs["t1"][: journal.rounds[-2].last_sequence]
    assert "records were removed, or" in verify_as_store(journal, logs, journal.known).faults[0].problem


def test_simulated_play_cannot_be_passed_off_as_live(tmp_path):
    write_history(data := str(tmp_path / "data"), 1)
    bundle = verify_bundle(exported(data, tmp_path / "bundle.jsonl"), Known())
    assert "not live play" in " ".join(bundle.unproven)
    with closing(sqlite3.connect(tmp_path / "data" / "journal.db")) as database, database:
        database.execute("UPDATE store SET simulated = 0")
    (fault,) = verify_store(data, Known()).faults
    assert "the store is marked live, and its records are not" in str(fault)
