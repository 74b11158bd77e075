"""The pit's RPCs that change nothing."""

import asyncio
from collections.abc import Sequence

from cutcard import v1 as pb
from cutcard.api.access.admission import admit
from cutcard.api.access.views import Viewer
from cutcard.api.locating import check_table, locate
from cutcard.api.rpc import Call, rpc
from cutcard.journal.store import Store
from cutcard.refusal import Refused

_MAX_PARKED = 1_000


@rpc("cutcard.v1.PitService/PreviewRuling", pb.ROLE_SUPERVISOR)
async def preview_ruling(call: Call, request: pb.PreviewRulingRequest) -> pb.PreviewRulingResponse:
    rule = pb.RuleRequest(
        table=request.table, request_id="preview", ruling=request.ruling, round=request.round
    )
    if request.HasField("halt"):
        rule.halt = request.halt
    command = admit(call.caller, pb.Command(rule=rule))
    place = await locate(call, request.table)
    if isinstance(place, str):
        response: pb.PreviewRulingResponse = await call.ask_peer(place, request)
        return response
    outcome = await place.preview(call.caller.name, command)
    if isinstance(outcome, pb.Refusal):
        raise Refused(outcome.reason, outcome.message)
    return pb.PreviewRulingResponse(effect=outcome)


@rpc("cutcard.v1.PitService/ListParkedTransfers", pb.ROLE_SUPERVISOR, pb.ROLE_AUDITOR, pb.ROLE_GATEWAY)
async def list_parked(call: Call, request: pb.ListParkedTransfersRequest) -> pb.ListParkedTransfersResponse:
    if request.table:
        check_table(call, request.table)
    tables = (request.table,) if request.table else call.caller.tables
    found = await asyncio.to_thread(_parked, call.node.store, tables, Viewer.of(call.caller))
    return pb.ListParkedTransfersResponse(transfers=found)


def _parked(store: Store, tables: Sequence[str], viewer: Viewer) -> list[pb.ParkedTransfer]:
    found = [
        item for item in store.parked(tables, _MAX_PARKED, viewer.prefixes) if viewer.owns(item.transfer)
    ]
    listed = {
        item.transfer.id: pb.ParkedTransfer(
            table=item.table, transfer=viewer.seen(item.transfer), cause=item.parked
        )
        for item in found
    }
    ahead: dict[tuple[str, str], pb.ParkedTransfer | None] = {}
    for item in store.owed_to({item.transfer.player for item in found}):
        lane = item.transfer.player, item.transfer.round
        if item.parked:
            ahead[lane] = listed.get(item.transfer.id)
        elif (parked := ahead.get(lane)) and viewer.owns(item.transfer):
            parked.behind.append(viewer.seen(item.transfer))
    return list(listed.values())


RPCS = (preview_ruling, list_parked)
