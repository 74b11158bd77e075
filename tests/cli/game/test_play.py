"""`cutcard play`."""

import json
import os
import pty
import subprocess
import sys

import pytest

from tests.cli.in_process import run_here

PLAY = [sys.executable, "-m", "cutcard", "play"]
WIN = {"bets": {"1": 1000}, "play": "Th 9d Kc 8s stand"}
ILLEGAL = WIN | {"play": "stand"}


def lines(*scripts):
    return "".join(f"{json.dumps(script)}\n" for script in scripts)


def run(*arguments, stdin=""):
    return run_here("play", *arguments, stdin=stdin)


def test_a_bad_line_fails_the_run_and_stops_no_other():
    done = run("-", stdin="nonsense\n\n" + lines(WIN))
    first, second = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, first["id"], first["status"]) == (1, "1", "refused")
    assert second == {"id": "3", "status": "settled", "net": {"1": 1000}, "irregularities": []}


@pytest.mark.parametrize(
    ("script", "status", "stderr"),
    [
        (ILLEGAL | {"expect": {"status": "refused"}}, 0, ""),
        (WIN | {"expect": {"net": {"1": 5}}}, 1, 'line 1: net is {"1": 1000}, and {"1": 5} was expected\n'),
    ],
)
def test_the_exit_status_follows_expect(script, status, stderr):
    done = run("-", stdin=lines(script))
    assert (done.returncode, done.stderr) == (status, stderr)


def test_an_empty_input_is_pointed_out():
    assert "no script" in run("-", stdin="\n").stderr


def test_a_missing_file(tmp_path):
    done = run(str(tmp_path / "none.jsonl"))
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("error: cannot read")


def test_a_terminal_gets_a_table_in_which_an_id_stays_text(tmp_path):
    path = tmp_path / "rounds.jsonl"
    path.write_text(lines(WIN | {"id": "\x1b[2Jmine"}))
    screen, terminal = pty.openpty()
    try:
        subprocess.run([*PLAY, str(path)], stdout=terminal, check=True)
        shown = b""
        while b"dealer: 9d 8s (17)" not in shown:
            shown += os.read(screen, 4096)
    finally:
        os.close(screen)
        os.close(terminal)
    assert b"1: +1000" in shown and rb"\x1b[2Jmine" in shown and b"\x1b[2J" not in shown
