import asyncio
import os
import pty
import re
import signal
import socket
import subprocess
import sys
from contextlib import aclosing, closing, suppress

import pytest
from click.testing import CliRunner

from cutcard.cli.simulation.demo import command as demo_command
from cutcard.client import Client
from cutcard.journal.opening import open_store
from tests.cli.in_process import run_here

ANY_PORTS = ("--listen", "127.0.0.1:0", "--metrics", "127.0.0.1:0", "--http", "127.0.0.1:0")


def cutcard(*arguments, **options):
    command = [sys.executable, "-m", "cutcard", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, **options)


def demo(*arguments, **options):
    done = cutcard("demo", "--fast", *ANY_PORTS, *arguments, **options)
    assert done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr
    return done.stdout


def results(output, table):
    return re.findall(rf"^{table}  Round \S+: (.*)$", output, re.MULTILINE)


def row(output, name):
    return re.search(rf"^{name} +(.*)$", output, re.MULTILINE)[1]


def cents(text):
    return [int(re.sub("[,.]", "", amount)) for amount in re.findall(r"([-+]?[\d,]+\.\d\d) EUR", text)]


def test_a_seed_gives_the_same_rounds_on_any_reader_and_the_summary_adds_up(tmp_path):
    first = demo("--rounds", 4, "--tables", 2, "--seed", 7, env=os.environ | {"TMPDIR": str(tmp_path)})
    again = demo("--rounds", 4, "--seed", 7, "--reader", "angel")
    assert len(results(first, "bj1")) == len(results(first, "bj2")) == 4
    assert results(first, "bj1") == results(again, "bj1") != results(first, "bj2")
    nets = cents(" ".join(results(first, "bj1") + results(first, "bj2")))
    assert cents(row(first, "House")) == [-sum(nets)]
    assert row(first, "Rounds").startswith("8 (8 settled, 0 void)")
    assert row(first, "Slips") == "0"
    assert "exactly" in row(first, "Wallet")
    assert row(first, "Console").startswith("http://127.0.0.1:")
    assert not list(tmp_path.iterdir())


async def first_card(address):
    async with Client(address) as client, aclosing(client.updates("bj1", 0)) as updates:
        async for update in updates:
            if any(event.card_dealt.seat for event in update.events):
                return


def test_a_second_run_clears_up_after_a_killed_one_and_carries_on(tmp_path):
    data = tmp_path / "data"
    command = [sys.executable, "-m", "cutcard", "demo", "--seed", "3", "--data", data, *ANY_PORTS]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as first:
        try:
            address = next(line.split()[1] for line in first.stdout if line.startswith("API"))
            asyncio.run(first_card(address))
        finally:
            first.kill()
    output = demo("--rounds", 2, "--seed", 3, "--data", data)
    assert "bj1: the supervisor voided a round" in output
    assert len(results(output, "bj1")) == 2
    assert row(output, "Slips") == "0"
    assert "exactly" in row(output, "Wallet")
    assert run_here("audit", "replay", "--data", data).returncode == 0
    assert [file.name for file in data.iterdir() if file.stat().st_mode & 0o077] == []


def test_a_live_store_is_refused_and_left_alone(tmp_path):
    with closing(open_store(str(tmp_path), write=True, simulated=False)):
        pass
    before = sorted(tmp_path.iterdir())
    done = cutcard("demo", "--rounds", 1, "--fast", "--data", tmp_path, *ANY_PORTS)
    assert done.returncode == 2
    assert "live" in done.stderr
    assert sorted(tmp_path.iterdir()) == before


def test_a_busy_port_that_was_asked_for_is_an_error():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        done = cutcard("demo", "--rounds", 1, "--fast", *ANY_PORTS, "--http", address)
    assert done.returncode == 2
    assert address in done.stderr
    assert "Traceback" not in done.stderr


def test_a_terminal_gets_the_felt_and_ctrl_c_the_summary():
    master, slave = pty.openpty()
    env = os.environ | {"TERM": "xterm", "COLUMNS": "100", "LINES": "30", "PYTHONUTF8": "1"}
    command = [sys.executable, "-m", "cutcard", "demo", "--fast", *ANY_PORTS]
    with subprocess.Popen(command, stdout=slave, stderr=slave, env=env) as running:
        os.close(slave)
        shown = b""
        try:
            # Frames are drawn by the clock, so any one of them may show an empty felt.
            while not (re.search(b"Rounds [1-9]", shown) and re.search("♠|♥|♦|♣".encode(), shown)):
                shown += os.read(master, 65536)
            running.send_signal(signal.SIGINT)
            with suppress(OSError):
                while more := os.read(master, 65536):
                    shown += more
            assert running.wait() == 0
        finally:
            running.kill()
            os.close(master)
    text = shown.decode()
    assert "Blackjack 1" in text
    assert "Staked" in text
    assert "Traceback" not in text


@pytest.mark.parametrize(
    ("flag", "value", "complaint"),
    [
        ("--slips", "nan", "0 to 1"),
        ("--reader", "abacus", "beetek"),
        ("--listen", "off", "HOST:PORT"),
        ("--http", "0.0.0.0:0", "add --insecure"),
        ("--data", "postgresql://db", "directory"),
    ],
)
def test_a_bad_flag_is_named(flag, value, complaint):
    result = CliRunner().invoke(demo_command, [flag, value])
    assert result.exit_code
    assert complaint in result.output + str(result.exception)
