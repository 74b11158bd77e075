"""Puts one segment through every check, and stops at its first bad record."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import closing, contextmanager
from dataclasses import dataclass

from cutcard import v1 as pb
from cutcard.audit.records import has_event
from cutcard.audit.segment import HashedRecord, Segment
from cutcard.audit.verify.amendments import Standings
from cutcard.audit.verify.chain import Chain, Trust, open_record
from cutcard.audit.verify.checkpoints import Witness
from cutcard.audit.verify.cosigned_round import CosignedRound
from cutcard.audit.verify.demand import Demand
from cutcard.audit.verify.evidence import Evidence
from cutcard.audit.verify.index import Derived
from cutcard.audit.verify.logged import LoggedCheck
from cutcard.audit.verify.money import Books
from cutcard.audit.verify.parallel_replay import ParallelReplay
from cutcard.audit.verify.replay import Replay
from cutcard.audit.verify.verdict import Fault, TableVerdict
from cutcard.audit.wrong import Wrong

# Told how many more records have been checked.
Advance = Callable[[int], None]
_RECORDS_PER_ADVANCE = 1000


@dataclass(frozen=True, slots=True)
class Outside:
    """The checkpoints from outside, and what the log claims in the face of them."""

    evidence: Evidence
    accepted_losses: frozenset[str]
    # The log claims to end where the segment does.
    whole: bool
    # The store's lineage now. A table that has not started since a restore does not show it yet.
    lineage: str
    demand: Demand | None = None
    # The last entry of the store log that an outside checkpoint covers. None for a bundle, which has no log.
    store_log_to: int | None = None

    def logged_check(self, verdict: TableVerdict) -> LoggedCheck | None:
        if self.store_log_to is None:
            return None
        entries = self.evidence.logged(verdict.table, len(self.demand.witnesses) if self.demand else 0)
        return LoggedCheck(
            entries, verdict, self.demand, self.lineage, self.accepted_losses, self.store_log_to
        )


class SegmentCheck:
    def __init__(
        self, segment: Segment, advance: Advance | None = None, second: Executor | None = None
    ) -> None:
        """`second`: a process to replay in while verifying."""
        self.verdict = TableVerdict(segment.table)
        # The key that signed the last checkpoint.
        self.key = ""
        # The ends of the run, as far as it was verified.
        self.first = self.last = pb.Record()
        self._segment = segment
        self._second = second
        self._advance = advance
        self._sequence = segment.first

    def replay(self) -> TableVerdict:
        """Only compares the events."""
        replay = Replay(self._segment.table)
        with self._judged():
            for _, record in self._records(self._segment.records):
                replay.take(record)
                self.verdict.rounds += has_event(record, "round_ended")
            self.verdict.sealed = sum(1 for _ in self._segment.sealed)
        return self.verdict

    def verify(
        self, trust: Trust, outside: Outside | None = None, derived: Derived | None = None
    ) -> TableVerdict:
        segment, verdict = self._segment, self.verdict
        kept = outside.evidence.witnessed(segment.table) if outside else iter(())
        witness = Witness(kept, verdict, outside.accepted_losses if outside else frozenset())
        with self._judged(), closing(Standings(segment.first)) as standings:
            chain = Chain(segment, trust, verdict)
            logged = outside.logged_check(verdict) if outside else None
            cosigned = None
            if outside and outside.demand and not logged:
                cosigned = CosignedRound(segment, chain.head, trust, outside.demand)
            books = Books(standings, verdict)
            parallel = ParallelReplay(segment, self._second) if self._second and not segment.head else None
            replay = parallel or Replay(segment.table)
            for hashed, record in self._records(parallel.records() if parallel else segment.records):
                # While these are held, protobuf does not make them anew for each check that looks at them.
                _held = record.input, record.events[:]
                if hashed.sequence > segment.last:
                    chain.check_leaf(hashed)
                    books.take_amendment(record)
                    if cosigned and has_event(record, "round_amended"):
                        cosigned.require(record)
                    continue
                chain.take(hashed, record)
                witness.take(chain.tree, chain.lineage)
                if logged:
                    logged.take(chain.tree, record.input.time_ms, signed=bool(hashed.checkpoint))
                replay.take(record)
                self.last = record
                if hashed.sequence == segment.first:
                    self.first = record
                if hashed.sequence == segment.first > 1:
                    books.open_after(record)
                else:
                    books.take(record)
                if derived:
                    derived.take(record, signed=bool(hashed.checkpoint))
            for row in segment.sealed:
                chain.take_sealed(row)
                witness.take(chain.tree, chain.lineage)
                if logged:
                    logged.take(chain.tree, row.time_ms, signed=bool(row.checkpoint))
                self._sequence += 1
                verdict.sealed += 1
            self.key, size = str(chain.key or ""), segment.last + verdict.sealed
            if outside:
                witness.finish(size, outside.lineage, whole=outside.whole, head=chain.head)
            if logged:
                logged.finish(size)
            if cosigned:
                cosigned.require(self.last)
                verdict.cosigned_to = segment.last
            if standings.assumed:
                verdict.unproven.append(
                    f"Rulings name {standings.assumed} round(s) from before record {segment.first}, "
                    "whose results were taken on trust."
                )
        return verdict

    def _records(self, records: Iterable[HashedRecord]) -> Iterator[tuple[HashedRecord, pb.Record]]:
        segment = self._segment
        for hashed in records:
            if self._sequence > segment.last:
                if not segment.head or hashed.sequence < self._sequence:
                    raise Wrong(f"record {hashed.sequence} follows what should be the last")
                self._sequence = hashed.sequence
            yield hashed, open_record(segment.table, hashed, self._sequence)
            self._sequence += 1
            self.verdict.records += 1
            if self._advance and not self.verdict.records % _RECORDS_PER_ADVANCE:
                self._advance(_RECORDS_PER_ADVANCE)
        if self._sequence <= segment.last:
            raise Wrong(f"it is missing: the records should run to {segment.last}")

    @contextmanager
    def _judged(self) -> Iterator[None]:
        try:
            yield
        except Wrong as wrong:
            self.verdict.fault = Fault(self._segment.table, wrong.sequence or self._sequence, wrong.problem)
