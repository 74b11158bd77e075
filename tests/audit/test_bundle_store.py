"""`rounds`, `show` and `report` read a bundle as they read the store that it came from."""

import json

import pytest

from cutcard.audit.times import iso_time
from tests.cli.in_process import run_here


def printed(*arguments):
    done = run_here("audit", *arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def exported(journal, out, *selection):
    printed("export", "--data", journal.data, "--out", out, *selection)
    return out


def story(round_id, *source):
    # Nothing in these journals says that the wallet took a transfer, and a bundle has no outbox to ask.
    return printed("show", round_id, *source) | {"payments": None}


def test_a_whole_bundle_gives_what_the_store_gives(honest, tmp_path):
    bundle = exported(honest, tmp_path / "all.jsonl.gz")
    for command in (["rounds"], ["rounds", "--player", "player-2"], ["report", "--by", "player"]):
        assert printed(*command, bundle) == printed(*command, "--data", honest.data)
    amended = honest.rounds[1].round
    assert story(amended, "--data", bundle) == story(amended, "--data", honest.data)
    assert not printed("show", amended, bundle)["payments"]
    script = run_here("audit", "show", honest.rounds[2].round, bundle, "--script")
    assert (
        script.stdout
        == run_here("audit", "show", honest.rounds[2].round, "--data", honest.data, "--script").stdout
    )


def test_a_bundle_that_starts_late_has_only_its_whole_rounds(honest, tmp_path):
    span = ("--table", "t1", "--since", iso_time(honest.rounds[2].ended_ms + 1))
    bundle = exported(honest, tmp_path / "late.jsonl", *span)
    for command in (
        ["rounds"],
        ["report", "--section", "money", "--section", "dealers", "--section", "events"],
    ):
        assert printed(*command, bundle) == printed(*command, "--data", honest.data, *span)
    done = run_here("audit", "show", honest.rounds[2].round, bundle)
    assert "the bundle has only table t1" in done.stderr and "no round" in done.stderr


def test_the_proof_of_one_round_tells_it_as_amended(honest, tmp_path):
    amended = honest.rounds[1].round
    bundle = exported(honest, tmp_path / "proof.jsonl", "--round", amended)
    [listed] = printed("rounds", bundle)["rounds"]
    told, wanted = story(amended, bundle), story(amended, "--data", honest.data)
    assert listed["revision"] == 2 and printed("report", bundle)["money"]
    assert (told["result"], told["check"]) == (wanted["result"], wanted["check"])


@pytest.mark.parametrize(
    ("spoil", "more", "problem"),
    [
        (lambda lines: lines[:20] + lines[21:], (), "does not verify: table t1, record 19"),
        (lambda lines: lines[:-1], (), "cut short"),
        (lambda lines: ["round,net\n"], (), "is not a bundle"),
        (list, ("--by", "gaming-day"), "a bundle has no gaming days"),
        (list, ("--data", "other"), "not both"),
    ],
)
def test_a_bad_bundle_is_refused(honest, tmp_path, spoil, more, problem):
    bundle = exported(honest, tmp_path / "all.jsonl")
    bundle.write_text("".join(spoil(bundle.read_text().splitlines(keepends=True))))
    done = run_here("audit", "report", bundle, *more)
    assert done.returncode and problem in done.stderr and not done.stdout
