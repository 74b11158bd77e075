"""The benchmark runs and counts what it did. How fast it went is no concern of a test."""

import json
import subprocess
import sys


def test_a_tiny_run_reports_each_figure_beside_its_floor(tmp_path):
    command = [sys.executable, "-m", "cutcard", "bench", "quiet", "throughput", "studio", "verify"]
    options = ["--seconds", "2", "--tables", "20", "--rounds", "2", "--json"]
    run = subprocess.run([*command, *options], cwd=tmp_path, capture_output=True, text=True, check=True)
    found = json.loads(run.stdout)
    quiet, floors = found["quiet"], found["floors"]
    assert min(*floors.values(), quiet["floor_ms"], quiet["times_the_floor"]) > 0
    assert quiet["cards"] >= 20
    assert found["throughput"]["inputs_per_second"] > 0
    assert [(step["tables"], step["cards"] > 1) for step in found["studio"]] == [(20, True)]
    assert (found["verify"]["rounds"], found["verify"]["peer_events_per_second"] > 0) == (8, True)
    shapes = [found["verify"][f"{shape}times_the_peer"] for shape in ("", "one_table_")]
    assert (found["verify"]["one_table_rounds"], found["verify"]["met"]) == (8, min(shapes) >= 1.5)
    assert list(tmp_path.iterdir()) == []


def test_a_small_crowd_is_paid_exactly_once_through_a_real_kill(tmp_path):
    command = [sys.executable, "-m", "cutcard", "bench", "crowd_killed", "--players", "300", "--seconds", "1"]
    run = subprocess.run([*command, "--json"], cwd=tmp_path, capture_output=True, text=True, check=True)
    found = json.loads(run.stdout)["crowd_killed"]
    assert (found["results_at_each_kill"][-1], found["met"]) == (300, True)
    assert found["wrong_balances"] == {"value": 0, "target": "at most 0", "met": True}
