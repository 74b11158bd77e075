"""A run from trusted checkpoints checks all that is new, reads little else, and owns up to the rest."""

import json
from dataclasses import replace
from types import SimpleNamespace

import pytest

from cutcard import v1 as pb
from cutcard.archiving.moving import archive
from cutcard.audit.verify.verifier import Known, verify_store
from cutcard.backup import copies
from cutcard.blackjack.rules.options import PRESETS
from cutcard.journal import sealing_setup
from cutcard.journal.archive.places import parse_place
from cutcard.journal.positions import positions_of
from cutcard.journal.sqlite.file import ReadConnection
from cutcard.journal.witnessing import writer
from cutcard.journal.witnessing.entries import origin_of
from cutcard.sim.direct.history import Play, Scribe, open_history, write_history
from tests.audit.journals import LIVELY, adjust, amend, edited, own_signer, rehashed, verify_as_store
from tests.cli.in_process import run_here
from tests.witnessing.parts import HOUR, MINUTE, Pen, Studio, demanding, no_damage


def nightly(data, saved, sealing_key=None, **known):
    """As the command does it."""
    trusted = saved if saved.exists() else None
    verdict = verify_store(str(data), Known(trusted_file=trusted, **known), sealing_key=sealing_key)
    if verdict.reached:
        saved.write_text("".join(verdict.reached))
    return verdict


def faults(verdict):
    return "\n".join(map(str, verdict.faults))


@pytest.fixture
def saved(tmp_path):
    return tmp_path / "verified.txt"


@pytest.fixture
def grown(journal, saved):
    """It was verified, and t1 has had two rounds since."""
    assert nightly(journal.data, saved).ok
    write_history(str(journal.data), 2, LIVELY)
    return journal


def test_the_nights_add_up_to_the_whole(location, saved, tmp_path):
    nights = []
    for rounds, tables in ((2, 1), (3, 2), (1, 1)):
        write_history(location, rounds, LIVELY, tables=tables, key_path=tmp_path / "key")
        nights.append(nightly(location, saved))
    assert [[table.rounds for table in night.tables] for night in nights] == [[2], [3, 3], [1, 0]]
    whole = verify_store(location, Known())
    assert nights[-1].reached == whole.reached
    assert sum(t.records for night in nights for t in night.tables) == sum(t.records for t in whole.tables)
    assert sum(night.money["EUR"].paid for night in nights) == whole.money["EUR"].paid


def test_it_reads_no_more_of_a_longer_history(tmp_path, monkeypatch):
    read, run, rows = [], ReadConnection.run, []
    monkeypatch.setattr(
        ReadConnection, "run", lambda *call: read.append((call[1], run(*call))) or read[-1][1]
    )
    for rounds in (3, 40):
        studio, saved = Studio(tmp_path / str(rounds)), tmp_path / f"{rounds}.txt"
        for _ in range(rounds // 3):
            studio.play(rounds=3)
            studio.cosign(studio.start_ms)
        nightly(studio.data, saved)
        studio.play()
        read.clear()
        assert nightly(studio.data, saved).tables[0].rounds == 1
        assert not any("integrity_check" in sql for sql, _ in read)
        rows.append(sum(len(found) for _, found in read))
    assert rows[1] < 1.3 * rows[0]


def test_a_rewrite_or_a_cut_before_the_checkpoint_fails_and_saves_nothing(grown, saved):
    logs, known, signer = grown.logs(), Known(trusted_file=saved), own_signer(grown)
    salted = edited(logs["t1"][5], lambda record: setattr(record, "salt", bytes(16)))
    for forged, problem in (
        (logs | {"t1": rehashed([*logs["t1"][:5], salted, *logs["t1"][6:]], signer)}, "were rewritten"),
        (logs | {"t1": logs["t1"][: grown.rounds[-2].last_sequence]}, "records were removed"),
        ({"t1": logs["t1"]}, "the table is missing"),
    ):
        verdict = verify_as_store(grown, forged, known)
        assert (problem in faults(verdict), verdict.reached) == (True, [])


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ("UPDATE records SET record = record || x'7800' WHERE tbl = 't1' AND sequence = {base}", "its bytes"),
        ("UPDATE records SET leaf = x'00' WHERE tbl = 't1' AND sequence = {base} + 9", "its hash"),
        ("DELETE FROM records WHERE tbl = 't1' AND sequence > {base}", "the index runs to"),
        ("DELETE FROM rounds WHERE tbl = 't1' AND last_sequence > {base}", "lacks its round entry"),
        ("UPDATE round_tags SET round = 'x' WHERE tbl = 't1' AND sequence > {base}", "lacks its tag entry"),
        ("INSERT INTO outbox VALUES ('x', 't1', 7, 0, 0, 'p', x'0a0178', '')", "did not order"),
        ("CREATE TRIGGER odd AFTER INSERT ON rounds BEGIN SELECT 1; END", "not as cutcard defines"),
    ],
)
def test_what_is_new_is_checked(grown, saved, change, problem):
    grown.sql(change.format(base=grown.rounds[-1].last_sequence))
    assert problem in faults(nightly(grown.data, saved))


