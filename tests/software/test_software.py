"""A real service journals its software, and the check names whatever has changed since."""

import hashlib
import json
import marshal
import os
import py_compile
import re
import shlex
import sqlite3
import zlib
from base64 import urlsafe_b64encode
from contextlib import asynccontextmanager, closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from cutcard import v1 as pb
from cutcard.api.access.views import Viewer
from cutcard.audit.verify.verifier import Known, verify_store
from cutcard.cli.main import cutcard
from cutcard.config.service import load_config, parse_config
from cutcard.errors import CutcardError
from cutcard.journal.opening import open_store
from cutcard.journal.store import Damaged
from cutcard.journal.tlog.merkle import leaf_hash
from cutcard.journal.tlog.notes import Signer
from cutcard.launch import start_service
from cutcard.software.install import Install
from cutcard.software.manifest import Manifest, as_started
from tests.deploy.tools import DEPLOY
from tests.rig import rig

CONFIG = """
data = "data"
listen = "127.0.0.1:0"
metrics = "off"
http = "off"
defaults.rules.decks = 8
[tables.bj1]
reader.agent = true
[tables.bj2]
reader.agent = true
"""


def add_package(site, name, files):
    lines = [f"{name}.dist-info/RECORD,,", f"../../../bin/tool,sha256={site},1"]
    for path, text in files.items():
        write(site / path, text)
        digest = urlsafe_b64encode(hashlib.sha256(text.encode()).digest()).decode().rstrip("=")
        lines.append(f"{path},sha256={digest},{len(text)}")
    write(site / f"{name}.dist-info/RECORD", "\n".join(lines))


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def small_install(site):
    write(site / "cutcard/payouts.py", "BLACKJACK = 3 / 2\n")
    add_package(site, "lib-1.0", {"lib/__init__.py": "X = 1\n", "lib/data.bin": "data"})
    py_compile.compile(site / "cutcard/payouts.py")
    return Install((site / "cutcard",), (site,))


@pytest.fixture
def site(tmp_path, monkeypatch):
    """Stands in for the install, which a test may not change."""
    made = small_install(tmp_path / "site")
    monkeypatch.setattr(Install, "running", lambda: Install(made.own, made.sites))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "cutcard.toml").write_text(CONFIG)
    as_started.cache_clear()
    yield tmp_path / "site"
    as_started.cache_clear()


@asynccontextmanager
async def serving():
    as_started.cache_clear()
    async with start_service(load_config(Path("cutcard.toml"))) as service:
        yield service


def run(*words):
    return CliRunner().invoke(cutcard, words, catch_exceptions=False)


def check(*more):
    ran = run("software", "check", "--config", "cutcard.toml", "--json", *more)
    found = json.loads(ran.stdout)
    assert ran.exit_code == (not found["ok"])
    return {tuple(each.values()) for each in found["differences"]}


def edit(old, new):
    Path("cutcard.toml").write_text(Path("cutcard.toml").read_text().replace(old, new))


def forge_bytecode(site):
    [cached] = (site / "cutcard/__pycache__").iterdir()
    cached.write_bytes(cached.read_bytes()[:16] + marshal.dumps(compile("BLACKJACK = 6 / 5", "", "exec")))


def upgrade(site):
    (site / "lib-1.0.dist-info").rename(site / "lib-1.1.dist-info")
    add_package(site, "lib-1.1", {"lib/__init__.py": "X = 2\n", "lib/data.bin": "data"})


CHANGES = [
    (lambda site: write(site / "cutcard/payouts.py", "BLACKJACK = 1.2\n"), "cutcard/payouts.py changed"),
    (lambda site: (site / "cutcard/payouts.py").unlink(), "cutcard/payouts.py removed"),
    (lambda site: write(site / "lib/__init__.py", "X = 2\n"), "lib/__init__.py changed"),
    (lambda site: (site / "lib/data.bin").unlink(), "lib/data.bin removed"),
    (lambda site: write(site / "lib/more.py", ""), "lib/more.py added"),
    (lambda site: write(site / "hook.pth", "import lib"), "hook.pth added"),
    (lambda site: add_package(site, "new-2", {"new.py": ""}), "package new-2 added"),
    (
        lambda site: add_package(site, "lib-1.0", {"lib/__init__.py": "X = 2\n", "lib/data.bin": "data"}),
        "package lib-1.0 changed",
    ),
    (lambda site: (site / "cutcard/link.py").symlink_to("nowhere"), "cutcard/link.py added"),
    (upgrade, "package lib-1.0 removed, package lib-1.1 added"),
    (forge_bytecode, r"cutcard/__pycache__/payouts\.cpython-\d+\.pyc changed"),
]


