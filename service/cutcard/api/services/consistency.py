"""AuditService's consistency proofs, for a table's log or for the store log."""

from cutcard import v1 as pb
from cutcard.api import lookups
from cutcard.api.rpc import Call, rpc
from cutcard.journal.store import Store
from cutcard.journal.tlog import proofs as table_proofs
from cutcard.journal.witnessing import proofs as store_proofs
from cutcard.phrases import phrase
from cutcard.refusal import Refused

_MAX_SIZE = 2**63 - 1


@rpc("cutcard.v1.AuditService/GetConsistencyProof", pb.ROLE_SUPERVISOR, pb.ROLE_AUDITOR)
async def get_consistency_proof(
    call: Call, request: pb.GetConsistencyProofRequest
) -> pb.GetConsistencyProofResponse:
    if table := lookups.text("table", request.table):
        call.caller.require(table)
    old_size, new_size = request.old_size, min(request.new_size, _MAX_SIZE)

    def prove(store: Store) -> pb.GetConsistencyProofResponse:
        lookups.require_known(store, table)
        size, note = _of_table(store, table, new_size) if table else _of_store(store, new_size)
        if not note or new_size not in (0, size):
            raise Refused(
                pb.REASON_UNKNOWN_SEQUENCE, phrase("no-checkpoint-of-size", size=str(new_size or old_size))
            )
        if old_size > size:
            raise Refused(
                pb.REASON_UNKNOWN_SEQUENCE, phrase("log-is-shorter", size=str(size), old=str(old_size))
            )
        if table:
            hashes = table_proofs.consistency_proof(store, table, old_size, size)
        else:
            hashes = store_proofs.consistency_proof(store, old_size, size)
        return pb.GetConsistencyProofResponse(checkpoint=note, hashes=hashes)

    return await lookups.read(call.node.store, prove)


RPCS = (get_consistency_proof,)


def _of_table(store: Store, table: str, new_size: int) -> tuple[int, str]:
    row = store.last_checkpoint(table, new_size or None)
    return (row.sequence, row.checkpoint) if row else (0, "")


def _of_store(store: Store, new_size: int) -> tuple[int, str]:
    entry = store.log.entry(new_size) if new_size else store.log.last()
    return (entry.place, store_proofs.cosigned_note(store, entry)) if entry else (0, "")
