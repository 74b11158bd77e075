"""`verify` against a store log, with cosignatures made at chosen times."""

import json
from dataclasses import replace

import pytest

from cutcard.archiving.moving import archive
from cutcard.audit.export.bundle import Selection
from cutcard.audit.export.selection import export
from cutcard.audit.times import iso_time
from cutcard.audit.verify.verifier import Known, verify_bundle
from cutcard.backup.copies import backup, copy, salvage
from cutcard.errors import CutcardError
from cutcard.journal.keys import rotate
from cutcard.journal.store import Damaged
from cutcard.journal.witnessing import writer
from cutcard.sim.direct.history import Play, Scribe, open_history
from tests.audit.journals import adjust
from tests.cli.in_process import run_here
from tests.witnessing.parts import HOUR, MINUTE, Pen, Studio, also, demanding, no_damage

A, B = Pen("a.example.org"), Pen("b.example.org")


@pytest.fixture
def studio(tmp_path):
    """A round on each of two tables, which both witnesses cosigned at `studio.now`."""
    studio = Studio(tmp_path / "data")
    studio.round = studio.play()
    studio.play("t2")
    studio.now = studio.start_ms + 2 * MINUTE
    studio.cosign(studio.now, A, B)
    return studio


def test_every_demanded_witness_must_cosign_in_time_unless_the_gap_is_known(studio):
    studio.start_ms = studio.now
    studio.play()
    studio.cosign(studio.now + 2 * MINUTE, A)
    recent = studio.verify(demanding([A, B], studio, studio.now + 3 * MINUTE))
    assert recent.ok
    assert recent.tables[0].cosigned_to == studio.round.last_sequence
    assert "too recent" in recent.tables[0].unproven[0]

    studio.cosign(later := studio.now + HOUR, A, B)
    assert studio.verify(demanding([A], studio, later)).ok
    assert f"b.example.org cosigned it at {iso_time(later)}" in studio.faults(
        demanding([A, B], studio, later)
    )
    assert studio.verify(demanding([A, B], studio, later, HOUR)).ok
    assert studio.verify(demanding([A, B], studio, later, gaps=[(studio.now, later)])).ok
    assert not studio.verify(demanding([A, B], studio, later, gaps=[(later - MINUTE, later)])).ok
    assert "no cosignature by pen.example.org" in studio.faults(demanding([Pen()], studio, later))


def test_a_table_that_is_removed_or_kept_out_of_the_store_log_shows(studio):
    hidden = studio.copy("hidden")
    studio.sql(
        "".join(f"DELETE FROM {name} WHERE tbl = 't2';" for name in ("records", "rounds", "round_tags"))
    )
    assert studio.faults().startswith(
        "table t2, record 1: the table is missing, but entry 2 of the store log"
    )

    hidden.cosign(later := studio.now + HOUR, A)
    hidden.play("t3")
    assert hidden.faults(demanding([A], hidden, later)).startswith("table t3, record 1: it is from")


@pytest.mark.parametrize(
    "edit",
    [
        *(
            f"UPDATE store_log SET {change} WHERE place = 1"
            for change in (
                "lineage = 'ab'",
                "time_ms = 1",
                "of_table = ''",
                "size = 'x'",
                "peak = root",
                "checkpoint = 'x'",
            )
        ),
        "UPDATE store_log SET checkpoint = ''",
        "DELETE FROM store_log WHERE place = 1",
        "DELETE FROM store_log",
        "UPDATE cosignatures SET place = 1",
        "UPDATE cosignatures SET place = 'x'",
        "UPDATE cosignatures SET line = (SELECT max(line) FROM cosignatures)",
    ],
)
def test_any_edit_of_the_store_log_fails_and_a_salvage_gets_past_it(studio, edit, tmp_path):
    studio.sql(edit)
    assert "store log" in studio.faults(demanding([A], studio, studio.now))
    salvage(str(studio.data), str(tmp_path / "sound"))
    sound = Studio(tmp_path / "sound")
    sound.cosign(studio.now, A)
    demand = demanding([A], sound, studio.now)
    assert sound.faults(also(demand, studio) if "cosignatures" in edit else demand) == ""