@pytest.mark.parametrize(("change", "named"), CHANGES, ids=[named for _, named in CHANGES])
async def test_a_change_to_the_code_is_named(site, change, named):
    async with serving():
        assert check() == set()
        change(site)
        assert re.fullmatch(named, ", ".join(f"{name} {how}" for _, name, how in sorted(check())))


async def test_a_restart_hides_no_change_from_the_approved_digest_or_from_a_packages_list(site):
    approved = run("software", "digest").stdout
    assert approved.strip() == small_install(site.parent / "elsewhere").digest
    async with serving():
        assert run("software", "check", "--config", "cutcard.toml", "--approved", approved).exit_code == 0
    write(site / "cutcard/payouts.py", "BLACKJACK = 1.2\n")
    async with serving():
        assert check() == set()
        ran = run("software", "check", "--config", "cutcard.toml", "--approved", approved.upper())
        assert (ran.exit_code, "not have the approved digest" in ran.stdout) == (1, True)
        assert run("software", "check", "--config", "cutcard.toml", "--approved", "abc").exit_code == 2
    write(site / "lib/data.bin", "other")
    async with serving():
        assert check() == {("code", "lib/data.bin", "changed")}


async def test_the_installers_files_of_a_bundled_package_are_checked_like_any_other(site):
    bundled = "tools/_vendor/zipp-3.dist-info/INSTALLER"
    add_package(site, "tools-8", {bundled: "uv", "tools-8.dist-info/INSTALLER": "pip"})
    async with serving():
        assert not check()
        write(site / bundled, "other")
        assert check() == {("code", bundled, "changed")}


async def test_a_change_to_the_config_is_named_until_a_reload_journals_it(site):
    async with serving() as service:
        edit("\n", "  # a comment\r\n\r\n")
        assert check() == set()
        await service.reload(load_config(Path("cutcard.toml")))
        edit("decks = 8", "decks = 6")
        edit("tables.bj2", "tables.bj3")
        assert check() == {
            ("config", "defaults.rules", "changed"),
            ("config", "tables.bj2", "removed"),
            ("config", "tables.bj3", "added"),
        }
        await service.reload(load_config(Path("cutcard.toml")))
        assert check() == set()
        edit("[tables.bj1]", '[tables.bj1]\ntitle = "One"')
        assert check() == {("config", "tables.bj1", "changed")}
    reload, start = json.loads(run("audit", "software", "--data", "data", "--table", "bj1", "--json").stdout)[
        "runs"
    ]
    assert (reload["reloaded"], start["reloaded"], reload["code"]) == (True, False, start["code"])
    events = run("audit", "report", "--data", "data", "--section", "events").stdout
    assert start["config"] != reload["config"] in events and start["code"] in events
    assert verify_store("data", Known([], [])).faults == []


def test_an_edited_card_table_is_a_change_of_config_and_of_reader(tmp_path):
    def config(text):
        (tmp_path / "cards.csv").write_text(text)
        reader = {"protocol": "barcode", "port": "/dev/null", "card_table": "cards.csv"}
        return parse_config({"tables": {"bj1": {"reader": reader}}}, tmp_path)

    deck = [rank + suit for rank in "A23456789TJQK" for suit in "shdc"]
    first, second = (config("".join(f"{n},{c}\n" for n, c in enumerate(d, 100))) for d in (deck, deck[::-1]))
    assert first.written != second.written and first.tables["bj1"].reader != second.tables["bj1"].reader


def test_a_password_in_the_config_cannot_be_guessed_from_what_is_journaled(site):
    def journaled(password, signer):
        values = {"data": f"postgresql://u:{password}@db/j", "tables": {"bj1": {"reader": {"agent": True}}}}
        values["operators"] = {"north": {"gateways": ["web"]}}
        return Manifest(Install.running(), parse_config(values, site), signer).for_table("bj1")

    key, other = Signer.generate("k"), Signer.generate("k")
    real, guessed = journaled("hunter2", key), journaled("hunter2", other)
    assert real == journaled("hunter2", key) and real.config != journaled("hunter3", key).config
    assert real.config != guessed.config and not set(real.settings.values()) & set(guessed.settings.values())
    assert not re.search(b"hunter2|north", real.SerializeToString() + zlib.decompress(real.parts))


