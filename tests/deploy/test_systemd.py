"""systemd accepts the units, and their command lines work."""

import asyncio
import os
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import datetime, timedelta
from itertools import pairwise
from pathlib import Path

import pytest

from cutcard.accounts.opening import open_accounts
from cutcard.api.access.tokens import new_token
from cutcard.journal import sealing_setup
from cutcard.sim.authority import Authority
from cutcard.sim.direct.history import Play, Scribe, open_history, write_history
from cutcard.sim.process import ServeProcess
from cutcard_drivers.emulator import EmulatedReader
from tests.cli.in_process import run_here
from tests.deploy.confinement import UNIT_FILTER, confined
from tests.deploy.tools import DEPLOY, ROOT, run
from tests.rig import scrape, until

UNITS = ("cutcard.service", "cutcard-agent@.service", "cutcard-check.service", "cutcard-verify.service")
# Of 100. An unconfined service has 96.
MAX_EXPOSURE = 20


def installed(unit):
    text = (DEPLOY / "systemd" / unit).read_text()
    return text.replace("/opt/cutcard/bin", str(Path(sys.executable).parent))


def commands(unit, key):
    return re.findall(rf"(?m)^{key}=(.*)", installed(unit).replace("\\\n", ""))


@pytest.mark.parametrize("unit", UNITS)
def test_systemd_finds_no_fault_and_little_exposure(unit, tmp_path):
    file = tmp_path / unit
    # kill is in a package that a small system may lack.
    file.write_text(installed(unit).replace("/bin/kill", "/bin/true"))
    file.chmod(0o644)
    output = run("systemd-analyze", "verify", "--recursive-errors=no", file)
    # An unknown key or a bad value is only a warning.
    assert "cutcard" not in output
    run("systemd-analyze", "security", "--offline=true", f"--threshold={MAX_EXPOSURE}", file)


@pytest.mark.parametrize(("job", "max_hours"), [("cutcard-check", 22), ("cutcard-verify", 25)])
def test_a_timer_is_sound_and_leaves_no_day_unchecked(job, max_hours, tmp_path):
    for unit in (f"{job}.service", f"{job}.timer"):
        (tmp_path / unit).write_text(installed(unit))
        (tmp_path / unit).chmod(0o644)
    assert "cutcard" not in run("systemd-analyze", "verify", "--recursive-errors=no", tmp_path / unit)
    [calendar] = commands(unit, "OnCalendar")
    listed = run("systemd-analyze", "calendar", "--iterations=4", calendar)
    times = sorted({*map(datetime.fromisoformat, re.findall(r"\d{4}-\d\d-\d\d [\d:]{8}", listed))})
    assert len(times) >= 4
    assert max(later - time for time, later in pairwise(times)) <= timedelta(hours=max_hours)


def test_the_nightly_job_checks_what_is_new_and_fails_on_a_changed_record(tmp_path):
    def local(text):
        return re.sub("%S|/var/lib|/etc/cutcard", str(tmp_path), text)

    def play(rounds):
        with open_history(data, sealing_key=tmp_path / "sealing.key") as (store, signer):
            Scribe(store, signer, "bj1", Play()).play(rounds)

    def night():
        [line] = commands("cutcard-verify.service", "ExecStart")
        return subprocess.run(local(line), shell=True, env=env, capture_output=True, text=True)

    settings = dict(re.findall(r"(?m)^(\w+)=(.*)", local(installed("verify.env"))))
    env = confined(tmp_path, commands("cutcard-verify.service", "SystemCallFilter")) | settings
    data, saved = settings["DATA"], tmp_path / "cutcard-verify/verified.txt"
    sealing_setup.create(tmp_path / "sealing.key")
    play(3)
    (tmp_path / "studio.pub").write_text(run_here("key", "show", "--data", data).stdout)
    manual = (ROOT / "docs/audit.md").read_text().replace("\\\n", "")
    [first] = re.findall(r"(?m)^cutcard (audit verify .*cutcard-verify/.*)", manual)
    assert run_here(*local(first).split()).returncode == 0

    play(2)
    before, passed = saved.read_text(), night()
    assert (passed.returncode, "check out for 2 rounds" in passed.stdout) == (0, True), passed
    assert saved.read_text() != before

    play(1)
    with closing(sqlite3.connect(f"{data}/journal.db")) as journal, journal:
        [(last,)] = journal.execute("SELECT max(sequence) FROM records")
        journal.execute("UPDATE records SET record = substr(record, 2) WHERE sequence = ?", [last - 1])
    before, failed = saved.read_text(), night()
    assert (failed.returncode, f"FAILED: table bj1, record {last - 1}:" in failed.stdout) == (1, True), failed
    assert saved.read_text() == before


