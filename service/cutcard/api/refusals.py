"""What a node notes of each call and each streamed command that it refuses."""

from cutcard import v1 as pb
from cutcard.refusal import Refused
from cutcard.runtime.node import Node
from cutcard.runtime.ops.metrics import label
from cutcard.runtime.runner.committed import RefusedForDamage


def note_refusal(node: Node, refusal: Refused) -> None:
    node.metrics.refusals.labels(label(pb.Reason.Name(refusal.reason), "REASON_")).inc()
    if isinstance(refusal, RefusedForDamage):
        node.hosted.damage_found.note(refusal.table, refusal.damage)