async def test_each_round_names_the_software_that_played_it_to_the_pit_alone(site, tmp_path):
    rounds = []
    for version in ("1", "2"):
        write(site / "cutcard/payouts.py", version)
        as_started.cache_clear()
        async with rig(tmp_path) as r:
            if not rounds:
                await r.open_table()
            rounds += [((await r.play_round(r.reader)).round, Install.running().digest) for _ in range(2)]
            assert any(f"code={rounds[-1][1]}" in name for name in await r.metrics())
            for round, code in rounds:
                assert (await r.call("GetRound", round=round)).software.code == code
    assert f"code {rounds[0][1][:16]}" in run("audit", "show", rounds[0][0], "--data", "data").stdout
    listed = run("audit", "software", "--data", "data").stdout
    assert re.findall(r"start +(\w+)", listed) == [rounds[2][1][:16], rounds[0][1][:16]]
    started = pb.Event(table_started={"version": "1", "code": "c", "config": "d"})
    assert Viewer(operator="north").own_event(started, "") == pb.Event(table_started={"version": "1"})


async def test_a_start_in_a_sealed_shoe_needs_the_sealing_key(site, tmp_path):
    (tmp_path / "sealing.key").write_text("ab" * 32)
    async with rig(tmp_path, sealing_key="sealing.key") as r:
        await r.open_table()
        await r.play_round(r.reader)
    async with rig(tmp_path, sealing_key="sealing.key"):
        pass
    without = run("audit", "software", "--data", "data")
    assert (without.stdout.count("start"), "give --sealing-key" in without.stderr) == (1, True)
    assert (
        run("audit", "software", "--data", "data", "--sealing-key", "sealing.key").stdout.count("start") == 2
    )
    edit('data = "data"', 'data = "data"\nsealing_key = "sealing.key"')
    assert {of for of, _, _ in check()} == {"config"}


async def test_a_record_that_was_changed_with_its_hash_is_not_believed(site):
    async with serving():
        pass
    with (
        closing(sqlite3.connect("data/journal.db")) as database,
        database,
        closing(open_store("data")) as store,
    ):
        record = pb.Record.FromString(store.row("bj1", 1).record)
        record.input.start.software.code = "0" * 64
        leaf = leaf_hash(data := record.SerializeToString())
        change = "UPDATE records SET record = ?, leaf = ?, peak = ? WHERE tbl = 'bj1' AND sequence = 1"
        database.execute(change, [data, leaf, leaf])
    with pytest.raises(Damaged, match="not what was signed"):
        check()


async def test_it_says_when_it_cannot_tell(site):
    edit("defaults.rules", "defaults.engine = 1\ndefaults.rules")
    async with serving() as service:
        with pytest.raises(CutcardError, match="does not say what software"):
            check()
        edit("defaults.engine = 1\n", "")
        await service.reload(load_config(Path("cutcard.toml")))
        assert check() == set()
    run("key", "rotate", "--data", "data")
    with pytest.raises(CutcardError, match="restart"):
        check()


async def test_each_node_of_a_cluster_is_held_to_its_own_record(site, database):
    edit('data = "data"', f'data = "{database}"\nsigning_key = "signing.key"\nnode.name = "north"')
    async with serving():
        pass
    write(site / "cutcard/payouts.py", "BLACKJACK = 1.2\n")
    edit("north", "south")
    with pytest.raises(CutcardError, match="what software node south runs"):
        check()
    async with serving():
        assert check() == set()
        edit("south", "north")
        assert check() == {("code", "cutcard/payouts.py", "changed")}


async def test_the_units_command_passes_and_fails(site):
    [line] = re.findall(r"(?m)^ExecStart=\S+ (.*)", (DEPLOY / "systemd/cutcard-check.service").read_text())
    words = shlex.split(line.replace("/etc/cutcard", str(site.parent)))
    async with serving():
        passed = run(*words)
        write(site / os.fsdecode(b"lib/\xff\x1b.py"), "")
        failed = run(*words)
    assert (passed.exit_code, "OK: the code and the config are what node" in passed.stdout) == (0, True)
    assert (failed.exit_code, "FAILED: 1 difference" in failed.stdout, "\x1b" in failed.stdout) == (
        1,
        True,
        False,
    )


def test_the_real_install_lists_cutcards_files_and_its_libraries():
    parts = Install.running().parts
    assert {"python", "cutcard/table/table.py", "cutcard_drivers/port.py"} <= parts.keys()
    assert any(name.startswith("package grpcio-") for name in parts)
    assert not any("__pycache__" in name for name in parts)
