"""The audit commands on a store with a retired shoe and one in use, with the sealing key and without."""

import json
import shutil
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from cutcard.archiving.moving import archive
from cutcard.audit.verify import workers
from cutcard.audit.verify.verifier import Known, verify_store
from cutcard.cli.audit.group import command
from cutcard.errors import CutcardError
from cutcard.journal import sealing_setup
from cutcard.journal.archive.places import parse_place
from cutcard.journal.store import Sealed, WrongSealingKey
from cutcard.sim.direct.history import Play, Scribe, open_history
from tests.audit.journals import adjust


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    """Each table has three rounds of a retired shoe, and two of the next. One of t1's three is amended."""
    place = tmp_path_factory.mktemp("sealed")
    sealing_setup.create(key := place / "sealing.key")
    with open_history(str(place / "data"), None, key) as (store, signer):
        for table in ("t2", "t1"):
            scribe = Scribe(store, signer, table, Play(wallet=True))
            scribe.play(3)
            scribe.change_shoe()
            scribe.play(2)
        adjust(scribe, scribe.results[1], 100)
        scribe.commit()
        notes = place / "checkpoints.txt"
        notes.write_text("\n".join(store.last_checkpoint(table).checkpoint for table in store.tables()))
        first = store.sealed_from("t1")
    rounds = [result.round for result in scribe.results]
    return SimpleNamespace(data=place / "data", key=key, rounds=rounds, notes=notes, first=first)


@pytest.fixture
def audit(studio):
    def run(name, *arguments, key=False):
        given = [name, "--data", studio.data, *arguments, *(["--sealing-key", studio.key] * key)]
        return CliRunner().invoke(command, list(map(str, given)), catch_exceptions=False)

    return run


@pytest.mark.parametrize("name", ["verify", "replay"])
def test_a_retired_shoe_checks_out_with_no_key_and_the_rest_is_said_to_be_left(audit, name):
    keyless, whole = (json.loads(audit(name, "--json", key=key).stdout) for key in (False, True))
    assert (keyless["ok"], keyless["rounds"], whole["ok"], whole["rounds"]) == (True, 6, True, 10)
    assert keyless["records"] + sum(table["sealed"] for table in keyless["tables"]) == whole["records"]
    assert "left out" in audit(name).stderr and "sealed" not in audit(name, key=True).output


def test_sealed_records_are_still_held_to_outside_checkpoints(audit, studio):
    told = audit("verify", "--checkpoint", studio.notes)
    assert told.exit_code == 0
    assert f"Sealed records amend {studio.rounds[1]}" in " ".join(told.stdout.split())


def test_workers_have_the_key(studio, monkeypatch):
    monkeypatch.setattr(workers, "RECORDS_FOR_WORKERS", 10)
    monkeypatch.setattr(workers, "cores", lambda: 2)
    verdict = verify_store(str(studio.data), Known(), sealing_key=studio.key)
    assert verdict.ok and [table.rounds for table in verdict.tables] == [5, 5]


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ("UPDATE spans SET published = x''", "its key was removed"),
        ("UPDATE records SET leaf = zeroblob(32) WHERE sequence = :first + 1", "does not match"),
        ("DELETE FROM records WHERE sequence = :first + 1", "it is missing"),
        ("DELETE FROM records WHERE sequence > :first", "records were removed"),
    ],
)
def test_sealing_hides_no_tampering_from_a_check_with_no_key(studio, tmp_path, change, problem):
    shutil.copytree(studio.data, tmp_path / "data")
    with closing(sqlite3.connect(tmp_path / "data/journal.db", isolation_level=None)) as db:
        db.execute(change, {"first": studio.first})
    verdict = verify_store(str(tmp_path / "data"), Known(checkpoint_files=[studio.notes]))
    assert problem in verdict.tables[0].fault.problem


def test_a_round_with_a_sealed_amendment_is_not_shown_as_verified(audit, studio):
    plain, amended, _, live, _ = studio.rounds
    assert "OK:" in audit("show", plain).stdout
    told = audit("show", amended)
    assert told.exit_code == 1 and "NOT VERIFIED" in told.stdout and "OK:" not in told.stdout
    assert not json.loads(audit("show", amended, "--json").stdout)["check"].get("verified")
    with pytest.raises(Sealed, match="give --sealing-key"):
        audit("show", live)
    assert all("OK:" in audit("show", each, key=True).stdout for each in (amended, live))


def test_search_and_reports_count_what_they_leave(audit):
    keyless, whole = (audit("rounds", "--json", key=key) for key in (False, True))
    assert [len(json.loads(each.stdout)["rounds"]) for each in (keyless, whole)] == [5, 10]
    assert "5 rounds" in keyless.stderr and not whole.stderr
    sections = ("--json", "--section", "dealers", "--section", "events")
    keyless, whole = (audit("report", *sections, key=key) for key in (False, True))
    assert [sum(d["rounds"] for d in json.loads(each.stdout)["dealers"]) for each in (keyless, whole)] == [
        5,
        10,
    ]
    assert "5 rounds" in keyless.stderr and "the events of" in keyless.stderr and not whole.stderr


def test_a_bundle_made_with_no_key_has_the_retired_shoes_and_says_so(audit, studio, tmp_path):
    for key, rounds in ((False, 6), (True, 10)):
        told = audit("export", "--out", out := tmp_path / f"{key}.jsonl", key=key)
        assert ("left out" in told.stderr, "burned cards" in told.stderr) == (not key, key)
        checked = CliRunner().invoke(
            command, ["verify", str(out), "--json", "--checkpoint", str(studio.notes)]
        )
        assert (checked.exit_code, json.loads(checked.stdout)["rounds"]) == (0, rounds)
    with pytest.raises(Sealed):
        audit("export", "--round", studio.rounds[1], "--out", tmp_path / "round.jsonl")
    assert not (tmp_path / "round.jsonl").exists()


def test_reconcile_refuses_to_compare_with_part_of_the_money(audit, tmp_path):
    (statement := tmp_path / "wallet.csv").write_text("transaction_uuid,kind,currency,amount\n")
    with pytest.raises(Sealed, match="give --sealing-key"):
        audit("reconcile", statement)
    assert "in the journal" in audit("reconcile", statement, key=True).stdout
    with pytest.raises(CutcardError, match="no transfer in that period"):
        audit("reconcile", statement, "--until", "2025-06-01")


def test_an_archive_gets_only_retired_shoes_and_needs_no_key(studio, tmp_path):
    data = str(tmp_path / "data")
    with open_history(data, None, studio.key) as (store, signer):
        scribe = Scribe(store, signer, "t1", Play())
        scribe.play(20)
        scribe.change_shoe()
        scribe.play(20)
        first = store.sealed_from("t1")
    assert 0 < archive(data, parse_place("archive", tmp_path), 2**62).records < first
    for key, rounds in ((None, 20), (studio.key, 40)):
        verdict = verify_store(data, Known(), sealing_key=key)
        assert verdict.ok and verdict.tables[0].rounds == rounds


def test_a_wrong_key_is_named_and_not_taken_for_damage(audit, tmp_path):
    sealing_setup.create(tmp_path / "other.key")
    with pytest.raises(WrongSealingKey, match=r"other\.key is the wrong sealing key"):
        audit("verify", "--sealing-key", tmp_path / "other.key")
