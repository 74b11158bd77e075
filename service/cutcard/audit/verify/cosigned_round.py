"""Checks that the witnesses cosigned one round's records in time, from the proofs in its bundle."""

import base64
import re
from collections.abc import Sequence

from cutcard import v1 as pb
from cutcard.audit.segment import Segment
from cutcard.audit.verify.chain import Trust
from cutcard.audit.verify.demand import Demand
from cutcard.audit.wrong import Wrong
from cutcard.journal.tlog.merkle import leaf_hash, verify_consistency, verify_inclusion
from cutcard.journal.tlog.notes import Checkpoint, NoteError

_ENTRY = re.compile(r"(.+)\n-?[0-9]+\n(.+)\n([0-9]{1,19})\n([A-Za-z0-9+/]{43}=)\n")


class CosignedRound:
    def __init__(self, segment: Segment, head: Checkpoint | None, trust: Trust, demand: Demand) -> None:
        """`head` is the table's checkpoint that the round's records are proved to be in."""
        if head is None:
            raise Wrong("it comes with no proofs, so nothing ties it to a cosignature")
        self._demand = demand
        # For each witness: how many of the table's records it cosigned, and when.
        self._cosigned: dict[int, list[tuple[int, int]]] = {}
        for proof in segment.cosigned:
            size, origins = _covered(proof, segment.table, head, trust)
            if unknown := sorted(origins - demand.origins):
                raise Wrong(
                    f"it is cosigned under the origin {unknown[0]}. A restore makes a new origin, and so"
                    f" could a rewrite. If the restore is known, add --origin {unknown[0]}"
                )
            for number, witness in enumerate(demand.witnesses):
                if cosignature := witness.cosignature(proof.checkpoint):
                    self._cosigned.setdefault(number, []).append((size, cosignature.time_ms))

    def require(self, record: pb.Record) -> None:
        sequence, made_ms = record.input.sequence, record.input.time_ms
        for number, witness in enumerate(self._demand.witnesses):
            times = (time_ms for size, time_ms in self._cosigned.get(number, ()) if size >= sequence)
            self._demand.require_in_time(witness, sequence, made_ms, min(times, default=None))


def _covered(proof: pb.CosignedEntry, table: str, head: Checkpoint, trust: Trust) -> tuple[int, set[str]]:
    """How many of the table's records the proof covers, and the origins that it names."""
    try:
        signed = Checkpoint.parse(proof.checkpoint)
    except NoteError as error:
        raise Wrong(f"its checkpoint of the store log is damaged: {error}") from None
    if not any(key.signed(signed.note) for key in trust.keys):
        raise Wrong("its checkpoint of the store log is not signed by a trusted key")
    if not verify_inclusion(
        leaf_hash(proof.entry.encode()), proof.index, signed.size, proof.hashes, signed.root
    ):
        raise Wrong("its entry is not in the store log that was cosigned")
    entry = _ENTRY.fullmatch(proof.entry)
    if not entry or entry[2] != table or not _leads_to(int(entry[3]), entry[4], head, proof.table_hashes):
        raise Wrong("its records are not those that the store log has")
    return int(entry[3]), {signed.origin, entry[1]}


def _leads_to(size: int, root: str, head: Checkpoint, proof: Sequence[bytes]) -> bool:
    return verify_consistency(size, head.size, base64.b64decode(root), head.root, proof)
