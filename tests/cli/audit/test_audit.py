"""`cutcard audit` as its user meets it."""

import csv
import io
import json
import os
import pty
import subprocess
import sys
from contextlib import suppress

import pytest
from click.testing import CliRunner

from cutcard.blackjack.rules.options import Rules
from cutcard.cli.audit.group import command
from cutcard.cli.game.play import command as play
from cutcard.errors import CutcardError
from cutcard.sim.direct.history import COUNTER, Play, write_history
from tests.audit.journals import make_journal


@pytest.fixture(scope="module")
def honest(tmp_path_factory):
    return make_journal(tmp_path_factory.mktemp("honest"))


def audit(*arguments, status=0):
    result = CliRunner().invoke(command, [str(each) for each in arguments], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def as_json(*arguments, status=0):
    return json.loads(audit(*arguments, "--json", status=status).stdout)


def test_verify_says_what_it_proved_and_what_it_could_not(honest, tmp_path):
    bare = audit("verify", "--data", honest.data).stdout
    assert "OK: " in bare
    assert "12 rounds" in bare
    assert "Give --key" in bare
    assert "Give --checkpoint" in bare
    (tmp_path / "studio.pub").write_text(f"\n{honest.key}\r\n", encoding="utf-16")
    for key in (honest.key, tmp_path / "studio.pub"):
        full = as_json("verify", honest.data, "--key", key, "--checkpoint", honest.checkpoints)
        assert (full["ok"], full["rounds"], sorted(full["money"])) == (True, 12, ["EUR", "JPY"])
        assert not any("Give" in note for note in full["unproven"])


@pytest.mark.parametrize("name", ["verify", "replay"])
def test_a_bad_record_is_named_and_the_status_is_1(honest, tmp_path, name):
    journal = honest.copy(tmp_path)
    assert as_json(name, "--data", journal.data)["ok"]
    journal.sql("DELETE FROM records WHERE tbl = 't2' AND sequence = 20")
    assert (
        "FAILED: table t2, record 20: it is missing" in audit(name, "--data", journal.data, status=1).stdout
    )
    [fault] = as_json(name, "--data", journal.data, status=1)["faults"]
    assert (fault["table"], fault["sequence"]) == ("t2", 20)
    spoiled = as_json("rounds", "--data", journal.data, "--table", "t2")["rounds"][-1]["round"]
    assert "FAILED: table t2, record 20" in audit("show", spoiled, "--data", journal.data, status=1).stdout


def test_export_verifies_with_the_public_key_alone(honest, tmp_path):
    bundle = tmp_path / "all.jsonl.gz"
    assert (
        "burned cards of 2 shoes still in use"
        in audit("export", "--data", honest.data, "--out", bundle).stderr
    )
    assert as_json("verify", bundle, "--key", honest.key)["rounds"] == 12
    one = as_json(
        "export", "--data", honest.data, "--out", tmp_path / "one", "--round", honest.rounds[0].round
    )
    assert (one["records"], one["shoes_in_use"]) == (honest.rounds[0].last_sequence, [])


def test_rounds_are_found_by_every_field(honest):
    def found(*options):
        return [each["round"] for each in as_json("rounds", "--data", honest.data, *options)["rounds"]][::-1]

    def those(condition):
        return [result.round for result in honest.rounds if condition(result)]

    last = honest.rounds[-1]
    code = next(code for result in honest.rounds for code in result.irregularities)
    assert len(found("--player", "player-2")) == 12
    assert found("--table", "T1", "--limit", 2) == those(bool)[-2:]
    assert found("--shoe", last.shoe) == those(lambda result: result.shoe == last.shoe)
    assert found("--dealer", last.dealer) == those(lambda result: result.dealer == last.dealer)
    assert found("--table", "t1", "--irregularity", code) == those(
        lambda result: code in result.irregularities
    )
    in_time = ("--since", "2026-01-01T01:01", "--until", "2026-01-01 01:04", "--timezone", "Europe/Malta")
    assert found("--table", "t1", *in_time) == those(
        lambda r: 60_000 <= r.ended_ms - Play().start_ms < 240_000
    )
    assert "No round matches" in audit("rounds", "--data", honest.data, "--player", "nobody").stderr


def test_show_gives_the_arithmetic_and_a_script_that_plays(honest):
    result = honest.rounds[2]
    told = audit("show", result.round, "--data", honest.data).stdout
    assert all(payout.explanation in told for seat in result.seats for payout in seat.payouts)
    assert (
        as_json("show", result.round, "--data", honest.data)["result"]["seats"][0]["net"]
        == result.seats[0].net
    )
    script = audit("show", result.round, "--data", honest.data, "--script").stdout
    played = CliRunner().invoke(play, ["-", "--json"], input=script, catch_exceptions=False)
    assert json.loads(played.stdout)["net"] == {str(seat.seat): seat.net for seat in result.seats}


def test_a_script_says_beside_it_what_it_leaves_out(honest):
    for result, words in ((honest.rounds[4], "was voided"), (honest.rounds[1], "The nets are now")):
        shown = audit("show", result.round, "--data", honest.data, "--script")
        assert shown.stderr == f"note: {json.loads(shown.stdout)['note']}\n"
        assert words in shown.stderr


def test_names_stay_text_in_csv_and_on_a_terminal(tmp_path):
    names = ("=1+1", " @SUM(A1)", "-2", "＝1", 'a";=b', "[red]x")
    write_history(str(tmp_path), 1, Play(players=names, dealers=("+dealer",), careless=True))
    text = audit("report", "--data", tmp_path, "--by", "player", "--by", "dealer", "--csv").stdout
    rows = list(csv.DictReader(io.StringIO(text)))
    assert {row["player"] for row in rows} == {"'=1+1", "' @SUM(A1)", "'-2", "'＝1", 'a";=b', "[red]x"}
    assert {row["dealer"] for row in rows} == {"'+dealer"}
    assert all(int(row["house"]) == int(row["staked"]) - int(row["paid"]) for row in rows)
    assert {row["player"] for row in as_json("report", "--data", tmp_path, "--by", "player")["money"]} == set(
        names
    )
    assert "[red]x" in audit("report", "--data", tmp_path, "--by", "player").stdout


@pytest.mark.parametrize("section", ["money", "dealers", "events"])
def test_each_section_has_the_same_lines_as_csv_and_as_json(honest, section):
    options = ("report", "--data", honest.data, "--section", section)
    rows, objects = (
        list(csv.DictReader(io.StringIO(audit(*options, "--csv").stdout))),
        as_json(*options)[section],
    )
    assert [list(row) for row in rows] == [list(each) for each in objects] != []


def test_the_report_flags_a_counter_and_a_shoe_short_of_tens(tmp_path):
    def flags(name, **play):
        write_history(str(tmp_path / name), 300, Play(rules=Rules(decks=4), careless=True, **play))
        found = as_json("report", "--data", tmp_path / name, "--section", "protection")["protection"]
        return {(flag["kind"], flag["subject"]) for flag in found["flags"] if flag["kind"] != "shoe"}

    assert flags("counted", players=("honest", COUNTER)) == {("player", COUNTER)}
    assert flags("short", players=("honest",), missing_tens=24) == {("table", "t1")}


def test_backup_restore_and_copy_keep_every_hash(honest, location, tmp_path):
    as_json("backup", "--data", honest.data, "--out", tmp_path / "backup")
    restored = as_json("restore", "--data", tmp_path / "backup", "--out", tmp_path / "restored")
    assert restored["lineage"] not in honest.rounds[0].round
    assert "Never serve" in audit("copy", "--data", tmp_path / "restored", "--out", location).stdout
    known = ("--key", honest.key, "--checkpoint", honest.checkpoints)
    for arguments in (("verify", *known), ("report",), ("show", honest.rounds[1].round)):
        moved, original = (as_json(*arguments, "--data", data) for data in (location, honest.data))
        if "unproven" in moved:
            [caveat] = [line for line in moved["unproven"] if restored["lineage"] in line]
            moved["unproven"].remove(caveat)
        assert moved == original


def test_no_command_changes_the_data_directory(honest, tmp_path):
    def files():
        return {path.name: path.read_bytes() for path in honest.data.iterdir()}

    before = files()
    for arguments in ("verify", "replay", "rounds", "report", f"show {honest.rounds[0].round}"):
        audit(*arguments.split(), "--data", honest.data)
    for name in ("export", "backup"):
        audit(name, "--data", honest.data, "--out", tmp_path / name)
    assert files() == before


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("show t1-0-1", "no round 't1-0-1' has ended"),
        ("rounds --table t9", "no table 't9': it has t1, t2"),
        ("rounds --irregularity slip", "use any, early_draw"),
        ("rounds --since 01/02/2026", "is not a time"),
        ("report --since 2026-01-01 --until 2026-01-01", "--until must be after --since"),
        ("report --timezone Mars/Olympus", "is not a time zone"),
        ("export --since 2030-01-01 --out {scratch}/bundle", "nothing to export"),
        ("export --out {scratch}/nowhere/bundle", "cannot write"),
        ("verify --key studio.pub", "--key names no file, and that is not a key"),
        ("verify --key {data}/signing.key", "that is a private key"),
        ("verify --checkpoint {scratch}/nowhere", "cannot read"),
    ],
)
def test_bad_input_is_named(honest, tmp_path, arguments, words):
    with pytest.raises(CutcardError, match=words):
        audit(*arguments.format(data=honest.data, scratch=tmp_path).split(), "--data", honest.data)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["verify", "replay", "rounds", "report"])
def test_a_damaged_or_foreign_journal_gets_a_clear_error(honest, tmp_path, name):
    with pytest.raises(CutcardError, match="there is no journal"):
        audit(name, "--data", tmp_path)
    whole = (honest.data / "journal.db").read_bytes()
    for content in (b"hello" * 999, whole[: len(whole) // 2]):
        (tmp_path / "journal.db").write_bytes(content)
        with pytest.raises(CutcardError, match="damaged"):
            audit(name, "--data", tmp_path)


def test_progress_goes_to_a_terminal_and_leaves_the_json_alone(tmp_path):
    write_history(str(tmp_path), 60, Play(careless=True))
    screen, terminal = pty.openpty()
    arguments = [sys.executable, "-m", "cutcard", "audit", "verify", "--data", tmp_path, "--json"]
    with subprocess.Popen(
        arguments, stdout=subprocess.PIPE, stderr=terminal, env=os.environ | {"TERM": "xterm"}
    ) as run:
        os.close(terminal)
        shown = b""
        with suppress(OSError):
            while more := os.read(screen, 4096):
                shown += more
        os.close(screen)
        assert json.load(run.stdout)["rounds"] == 60
    assert (run.returncode, b"Verifying" in shown) == (0, True)
