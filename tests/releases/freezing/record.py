"""Records what the release prints for its stores, and the names that programs depend on."""

import inspect
import json
import lzma
import pkgutil
import shutil
import subprocess
import sys
from dataclasses import fields, is_dataclass
from pathlib import Path
from unittest import mock

import click

from cutcard import client, v1
from cutcard.blackjack.rules.options import Rules
from cutcard.blackjack.side_bets.notation import CONDITIONS
from cutcard.cli.main import cutcard
from cutcard.config.section import Section
from cutcard.config.service import load_config
from tests.releases.freezing.story import FIRST_DAY, LAST_DAY
from tests.releases.frozen import HOME, Site
from tests.releases.names import config_key, flags_in, parameters_of

MOST_UNPACKED_BYTES = 8_000
TRUST = "--key latest.pub --checkpoint checkpoints.txt"
SEALED = "--data STORE --sealing-key store.key"
# docs/readers.md lists them.
FOR_DRIVERS = (
    *(f"cutcard_drivers.driver:{name}" for name in ("Driver", "Codec", "Voice")),
    *(f"cutcard_drivers.events:{name}" for name in ("ReaderEvent", "Kind", "DECK", "PhysicalCard")),
)
# What these print differs from run to run, or may from version to version, so only its shape is held.
SHAPES = {
    "simulate": "simulate live --rounds 50 --seed 1 --side-bet hot_3",
    "software-digest": "software digest",
    "backup": "audit backup --data data --out another",
    "restore": "audit restore --data backup --out restored",
    "copy": "audit copy --data data --out copied",
    "salvage": f"audit salvage {SEALED} --out salvaged",
    "export": f"audit export {SEALED} --table bj1 --out exported.jsonl",
    "archive": f"audit archive --data data --until {FIRST_DAY}",
}
# Fields that are no part of any promise: the files of an install, and how many records a start takes.
UNHELD = {"software-digest": ("parts",), "table-bj1": ("sequence",), "table-crowd": ("sequence",)}


def write(release, scratch, postgres):
    folder = HOME / release

    def keep(name, value):
        (folder / name).write_text(json.dumps(value, indent=1) + "\n")

    sites = {
        name: Site(name, scratch, postgres.new_database() if name == "postgres" else None, release)
        for name in ("config", "rules", "postgres", "sqlite")
    }
    for name, site in sites.items():
        _printed(folder / "printed" / name, site, _lines(name, site))
    for name in ("postgres", "sqlite"):
        shutil.move(folder / name / "metrics.json", folder / "printed" / name)
    with sites["sqlite"].served() as service:
        _printed(folder / "printed/served", sites["sqlite"], _served_lines(), service.listen)

    listed = dict(_flags(cutcard))
    helps = sites["config"].run(*(f"{line.removeprefix('cutcard')} --help" for line in listed))
    for own, help_text in zip(listed.values(), helps, strict=True):
        assert flags_in(help_text) == {*own, "-h", "--help"}, help_text
    keep("flags.json", listed)
    keep("config-keys.json", _config_keys(sites["config"].path / "cutcard.toml"))
    keep("python.json", {name: " ".join(parameters) for name, parameters in _python_names()})
    buf, protos = Path(sys.executable).with_name("buf"), HOME.parents[1] / "proto"
    subprocess.run([buf, "build", protos, "--exclude-source-info", "-o", folder / "protos.binpb"], check=True)


def _config_keys(file):
    """Those that each section of this file would take."""
    with mock.patch.object(Section, "__init__", autospec=True, side_effect=Section.__init__) as reading:
        load_config(file)
    sections = [call.args[2:] for call in reading.call_args_list if call.args[3:] and call.args[3]]
    sections += [("table.rules", ["preset", *(field.name for field in fields(Rules))])]
    sections += [("table.side_bets.own.lines", ["name", "pays", *CONDITIONS])]
    return sorted({config_key(f"{where}.{key}".lstrip(".")) for where, keys in sections for key in keys})


def _flags(command, line="cutcard"):
    context = click.Context(command)
    options = [each for each in command.params if isinstance(each, click.Option) and not each.hidden]
    yield line, sorted(flag for option in options for flag in option.opts + option.secondary_opts)
    if isinstance(command, click.Group):
        for name in command.list_commands(context):
            yield from _flags(command.get_command(context, name), f"{line} {name}")


def _python_names():
    """Each public name, with its parameters if a program calls it."""
    for name in dir(v1):
        if name[0].isupper() and name != "DESCRIPTOR":
            yield f"cutcard.v1:{name}", ()
    for name in (*(f"cutcard.client:{name}" for name in client.__all__), *FOR_DRIVERS):
        value = pkgutil.resolve_name(name)
        made = inspect.isclass(value) and (is_dataclass(value) or "__init__" in vars(value))
        yield name, parameters_of(value) if made else ()
        for member, held in vars(value).items() if inspect.isclass(value) else ():
            if not member.startswith("_"):
                yield f"{name}.{member}", parameters_of(held) if inspect.isfunction(held) else ()


