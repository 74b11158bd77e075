"""What both kinds of episode share: the tables' crews, a watchdog, and the verdict on what they saw."""

import asyncio
import hashlib
import itertools
import json
import logging
from collections import Counter
from collections.abc import Callable, Coroutine, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO
from unittest.mock import patch

import structlog

from cutcard import v1 as pb
from cutcard.audit.reconcile import reconcile
from cutcard.audit.verify.verifier import Known, verify_store
from cutcard.config.operators import UNNAMED
from cutcard.journal.opening import open_store
from cutcard.runtime.ops.logs import configure_logging
from cutcard.sim.campaign.auditor import Check, Evidence, Finding, TableEvidence, audit
from cutcard.sim.campaign.play import Door, FaultyDriver, RecordingView, Scanner
from cutcard.sim.campaign.setups import CURRENCIES, PLAYERS
from cutcard.sim.people import Chance
from cutcard.sim.wallets import units_per_major
from cutcard.wallet.protocols.hub88 import WIRE_DIGITS
from cutcard.wallet.reference.ledger import Ledger
from cutcard.wallet.statements.reading import Layout, read_statement, write_statement
from cutcard.wording import fill

# A table that ends no round in this long is stuck.
_PATIENCE_S = 180.0
_OUTBOX_POLL_S = 0.2

# Beside the data directory.
SEALING_KEY = "sealing.key"


@dataclass(frozen=True, slots=True)
class EpisodeOutcome:
    findings: list[Finding]
    # Each key is `group.what`.
    counts: Counter[str]
    # Of every input and event in the journal. Two runs with the same one were the same run.
    fingerprint: str


class Trouble(Exception):
    """The service did not get the episode to its end."""


