"""Joins the pieces of one segment in order, makes the checks that span them, and stops at the first fault."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from heapq import merge

from cutcard import v1 as pb
from cutcard.audit.segment import Segment
from cutcard.audit.verify.amendments import Standings
from cutcard.audit.verify.chain import Mark, Trust
from cutcard.audit.verify.checkpoints import Witness
from cutcard.audit.verify.demand import Demand
from cutcard.audit.verify.evidence import Evidence
from cutcard.audit.verify.logged import LoggedCheck
from cutcard.audit.verify.piece import Carried, Ended, Finding, Piece, Resumed, Step, findings
from cutcard.audit.verify.trusted import Past
from cutcard.audit.verify.verdict import Fault, TableVerdict
from cutcard.audit.wrong import Wrong
from cutcard.journal.tlog.notes import Checkpoint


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

    def marked(self, table: str, first: int, last: int) -> frozenset[int]:
        return self.evidence.sizes(table, first, last, logged=self.store_log_to is not None)

    def logged_check(self, verdict: TableVerdict, first: int, past: Past | None) -> LoggedCheck | None:
        if self.store_log_to is None:
            return None
        entries = self.evidence.logged(verdict.table, len(self.demand.witnesses) if self.demand else 0)
        before = past.last_logged(first) if past else []
        entries = merge(before, (entry for entry in entries if first == 1 or entry.size >= first))
        logged_to = before[0].size if before else 0
        return LoggedCheck(
            entries, verdict, self.demand, self.lineage, self.accepted_losses, self.store_log_to, logged_to
        )


class SegmentCheck:
    def __init__(
        self, table: str, first: int, last: int, outside: Outside | None = None, past: Past | None = None
    ) -> None:
        """`past` has the records up to `first`, if a trusted checkpoint vouches for them."""
        self.verdict = TableVerdict(table)
        # The ends of the run, as far as it was verified.
        self.first = self.last = pb.Record()
        # The last checkpoint up to which nothing is left for a later run to check.
        self.reached = ""
        # The time of the trusted record that it started from.
        self.resumed_ms = 0
        self.span = range(first, last + 1)
        self._outside = outside
        self._past = past
        self._standings = Standings(first, past.recall if past else None)
        self._witness: Witness | None = None
        self._logged: LoggedCheck | None = None
        self._begun = self._went_back = False
        self._carried: Carried | None = None
        self._root = b""
        self._head: Checkpoint | None = None

    @property
    def key(self) -> str:
        """The one that signed the last checkpoint."""
        return str(self._carried.key or "") if self._carried else ""

    def take(self, piece: Piece, found: list[Finding] | None = None) -> None:
        """`found` is what another process found in it, which stands if that began where this is."""
        if self.verdict.fault:
            return
        carried = self._carried
        if found and carried and not (isinstance(found[0], Resumed) and found[0].carried == carried):
            found = None
        self._join(found or findings(piece, carried))

    def finish(self) -> TableVerdict:
        verdict, outside = self.verdict, self._outside
        size = self.span.stop - 1 + verdict.sealed
        with closing(self._standings) as standings:
            try:
                if outside and self._witness and not verdict.fault:
                    self._witness.finish(size, outside.lineage, whole=outside.whole, head=self._head)
                if self._logged and not verdict.fault:
                    self._logged.finish(size)
            except Wrong as wrong:
                verdict.fault = Fault(verdict.table, wrong.sequence or size + 1, wrong.problem)
        if standings.assumed and not verdict.fault:
            verdict.unproven.append(
                f"Rulings name {standings.assumed} round(s) from before record {self.span.start}, "
                + (
                    "whose results are as the trusted checkpoint has them. That they had no other"
                    " amendments by then is the index's word."
                    if self._past
                    else "whose results were taken on trust."
                )
            )
        self._witness = self._logged = None
        return verdict

    def _join(self, found: Iterable[Finding]) -> None:
        verdict, step = self.verdict, Step(self.span.start, 0, 0, None, [])
        try:
            if self._outside and not self._begun:
                kept = self._outside.evidence.witnessed(verdict.table)
                self._witness = Witness(kept, verdict, self._outside.accepted_losses)
                self._logged = self._outside.logged_check(verdict, self.span.start, self._past)
            for finding in found:
                match finding:
                    case Step():
                        step = finding
                        if step.mark:
                            self._hold(step.mark)
                        for call in step.calls:
                            call(self._standings)
                    case Resumed(mark=Mark() as mark) if not self._begun:
                        verdict.trusted_to, self.resumed_ms = mark.size, mark.time_ms
                        self._hold(mark)
                    case Resumed(mark=Mark() as mark) if mark.root != self._root:
                        raise Wrong("it changed while it was being read", mark.size)
                    case Ended():
                        self._end(finding)
        except Wrong as wrong:
            verdict.records += step.records
            verdict.rounds += step.rounds
            verdict.fault = Fault(verdict.table, wrong.sequence or step.sequence, wrong.problem)

    def _hold(self, mark: Mark) -> None:
        verdict, self._root = self.verdict, mark.root
        new = bool(mark.checkpoint) and mark.size > verdict.trusted_to
        if mark.checkpoint:
            verdict.signed_to, verdict.lineage = mark.size, mark.lineage
            verdict.checkpoints += new
        if self._witness:
            self._witness.take(mark)
        if self._logged:
            self._logged.take(mark, signed=new)
        awaits_witnesses = self._outside and self._outside.demand and verdict.cosigned_to < mark.size
        if mark.checkpoint and not mark.sealed and not awaits_witnesses:
            self.reached = mark.checkpoint

    def _end(self, ended: Ended) -> None:
        self.verdict.add(ended.verdict)
        if ended.went_back_at and not self._went_back:
            self._went_back = True
            self.verdict.unproven.append(
                f"At record {ended.went_back_at} it went back to a key that had been replaced. That is"
                " harmless if a node still had the old key file, and not if the old key was stolen."
            )
        if not self._begun:
            self.first = ended.first
        self.last, self._head, self._carried, self._begun = ended.last, ended.head, ended.carried, True


def check_alone(segment: Segment, trust: Trust) -> SegmentCheck:
    """In this process, and against nothing from outside."""
    check = SegmentCheck(segment.table, segment.first, segment.last)
    check.take(Piece(lambda: (segment, None), trust))
    check.finish()
    return check
