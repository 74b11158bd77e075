"""A release's commands, flags and Python names are still there, and take what they took."""

import pkgutil
from itertools import takewhile

import pytest

from tests.releases.frozen import having, stored
from tests.releases.names import flags_in, parameters_of


def takes_the_same_calls(then, now):
    """Each is a list of parameters. There may be new ones, if no call need give them."""

    def by_place(parameters):
        return [each.rstrip("=") for each in takewhile(lambda each: each != "*", parameters)]

    kept = all(each in now or f"{each}=" in now for each in then if each != "*")
    optional = all(each in then or each.endswith("=") for each in now if each != "*")
    return kept and optional and by_place(now)[: len(by_place(then))] == by_place(then)


def test_a_function_may_only_gain_optional_parameters():
    then = "a b= * c=".split()
    for now in ("a b= * c= d=", "a= b= c=", "a b= d= * c="):
        assert takes_the_same_calls(then, now.split())
    for now in ("a b= * c= d", "a b * c=", "a * b= c=", "a d= b= * c=", "a b=", "x b= * c="):
        assert not takes_the_same_calls(then, now.split())


@pytest.mark.parametrize("release", having("python.json"), indirect=True)
def test_every_public_python_name_is_still_there(release):
    changed = []
    for name, then in stored(release, "python.json").items():
        value = pkgutil.resolve_name(name)
        if then and not takes_the_same_calls(then.split(), parameters_of(value)):
            changed.append(f"{name} took {then}")
    assert not changed


def test_every_command_and_flag_is_still_there(release, unpack):
    flags = stored(release, "flags.json")
    results = unpack("config").run_each([f"{line.removeprefix('cutcard')} --help" for line in flags])
    gone = []
    for (line, listed), (status, help_text) in zip(flags.items(), results, strict=True):
        gone += [line] if status else [f"{line} {flag}" for flag in set(listed) - flags_in(help_text)]
    assert not gone