def test_damage_to_an_old_record_is_left_to_a_whole_run_and_the_verdict_says_so(grown, saved):
    grown.sql("UPDATE records SET record = x'00' WHERE tbl = 't1' AND sequence = 7")
    verdict = nightly(grown.data, saved)
    assert verdict.ok
    assert "the records before them were not read" in verdict.unproven[0]
    assert not verify_store(str(grown.data), Known()).ok


@pytest.mark.parametrize("case", ["honest", "stale", "old round changed"])
def test_a_ruling_on_an_old_round_is_held_against_that_round(journal, saved, case):
    def amend_anew(standing):
        with open_history(str(journal.data)) as (store, signer):
            scribe = Scribe(store, signer, "t1", LIVELY)
            amended = adjust(scribe, standing, 5)
            scribe.play(1)
        return amended

    old = journal.rounds[0]
    amended = amend_anew(old)
    assert nightly(journal.data, saved).ok
    amend_anew(old if case == "stale" else amended)
    if case == "old round changed":
        journal.sql(f"UPDATE records SET record = x'00' WHERE tbl = 't1' AND sequence = {old.last_sequence}")
    verdict = nightly(journal.data, saved)
    assert (verdict.ok, f"rules on round {old.round}" in faults(verdict)) == (
        case == "honest",
        case != "honest",
    )


def test_a_ruling_on_an_old_crowd(tmp_path, saved):
    data = str(tmp_path / "data")
    with open_history(data) as (store, signer):
        scribe = Scribe(store, signer, "t1", replace(LIVELY, rules=PRESETS["unlimited"], crowd=("ann", "bo")))
        scribe.play(3)
        standing = next(result for result in scribe.results if result.payouts_sequence and result.crowd)
        players = sorted({each.player for each in positions_of(store, store.round(standing.round))})
        for player in players[:2]:
            assert nightly(data, saved).ok
            standing.positions.extend(positions_of(store, store.round(standing.round), player))
            void = pb.Ruling.VoidSettled(round=standing.round, player=player)
            standing = amend(scribe, standing, void_settled=void)
            scribe.play(1)
    verdict = nightly(data, saved)
    assert (verdict.faults, len(players) > 1) == ([], True)
    assert "Rulings name 1 round(s)" in verdict.tables[0].unproven[0]


def test_a_restore_carries_on_unless_it_dropped_what_was_trusted(grown, saved, tmp_path):
    copies.backup(str(grown.data), backup := str(tmp_path / "backup"))
    for name in ("whole", "short"):
        copies.restore(backup, str(tmp_path / name))
        write_history(str(tmp_path / name), 1, LIVELY)
    assert verify_store(str(tmp_path / "whole"), Known(trusted_file=saved)).tables[0].rounds == 3

    write_history(str(grown.data), 1, LIVELY)
    nightly(grown.data, saved)
    lineage = grown.rounds[0].round.split("-")[1]
    assert f"--accept-loss {lineage}" in faults(nightly(tmp_path / "short", saved))
    accepted = nightly(tmp_path / "short", saved, accepted_losses=frozenset([lineage]))
    assert (accepted.ok, accepted.tables[0].trusted_to) == (True, 0)
    after = nightly(tmp_path / "short", saved)
    assert (after.ok, after.tables[0].records) == (True, 0)


