"""The pit's RPCs that change nothing."""

import asyncio
from collections.abc import Sequence
from functools import partial

from cutcard import v1 as pb
from cutcard.api import lookups, removed_tables
from cutcard.api.access.admission import admit
from cutcard.api.access.views import Viewer
from cutcard.api.locating import check_table, locate
from cutcard.api.rpc import Call, rpc
from cutcard.audit import incidents
from cutcard.audit.rounds import NotInJournal, read_round
from cutcard.journal.positions import positions_of
from cutcard.journal.store import Store
from cutcard.phrases import phrase
from cutcard.phrases.encoding import encode
from cutcard.refusal import Refused
from cutcard.runtime.runner.committed import Committed
from cutcard.table import Table
from cutcard.wording import fill
from cutcard.wording.parked import why_parked

_MAX_PARKED = 1_000


@rpc("cutcard.v1.PitService/ListRulings", pb.ROLE_SUPERVISOR, pb.ROLE_AUDITOR)
async def list_rulings(call: Call, request: pb.ListRulingsRequest) -> pb.ListRulingsResponse:
    caller = call.caller
    removed = await removed_tables.as_journaled(call, request.table) if request.round else None
    place = removed or await locate(call, request.table)
    if isinstance(place, str):
        response: pb.ListRulingsResponse = await call.ask_peer(place, request)
        return response
    if caller.operator:
        # Rulings are the studio's business.
        return pb.ListRulingsResponse()
    settled = None
    if lookups.text("round", request.round):
        settled = await lookups.answer(asyncio.to_thread(_settled, call.node.store, request))
    name = "" if caller.role == pb.ROLE_LOCAL else caller.name
    if isinstance(place, Table):
        response = place.options(name, settled)
    else:
        response = await place.ask(partial(place.table.options, name, settled))
    if caller.role == pb.ROLE_AUDITOR:
        del response.options[:]
    return fill(response)


def _settled(store: Store, request: pb.ListRulingsRequest) -> pb.RoundResult:
    entry = store.round(request.round)
    if entry is None or entry.table != request.table:
        raise NotInJournal(phrase("no-settled-round", given=repr(request.round[:80])))
    result = read_round(store, entry).result
    if player := lookups.text("player", request.player):
        result.positions.extend(positions_of(store, entry, player))
    return result


@rpc("cutcard.v1.PitService/ListIncidents", pb.ROLE_SUPERVISOR, pb.ROLE_AUDITOR)
async def list_incidents(call: Call, request: pb.ListIncidentsRequest) -> pb.ListIncidentsResponse:
    if request.table:
        check_table(call, request.table)
    tables = [request.table] if request.table else sorted(filter(call.caller.allows, call.node.tables()))
    viewer = Viewer.of(call.caller)

    def read() -> pb.ListIncidentsResponse:
        found = incidents.latest(call.node.store, tables)
        told = (viewer.update(Committed(u.table, u.sequence, u.time_ms, "", u.events, "")) for u in found)
        return pb.ListIncidentsResponse(updates=(fill(update) for update in told if update.events))

    return await lookups.answer(asyncio.to_thread(read))


@rpc("cutcard.v1.PitService/PreviewRuling", pb.ROLE_SUPERVISOR)
async def preview_ruling(call: Call, request: pb.PreviewRulingRequest) -> pb.PreviewRulingResponse:
    rule = pb.RuleRequest(
        table=request.table, request_id="preview", ruling=request.ruling, round=request.round
    )
    if request.HasField("halt"):
        rule.halt = request.halt
    command = admit(call.caller, pb.Command(rule=rule))
    if (outcome := await removed_tables.preview(call, command)) is not None:
        fill(outcome)
    elif isinstance(place := await locate(call, request.table), str):
        response: pb.PreviewRulingResponse = await call.ask_peer(place, request)
        return response
    else:
        outcome = await place.preview(call.caller.name, command)
    if isinstance(outcome, pb.Refusal):
        raise Refused.of(outcome)
    return pb.PreviewRulingResponse(effect=outcome)


@rpc("cutcard.v1.PitService/ListParkedTransfers", pb.ROLE_SUPERVISOR, pb.ROLE_AUDITOR, pb.ROLE_GATEWAY)
async def list_parked(call: Call, request: pb.ListParkedTransfersRequest) -> pb.ListParkedTransfersResponse:
    if request.table:
        check_table(call, request.table)
    tables = (request.table,) if request.table else call.caller.tables
    found = await asyncio.to_thread(_parked, call.node.store, tables, Viewer.of(call.caller))
    return fill(pb.ListParkedTransfersResponse(transfers=found))


def _parked(store: Store, tables: Sequence[str], viewer: Viewer) -> list[pb.ParkedTransfer]:
    found = [
        item for item in store.parked(tables, _MAX_PARKED, viewer.prefixes) if viewer.owns(item.transfer)
    ]
    listed = {
        item.transfer.id: pb.ParkedTransfer(
            table=item.table,
            transfer=viewer.seen(item.transfer),
            cause=item.parked,
            text_phrase=encode(why_parked(item.parked)),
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


RPCS = (list_rulings, list_incidents, preview_ruling, list_parked)
