"""Prometheus accepts the rules, and each alert fires, stays quiet and has a runbook entry."""

import re

import pytest
import yaml

from tests.deploy.tools import DEPLOY, ROOT, rules, run

CASES = DEPLOY / "prometheus" / "alerts.test.yml"
ALERTS = {rule["alert"]: rule for rule in rules("alerts.yml")}


@pytest.mark.parametrize("file", sorted(DEPLOY.rglob("prometheus*.yml")), ids=lambda file: file.name)
def test_promtool_accepts_the_config_and_its_rules(file, tmp_path):
    if file.parent.name == "compose":
        (tmp_path / "cutcard").symlink_to(DEPLOY / "prometheus")
        (tmp_path / file.name).write_text(file.read_text())
        file = tmp_path / file.name
    output = run("promtool", "check", "config", "--lint-fatal", file)
    assert f"{len(ALERTS)} rules found" in output
    assert f"{len(rules('recording.yml'))} rules found" in output


def test_the_alerts_behave_as_their_cases_say():
    assert "SUCCESS" in run("promtool", "test", "rules", CASES)


def test_each_alert_has_a_case_that_fires_and_one_that_does_not():
    checks = [
        check for case in yaml.safe_load(CASES.read_text())["tests"] for check in case["alert_rule_test"]
    ]
    seen = {(check["alertname"], bool(check["exp_alerts"])) for check in checks}
    assert seen == {(name, fires) for name in ALERTS for fires in (True, False)}


def test_each_alert_links_to_its_runbook_entry():
    entries = re.findall(r"(?m)^### (\w+)\n\n(\w+)\.", (ROOT / "docs/monitoring.md").read_text())
    assert dict(entries) == {name: rule["labels"]["severity"].title() for name, rule in ALERTS.items()}
    for name, rule in ALERTS.items():
        assert rule["annotations"]["runbook_url"] == f"docs/monitoring.md#{name.lower()}"
