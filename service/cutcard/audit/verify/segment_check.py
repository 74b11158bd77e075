"""Puts one section through every check, and stops at its first bad record."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import closing, contextmanager
from dataclasses import dataclass

from cutcard import v1 as pb
from cutcard.audit.records import has_event
from cutcard.audit.segment import HashedRecord, Segment
from cutcard.audit.verify.amendments import Standings
from cutcard.audit.verify.chain import Chain, Trust, open_entry
from cutcard.audit.verify.checkpoints import Witness
from cutcard.audit.verify.evidence import Evidence
from cutcard.audit.verify.index import Derived
from cutcard.audit.verify.money import Books
from cutcard.audit.verify.parallel_replay import ParallelReplay
from cutcard.audit.verify.replay import Replay
from cutcard.audit.verify.verdict import Fault, TableVerdict, Wrong

# Told how many more records have been checked.
Advance = Callable[[int], None]
_RECORDS_PER_ADVANCE = 1000


@dataclass(frozen=True, slots=True)
class Outside:
    """The checkpoints from outside, and what the log claims in the face of them."""

    evidence: Evidence
    accepted_losses: frozenset[str]
    # The log claims to end where the section does.
    whole: bool
    # The store's lineage now. A table that has not started since a restore does not show it yet.
    lineage: str


class SegmentCheck:
    def __init__(
        self, section: Segment, advance: Advance | None = None, second: Executor | None = None
    ) -> None:
        """`second`: a process to replay in while verifying."""
        self.verdict = TableVerdict(section.table)
        # The key that signed the last checkpoint.
        self.key = ""
        # The ends of the run, as far as it was verified.
        self.first = self.last = pb.Record()
        self._section = section
        self._second = second
        self._advance = advance
        self._sequence = section.first

    def replay(self) -> TableVerdict:
        """Only compares the events."""
        replay = Replay(self._section.table)
        with self._judged():
            for _, record in self._records(self._section.entries):
                replay.take(record)
                self.verdict.rounds += has_event(record, "round_ended")
        return self.verdict

    def verify(
        self, trust: Trust, outside: Outside | None = None, derived: Derived | None = None
    ) -> TableVerdict:
        section, verdict = self._section, self.verdict
        kept = outside.evidence.witnessed(section.table) if outside else iter(())
        witness = Witness(kept, verdict, outside.accepted_losses if outside else frozenset())
        with self._judged(), closing(Standings(section.first)) as standings:
            chain = Chain(section, trust, verdict)
            books = Books(standings, verdict)
            ahead = ParallelReplay(section, self._second) if self._second and not section.head else None
            replay = ahead or Replay(section.table)
            for entry, record in self._records(ahead.entries() if ahead else section.entries):
                # While these are held, protobuf does not make them anew for each check that looks at them.
                _held = record.input, record.events[:]
                if entry.sequence > section.last:
                    chain.check_leaf(entry)
                    books.take_amendment(record)
                    continue
                chain.take(entry, record)
                witness.take(chain.tree, chain.lineage)
                replay.take(record)
                self.last = record
                if entry.sequence == section.first:
                    self.first = record
                if entry.sequence == section.first > 1:
                    books.open_after(record)
                else:
                    books.take(record)
                if derived:
                    derived.take(record, signed=bool(entry.checkpoint))
            self.key = str(chain.key or "")
            if outside:
                witness.finish(section.last, outside.lineage, whole=outside.whole, head=chain.head)
            if standings.assumed:
                verdict.unproven.append(
                    f"Rulings name {standings.assumed} round(s) from before record {section.first}, "
                    "whose results were taken on trust."
                )
        return verdict

    def _records(self, entries: Iterable[HashedRecord]) -> Iterator[tuple[HashedRecord, pb.Record]]:
        section = self._section
        for entry in entries:
            if self._sequence > section.last:
                if not section.head or entry.sequence < self._sequence:
                    raise Wrong(f"record {entry.sequence} follows what should be the last")
                self._sequence = entry.sequence
            yield entry, open_entry(section.table, entry, self._sequence)
            self._sequence += 1
            self.verdict.records += 1
            if self._advance and not self.verdict.records % _RECORDS_PER_ADVANCE:
                self._advance(_RECORDS_PER_ADVANCE)
        if self._sequence <= section.last:
            raise Wrong(f"it is missing: the records should run to {section.last}")

    @contextmanager
    def _judged(self) -> Iterator[None]:
        try:
            yield
        except Wrong as wrong:
            self.verdict.fault = Fault(self._section.table, wrong.sequence or self._sequence, wrong.problem)
