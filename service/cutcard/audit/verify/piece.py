"""Checks one piece of a table's log by itself, in any process. What spans pieces is noted for later."""

from collections.abc import Callable, Iterator, Set
from copy import deepcopy
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from cutcard import v1 as pb
from cutcard.audit.records import has_event
from cutcard.audit.segment import HashedRecord, Segment
from cutcard.audit.verify.amendments import Call, Deferred
from cutcard.audit.verify.chain import Chain, Mark, Trust, open_record
from cutcard.audit.verify.cosigned_round import CosignedRound
from cutcard.audit.verify.demand import Demand
from cutcard.audit.verify.index import Derived
from cutcard.audit.verify.money import Books, Unsettled
from cutcard.audit.verify.replay import Replay
from cutcard.audit.verify.verdict import Fault, TableVerdict
from cutcard.audit.wrong import Wrong
from cutcard.journal.tlog.notes import Checkpoint, Verifier


@dataclass(frozen=True, slots=True)
class Piece:
    """A log is cut where rounds end. Such a record is the last of one piece and the first of the next."""

    # Gives the records, and the index that they must bear out.
    read: Callable[[], tuple[Segment, Derived | None]]
    # With none, the records are only replayed.
    trust: Trust | None
    # Its first record has been checked already, and is only started from.
    resumes: bool = False
    # The records at which there is something to hold the tree against.
    marked: frozenset[int] = frozenset()
    # For a round's bundle, which has its own proofs of cosignatures.
    demand: Demand | None = None
    # It is worth another process. `read` must then pickle, and work more than once.
    apart: bool = False


class Carried(NamedTuple):
    """What the checks remember from one record to the next, apart from the tree."""

    snapshot: pb.Snapshot | None
    key: Verifier | None = None
    money: Unsettled | None = None


class Resumed(NamedTuple):
    """What a piece made of the record that it starts from."""

    carried: Carried
    mark: Mark | None


class Step(NamedTuple):
    """What one record gives the checks that span pieces."""

    sequence: int
    # The piece's own, before this record.
    records: int
    rounds: int
    mark: Mark | None
    calls: list[Call]


class Ended(NamedTuple):
    verdict: TableVerdict
    # None after a fault.
    carried: Carried | None
    # The ends of the run, as far as it was checked.
    first: pb.Record
    last: pb.Record
    head: Checkpoint | None
    went_back_at: int


Finding: TypeAlias = Resumed | Step | Ended


def findings(piece: Piece, carried: Carried | None = None) -> Iterator[Finding]:
    """`carried` is what the piece before ended with. Without it, the first record's word is taken."""
    return _Check(piece, carried).findings()


class _Check:
    def __init__(self, piece: Piece, carried: Carried | None) -> None:
        self._piece = piece
        self._given = carried
        self._segment, self._derived = piece.read()
        self._verdict = TableVerdict(self._segment.table)
        self._replay = Replay(self._segment.table, carried.snapshot if carried else None)
        self._sequence = self._segment.first
        self._first = self._last = pb.Record()
        self._chain: Chain | None = None
        self._carried: Carried | None = None

    def findings(self) -> Iterator[Finding]:
        trust = self._piece.trust
        try:
            yield from self._verified(trust) if trust else self._replayed()
        except Wrong as wrong:
            self._verdict.fault = Fault(self._segment.table, wrong.sequence or self._sequence, wrong.problem)
        head, went_back_at = (self._chain.head, self._chain.went_back_at) if self._chain else (None, 0)
        yield Ended(self._verdict, self._carried, self._first, self._last, head, went_back_at)

    def _replayed(self) -> Iterator[Finding]:
        verdict, replay = self._verdict, self._replay
        for hashed, record in self._records():
            replay.take(record)
            if self._piece.resumes and hashed.sequence == self._segment.first:
                yield Resumed(Carried(replay.snapshot()), None)
            else:
                verdict.records += 1
                verdict.rounds += has_event(record, "round_ended")
        verdict.sealed = sum(1 for _ in self._segment.sealed)
        self._carried = Carried(replay.snapshot())

    def _verified(self, trust: Trust) -> Iterator[Finding]:
        piece, segment, verdict, replay = self._piece, self._segment, self._verdict, self._replay
        derived, marked, standings = self._derived, piece.marked, Deferred()
        chain, books = Chain(segment, trust, verdict), Books(standings, verdict)
        self._chain = chain
        cosigned = CosignedRound(segment, chain.head, trust, piece.demand) if piece.demand else None
        for hashed, record in self._records():
            # While these are held, protobuf does not make them anew for each check that looks at them.
            input, events = record.input, record.events[:]
            kinds = {event.WhichOneof("kind") for event in events}
            sequence, rounds, mark = hashed.sequence, verdict.rounds, None
            if piece.resumes and sequence == segment.first:
                yield self._resume(chain, books, hashed, record, kinds)
                standings.drain()
                continue
            try:
                if sequence > segment.last:
                    chain.check_leaf(hashed)
                    books.take_amendment(record)
                    if cosigned and "round_amended" in kinds:
                        cosigned.require(record)
                else:
                    chain.take(hashed, record, kinds)
                    if hashed.checkpoint or sequence in marked:
                        mark = chain.mark(input.time_ms, hashed.checkpoint)
                    replay.take(record)
                    self._last = record
                    if sequence == segment.first:
                        self._first = record
                    if sequence == segment.first > 1:
                        books.open_after(record)
                    else:
                        books.take(record, kinds)
                    if derived:
                        derived.take(record, kinds, signed=bool(hashed.checkpoint))
            except Wrong:
                # What was noted before the fault may show an earlier one.
                yield Step(sequence, verdict.records, rounds, mark, standings.drain())
                raise
            if mark or standings.calls:
                yield Step(sequence, verdict.records, rounds, mark, standings.drain())
            verdict.records += 1
        for row in segment.sealed:
            chain.take_sealed(row)
            if row.checkpoint or row.sequence in marked:
                mark = chain.mark(row.time_ms, row.checkpoint, sealed=True)
                yield Step(row.sequence, verdict.records, verdict.rounds, mark, [])
            self._sequence += 1
            verdict.sealed += 1
        if cosigned:
            cosigned.require(self._last)
            verdict.cosigned_to = segment.last
        self._carried = Carried(replay.snapshot(), chain.key, books.open)

    def _resume(
        self, chain: Chain, books: Books, hashed: HashedRecord, record: pb.Record, kinds: Set[str | None]
    ) -> Resumed:
        chain.take(hashed, record, kinds)
        self._replay.take(record)
        books.open_after(record)
        self._last = record
        if (given := self._given) and given.money:
            chain.key, books.open = given.key, given.money
        carried = Carried(self._replay.snapshot(), chain.key, deepcopy(books.open))
        return Resumed(carried, chain.mark(record.input.time_ms, hashed.checkpoint))

    def _records(self) -> Iterator[tuple[HashedRecord, pb.Record]]:
        segment = self._segment
        for hashed in segment.records:
            if self._sequence > segment.last:
                if not segment.head or hashed.sequence < self._sequence:
                    raise Wrong(f"record {hashed.sequence} follows what should be the last")
                self._sequence = hashed.sequence
            yield hashed, open_record(segment.table, hashed, self._sequence)
            self._sequence += 1
        if self._sequence <= segment.last:
            raise Wrong(f"it is missing: the records should run to {segment.last}")