class Trial:
    def __init__(
        self, chance: Chance, tables: Sequence[str], data: Path, database: str = "", *, sealed: bool = True
    ) -> None:
        """The journal is in `data`, or else in the `database` at that URL."""
        self.evidence = Evidence({table: TableEvidence() for table in tables})
        self.views = {
            table: RecordingView(table, seen, self._count) for table, seen in self.evidence.tables.items()
        }
        self.findings: list[Finding] = []
        self._statements: dict[str, Path] = {}
        self._chance = chance
        self._data = data
        self._location = database or str(data)
        self._sealing_key = data.parent / SEALING_KEY if sealed else None
        self._updates_to_go = 0
        self._reached = asyncio.Event()

    @property
    def rounds(self) -> int:
        return sum(view.rounds_ended for view in self.views.values())

    async def updates(self, count: int) -> None:
        """Waits for so many more, which times a fault by the play and not by a clock."""
        self._updates_to_go = count
        self._reached.clear()
        await self._reached.wait()

    async def run(
        self,
        door: Door,
        scanners: Mapping[str, Scanner],
        havoc: Coroutine[None, None, None],
        owed: Callable[[], bool],
    ) -> None:
        """Plays while `havoc` lasts, then ends each round and waits until the wallet is not `owed`."""
        drivers = [
            FaultyDriver(door, self.views[t], scanners[t], self._chance.fork(f"crew {t}")) for t in self.views
        ]
        try:
            async with asyncio.TaskGroup() as tasks:
                faults = tasks.create_task(havoc)
                playing = {driver.view: tasks.create_task(driver.play(faults.done)) for driver in drivers}
                await _watch(playing)
            async with asyncio.timeout(_PATIENCE_S):
                while owed():
                    for driver in drivers:
                        await driver.retry_parked()
                    await asyncio.sleep(_OUTBOX_POLL_S)
        except* Trouble as troubles:
            self.findings += [Finding(Check.SERVICE, str(trouble)) for trouble in troubles.exceptions]
        except* TimeoutError:
            self.findings.append(Finding(Check.SERVICE, "a transfer never reached the wallet"))

    def take_books(
        self, operator: str, ledger: Ledger, opening_balance: int, users: Mapping[str, str] | None = None
    ) -> None:
        """An operator's wallet at the end. Every player is looked for in it, whoever's they are.

        For a wallet that all share, `users` gives each player's name there.
        """
        users = users or {f"{operator}:{user}": user for user in (p.partition(":")[2] for p in PLAYERS)}
        units = units_per_major(ledger.protocol)
        moved = self.evidence.moved = dict(self.evidence.moved or {})
        for (player, user), currency in itertools.product(users.items(), CURRENCIES):
            change = ledger.balance(user, currency) - opening_balance * units
            moved[player, currency] = change * 10**WIRE_DIGITS // units
        if bookings := list(ledger.bookings()):
            path = self._statements[operator] = self._data.parent / f"{operator}.csv"
            with path.open("w") as statement:
                write_statement(bookings, statement, ledger.protocol)

    def judge(self) -> EpisodeOutcome:
        """Once the service has stopped."""
        with closing(open_store(self._location, sealing_key=self._sealing_key)) as store:
            journal = {t: [pb.Record.FromString(row.record) for row in store.rows(t)] for t in self.views}
        # The journal has phrases, and callers were also given their English.
        for records in journal.values():
            for record in records:
                for event in record.events:
                    fill(event)
        findings = [*audit(self.evidence, journal, self._chance.counts), *self.findings, *self._crashes()]
        known = Known(checkpoint_files=sorted(self._data.parent.glob("*/checkpoints.txt")))
        verdict = verify_store(self._location, known, sealing_key=self._sealing_key)
        findings += [Finding(Check.VERIFY, str(fault)) for fault in verdict.faults]
        findings += [*self._reconcile(), *(self._exposed() if self._sealing_key else ())]
        digest = hashlib.sha256()
        for records in journal.values():
            for record in records:
                digest.update(record.SerializeToString(deterministic=True))
        return EpisodeOutcome(findings, self._chance.counts, digest.hexdigest()[:16])

    def _exposed(self) -> Iterator[Finding]:
        """With no sealing key, the records show no card of a shoe in use."""
        with closing(open_store(self._location)) as keyless:
            for table in self.views:
                live = 0
                for row in keyless.stored_rows(table):
                    for event in pb.Record.FromString(row.record).events:
                        if event.HasField("shoe_retired") or event.round_ended.cards_returned:
                            live = 0
                        elif event.HasField("card_dealt"):
                            live = row.sequence
                if live:
                    yield Finding(Check.SECRECY, f"record {live} of {table} is open, and its shoe is in use")

    def _reconcile(self) -> Iterator[Finding]:
        with closing(open_store(self._location, sealing_key=self._sealing_key)) as store:
            for operator, path in self._statements.items():
                result = reconcile(
                    store,
                    read_statement(path, Layout(decimal_mark=".")),
                    {},
                    operator="" if operator == UNNAMED else operator,
                )
                self._chance.counts["checked.operators' statements"] += 1
                for difference in result.listed[:1]:
                    yield Finding(Check.BALANCE, f"the statement of {operator} differs: {difference}")

    def _crashes(self) -> Iterator[Finding]:
        """The log gives a place in the code only for an error that nobody expected."""
        for line in self.evidence.output:
            if line.startswith("Traceback") or ('"at": [' in line and "at" in json.loads(line)):
                yield Finding(Check.SERVICE, f"the log has an unexpected error: {line}")
                return

    def _count(self) -> None:
        self._updates_to_go -= 1
        if self._updates_to_go == 0:
            self._reached.set()


async def _watch(playing: Mapping[RecordingView, asyncio.Task[None]]) -> None:
    while before := {view: view.rounds_ended for view, task in playing.items() if not task.done()}:
        await asyncio.wait(playing.values(), timeout=_PATIENCE_S)
        for view, rounds in before.items():
            if view.rounds_ended == rounds and not playing[view].done():
                due = pb.DueKind.Name(view.due.kind)
                raise Trouble(f"table {view.table} is stuck at record {view.sequence}, on {due}")


@contextmanager
def logging_to(stream: TextIO) -> Iterator[None]:
    before = structlog.get_config()
    with patch.object(logging.root, "handlers", []):
        configure_logging("debug", stream)
        try:
            yield
        finally:
            structlog.configure(**before)
