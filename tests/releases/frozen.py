"""Unpacks what a release stored, and runs the `cutcard` command line on it.

Nothing in this folder imports more of cutcard than `cutcard.client` and `cutcard.v1`, so no change to the
code's layout gives a reason to edit these tests.
"""

import json
import lzma
import os
import re
import shutil
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

RELEASE = Path(__file__).parent / "fcc1a28"
PATIENCE_S = 60
CUTCARD = [sys.executable, "-m", "cutcard"]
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


def stored(name):
    return json.loads((RELEASE / name).read_text())


class Site:
    """A private copy of one of the release's folders. `data` is its store, as `--data` takes it."""

    def __init__(self, name, directory, database=None):
        self.path = Path(shutil.copytree(RELEASE / name, directory / name))
        self.data = database or "data"
        for packed in list(self.path.rglob("*.xz")):
            packed.with_suffix("").write_bytes(lzma.decompress(packed.read_bytes()))
            packed.unlink()
        # Git keeps no modes, and keys and stores are private.
        for path in self.path.rglob("*"):
            path.chmod(0o700 if path.is_dir() else 0o600)
        if database:
            import psycopg

            with psycopg.connect(database) as connection:
                connection.execute((self.path / "dump.sql").read_bytes())

    def token(self, name):
        return json.loads((self.path / "tokens.json").read_text())[name]

    def run(self, *arguments, status=0):
        done = subprocess.run([*CUTCARD, *arguments], cwd=self.path, capture_output=True, text=True)
        assert done.returncode == status, f"cutcard {' '.join(arguments)}\n{done.stdout}{done.stderr}"
        return done.stdout

    def run_each(self, lines):
        """The exit status and the output of each command line. `STORE` stands for the store."""
        listed = [[self.data if word == "STORE" else word for word in line.split()] for line in lines]
        command = [sys.executable, "-c", _IN_ONE_PROCESS]
        return json.loads(subprocess.check_output(command, cwd=self.path, input=json.dumps(listed).encode()))

    @contextmanager
    def running(self, *arguments, ready, **environment):
        """Runs a command until the block ends. Gives the match for `ready` in its output."""
        log = self.path / f"{arguments[0]}.log"
        with log.open("w") as out:
            process = subprocess.Popen(
                [*CUTCARD, *arguments], cwd=self.path, env=os.environ | environment, stdout=out, stderr=out
            )
        try:
            deadline = time.monotonic() + PATIENCE_S
            while not (found := re.search(ready, log.read_text())):
                assert process.poll() is None and time.monotonic() < deadline, f"{log.name}: it did not start"
                time.sleep(0.02)
            yield found
            process.terminate()
            assert process.wait(PATIENCE_S) == 0
        finally:
            process.kill()
            process.wait()
            # pytest shows it if the test fails.
            print(log.read_text())

    @contextmanager
    def served(self):
        """Runs the reference wallet and the service. Gives the addresses `listen` and `metrics`."""
        with (
            self.running("wallet", "serve", "--listen", "127.0.0.1:0", ready=r"(http://\S+)\n") as wallet,
            self.running(
                "serve",
                "--config=cutcard.toml",
                ready=r'.*"event": "serving".*\n',
                CUTCARD_TEST_DATA=self.data,
                CUTCARD_TEST_WALLET=wallet[1],
            ) as line,
        ):
            yield json.loads(line[0])


def page(address, path):
    with urllib.request.urlopen(f"http://{address}{path}", timeout=PATIENCE_S) as response:
        return response.read().decode()


def metrics_of(text):
    """Each of cutcard's metrics as `name type`, and each label that a sample has as `name{label}`."""
    found = set(re.findall(r"(?m)^# TYPE (cutcard_\w+ \w+)$", text))
    for name, labels in re.findall(r"(?m)^(cutcard_\w+)\{(.*)\} ", text):
        found |= {f"{name}{{{label}}}" for label in re.findall(r'(\w+)="', labels)}
    return found


def flags_in(help_text):
    """The flags that a command's help lists."""
    rows = re.findall(r"(?m)^  (-\S.*?)(?:  |$)", help_text.partition("\nOptions:\n")[2])
    return {flag for row in rows for flag in re.findall(r"(?<![\w-])--?[a-z][\w-]*", row)}
