"""Each way to tamper with a log, on a store and on a bundle, by a forger who mends what hashes they can."""

import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from cutcard import v1 as pb
from cutcard.audit.verify.verdict import Fault
from cutcard.audit.verify.verifier import Known, replay_store, verify_store
from cutcard.journal.tlog.key_handovers import sign_handover
from cutcard.journal.tlog.notes import Signer
from tests.audit.journals import (
    edited,
    own_signer,
    rehashed,
    renumbered,
    verify_as_bundle,
    verify_as_store,
)


@pytest.fixture(params=[verify_as_store, verify_as_bundle], ids=["store", "bundle"])
def verify(request, journal):
    """Verifies the journal with those rows for table t1; None removes it."""
    logs = journal.logs()

    def run(rows, known=None):
        forged = {table: rows for table, rows in (logs | {"t1": rows}).items() if rows}
        return request.param(journal, forged, known or Known([journal.key]))

    return run


@pytest.fixture
def rows(journal):
    return journal.logs()["t1"]


def only_fault(verdict):
    assert not verdict.ok
    [fault] = verdict.faults
    assert fault.table == "t1"
    return fault


def first_with(rows, kind):
    """The place of the first record with such an event."""
    return next(
        place
        for place, row in enumerate(rows)
        if any(e.HasField(kind) for e in pb.Record.FromString(row.record).events)
    )


def event_of(record, kind):
    return next(getattr(event, kind) for event in record.events if event.HasField(kind))


def test_the_forgers_tools_alone_change_nothing(verify, rows, journal):
    verdict = verify(rehashed(renumbered(rows), own_signer(journal)), journal.known)
    assert verdict.ok
    assert (verdict.tables[0].rounds, verdict.tables[0].witnessed_to) == (9, len(rows))


def test_a_changed_byte_is_found_at_its_record(verify, rows):
    rows[40] = edited(rows[40], lambda record: setattr(record, "salt", bytes(16)))
    assert only_fault(verify(rows)) == Fault("t1", 41, "its bytes do not match its hash")


def test_a_changed_byte_with_mended_hashes_is_found_by_the_signature(verify, rows, journal):
    second = journal.rounds[1]
    place = second.first_sequence + 3
    rows[place] = edited(rows[place], lambda record: setattr(record, "salt", bytes(16)))
    fault = only_fault(verify(rehashed(rows)))
    assert "not those that were signed" in fault.problem
    assert second.first_sequence < fault.sequence <= place + 1


@pytest.mark.parametrize(
    "tamper",
    [
        lambda rows: rows[:40] + rows[41:],
        lambda rows: [*rows[:40], rows[41], rows[40], *rows[42:]],
        lambda rows: [*rows[:40], rows[39], *rows[40:]],
    ],
    ids=["drop", "swap", "insert"],
)
@pytest.mark.parametrize("mend", [list, renumbered], ids=["as they were", "renumbered"])
def test_records_out_of_place(verify, rows, tamper, mend):
    fault = only_fault(verify(rehashed(mend(tamper(rows)))))
    assert fault.sequence == 41 if mend is list else 41 <= fault.sequence <= 43


def test_a_cut_tail_needs_an_outside_checkpoint(verify, rows, journal):
    end = journal.rounds[-2].last_sequence
    alone = verify(rows[:end])
    assert alone.ok
    assert any("cut short" in note for note in alone.unproven)
    fault = only_fault(verify(rows[:end], journal.known))
    assert fault.sequence == end + 1
    assert f"ends at record {end}" in fault.problem


def test_a_removed_table_needs_an_outside_checkpoint(verify, journal):
    assert verify(None).ok
    fault = only_fault(verify(None, journal.known))
    assert fault.sequence == 1
    assert "the table is missing" in fault.problem


def test_a_removed_checkpoint(verify, rows, journal):
    end = journal.rounds[2].last_sequence
    rows[end - 1] = replace(rows[end - 1], checkpoint="")
    assert only_fault(verify(rows)) == Fault("t1", end, "its signed checkpoint is missing")


def test_checkpoints_signed_with_another_key(verify, rows, journal):
    fault = only_fault(verify(rehashed(rows, Signer.generate(journal.key.name))))
    assert fault == Fault("t1", 1, f"its checkpoint is not signed by {journal.key}")


