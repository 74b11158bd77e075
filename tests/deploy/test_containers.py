"""The image's recipe and the compose files, as far as they can be checked without Docker."""

import json
import re
import subprocess
from pathlib import Path

import pytest
import yaml

from cutcard import __version__
from tests.deploy.tools import DEPLOY, ROOT, tool

DOCKERFILE = (DEPLOY / "Dockerfile").read_text()


@pytest.fixture(scope="module", params=["compose.yaml", "cluster.yaml"])
def services(request):
    command = [
        tool("docker-compose"),
        "--file",
        DEPLOY / "compose" / request.param,
        "config",
        "--format=json",
    ]
    return json.loads(subprocess.check_output(command))["services"]


def mounted(service, path):
    """The file of this repository that the container sees at that path."""
    (volume,) = (each for each in service["volumes"] if Path(path).is_relative_to(each["target"]))
    return Path(volume["source"], Path(path).relative_to(volume["target"]))


def test_ports_are_on_loopback_and_images_are_pinned(services):
    ports = [port for service in services.values() for port in service.get("ports", ())]
    assert {port["host_ip"] for port in ports} == {"127.0.0.1"}
    assert len({port["published"] for port in ports}) == len(ports)
    for service in services.values():
        assert re.fullmatch(r"[\w/-]+:v?\d+\.\d+\S*", service["image"])
        if build := service.get("build"):
            assert Path(build["context"], build["dockerfile"]).samefile(DEPLOY / "Dockerfile")


def test_prometheus_and_grafana_find_their_files_and_every_node(services):
    for service in services.values():
        for volume in service["volumes"]:
            assert volume["type"] == "volume" or (Path(volume["source"]).exists() and volume["read_only"])

    prometheus, grafana = services["prometheus"], services["grafana"]
    config = yaml.safe_load(mounted(prometheus, "/etc/prometheus/prometheus.yml").read_text())
    assert all(mounted(prometheus, f"/etc/prometheus/{file}").is_file() for file in config["rule_files"])
    nodes = [f"{name}:9464" for name, service in services.items() if "build" in service]
    assert config["scrape_configs"][0]["static_configs"][0]["targets"] == nodes

    providers = mounted(grafana, "/etc/grafana/provisioning/dashboards/cutcard.yml")
    (provider,) = yaml.safe_load(providers.read_text())["providers"]
    assert mounted(grafana, provider["options"]["path"]).samefile(DEPLOY / "grafana/dashboards")
    assert mounted(grafana, grafana["environment"]["GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH"]).is_file()


def test_the_build_is_given_just_what_it_copies():
    copied = {
        name for line in re.findall(r"(?m)^COPY (?!--from)(.*)", DOCKERFILE) for name in line.split()[:-1]
    }
    assert copied == set(re.findall(r"(?m)^!(.*)", (ROOT / ".dockerignore").read_text()))
    assert all((ROOT / name).exists() for name in copied)


def test_the_image_is_tagged_with_this_version_everywhere():
    files = [DEPLOY / "Dockerfile", *DEPLOY.rglob("*.yaml"), ROOT / "docs/deployment.md"]
    text = "".join(file.read_text() for file in files)
    assert set(re.findall(r"(?:cutcard[\w-]*:|newTag: )(\d+\.\d+\.\d+)", text)) == {__version__}
