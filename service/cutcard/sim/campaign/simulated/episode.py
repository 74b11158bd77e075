"""One simulated episode: the faults that strike its node, and what is pinned to make it repeat."""

import asyncio
import io
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

from cutcard.clock import now_ms
from cutcard.config.service import Config, parse_config
from cutcard.sim.campaign.setups import PROTOCOLS, TABLES, random_table
from cutcard.sim.campaign.simulated.bank import TIMEOUT_S, Bank
from cutcard.sim.campaign.simulated.clock import Clock, VirtualLoop
from cutcard.sim.campaign.simulated.life import Life, LocalDoor
from cutcard.sim.campaign.simulated.readers import Cable, Port, Spooler
from cutcard.sim.campaign.simulated.upkeep import Upkeep
from cutcard.sim.campaign.trial import SEALING_KEY, EpisodeOutcome, Trial, Trouble, logging_to
from cutcard.sim.people import Chance
from cutcard.sim.wallets import OPERATORS, operators_section
from cutcard.table import PAGE
from cutcard.wallet.protocols.shared_secrets import make_secret
from cutcard_drivers.port import PortSettings

_MEAN_UPDATES_BETWEEN_FAULTS = 500
_JUMPS_S = (2, 700, 3_600, 40 * 86_400, 400 * 86_400)
# Of restarts. A salvage reads and copies the whole journal.
_DAMAGE_RATE = 0.08
_PAGES = (PAGE, PAGE, 2, 3)
_STOP_S = 60
_SECRET = "wallet.secret"
_DEVICES = "/dev/campaign/"


def simulated_episode(seed: str, rounds: int, directory: Path) -> EpisodeOutcome:
    chance = Chance(seed)
    # With so few players to a record, a small crowd's payouts and rulings run on as a large one's do.
    with patch("cutcard.table.table.PAGE", chance.fork("page").choice(_PAGES)):
        return _played_and_judged(chance, rounds, directory)


def _played_and_judged(chance: Chance, rounds: int, directory: Path) -> EpisodeOutcome:
    clock, log = Clock(), io.StringIO()
    trial = Trial(chance, TABLES, directory / "data")
    with (
        _pinned(clock, chance),
        logging_to(log),
        asyncio.Runner(loop_factory=partial(VirtualLoop, clock)) as runner,
    ):
        runner.run(_play(trial, chance, clock, directory, rounds))
    (directory / "service.log").write_text(log.getvalue())
    trial.evidence.output += log.getvalue().splitlines()
    return trial.judge()


async def _play(trial: Trial, chance: Chance, clock: Clock, directory: Path, rounds: int) -> None:
    await _Episode(trial, chance, clock, directory).play(rounds)