def test_nothing_is_signed_on_top_of_a_changed_store_log(studio):
    studio.sql("UPDATE store_log SET peak = root")
    with pytest.raises(Damaged, match="not what was signed"):
        studio.cosign(studio.now + HOUR)


def test_an_origin_cannot_come_back(studio):
    """Else the studio could run several side by side, and later go on from the one that suits it."""
    side = studio.restored("side")
    side.cosign(studio.now, A)
    side.sql(f"UPDATE store SET lineage = '{studio.lineage}'")
    side.cosign(studio.now + MINUTE, A)
    assert "goes back to an earlier origin" in side.faults(also(demanding([A], studio, studio.now), side))


def test_the_store_log_outlives_a_new_key_and_a_trip_through_postgres(studio, database, tmp_path):
    with studio.read() as store:
        rotate(str(studio.data), None, store)
    studio.cosign(later := studio.now + HOUR, A)
    copy(str(studio.data), database)
    backup(database, str(tmp_path / "back"))
    studio.data = tmp_path / "back"
    assert studio.verify(demanding([A], studio, later)).ok


def test_what_a_salvage_dropped_must_be_accepted(studio, tmp_path):
    studio.sql(f"DELETE FROM records WHERE tbl = 't1' AND sequence > {studio.round.last_sequence - 3}")
    salvage(str(studio.data), str(tmp_path / "sound"))
    sound = Studio(tmp_path / "sound")
    result = sound.play(rounds=2)
    sound.cosign(studio.now + MINUTE, A)
    demand = also(demanding([A], studio, studio.now), sound)
    assert f"--accept-loss {studio.lineage}" in sound.faults(demand)
    for verdict in (sound.verify(), sound.verify(demand, accepted_losses=frozenset([studio.lineage]))):
        assert verdict.ok
        assert "A restore dropped records" in verdict.tables[0].unproven[0]
    assert bundle_faults(bundle_of(sound, result), demand) == ""


def bundle_of(studio, result, *pens):
    (out := studio.data.with_name("round.jsonl")).unlink(missing_ok=True)
    with studio.read() as store:
        export(store, Selection(round=result.round), out, witnesses=[pen.key for pen in pens])
    return out


def bundle_faults(path, demand):
    return "\n".join(map(str, verify_bundle(path, Known(demand=demand)).faults))


def test_a_rounds_proof_has_the_cosignatures_of_its_end_and_its_amendments(studio):
    demand = demanding([A, B], studio, studio.now + 1000 * HOUR)
    assert bundle_faults(path := bundle_of(studio, studio.round, A, B), demand) == ""
    assert "not within 1 s" in bundle_faults(path, replace(demand, within_ms=1000))
    assert f"--origin {studio.origin}" in bundle_faults(
        path, replace(demand, origins=frozenset(["cutcard/a/b"]))
    )

    studio.start_ms = studio.now + HOUR
    with studio.table() as scribe:
        adjust(scribe, studio.round, 100)
    studio.cosign(studio.start_ms + MINUTE, A)
    with pytest.raises(CutcardError, match=r"b\.example\.org has not cosigned"):
        bundle_of(studio, studio.round, A, B)
    assert "b.example.org has not cosigned it" in bundle_faults(bundle_of(studio, studio.round, A), demand)
    studio.cosign(studio.start_ms + 2 * MINUTE, B)
    assert bundle_faults(bundle_of(studio, studio.round, A, B), demand) == ""


def test_a_rounds_proof_cannot_borrow_a_cosignature(studio):
    fork = studio.copy("fork")
    true, forged = studio.play(), fork.play(seed=2, rounds=2)
    studio.cosign(studio.now + MINUTE, A)
    fork.cosign(studio.now + MINUTE, B)
    (honest,) = json.loads(bundle_of(studio, true).read_text().splitlines()[1])["cosigned"]
    header, table, *rest = (path := bundle_of(fork, forged)).read_text().splitlines()
    (own,) = json.loads(table)["cosigned"]
    for change, problem in (
        ({"cosigned": [honest]}, "not those that the store log has"),
        (
            {"cosigned": [own | {"checkpoint": honest["checkpoint"]}]},
            "not in the store log that was cosigned",
        ),
        ({"cosigned": [own | {"checkpoint": "x"}]}, "is damaged"),
        ({"cosigned": [own]}, "has not cosigned it"),
        ({"head": ""}, "no proofs"),
        *(
            ({"cosigned": junk}, "line 2 of the file is damaged")
            for junk in (1, [1], "x", [[[]]], [{"index": -1}])
        ),
    ):
        path.write_text("\n".join([header, json.dumps(json.loads(table) | change), *rest]))
        assert problem in bundle_faults(path, demanding([A], studio, studio.now)), change


