"""The command line says of a release's stores what the release said, and still takes its flags."""

import json

import pytest

from tests.releases.frozen import flags_in, stored

# Fields that hold wording meant for people.
SENTENCES = ("text",)
# A wrong result, since corrected: the release told these records, which are about an earlier round, among
# the steps of the pit table's round of that number.
OTHER_ROUNDS_RECORDS = {"2": {23}, "3": {54, 55}, "4": {67, 68}, "7": {79, 80}}


def as_corrected(file, printed):
    if file.startswith("show-pit-"):
        wrong = OTHER_ROUNDS_RECORDS.get(file.removesuffix(".json").rpartition("-")[2], ())
        printed["steps"] = [step for step in printed["steps"] if int(step["sequence"]) not in wrong]
    return printed


def differences(then, now, where=""):
    """Where `now` changes or drops what `then` has. It may add fields, and reword a sentence."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key, value in then.items():
            if key in SENTENCES and key in now and isinstance(value, str) and isinstance(now[key], str):
                yield from differences(bool(value), bool(now[key]), f"{where}.{key} having words")
            elif key in now:
                yield from differences(value, now[key], f"{where}.{key}")
            else:
                yield f"{where}.{key} is gone"
    elif isinstance(then, list) and isinstance(now, list):
        if len(then) != len(now):
            yield f"{where} had {len(then)} items, and has {len(now)}"
        for place, pair in enumerate(zip(then, now, strict=False)):
            yield from differences(*pair, f"{where}[{place}]")
    elif type(then) is not type(now) or then != now:
        yield f"{where} was {then!r}, and is {now!r}"


def test_a_sentence_may_be_reworded_and_not_dropped():
    assert not list(differences({"text": "Read 3 is burned."}, {"text": "A card is burned."}))
    for now in ({}, {"text": ""}, {"text": 1}):
        assert list(differences({"text": "Read 3 is burned."}, now))


def test_only_an_added_field_is_no_difference():
    then = {"seats": [{"paid": 1}]}
    assert not list(differences(then, {"seats": [{"paid": 1, "new": 2}], "new": 3}))
    for seats in ([{"paid": 2}], [{"paid": True}], [{}], [], [{"paid": 1}, {"paid": 1}], None):
        assert list(differences(then, {"seats": seats}))


@pytest.mark.parametrize("name", ["rules", "sqlite", "postgres"])
def test_a_store_verifies(unpack, name):
    site = unpack(name)
    verify = ["audit", "verify", "--data", site.data, "--key=latest.pub", "--checkpoint=checkpoints.txt"]
    assert json.loads(site.run(*verify, "--json"))["ok"]


@pytest.mark.parametrize("name", ["rules", "sqlite", "postgres", "config"])
def test_json_keeps_every_value_that_the_release_printed(unpack, name):
    """It verifies the stores, the backup, the bundle and the proof, recalls, reports and loads the config."""
    commands = stored(f"printed/{name}/commands.json")
    results = unpack(name).run_each([command["line"] for command in commands.values()])
    found = []
    for (file, command), (status, output) in zip(commands.items(), results, strict=True):
        assert status == command["status"], f"cutcard {command['line']}\n{output[:2000]}"
        found += differences(as_corrected(file, stored(f"printed/{name}/{file}")), json.loads(output), file)
    assert not found, "\n".join(found[:20])


def test_every_command_and_flag_is_still_there(unpack):
    flags = stored("flags.json")
    results = unpack("config").run_each([f"{line.removeprefix('cutcard')} --help" for line in flags])
    gone = []
    for (line, listed), (status, help_text) in zip(flags.items(), results, strict=True):
        gone += [line] if status else [f"{line} {flag}" for flag in set(listed) - flags_in(help_text)]
    assert not gone
