"""Runs the `cutcard` command line in a studio's folder."""

import asyncio
import json
import os
import re
import subprocess
import sys
import time
import urllib.request
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

from tests.releases.partners import Relay, Witness, listening

PATIENCE_S = 60
CUTCARD = [sys.executable, "-m", "cutcard"]
# For each wallet, by its protocol: its books, its key, and what the config calls its address.
WALLETS = {
    "hub88": ("wallet.db", "wallet.key", "CUTCARD_TEST_WALLET"),
    "betwin": ("south.db", "wallet.secret", "CUTCARD_TEST_SOUTH"),
}
# A new interpreter for each of a hundred command lines would take most of a minute.
_IN_ONE_PROCESS = """
import contextlib, io, json, runpy, sys
results = []
for arguments in json.load(sys.stdin):
    sys.argv, status = ["cutcard", *arguments], 0
    with contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True)) as out:
        try:
            runpy.run_module("cutcard", run_name="__main__")
        except SystemExit as stop:
            status = stop.code or 0
    results.append([status, out.buffer.getvalue().decode()])
json.dump(results, sys.stdout)
"""


class Folder:
    """It holds a config and the files that go with it. `data` is its store, as `--data` takes it."""

    def __init__(self, path, data):
        self.path, self.data = path, data

    def has(self, name):
        return (self.path / name).exists()

    def token(self, name):
        return (self.path / f"{name}.token").read_text().strip()

    @property
    def protocols(self):
        return [protocol for protocol, (_, key, _) in WALLETS.items() if self.has(key)]

    @property
    def unsealing(self):
        return "--sealing-key=store.key" * self.has("store.key")

    def run_each(self, lines, server=""):
        """The exit status and the output of each command line, with `STORE` and `SERVER` filled in."""
        words = {"STORE": self.data, "SERVER": server}
        listed = [[words.get(word, word) for word in line.split()] for line in lines]
        command = [sys.executable, "-c", _IN_ONE_PROCESS]
        return json.loads(subprocess.check_output(command, cwd=self.path, input=json.dumps(listed).encode()))

    def run(self, *lines, server=""):
        """The output of each command line. All must succeed."""
        results = self.run_each(lines, server)
        for line, (status, output) in zip(lines, results, strict=True):
            assert status == 0, f"cutcard {line}\n{output[-2000:]}"
        return [output for _, output in results]

    @contextmanager
    def running(self, name, line, ready, **environment):
        """Runs a command until the block ends. Gives its process, its log, and the match for `ready`."""
        log = self.path / f"{name}.log"
        with log.open("w") as out:
            process = subprocess.Popen(
                [*CUTCARD, *line.split()], cwd=self.path, env=os.environ | environment, stdout=out, stderr=out
            )
        try:
            deadline = time.monotonic() + PATIENCE_S
            while not (found := re.search(ready, log.read_text())):
                assert process.poll() is None and time.monotonic() < deadline, f"{name} did not start"
                time.sleep(0.02)
            yield SimpleNamespace(process=process, log=log, found=found)
            process.terminate()
            assert process.wait(PATIENCE_S) == 0
        except BaseException:
            print(log.read_text())
            raise
        finally:
            process.kill()
            process.wait()

    @contextmanager
    def wallet(self, protocol):
        """Runs a reference wallet. Gives its URL."""
        line = f"wallet serve --protocol {protocol} --data {WALLETS[protocol][0]} --listen 127.0.0.1:0"
        with self.running(protocol, line, r"(http://\S+)\n") as wallet:
            yield wallet.found[1]

    @contextmanager
    def served(self, **environment):
        """Runs the service, its wallets and its witness. Gives its addresses, and each wallet's relay."""
        with ExitStack() as stack:
            relays = {}
            for protocol in self.protocols:
                relays[protocol] = Relay(stack.enter_context(self.wallet(protocol)))
                environment[WALLETS[protocol][2]] = stack.enter_context(listening(relays[protocol]))
            if self.has("witness.key"):
                witness = Witness(self.path / "witness.key")
                environment["CUTCARD_TEST_WITNESS"] = stack.enter_context(listening(witness))
            line, ready = "serve --config=cutcard.toml", r'.*"event": "serving".*\n'
            with self.running("serve", line, ready, CUTCARD_TEST_DATA=self.data, **environment) as service:
                yield SimpleNamespace(**json.loads(service.found[0]), **vars(service), relays=relays)


async def until(look, what):
    deadline = time.monotonic() + PATIENCE_S
    while not (found := await look()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        await asyncio.sleep(0.01)
    return found


def page(address, path):
    url = f"http://{address.removeprefix('http://').rstrip('/')}{path}"
    with urllib.request.urlopen(url, timeout=PATIENCE_S) as response:
        return response.read().decode()


def samples(service, metric):
    """The metric's value for each set of labels."""
    return list(
        map(float, re.findall(rf"(?m)^{metric}(?:{{.*}})? (\S+)$", page(service.metrics, "/metrics")))
    )


async def outbox_holds(service, transfers):
    async def look():
        return sum(samples(service, "cutcard_outbox_depth")) == transfers

    await until(look, f"an outbox of {transfers}")