def test_a_log_made_over_to_another_key_needs_the_public_key(verify, rows, journal):
    forger = Signer.generate(journal.key.name)
    handover = sign_handover(journal.key, forger)
    journal.sql(f"INSERT INTO signing_keys VALUES (1, '{forger.verifier_key}', '{handover}')")

    def start_with_it(record):
        record.input.start.key = event_of(record, "table_started").key = forger.verifier_key

    forged = rehashed([edited(rows[0], start_with_it), *rows[1:]], forger)
    alone = verify(forged, Known())
    assert alone.ok
    assert any("No key was given" in note for note in alone.unproven)
    assert "no trusted key vouches for" in only_fault(verify(forged)).problem
    assert "outside checkpoint" in only_fault(verify(forged, Known([], [journal.checkpoints]))).problem


def test_a_rewrite_by_the_keys_holder_needs_an_outside_checkpoint(verify, rows, journal):
    rows[40] = edited(rows[40], lambda record: setattr(record.input, "caller", "someone else"))
    forged = rehashed(rows, own_signer(journal))
    assert verify(forged).ok
    fault = only_fault(verify(forged, journal.known))
    assert "rewritten" in fault.problem
    assert journal.rounds[0].last_sequence < fault.sequence <= 41


def overpay(record):
    """So that the books still balance."""
    seat = event_of(record, "round_ended").seats[0]
    seat.payouts[0].amount += 500
    seat.paid += 500
    seat.net += 500
    event_of(record, "transfer").amount += 500


def test_a_wrong_payout_under_a_valid_signature(verify, rows, journal):
    place = first_with(rows, "round_ended")
    rows[place] = edited(rows[place], overpay)
    fault = only_fault(verify(rehashed(rows, own_signer(journal))))
    assert fault == Fault("t1", place + 1, "replay differs: round_ended.seats[0].payouts[0].amount differs")


def test_a_forged_snapshot_under_a_valid_signature(verify, rows, journal):
    place = first_with(rows, "round_ended")
    rows[place] = edited(rows[place], lambda r: setattr(r.snapshot.settings.rules, "blackjack_pays", "6:5"))
    fault = only_fault(verify(rehashed(rows, own_signer(journal))))
    assert (fault.sequence, "snapshot.settings.rules" in fault.problem) == (place + 1, True)


def test_a_ruling_that_starts_from_a_forged_result(verify, rows, journal):
    def forge(record):
        amended = event_of(record, "round_amended")
        for result in (record.input.standing, amended.before, amended.after):
            result.dealer = "someone else"

    place = first_with(rows, "round_amended")
    rows[place] = edited(rows[place], forge)
    fault = only_fault(verify(rehashed(rows, own_signer(journal))))
    assert (fault.sequence, "had ended otherwise" in fault.problem) == (place + 1, True)


def test_a_forged_snapshot_or_card_is_never_quoted(verify, rows, journal):
    place = next(n for n, row in enumerate(rows) if pb.Record.FromString(row.record).input.read.card)
    burned = pb.Record.FromString(rows[place].record).input.read.card
    rows[place] = edited(rows[place], lambda record: setattr(record.input.read, "card", "2c"))
    assert burned != "2c"
    fault = only_fault(verify(rehashed(rows, own_signer(journal))))
    assert fault.problem == "replay differs: snapshot.shoe.copies differs"


def test_replay_finds_a_wrong_payout_with_no_help_from_the_hashes(journal, rows):
    assert replay_store(str(journal.data)).ok
    place = first_with(rows, "round_ended")
    forged = edited(rows[place], overpay).record.hex()
    journal.sql(f"UPDATE records SET record = x'{forged}' WHERE tbl = 't1' AND sequence = {place + 1}")
    assert only_fault(replay_store(str(journal.data))).sequence == place + 1