def test_sealed_records_are_checked_on_the_night_that_they_open(tmp_path, saved):
    sealing_setup.create(key := tmp_path / "sealing.key")
    data, pen, nights = tmp_path / "data", Pen(), []
    with open_history(str(data), None, key):
        pass
    for night in range(3):
        play = Play(careless=True, start_ms=Play().start_ms + night * 24 * HOUR)
        with open_history(str(data), None, key) as (store, signer):
            scribe = Scribe(store, signer, "t1", play)
            if night:
                scribe.change_shoe()
            scribe.play(2)
            writer.extend(store, signer, now := play.start_ms + 3 * MINUTE, no_damage)
            last = store.log.last()
            store.log.add_cosignature(str(pen.key), last.place, pen.line(last.checkpoint, now))
            origin = SimpleNamespace(origin=origin_of(store.info.id, store.info.lineage))
        nights.append(nightly(data, saved, demand=demanding([pen], origin, now)))
    assert [(night.faults, night.tables[0].rounds) for night in nights] == [([], 0), ([], 2), ([], 2)]
    assert nightly(data, saved, key).tables[0].rounds == 2


def test_what_no_witness_has_cosigned_yet_is_not_saved_as_verified(tmp_path, saved):
    studio, pen = Studio(tmp_path / "data"), Pen()
    cosigned = studio.play()
    studio.cosign(now := studio.start_ms + 2 * MINUTE, pen)
    studio.start_ms = now
    studio.play()
    studio.cosign(now + MINUTE)
    assert nightly(studio.data, saved, demand=demanding([pen], studio, now + 2 * MINUTE)).ok
    late = studio.copy("late")
    late.cosign(now + HOUR, pen)
    assert "not within" in faults(nightly(late.data, saved, demand=demanding([pen], studio, now + HOUR)))

    cut = studio.copy("cut")
    cut.sql("DELETE FROM store_log")
    assert "entries were removed" in faults(nightly(cut.data, saved))

    studio.cosign(now + 2 * MINUTE, pen)
    verdict = nightly(studio.data, saved, demand=demanding([pen], studio, now + 2 * MINUTE))
    assert (verdict.faults, verdict.tables[0].trusted_to) == ([], cosigned.last_sequence)


def test_the_command(journal, saved, tmp_path):
    def verify(*more):
        return run_here("audit", "verify", "--data", journal.data, *more)

    both = ("--from-checkpoint", saved, "--save-checkpoint", saved)
    assert "the first time" in verify(*both).stderr
    assert "Saved 2 checkpoints in" in verify("--save-checkpoint", saved).stdout
    write_history(str(journal.data), 2, LIVELY)
    assert json.loads(verify("--from-checkpoint", saved, "--json").stdout)["rounds"] == 2
    told = " ".join(verify(*both).stdout.split())
    assert "trusted to" in told and "The records before those were not checked" in told

    before = saved.read_text()
    write_history(str(journal.data), 1, LIVELY)
    journal.sql("DELETE FROM round_tags")
    assert ("Nothing was saved" in verify(*both).stdout, saved.read_text()) == (True, before)
    assert "saving would lose" in verify("--save-checkpoint", journal.checkpoints).stderr
    write_history(other := str(tmp_path / "other"), 1, LIVELY)
    assert "other journals" in run_here("audit", "verify", other, *both).stderr
    assert "not a bundle" in run_here("audit", "verify", saved, *both).stderr


def test_an_archived_past_is_needed_only_for_a_ruling_on_it(tmp_path, saved):
    data, place = str(tmp_path / "data"), tmp_path / "archive"
    with open_history(data) as (store, signer):
        scribe = Scribe(store, signer, "t1", LIVELY)
        scribe.play(12)
        scribe.change_shoe()
        scribe.play(12)
    assert nightly(data, saved).ok
    assert archive(data, parse_place("archive", tmp_path), 2**62).records
    with open_history(data) as (store, signer):
        later = Scribe(store, signer, "t1", LIVELY)
        later.play(1)
        place.rename(away := tmp_path / "away")
        assert nightly(data, saved).tables[0].rounds == 1
        away.rename(place)
        adjust(later, scribe.results[0], 5)
        later.commit()
    assert "Rulings name 1 round(s)" in nightly(data, saved).tables[0].unproven[0]
