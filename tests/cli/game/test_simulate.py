"""`cutcard simulate`."""

import contextlib
import json
import os
import pty
import signal
import subprocess
import sys

import pytest
from click.testing import CliRunner

from cutcard.cli.game.simulate import command


def run(*arguments):
    return CliRunner().invoke(command, arguments, catch_exceptions=False)


def test_the_seed_that_it_prints_gives_the_same_figures_again():
    arguments = ("live", "--set", "insurance=false", "--rounds", "200", "--cut-card")
    first = json.loads(run(*arguments, "--json").stdout)
    assert (first["rounds"], first["rules"]["insurance"]) == (200, False)
    assert 3 <= first["shoes"] <= 5
    assert first["rounds_per_second"] > 0
    text = run(*arguments, "--seed", str(first["seed"])).stdout
    again = dict(line.split()[:2] for line in text.splitlines())
    for name in ("house_edge_percent", "standard_error_percent"):
        assert again[name + ":"] == f"{first[name]:.3f}"


@pytest.mark.parametrize("rounds", ["0", "-5", "many", str(10**11)])
def test_a_bad_number_of_rounds_is_refused(rounds):
    result = run("live", "--rounds", rounds)
    assert result.exit_code == 2
    assert "--rounds" in result.stderr


@pytest.mark.parametrize("ctrl_c", [True, False], ids=["ctrl_c", "killed"])
def test_it_shows_progress_and_leaves_no_worker_behind_when_stopped(ctrl_c):
    screen, terminal = pty.openpty()
    process = subprocess.Popen(
        [sys.executable, "-m", "cutcard", "simulate", "live", "--rounds", "100000"],
        stdout=subprocess.PIPE,
        stderr=terminal,
        env={**os.environ, "TERM": "xterm"},
        start_new_session=True,
        # A test run started in the background ignores Ctrl-C, and would pass that on.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    os.close(terminal)
    shown = b""
    try:
        while b"2%" not in shown:
            shown += os.read(screen, 4096)
        if ctrl_c:
            os.killpg(process.pid, signal.SIGINT)
        else:
            process.kill()
        # The terminal closes only when the last process that holds it has ended.
        with contextlib.suppress(OSError):
            while more := os.read(screen, 4096):
                shown += more
        assert process.communicate()[0] == b""
    finally:
        os.close(screen)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    assert b"Playing 100,000 rounds" in shown
    assert b"Traceback" not in shown
    assert process.returncode == (1 if ctrl_c else -signal.SIGKILL)


def test_a_free_bet_game_with_a_side_bet_measures_each_apart():
    arguments = ["free_bet", "--rounds", "1500", "--seed", "1", "--side-bet", "royal_match", "--json"]
    result = json.loads(CliRunner().invoke(command, arguments).stdout)
    side = result["side_bets"]["royal_match"]
    assert side["exact_return_percent"] == 93.5403
    assert abs(side["return_percent"] - 93.5403) < 3 * side["standard_error_percent"]
    assert abs(result["house_edge_percent"] - 1.55) < 3 * result["standard_error_percent"]
