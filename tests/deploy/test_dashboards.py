"""A real Prometheus, with the rules loaded, scrapes the demo and answers every query of the dashboards."""

import json
import math
import re
import subprocess
import sys
import time
import urllib.error
import urllib.parse
import urllib.request
from contextlib import ExitStack

import yaml
from prometheus_client.parser import text_string_to_metric_families

from tests.deploy.tools import DEPLOY, ROOT, rules, run, tool
from tests.rig import PATIENCE_S, free_port

DASHBOARDS = [json.loads(file.read_text()) for file in sorted(DEPLOY.glob("grafana/dashboards/*.json"))]
QUERIES = [
    target["expr"] for board in DASHBOARDS for panel in board["panels"] for target in panel.get("targets", ())
]
# What Grafana would put in.
VARIABLES = {
    "job": "cutcard",
    "table": ".*",
    "instance": ".*",
    "operator": ".*",
    "__rate_interval": "1m",
    "__range": "1h",
}
DOCUMENTED = {
    name: (kind, set(re.findall(r"\w+", labels)))
    for name, kind, labels in re.findall(
        r"(?m)^\| `(cutcard_\w+)` \| (\w+) \|([^|]*)\|", (ROOT / "docs/monitoring.md").read_text()
    )
}


def wait_until_none(problems):
    deadline_s = time.monotonic() + PATIENCE_S
    while (left := problems()) and time.monotonic() < deadline_s:
        time.sleep(0.25)
    assert not left


def fetch(address, path, **parameters):
    with urllib.request.urlopen(f"http://{address}{path}?{urllib.parse.urlencode(parameters)}") as response:
        return response.read().decode()


def start(stack, log, *command):
    process = subprocess.Popen(command, stdout=stack.enter_context(log.open("w")), stderr=subprocess.STDOUT)
    stack.callback(process.wait)
    stack.callback(process.terminate)


def start_demo(stack, directory):
    """With the compose file's own flags, but on loopback and at full speed. Gives its metrics address."""
    flags = yaml.safe_load((DEPLOY / "compose/compose.yaml").read_text())["services"]["cutcard"]["command"]
    flags = [re.sub(r"0\.0\.0\.0:\d+", "127.0.0.1:0", flag) for flag in flags]
    log = directory / "demo.log"
    ours = ("--fast", "--tables=2", "--rounds=5000", f"--data={directory}/data")
    start(stack, log, sys.executable, "-m", "cutcard", *flags, *ours)
    wait_until_none(lambda: "/metrics" not in log.read_text() and f"no address in {log.read_text()!r}")
    return re.search(r"http://(\S+)/metrics", log.read_text())[1]


def start_prometheus(stack, directory, target):
    """With the shipped config and rules, but at a quicker beat. Gives its address."""
    config = yaml.safe_load((DEPLOY / "prometheus/prometheus.yml").read_text())
    config["global"] = {"scrape_interval": "1s", "evaluation_interval": "1s"}
    config["scrape_configs"][0]["static_configs"][0]["targets"] = [target]
    (directory / "prometheus.yml").write_text(yaml.safe_dump(config))
    for name in config["rule_files"]:
        (directory / name).write_text(
            re.sub(r" +interval: .*\n", "", (DEPLOY / "prometheus" / name).read_text())
        )
    address, log = f"127.0.0.1:{free_port()}", directory / "prometheus.log"
    flags = (f"--config.file={directory}/prometheus.yml", f"--storage.tsdb.path={directory}/tsdb")
    start(stack, log, tool("prometheus"), *flags, f"--web.listen-address={address}")
    wait_until_none(lambda: "ready to receive" not in log.read_text() and f"not ready: {log.read_text()}")
    return address


def filled_in(query):
    return re.sub(r"\$(\w+)", lambda match: VARIABLES[match[1]], query)


def has_data(prometheus, query):
    try:
        series = json.loads(fetch(prometheus, "/api/v1/query", query=filled_in(query)))["data"]["result"]
    except urllib.error.HTTPError as error:
        raise AssertionError(f"{query}: {error.read().decode()}") from None
    return any(math.isfinite(float(each["value"][1])) for each in series)


def variable_queries():
    for variable in (variable for board in DASHBOARDS for variable in board["templating"]["list"]):
        if variable["type"] == "query":
            series, label = re.fullmatch(r"label_values\((.+), (\w+)\)", variable["query"]).groups()
            # Series with no such label would make a group with no labels, which vector(0) removes.
            yield f"count by ({label}) ({series}) unless vector(0)"