@pytest.mark.parametrize(
    ("statement", "problem"),
    [
        ("DELETE FROM records WHERE {at}", "it is missing"),
        ("UPDATE records SET record = x'ff' WHERE {at}", "not a record"),
        ("UPDATE records SET record = 7 WHERE {at}", "not a record"),
        ("UPDATE records SET leaf = peak || x'00' WHERE {at}", "do not match its hash"),
        ("UPDATE records SET peak = zeroblob(32) WHERE {at}", "stored beside it"),
        ("UPDATE records SET time_ms = time_ms + 1 WHERE {at}", "stored beside it"),
        ("UPDATE records SET has_snapshot = 0 WHERE {at}", "stored beside it"),
        ("UPDATE records SET checkpoint = 'x' WHERE {at}", "checkpoint is damaged"),
        (
            "UPDATE records SET checkpoint = "
            "(SELECT checkpoint FROM records WHERE tbl = 't2' AND sequence = 1) WHERE {at}",
            "of another log",
        ),
        ("DELETE FROM rounds WHERE round = '{round}'", "the index lacks"),
        ("UPDATE rounds SET first_sequence = first_sequence + 1 WHERE round = '{round}'", "the index lacks"),
        ("DELETE FROM round_tags WHERE {at} AND tag = 'player:player-2'", "the index lacks"),
        ("UPDATE round_tags SET ended_ms = 1 WHERE {at} AND tag = ''", "the index lacks"),
        (
            "INSERT INTO round_tags SELECT 'dealer:x', 1, tbl, sequence, '{round}' FROM records WHERE {at}",
            "bear out",
        ),
        ("INSERT INTO retired_shoes SELECT 'x', tbl, sequence FROM records WHERE {at}", "bear out"),
        (
            "INSERT INTO outbox SELECT 'x', tbl, sequence, 0, 0, 'p', x'0a01781002', ''"
            " FROM records WHERE {at}",
            "outbox",
        ),
    ],
)
def test_an_edit_to_any_column_of_a_store(journal, statement, problem):
    result = journal.rounds[2]
    journal.sql(statement.format(at=f"tbl = 't1' AND sequence = {result.last_sequence}", round=result.round))
    fault = only_fault(verify_store(str(journal.data), journal.known))
    assert fault.sequence == result.last_sequence
    assert problem in fault.problem


@pytest.mark.parametrize(
    ("statement", "problem"),
    [
        ("DELETE FROM amendments", "lacks its amend entry"),
        ("DELETE FROM records WHERE tbl = 't1'", "the index runs to"),
        ("DELETE FROM records WHERE tbl = 't1' AND sequence > 50", "the index runs to"),
        ("INSERT INTO outbox VALUES ('x', 't1', 99999, 0, 0, 'p', x'0a01781002', '')", "outbox"),
        ("INSERT INTO records SELECT tbl, 0, 0, record, leaf, peak, 0, '' FROM records LIMIT 1", "record 0"),
    ],
)
def test_edits_that_leave_traces_need_no_outside_checkpoint(journal, statement, problem):
    journal.sql(statement)
    assert problem in only_fault(verify_store(str(journal.data), Known())).problem


@pytest.mark.parametrize(
    ("statement", "problem"),
    [
        ("UPDATE signing_keys SET verifier = verifier || 'x'", "list of signing keys"),
        ("UPDATE signing_keys SET handover = 'x'", "list of signing keys"),
        ("DELETE FROM signing_keys", "list of signing keys"),
        ("INSERT INTO signing_keys SELECT 1, verifier, '' FROM signing_keys", "list of signing keys"),
        ("UPDATE round_tags SET tbl = 't\\x31' WHERE tbl = 't1' AND tag LIKE 'player%'", "the index lacks"),
        ("DROP INDEX records_1", "'records_1' is not as cutcard defines it"),
        ("CREATE TRIGGER t AFTER INSERT ON outbox BEGIN DELETE FROM outbox; END", "'t' is not as"),
    ],
)
def test_an_edit_beside_the_records(journal, statement, problem):
    journal.sql(statement)
    assert problem in verify_store(str(journal.data), journal.known).faults[0].problem


@pytest.mark.parametrize("index", ["records_1", "records_2"])
def test_damage_to_an_index_that_only_recovery_and_export_read(journal, index):
    path = journal.data / "journal.db"
    with closing(sqlite3.connect(path)) as database:
        [(page,)] = database.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", [index])
        [(page_bytes,)] = database.execute("PRAGMA page_size")
    data = bytearray(path.read_bytes())
    data[page * page_bytes - 1] ^= 1
    path.write_bytes(data)
    [fault] = verify_store(str(journal.data), journal.known).faults
    assert "journal.db is damaged" in fault.problem