@pytest.mark.parametrize("may_give_way", [True, False])
def test_a_report_is_made_whether_or_not_the_filter_lets_it_give_way(may_give_way, tmp_path):
    write_history(data := str(tmp_path / "data"), 1)
    env = confined(tmp_path, UNIT_FILTER if may_give_way else [*UNIT_FILTER, "~setpriority"])
    script = f"""if True:
        import asyncio, os
        from functools import partial
        from cutcard.audit.reports.process import report_apart
        from cutcard.audit.reports.report import RoundQuery, latest
        print(asyncio.run(report_apart({data!r}, partial(latest, query=RoundQuery(), max_rounds=5))).rounds)
        os.nice(1)
    """
    ended = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, text=True)
    assert (ended.stdout, "PermissionError" in ended.stderr) == ("1\n", not may_give_way)


async def test_the_agent_connects_and_a_reload_checks_the_file_first(tmp_path):
    authority = Authority(tmp_path)
    authority.issue("server")
    secret, token = new_token("agent-bj1", "agent", ["bj1"])
    with closing(open_accounts(str(tmp_path / "data"))) as accounts:
        accounts.add_token(token)
    (tmp_path / "token").write_text(secret)
    sealing_setup.create(tmp_path / "sealing.key")
    config = """
        data = "data"
        listen = "127.0.0.1:0"
        metrics = "127.0.0.1:0"
        http = "off"
        security = { tokens = true, cert = "server.pem", key = "server.key" }
        tables.bj1.reader.agent = true
    """
    with ServeProcess(config, tmp_path, "cutcard") as service, EmulatedReader("beetek") as reader:
        await service.start()
        env = os.environ | dict(re.findall(r"(?m)^(\w+)=(.*)", (DEPLOY / "systemd/agent.env").read_text()))
        env |= {"PORT": reader.address, "CUTCARD_SERVER": service.address, "OPTIONS": "--baud 9600"}
        env["MAINPID"] = str(service.process.pid)

        def local(line):
            return (
                re.sub("%S|%d|/etc/cutcard", str(tmp_path), line)
                .replace("%i", "bj1")
                .replace("/bin/kill", "kill")
            )

        async def shows(name):
            return (await asyncio.to_thread(scrape, service.metrics_address)).get(name)

        def reload():
            script = " && ".join(map(local, commands("cutcard.service", "ExecReload")))
            return subprocess.run(script, shell=True, env=env, capture_output=True).returncode

        (line,) = commands("cutcard-agent@.service", "ExecStart")
        with subprocess.Popen(f"exec {local(line)}", shell=True, env=env) as agent:
            try:
                await until(lambda: shows("cutcard_reader_up{table=bj1}"), "the agent")
            finally:
                agent.terminate()
        assert agent.returncode == 0

        service.config.write_text(config + "tables.bj2.reader.agent = 7")
        assert reload() == 2
        service.config.write_text(config + "tables.bj2.reader.agent = true")
        assert reload() == 0
        await until(lambda: shows("cutcard_table_open{table=bj2}"), "the new table")
