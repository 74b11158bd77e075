"""Extends the store log every few seconds, and sends its checkpoint to each witness."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeVar

import aiohttp
import structlog

from cutcard.clock import now_ms
from cutcard.config.witnesses import WitnessConfig
from cutcard.errors import CutcardError
from cutcard.journal.keys import Signer
from cutcard.journal.store import Damaged, LogEntry, Store
from cutcard.journal.tlog.cosignatures import Cosignature
from cutcard.journal.witnessing import proofs, writer
from cutcard.journal.witnessing.entries import origin_of
from cutcard.runtime.ops.logs import fault
from cutcard.runtime.ops.metrics import Metrics
from cutcard.runtime.witnessing.protocol import RESULTS, NotCosigned, add_checkpoint

T = TypeVar("T")

# A node leaves the log to whichever wrote last, until the log has stood still for this many turns.
_TURNS_OF_PATIENCE = 2
_TRIES_IN_A_TURN = 3
_LAST_TURN_S = 1.0


@dataclass(slots=True)
class _Link:
    witness: WitnessConfig
    due: asyncio.Event = field(default_factory=asyncio.Event)


class Publisher:
    def __init__(
        self, store: Store, signer: Signer, witnesses: Sequence[WitnessConfig], turn_ms: int, metrics: Metrics
    ) -> None:
        self._store = store
        self._signer = signer
        self._turn_s = turn_ms / 1000
        self._metrics = metrics
        self._links = [_Link(witness) for witness in witnesses]
        # Its own thread, so that it never takes one that a table needs.
        self._thread = ThreadPoolExecutor(1, "witnessing")
        # An answer is short, and one that unpacks to gigabytes must not be unpacked.
        self._session = aiohttp.ClientSession(auto_decompress=False, headers={"Accept-Encoding": "identity"})
        self._seen = 0
        self._patience = 0
        self._troubles: dict[str, str] = {}
        for witness in witnesses:
            metrics.cosigned.labels(witness.name)
            for result in RESULTS:
                metrics.witness_requests.labels(witness.name, result)

    async def keep_publishing(self) -> None:
        origin = origin_of(self._store.info.id, self._store.info.lineage)
        structlog.get_logger().info("the store log", origin=origin, key=self._signer.verifier_key)
        async with asyncio.TaskGroup() as group:
            for link in self._links:
                group.create_task(self._keep_sending(link))
            while True:
                await self._attempt("the store log", self._call(self._take_turn))
                for link in self._links:
                    link.due.set()
                await asyncio.sleep(self._turn_s)

    async def finish(self) -> None:
        """Once the tables have stopped. Their last records would otherwise wait for the next start."""
        self._patience = 0
        with suppress(TimeoutError):
            async with asyncio.timeout(_LAST_TURN_S):
                await self._attempt("the store log", self._call(self._extend))
                await asyncio.gather(*map(self._serve, self._links))

    async def close(self) -> None:
        await self._session.close()
        await asyncio.to_thread(self._thread.shutdown, cancel_futures=True)

    def _take_turn(self) -> None:
        last = self._store.log.last()
        size = last.place if last else 0
        if size != self._seen and self._store.info.shared:
            self._patience = _TURNS_OF_PATIENCE
        elif self._patience:
            self._patience -= 1
        self._seen = size
        if not self._patience:
            self._extend()
        self._metrics.store_log_entries.set(self._seen)

    def _extend(self) -> None:
        if written := writer.extend(self._store, self._signer, now_ms(), self._leave_out):
            self._seen = written.place

    def _leave_out(self, table: str, damage: Damaged) -> None:
        self._complain(f"table {table}", str(damage))

    async def _keep_sending(self, link: _Link) -> None:
        while True:
            await link.due.wait()
            link.due.clear()
            await self._serve(link)

    async def _serve(self, link: _Link) -> None:
        await self._attempt(f"witness {link.witness.name}", self._send(link))

    async def _send(self, link: _Link) -> None:
        name, key = link.witness.name, str(link.witness.key)
        known, last = await self._call(self._uncosigned, link.witness)
        if last is None or self._patience:
            return
        try:
            last, cosignature = await self._ask(link.witness, known, last)
        except NotCosigned as failure:
            self._metrics.witness_requests.labels(name, failure.result).inc()
            raise
        await self._call(self._store.log.add_cosignature, key, last.place, cosignature.line)
        self._metrics.witness_requests.labels(name, "cosigned").inc()
        self._metrics.cosigned.labels(name).set(last.time_ms / 1000)

    def _uncosigned(self, witness: WitnessConfig) -> tuple[int, LogEntry | None]:
        """The size that the witness should have, and the log's last entry if it has yet to cosign that."""
        log, lineage = self._store.log, self._store.info.lineage
        place = log.cosigned_to(str(witness.key))
        if cosigned := log.entry(place):
            self._metrics.cosigned.labels(witness.name).set(cosigned.time_ms / 1000)
        known = place if cosigned and cosigned.lineage == lineage else 0
        last = log.last()
        # Until the first entry after a restore, the last checkpoint is of an origin that has ended.
        return known, last if last and last.place > place and last.lineage == lineage else None

    async def _ask(self, witness: WitnessConfig, known: int, last: LogEntry) -> tuple[LogEntry, Cosignature]:
        for _ in range(_TRIES_IN_A_TURN):
            proof = await self._call(proofs.consistency_proof, self._store, known, last.place)
            answer = await add_checkpoint(self._session, witness, known, proof, last.checkpoint)
            if isinstance(answer, Cosignature):
                return last, answer
            # Another node may have sent it a later checkpoint.
            newest = await self._call(self._store.log.last)
            last = newest or last
            if answer > last.place:
                why = f"it has cosigned {answer} entries, and the store log has only {last.place}"
                raise NotCosigned("inconsistent", why)
            known = answer
        raise NotCosigned("inconsistent", "it takes no proof from the size that it says it has")

    async def _attempt(self, subject: str, work: Awaitable[None]) -> None:
        try:
            await work
        except CutcardError as error:
            self._complain(subject, str(error))
        except Exception as error:
            structlog.get_logger().error("witnessing failed", subject=subject, **fault(error))
        else:
            if not self._patience and self._troubles.pop(subject, ""):
                structlog.get_logger().info("witnessing goes on", subject=subject)

    def _complain(self, subject: str, why: str) -> None:
        if self._troubles.get(subject) != why:
            self._troubles[subject] = why
            structlog.get_logger().error("witnessing is held up", subject=subject, cause=why)

    def _call(self, work: Callable[..., T], *arguments: object) -> Awaitable[T]:
        return asyncio.get_running_loop().run_in_executor(self._thread, work, *arguments)