def test_archived_and_sealed_records_are_held_to_their_cosignatures(tmp_path):
    studio, sealing_key = Studio(tmp_path / "data"), tmp_path / "sealing.key"
    sealing_key.write_text("5a" * 32)
    with open_history(str(studio.data), None, sealing_key) as (store, signer):
        scribe = Scribe(store, signer, "t1", Play(careless=True))
        for rounds in (1, 14, 2, 1):
            scribe.change_shoe()
            scribe.play(rounds)
            now = scribe.results[-1].ended_ms
            last = writer.extend(store, signer, now, no_damage)
            store.log.add_cosignature(str(A.key), last.place, A.line(last.checkpoint, now))
    assert archive(str(studio.data), str(tmp_path / "archive"), now).blocks
    demand = demanding([A], studio, now, HOUR)
    (table,) = (verdict := studio.verify(demand)).tables
    assert (verdict.ok, table.sealed > 0, table.cosigned_to) == (True, True, last.size)
    assert bundle_faults(bundle_of(studio, scribe.results[0], A), demand) == ""
    studio.sql(f"DELETE FROM cosignatures WHERE place = {last.place}")
    assert "has not cosigned it" in studio.faults(replace(demand, as_of_ms=now + 2 * HOUR))


def test_the_commands(studio, tmp_path):
    (key := tmp_path / "witness.pub").write_bytes(f"\ufeff{A.key}\r\n\r\n{B.key}\r\n".encode())
    data, demand = ("--data", studio.data), ("--witness", key, "--origin", studio.origin.upper())
    status = json.loads(run_here("witness", "status", *data, "--json").stdout)
    assert (status["origin"], status["key"], status["entries"]) == (studio.origin, studio.key, 2)
    assert [(each["cosigned_to"], each["time"]) for each in status["witnesses"]] == [
        (2, iso_time(studio.now))
    ] * 2
    assert "b.example.org" in run_here("witness", "status", *data).stdout

    shown = run_here("audit", "show", studio.round.round, *data).stdout
    assert f"The witness b.example.org cosigned it at {iso_time(studio.now)}." in shown

    then = ("--as-of", iso_time(studio.now))
    passed = run_here("audit", "verify", *data, *demand, *then)
    assert "OK: a.example.org and b.example.org cosigned them within 300 s." in passed.stdout
    assert run_here("audit", "verify", *data, *demand).returncode == 1
    assert run_here("audit", "verify", *data, *demand, *then, "--within", "1").returncode == 1
    gap = ("--within", "1", "--accept-gap", f"..{iso_time(studio.now)}")
    assert (
        "could have been rewritten until then"
        in run_here("audit", "verify", *data, *demand, *then, *gap).stdout
    )

    one, whole = tmp_path / "one.jsonl", tmp_path / "whole.jsonl"
    run_here("audit", "export", *data, "--round", studio.round.round, "--witness", key, "--out", one)
    assert run_here("audit", "verify", one, *demand).returncode == 0
    run_here("audit", "export", *data, "--out", whole)
    for arguments, problem in (
        ((whole, *demand), "has no cosignatures"),
        ((*data, "--witness", key), "needs --origin"),
        ((*data, "--within", "5"), "need --witness"),
        ((*data, "--witness", studio.key, "--origin", studio.origin), "not a witness's Ed25519 key"),
        ((*data, *demand, "--origin", f"{studio.origin}/t1"), "not the origin of a store log"),
        ((*data, *demand, "--accept-gap", "2026-01-01"), "is a span"),
        ((*data, *demand, "--accept-gap", "2026-01-02..2026-01-01"), "must end after"),
    ):
        refused = run_here("audit", "verify", *arguments)
        assert (refused.returncode, problem in refused.stderr) == (2, True), refused.stderr
