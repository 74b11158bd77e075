"""An outside witness, a stand-in that signs at any time asked for, and a studio that uses them."""

import base64
import re
import shutil
import signal
import sqlite3
import subprocess
import time
import urllib.request
from contextlib import closing, contextmanager
from dataclasses import replace
from hashlib import sha256

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from cutcard.audit.verify.demand import Demand
from cutcard.audit.verify.verifier import Known, verify_store
from cutcard.backup.copies import restore
from cutcard.config.witnesses import WitnessConfig
from cutcard.journal.opening import open_store
from cutcard.journal.tlog.cosignatures import WitnessKey
from cutcard.journal.witnessing import writer
from cutcard.journal.witnessing.entries import origin_of
from cutcard.runtime.ops.metrics import Metrics
from cutcard.runtime.witnessing.protocol import RESULTS
from cutcard.runtime.witnessing.publisher import Publisher
from cutcard.sim.direct.history import Play, Scribe, open_history
from tests.deploy.tools import run, tool

START_MS = Play().start_ms
MINUTE = 60_000
HOUR = 60 * MINUTE


class OutsideWitness:
    """aics-witness, which shares no code with cutcard."""

    def __init__(self, directory):
        self._config = ("--config", str(directory / "witness.json"))
        made = run("aics-witness", "init", *self._config, "--name", "witness.example.org/w1")
        self.key = WitnessKey.parse(made.split()[0])
        command = [tool("aics-witness"), "serve", *self._config, "--listen", "127.0.0.1:0"]
        with (directory / "log").open("w") as log:
            self._process = subprocess.Popen(command, stderr=log)
        self._log = (directory / "log").open()
        self.url = self._says(r"listening on (\S+) ")[1]

    def follow(self, origin, key):
        run("aics-witness", "add-log", *self._config, "--origin", origin, "--vkey", key)
        self._process.send_signal(signal.SIGHUP)
        self._says("reloaded")

    def latest(self, origin):
        with urllib.request.urlopen(f"{self.url}/{sha256(origin.encode()).hexdigest()}/checkpoint") as answer:
            return answer.read().decode()

    def close(self):
        self._process.terminate()
        self._process.wait()
        self._log.close()

    def _says(self, pattern):
        said = ""
        while not (found := re.search(pattern, said := said + self._log.read())):
            assert self._process.poll() is None, said
            time.sleep(0.005)
        return found


class Pen:
    """Makes cosignatures by the letter of the specification, and checks nothing."""

    def __init__(self, name="pen.example.org"):
        self._private = Ed25519PrivateKey.generate()
        self.key = WitnessKey(name, self._private.public_key().public_bytes_raw())

    def line(self, note, time_ms):
        text, time_s = note.rpartition("\n\n")[0] + "\n", time_ms // 1000
        signature = self._private.sign(f"cosignature/v1\ntime {time_s}\n{text}".encode())
        return (
            f"— {self.key.name} {base64.b64encode(self.key.id + time_s.to_bytes(8) + signature).decode()}\n"
        )


def no_damage(table, damage):
    raise damage


class Studio:
    """A store, in the hands of whoever holds its signing key."""

    def __init__(self, data, start_ms=START_MS):
        self.data, self.start_ms = data, start_ms
        with self.open() as (store, signer):
            self.lineage, self.key = store.info.lineage, signer.verifier_key
            self.origin = origin_of(store.info.id, self.lineage)

    def open(self):
        return open_history(str(self.data))

    @contextmanager
    def table(self, table="t1", seed=1):
        with self.open() as (store, signer):
            scribe = Scribe(store, signer, table, Play(seed=seed, careless=True, start_ms=self.start_ms))
            yield scribe
            scribe.commit()

    def play(self, table="t1", seed=1, rounds=1):
        with self.table(table, seed) as scribe:
            scribe.play(rounds)
        return scribe.results[-1]

    def cosign(self, time_ms, *pens):
        with self.open() as (store, signer):
            writer.extend(store, signer, time_ms, no_damage)
            last = store.log.last()
            for pen in pens:
                store.log.add_cosignature(str(pen.key), last.place, pen.line(last.checkpoint, time_ms))

    async def publish(self, witness):
        """One turn of the service's own client. Gives what came of it."""
        metrics = Metrics()
        with self.open() as (store, signer):
            publisher = Publisher(store, signer, [WitnessConfig("w", witness.url, witness.key)], 20, metrics)
            await publisher.finish()
            await publisher.close()
        counted = metrics.registry.get_sample_value
        return [
            r for r in RESULTS if counted("cutcard_witness_requests_total", {"witness": "w", "result": r})
        ]

    def copy(self, name):
        return Studio(shutil.copytree(self.data, self.data.with_name(name)), self.start_ms)

    def restored(self, name):
        restore(str(self.data), str(self.data.with_name(name)))
        return Studio(self.data.with_name(name), self.start_ms)

    def sql(self, script):
        with closing(sqlite3.connect(self.data / "journal.db")) as database:
            database.executescript(script)

    def read(self):
        return closing(open_store(str(self.data)))

    def verify(self, demand=None, **known):
        return verify_store(str(self.data), Known(demand=demand, **known))

    def faults(self, demand=None, **known):
        return "\n".join(map(str, self.verify(demand, **known).faults))


def demanding(witnesses, studio, as_of_ms, within_ms=5 * MINUTE, **more):
    return Demand(
        tuple(each.key for each in witnesses), frozenset([studio.origin]), within_ms, as_of_ms, **more
    )


def also(demand, studio):
    return replace(demand, origins=demand.origins | {studio.origin})