def _lines(name, site):
    if name == "config":
        return {"check": "config check cutcard.toml"}
    [listed] = site.run(f"audit rounds --data STORE {site.unsealing} --json")
    rounds = [each["round"] for each in reversed(json.loads(listed)["rounds"])]
    if name == "rules":
        return {
            "verify": f"audit verify --data STORE {TRUST}",
            "rounds": "audit rounds --data STORE --irregularity any --limit 5",
            # The money section would work out the house edge of each of some forty rule sets.
            "report": "audit report --data STORE --section dealers",
            "play": "play scripts.txt",
            **{f"show-{n}": f"audit show {rounds[n]} --data STORE" for n in range(0, len(rounds), 60)},
        }
    origins = "".join(f" --origin {origin}" for origin in (site.path / "origins.txt").read_text().split())
    witnessed = f"--witness witness.pub{origins}"
    operator = "north" if name == "sqlite" else "default"
    lines = {
        "verify": f"audit verify {SEALED} {TRUST} {witnessed} --as-of {LAST_DAY}T12:04",
        "verify-sealed": f"audit verify --data STORE {TRUST}",
        "rounds": f"audit rounds {SEALED}",
        "books": f"audit report {SEALED} --by gaming-day",
        "reconcile": f"audit reconcile statement.csv {SEALED} --operator {operator}",
        "reconcile-south": f"audit reconcile south.csv {SEALED} --operator south",
        "keys": "key show --data STORE --all",
        "tokens": "token list --data STORE",
        "witness": "witness status --data STORE",
    }
    shown = range(len(rounds)) if name == "sqlite" else [0]
    lines |= {f"show-{n}": f"audit show {rounds[n]} {SEALED}" for n in shown}
    if name == "postgres":
        return lines
    common = next(round for round in rounds if round.startswith("crowd"))
    return lines | {
        "replay": f"audit replay {SEALED}",
        "rounds-of-a-player": f"audit rounds {SEALED} --player south:fay",
        "rounds-of-an-operator": f"audit rounds {SEALED} --operator south",
        "show-a-player": f"audit show {common} {SEALED} --player south:fay",
        "show-an-operator": f"audit show {common} {SEALED} --operator north",
        "report": f"audit report {SEALED}",
        "report-by": f"audit report {SEALED} --section money --by day --by operator --by player",
        "wagers": f"audit report {SEALED} --section wagers --operator south",
        "software": f"audit software {SEALED}",
        "verify-new": f"audit verify {SEALED} --key first.pub --from-checkpoint verified.txt",
        "verify-backup": f"audit verify --data backup --sealing-key store.key {TRUST}",
        "verify-bundle": "audit verify bundle.jsonl.gz --key first.pub",
        "rounds-of-the-bundle": "audit rounds bundle.jsonl.gz",
        "verify-proof": f"audit verify proof.jsonl.gz --key latest.pub {witnessed}",
        "verify-statement": f"audit verify south.jsonl {TRUST}",
        "rules": "rules show live",
        **SHAPES,
    }


def _served_lines():
    lines = {
        "table-bj1": "table show bj1 --token-file sam.token",
        "table-crowd": "table show crowd --token-file sam.token",
        "parked": "table parked --token-file sam.token",
        "preview": "table halt bj1 --reason Testing --dry-run --token-file sam.token",
        "history": "player history fay --token-file south.token",
        "limits": "player limits fay --token-file south.token",
        "blocked": "player limits jon --token-file south.token",
    }
    return {name: f"{line} --server SERVER" for name, line in lines.items()}


def _printed(folder, site, lines, server=""):
    folder.mkdir(parents=True)
    lines, commands = {name: f"{line} --json" for name, line in lines.items()}, {}
    for (name, line), (status, output) in zip(
        lines.items(), site.run_each(lines.values(), server), strict=True
    ):
        # A parked transfer is a difference from the wallet's statement.
        assert status == name.startswith("reconcile"), (line, output)
        if name in UNHELD:
            output = json.dumps({k: v for k, v in json.loads(output).items() if k not in UNHELD[name]}) + "\n"
        file = f"{name}.json"
        if len(output) > MOST_UNPACKED_BYTES:
            (folder / f"{file}.xz").write_bytes(lzma.compress(output.encode()))
        else:
            (folder / file).write_text(output)
        commands[file] = {"line": line, "status": status} | ({"only_shape": True} if name in SHAPES else {})
    (folder / "commands.json").write_text(json.dumps(commands, indent=1) + "\n")