def check_exposition(text):
    """It is clean, and holds just what docs/monitoring.md lists."""
    assert run("promtool", "check", "metrics", input=text) == ""
    found = {
        family.name + "_total" * (family.type == "counter"): family
        for family in text_string_to_metric_families(text)
        if family.name.startswith("cutcard_")
    }
    assert {name: family.type for name, family in found.items()} == {
        name: kind for name, (kind, _) in DOCUMENTED.items()
    }
    for name, family in found.items():
        for sample in family.samples:
            # The gateways that no operator names have series with no such label.
            labels = DOCUMENTED[name][1]
            assert set(sample.labels) - {"le"} in (labels, labels - {"operator"}), name


def test_prometheus_scrapes_the_demo_and_every_query_has_data(tmp_path):
    tool("prometheus")
    with ExitStack() as stack:
        demo = start_demo(stack, tmp_path)
        prometheus = start_prometheus(stack, tmp_path, demo)
        waiting = [*QUERIES, *variable_queries()]

        def empty():
            while waiting and has_data(prometheus, waiting[-1]):
                waiting.pop()
            return waiting[-1:]

        def unhealthy():
            groups = json.loads(fetch(prometheus, "/api/v1/rules"))["data"]["groups"]
            assert sum(len(group["rules"]) for group in groups) == len(
                rules("alerts.yml") + rules("recording.yml")
            )
            return [rule for group in groups for rule in group["rules"] if rule["health"] != "ok"]

        wait_until_none(empty)
        wait_until_none(unhealthy)
        assert not has_data(prometheus, 'ALERTS{alertstate="firing", severity="critical"}')
        check_exposition(fetch(demo, "/metrics"))


def test_rules_and_dashboards_name_only_series_that_exist():
    """A misspelt name is no error to Prometheus, and `or` or `unless` would hide it from a query."""
    known = {rule["record"] for rule in rules("recording.yml")} | DOCUMENTED.keys()
    histograms = [name for name, (kind, _) in DOCUMENTED.items() if kind == "histogram"]
    known |= {f"{name}_{part}" for name in histograms for part in ("bucket", "count", "sum")}
    expressions = [*QUERIES, *(rule["expr"] for rule in rules("recording.yml") + rules("alerts.yml"))]
    assert set(re.findall(r"[\w:]*cutcard_[\w:]+", " ".join(expressions))) <= known


def test_the_panels_fit_the_grid_and_do_not_overlap():
    assert [board["uid"] for board in DASHBOARDS] == ["cutcard-floor", "cutcard-operators", "cutcard-service"]
    for board in DASHBOARDS:
        places = [panel["gridPos"] for panel in board["panels"]]
        cells = [(p["x"] + x, p["y"] + y) for p in places for x in range(p["w"]) for y in range(p["h"])]
        assert len(set(cells)) == len(cells)
        assert max(x for x, _ in cells) == 23
        assert len({panel["id"] for panel in board["panels"]}) == len(places)


def test_a_table_is_shown_in_its_worst_state(tmp_path):
    (panel,) = (panel for panel in DASHBOARDS[0]["panels"] if panel["title"] == "Tables")
    mapping = panel["fieldConfig"]["overrides"][0]["properties"][0]["value"][0]["options"]
    numbers = {shown["text"]: int(number) for number, shown in mapping.items()}
    metrics = ("table_halted", "reader_up", "table_open", "round_progress_timestamp_seconds")
    tables = {
        "HALTED": (1, 0, 1, 1),
        "READER DOWN": (0, 0, 1, 1),
        "STALLED": (0, 1, 1, 1),
        "open": (0, 1, 1, 170),
        "paused or closed": (0, 0, 0, 0),
    }
    series = [
        {"series": f'cutcard_{metric}{{job="cutcard", table="{table}"}}', "values": f"{value}x3"}
        for table, values in tables.items()
        for metric, value in zip(metrics, values, strict=True)
    ]
    check = {
        "expr": filled_in(panel["targets"][0]["expr"]),
        "eval_time": "3m",
        "exp_samples": [{"labels": f'{{table="{table}"}}', "value": numbers[table]} for table in tables],
    }
    case = {"tests": [{"interval": "1m", "input_series": series, "promql_expr_test": [check]}]}
    (tmp_path / "case.yml").write_text(yaml.safe_dump(case))
    assert "SUCCESS" in run("promtool", "test", "rules", tmp_path / "case.yml")
