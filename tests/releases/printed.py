"""Compares what a command prints today with what a release printed."""

import json
import math
import re

from tests.releases.frozen import FIRST, read, stored

# Fields that hold wording meant for people. So does a `*_phrase`, and the field beside it.
SENTENCES = ("text", "evidence", "description", "unproven", "notes", "warnings")
# A wrong result, since corrected: the release told these records, which are about an earlier round, among
# the steps of the pit table's round of that number.
OTHER_ROUNDS_RECORDS = {"2": {23}, "3": {54, 55}, "4": {67, 68}, "7": {79, 80}}


def as_corrected(release, file, printed):
    if release == FIRST and file.startswith("show-pit-"):
        wrong = OTHER_ROUNDS_RECORDS.get(file.removesuffix(".json").rpartition("-")[2], ())
        printed["steps"] = [step for step in printed["steps"] if int(step["sequence"]) not in wrong]
    return printed


def documents(text):
    """One JSON value, or one on each line."""
    return [json.loads(each) for each in re.split(r"\n(?=\{)", text)]


def shape(value):
    if isinstance(value, dict):
        return {key: shape(each) for key, each in value.items()}
    return type(value).__name__


def differences(then, now, where=""):
    """Where `now` changes or drops what `then` has. It may add fields, and reword a sentence."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key, value in then.items():
            worded = key in SENTENCES or key.endswith("_phrase") or f"{key}_phrase" in then
            if key not in now:
                yield f"{where}.{key} is gone"
            elif worded and type(value) is type(now[key]):
                yield from differences(bool(value), bool(now[key]), f"{where}.{key} having words")
            else:
                yield from differences(value, now[key], f"{where}.{key}")
    elif isinstance(then, list) and isinstance(now, list):
        if len(then) != len(now):
            yield f"{where} had {len(then)} items, and has {len(now)}"
        for place, pair in enumerate(zip(then, now, strict=False)):
            yield from differences(*pair, f"{where}[{place}]")
    # The last digits of a float depend on the order of a sum, and on the machine.
    elif type(then) is not type(now) or not (math.isclose(then, now) if type(then) is float else then == now):
        yield f"{where} was {then!r}, and is {now!r}"


def assert_prints_the_same(release, name, site, server=""):
    commands = stored(release, f"printed/{name}/commands.json")
    results = site.run_each([command["line"] for command in commands.values()], server)
    found = []
    for (file, command), (status, output) in zip(commands.items(), results, strict=True):
        assert status == command["status"], f"cutcard {command['line']}\n{output[:2000]}"
        then = [
            as_corrected(release, file, each) for each in documents(read(release, f"printed/{name}/{file}"))
        ]
        now = documents(output)
        if command.get("only_shape"):
            then, now = [*map(shape, then)], [*map(shape, now)]
        found += differences(then, now, file)
    assert not found, "\n".join(found[:20])
