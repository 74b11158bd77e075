"""Records what release fcc1a28 prints for this folder's stores, and its flags, metrics and config keys.

It runs after freeze.py, and against that release alone. See ../README.md.
"""

import json
import shutil
import tempfile
from dataclasses import fields
from pathlib import Path

import click
from cutcard.game.cards import VALUE
from cutcard.game.rules import Rules

from cutcard.cli.main import cutcard
from cutcard.runtime import config, table_config
from cutcard.sim.authority import Authority
from tests.postgres import Postgres, find_programs
from tests.releases.frozen import Site, flags_in, metrics_of, page

HERE = Path(__file__).resolve().parent
TRUST = "--key latest.pub --checkpoint checkpoints.txt"


def write(name, value):
    (HERE / name).write_text(json.dumps(value, indent=1) + "\n")


def write_config_files(scratch):
    Authority(scratch).issue("server", days=36_500)
    for file in (scratch / "ca.pem", scratch / "server.pem", scratch / "server.key"):
        shutil.copyfile(file, HERE / "config" / file.name)
    for name in ("wallet.key", "signing.key"):
        shutil.copyfile(HERE / "postgres" / name, HERE / "config" / name)
    rows = "".join(f"04A1B2{number:02X},{card}\n" for number, card in enumerate(VALUE))
    (HERE / "config/cards.csv").write_text(f"code,card\n{rows}")


def config_keys():
    sections = {
        "": config._KEYS,
        "security.": config._SECURITY_KEYS,
        "wallet.": config._WALLET_KEYS,
        "node.": config._NODE_KEYS,
        "table.": table_config.TABLE_KEYS,
        "table.reader.": table_config._READER_KEYS,
        "table.limits.": table_config._LIMIT_KEYS,
        "table.timers.": table_config._TIMERS_MS,
        "table.rules.": ["preset", *(field.name for field in fields(Rules))],
    }
    keys = {section + key for section, keys in sections.items() for key in keys}
    return sorted(key for key in keys - {"defaults", "tables"} if f"{key}." not in sections)


def flags(command, line="cutcard"):
    context = click.Context(command)
    options = [each for each in command.params if isinstance(each, click.Option) and not each.hidden]
    yield line, sorted(flag for option in options for flag in option.opts + option.secondary_opts)
    if isinstance(command, click.Group):
        for name in command.list_commands(context):
            yield from flags(command.get_command(context, name), f"{line} {name}")


def command_lines(name, site):
    if name == "config":
        return {"check": "config check cutcard.toml"}
    listed = json.loads(site.run("audit", "rounds", "--data", site.data, "--json"))["rounds"]
    rounds = [each["round"] for each in reversed(listed)]
    lines = {
        "verify": f"audit verify {TRUST}",
        "rounds": "audit rounds",
        "report": "audit report",
        "keys": "key show",
    }
    if name == "rules":
        lines["rounds"] = "audit rounds --irregularity any"
        # The money section would work out the house edge of each of some thirty rule sets.
        lines["report"] = "audit report --section dealers"
        shown = rounds[::40]
    else:
        lines |= {
            "replay": "audit replay",
            "rounds-of-a-player": "audit rounds --player studio:ann",
            "report-by-player": "audit report --section money --by day --by dealer --by player",
            "reconcile": "audit reconcile statement.csv",
            "tokens": "token list",
        }
        shown = rounds if name == "sqlite" else rounds[1:2]
    lines |= {f"show-{round}": f"audit show {round}" for round in shown}
    lines = {file: f"{line} --data STORE" for file, line in lines.items()}
    if name == "sqlite":
        lines |= {
            "verify-backup": f"audit verify --data backup {TRUST}",
            "verify-bundle": "audit verify bundle.jsonl.gz --key first.pub",
            "verify-proof": "audit verify proof.jsonl.gz --key latest.pub",
        }
    return lines


def write_printed(name, site):
    if (site.path / "wallet.db").exists():
        for folder in (site.path, HERE / name):
            (folder / "statement.csv").write_text(site.run("wallet", "statement"))
    lines = {f"{file}.json": f"{line} --json" for file, line in command_lines(name, site).items()}
    (HERE / "printed" / name).mkdir(parents=True)
    commands = {}
    for (file, line), (status, output) in zip(lines.items(), site.run_each(lines.values()), strict=True):
        # The parked transfer is a difference from the wallet's statement.
        assert status == (file == "reconcile.json"), (line, output)
        (HERE / "printed" / name / file).write_text(output)
        commands[file] = {"line": line, "status": status}
    write(f"printed/{name}/commands.json", commands)


def main(scratch, server):
    write_config_files(scratch)
    write("config-keys.json", config_keys())
    shutil.rmtree(HERE / "printed", ignore_errors=True)
    for name in ("config", "rules", "postgres", "sqlite"):
        site = Site(name, scratch, server.new_database() if name == "postgres" else None)
        write_printed(name, site)
        if name in ("postgres", "sqlite"):
            with site.served() as addresses:
                metrics = metrics_of(page(addresses["metrics"], "/metrics"))
            write(f"printed/{name}/metrics.json", sorted(metrics))
    listed = dict(flags(cutcard))
    helps = site.run_each([f"{line.removeprefix('cutcard')} --help" for line in listed])
    for own, (_, help_text) in zip(listed.values(), helps, strict=True):
        assert flags_in(help_text) == {*own, "-h", "--help"}, help_text
    write("flags.json", listed)


if __name__ == "__main__":
    postgres = Postgres(find_programs())
    try:
        with tempfile.TemporaryDirectory() as directory:
            main(Path(directory), postgres)
    finally:
        postgres.remove()