class _Episode:
    def __init__(self, trial: Trial, chance: Chance, clock: Clock, directory: Path) -> None:
        self._trial = trial
        self._chance = chance
        self._clock = clock
        self._directory = directory
        self._banks = {
            name: Bank(chance.fork(f"wallet {name}"), speaks) for name, speaks in OPERATORS.items()
        }
        self._upkeep = Upkeep(chance.fork("upkeep"), directory)
        make_secret(directory / _SECRET)
        self._has_wallet = chance.one_in(2)
        self._cables = {t: Cable(chance.choice(PROTOCOLS), chance.fork(f"line {t}")) for t in TABLES}
        self._agents = {
            t: Spooler(self._cables[t], chance.fork(f"agent {t}")) for t in TABLES if chance.one_in(2)
        }
        self._tables = {table: self._random_table(table) for table in TABLES}
        self._grace_ms = chance.choice((0, 250, 250))
        self._life = self._new_life()

    async def play(self, rounds: int) -> None:
        trial = self._trial
        with patch("cutcard.runtime.readers.local.ReaderPort", self._open_port):
            await trial.run(LocalDoor(lambda: self._life), self._cables, self._havoc(rounds), self._owed)
            trial.evidence.output += self._life.metrics()
            trial.evidence.ended_ms = now_ms()
            self._life.stop()
            await asyncio.wait_for(self._life.task, _STOP_S)
        for name, bank in self._banks.items():
            await bank.settle()
            with closing(bank.ledger) as ledger:
                if self._has_wallet:
                    trial.take_books(name, ledger, bank.opening_balance)

    def _owed(self) -> bool:
        return any(self._life.node.store.outbox(table) for table in TABLES)

    async def _havoc(self, rounds: int) -> None:
        chance = self._chance
        while self._trial.rounds < rounds:
            await self._trial.updates(chance.randint(1, 2 * _MEAN_UPDATES_BETWEEN_FAULTS))
            await asyncio.sleep(chance.uniform(0, 0.02))
            await self._strike()
        self._put_clock_right()
        # A table looks at the clock once a second.
        await asyncio.sleep(1.1)

    async def _strike(self) -> None:
        chance, life = self._chance, self._life
        if chance.strikes("service.store away", 0.15):
            life.disk.go_away(chance.uniform(0.05, 8))
        elif self._has_wallet and chance.strikes("wallet.outage", 0.12):
            self._banks[chance.choice(list(OPERATORS))].go_down(chance.uniform(0.1, 3))
        elif chance.happens(0.25):
            self._set_clock()
        elif chance.strikes("service.archived while running", 0.08):
            self._upkeep.archive(life.node.store)
        elif chance.strikes("service.process stalled", 0.15):
            self._clock.now_s += chance.uniform(0.05, 6)
        elif chance.strikes("service.config reloaded", 0.15):
            table = chance.choice(TABLES)
            self._tables[table] = self._random_table(table)
            await life.node.reload(self._config(), {})
        else:
            await self._restart()

    async def _restart(self) -> None:
        chance, life = self._chance, self._life
        if chance.strikes("service.disk full", 0.15):
            life.disk.fill()
        elif chance.strikes("service.commit failed", 0.18):
            life.disk.fail()
        elif chance.strikes("service.clean restart", 0.2):
            life.stop()
        else:
            chance.counts["service.crash"] += 1
            life.crash()
        await self._while_stopped()
        while True:
            life = await self._start()
            if not chance.strikes("service.crash while starting", 0.1):
                return
            await asyncio.sleep(chance.uniform(0, 0.015))
            life.crash()
            await asyncio.shield(life.task)

    async def _while_stopped(self) -> None:
        chance = self._chance
        await asyncio.shield(self._life.task)
        if chance.one_in(10):
            self._set_clock()
        if chance.strikes("service.archived while stopped", 0.05):
            self._upkeep.archive(None)
        if chance.strikes("service.store damaged and salvaged", _DAMAGE_RATE):
            await self._damage(chance.choice([t for t, view in self._trial.views.items() if view.sequence]))

    async def _damage(self, table: str) -> None:
        """That table must not run, and the others must play on until the store is salvaged."""
        self._upkeep.damage(table)
        life = await self._start()
        await asyncio.sleep(self._chance.uniform(1, 3))
        if (stopped := [each for each in TABLES if life.node.runner(each) is None]) != [table]:
            raise Trouble(f"a record of {table} was damaged, and the tables that did not run were {stopped}")
        life.stop()
        await asyncio.shield(life.task)
        self._upkeep.salvage()

    async def _start(self) -> Life:
        await asyncio.sleep(self._chance.uniform(0, 2))
        life = self._life = self._new_life()
        await life.opened.wait()
        return life

    def _set_clock(self) -> None:
        chance = self._chance
        if self._clock.skew_s and chance.one_in(2):
            self._put_clock_right()
        else:
            chance.counts["service.wall clock jumped"] += 1
            self._clock.skew_s += chance.choice((-1, 1)) * chance.choice(_JUMPS_S)

    def _put_clock_right(self) -> None:
        self._chance.counts["service.wall clock put right"] += bool(self._clock.skew_s)
        self._clock.skew_s = 0

    def _new_life(self) -> Life:
        chance = self._chance.fork(f"disk {self._chance.random()}")
        return Life(self._config(), chance, self._banks, self._trial.views, self._agents)

    def _random_table(self, table: str) -> dict[str, Any]:
        self._chance.counts["checked.rule sets"] += 1
        port = {"protocol": self._cables[table].protocol, "port": _DEVICES + table}
        return random_table(self._chance) | {"reader": {"agent": True} if table in self._agents else port}

    def _config(self) -> Config:
        written = {
            "data": "data",
            "sealing_key": SEALING_KEY,
            "grace_ms": self._grace_ms,
            "node": {"name": "campaign"},
            "tables": self._tables,
        }
        # A bank is found by the end of its address.
        wallets = {
            name: {"protocol": protocol, "url": f"http://127.0.0.1/{name}"}
            | ({"secret_file": _SECRET} if protocol == "betwin" else {"key": "unused"})
            for name, protocol in OPERATORS.items()
        }
        operators = operators_section(wallets, round(TIMEOUT_S * 1000)) if self._has_wallet else {}
        return parse_config(written | {"operators": operators}, self._directory)

    def _open_port(self, settings: PortSettings, *callbacks: Any, last_stored: bytes) -> Port:
        on_event, on_link = callbacks
        return Port(self._cables[settings.address.removeprefix(_DEVICES)], on_event, on_link, last_stored)


@contextmanager
def _pinned(clock: Clock, chance: Chance) -> Iterator[None]:
    """Everything that the service would take from the system comes from the seed."""
    entropy = chance.fork("entropy")
    stand_ins = {
        "time.monotonic": clock.monotonic,
        "time.time_ns": clock.time_ns,
        "os.urandom": entropy.randbytes,
        "secrets.token_hex": lambda size: entropy.randbytes(size).hex(),
        "cutcard_drivers.codecs.rfid.random": chance.fork("tags"),
        "cutcard.wallet.outbox.random": chance.fork("backoff"),
        # No request leaves the process, and RSA would cost more than all the rest of a round.
        "cutcard.wallet.protocols.rsa_keys.load_private_key": lambda _: None,
    }
    with ExitStack() as stack:
        for name, stand_in in stand_ins.items():
            stack.enter_context(patch(name, stand_in))
        yield
