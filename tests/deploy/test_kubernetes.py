"""The manifests fit Kubernetes' schemas and one another, and real nodes run on their config."""

import asyncio
import os
import re
import tomllib
import urllib.error
import urllib.request
from contextlib import ExitStack, closing

import grpc
import pytest
import yaml

from cutcard.accounts.opening import open_accounts
from cutcard.api.access.tokens import new_token
from cutcard.sim.authority import Authority
from cutcard.sim.process import ServeProcess
from tests.deploy.tools import DEPLOY, run
from tests.rig import Remote, free_port, until

HOME = DEPLOY / "kubernetes"
FILES = [HOME / name for name in yaml.safe_load((HOME / "kustomization.yaml").read_text())["resources"]]
OBJECTS = {
    (found["kind"], found["metadata"]["name"]): found
    for file in FILES
    for found in yaml.safe_load_all(file.read_text())
}
NODES = OBJECTS["StatefulSet", "cutcard"]["spec"]
POD = NODES["template"]["spec"]
(CONTAINER,) = POD["containers"]
CONFIG = (HOME / "cutcard.toml").read_text()


@pytest.mark.parametrize("version", [(), ("--kubernetes-version", "1.30")], ids=["newest", "oldest"])
def test_the_manifests_fit_the_schemas(version):
    output = run("kubernetes-validate", "--strict", *version, *FILES)
    assert output.count(" passed for resource ") == len(OBJECTS)


def test_the_manifests_agree_with_the_config_and_the_image():
    config = tomllib.loads(CONFIG)
    ports = {port["name"]: f"0.0.0.0:{port['containerPort']}" for port in CONTAINER["ports"]}
    assert ports == {"grpc": config["listen"], "console": config["http"], "metrics": config["metrics"]}
    assert set(re.findall(r"\$\{(\w+)\}", CONFIG)) == {variable["name"] for variable in CONTAINER["env"]}
    user = POD["securityContext"]
    assert f"\nUSER {user['runAsUser']}:{user['fsGroup']}\n" in (DEPLOY / "Dockerfile").read_text()
    for name in (f"cutcard-{number}" for number in range(NODES["replicas"])):
        assert OBJECTS["Service", name]["spec"]["selector"] == {"statefulset.kubernetes.io/pod-name": name}


def test_a_rolling_restart_pauses_by_means_that_parallel_pods_honour():
    pause_s = CONTAINER["lifecycle"]["preStop"]["sleep"]["seconds"]
    assert (NODES["podManagementPolicy"], NODES.get("minReadySeconds")) == ("Parallel", None)
    assert 15 <= pause_s <= POD["terminationGracePeriodSeconds"] - 20
    # A pod that is stopping is not ready, and the other nodes must still reach its tables.
    for number in range(NODES["replicas"]):
        assert OBJECTS["Service", f"cutcard-{number}"]["spec"]["publishNotReadyAddresses"]


def probe(node, kind):
    try:
        url = f"http://{node.metrics_address}{CONTAINER[f'{kind}Probe']['httpGet']['path']}"
        urllib.request.urlopen(url).close()
    except urllib.error.HTTPError as error:
        error.close()
        return False
    return True


async def test_nodes_reach_each_other_and_only_readiness_follows_the_database(tmp_path, postgres, database):
    authority = Authority(tmp_path)
    cert, key = authority.issue("node")
    for name, target in {"tls.crt": cert, "tls.key": key, "ca.crt": authority.path}.items():
        (tmp_path / name).symlink_to(target)
    with ExitStack() as stack:
        nodes = []
        for name in ("cutcard-0", "cutcard-1"):
            address = f"127.0.0.1:{free_port()}"
            config = re.sub(r'[^"]*:50051', address, CONFIG).replace('"/secrets/', '"')
            config = re.sub(r"0\.0\.0\.0:\d+", "127.0.0.1:0", config)
            env = os.environ | {"DATABASE_URL": database, "POD_NAME": name}
            nodes.append(stack.enter_context(ServeProcess(config, tmp_path, name, env)))
        await asyncio.gather(*(node.start() for node in nodes))
        secret, token = new_token("pit", "supervisor", [])
        with closing(open_accounts(database)) as accounts:
            accounts.add_token(token)

        async def owner_told_by(node):
            credentials = grpc.ssl_channel_credentials(authority.path.read_bytes())
            async with Remote(node.address, secret, credentials) as remote:
                try:
                    return (await remote.state()).node
                except grpc.aio.AioRpcError:
                    return None

        async def agreed():
            owners = {await owner_told_by(node) for node in nodes}
            return owners in ({"cutcard-0"}, {"cutcard-1"})

        await until(agreed, "both nodes to answer for one table")

        postgres.stop()
        try:
            await until(lambda: not any(probe(node, "readiness") for node in nodes), "readiness to fail")
            assert all(probe(node, kind) for node in nodes for kind in ("liveness", "startup"))
        finally:
            postgres.start()
        await until(lambda: all(probe(node, "readiness") for node in nodes), "readiness to return")
