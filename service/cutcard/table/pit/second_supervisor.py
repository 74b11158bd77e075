"""Which rulings need a second supervisor, and the proposal that waits for one."""

from collections.abc import Mapping
from dataclasses import dataclass

from cutcard import v1 as pb
from cutcard.phrases import phrase
from cutcard.refusal import Refused
from cutcard.table.output import Output
from cutcard.table.pit.plan import cannot_rule


def needs_second(settings: pb.Settings, moved: Mapping[str, int]) -> bool:
    thresholds = {
        limits.currency: limits.second_supervisor_above
        if limits.HasField("second_supervisor_above")
        else None
        for limits in settings.limits
    }
    # A currency that the table no longer takes has lost its threshold, which must not waive the check.
    fallback = 0 if any(threshold is not None for threshold in thresholds.values()) else None
    return any(
        (threshold := thresholds.get(currency, fallback)) is not None and amount > threshold
        for currency, amount in moved.items()
    )


@dataclass(slots=True)
class Proposals:
    out: Output
    waiting: pb.Proposal | None = None

    def propose(self, ruling: pb.Ruling, effect: pb.RulingEffect, standing: pb.RoundResult | None) -> None:
        self.waiting = pb.Proposal(id=self.out.sequence, ruling=ruling, effect=effect, standing=standing)
        self.out.add(pb.Event(ruling_proposed=self.waiting))

    def approved_by(self, approval: pb.Ruling) -> pb.Proposal:
        proposal, id = self.waiting, approval.approve.proposal
        if proposal is None or proposal.id != id:
            raise Refused(pb.REASON_NOT_FOUND, phrase("no-such-proposal", proposal=str(id)))
        if proposal.ruling.supervisor.strip().casefold() == approval.supervisor.strip().casefold():
            raise cannot_rule(phrase("own-proposal"))
        return proposal

    def drop(self) -> None:
        self.waiting = None

    def save(self, snapshot: pb.Snapshot) -> None:
        if self.waiting is not None:
            snapshot.proposal.CopyFrom(self.waiting)

    def restore(self, snapshot: pb.Snapshot) -> None:
        self.waiting = snapshot.proposal if snapshot.HasField("proposal") else None
