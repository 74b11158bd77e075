"""The RPC that gives a gateway one player's past rounds."""

import asyncio
import heapq
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from cutcard import v1 as pb
from cutcard.api import lookups
from cutcard.api.access.admission import MAX_ID_LENGTH, MAX_REFERENCE_LENGTH, check_text
from cutcard.api.access.views import Viewer
from cutcard.api.rpc import Call, rpc
from cutcard.audit.payments import payments_of, round_records
from cutcard.audit.rounds import read_round
from cutcard.journal.positions import positions_of
from cutcard.journal.store import Damaged, RoundEntry, Store
from cutcard.wording import fill

DEFAULT_PAGE_SIZE = 20
MAX_PAGE_SIZE = 100

# A thread of its own, so that players and auditors wait neither for each other nor on a table's.
_READING = ThreadPoolExecutor(1, "history")


@rpc("cutcard.v1.PlayerService/GetHandHistory", pb.ROLE_GATEWAY)
async def get_hand_history(call: Call, request: pb.GetHandHistoryRequest) -> pb.GetHandHistoryResponse:
    caller, store = call.caller, call.node.store
    check_text(
        "player", request.player, MAX_ID_LENGTH if caller.prefix else MAX_REFERENCE_LENGTH, required=True
    )
    viewer = Viewer(prefixes=caller.operators_prefixes, player=request.player)
    query = lookups.span(caller, request)
    size = min(request.page_size or DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE)
    after = lookups.read_token(lookups.text("page_token", request.page_token))

    def read() -> pb.GetHandHistoryResponse:
        lookups.require_known(store, request.table)
        found = {
            entry.round: entry
            for prefix in viewer.prefixes
            for entry in store.rounds(replace(query, player=prefix + request.player), size + 1, after)
        }
        entries = heapq.nlargest(size + 1, found.values(), lambda e: (e.ended_ms, e.table, e.last_sequence))
        return pb.GetHandHistoryResponse(
            rounds=[_played(store, entry, viewer) for entry in entries[:size]],
            next_page_token=lookups.write_token(entries[size - 1]) if len(entries) > size else "",
        )

    response = await lookups.answer(asyncio.wrap_future(_READING.submit(read)))
    call.node.hosted.damage_found.note_all(response.rounds)
    return response


def _played(store: Store, entry: RoundEntry, viewer: Viewer) -> pb.PlayedRound:
    try:
        result = viewer.own_result(read_round(store, entry).result)
        for prefix in viewer.prefixes if result.crowd else ():
            result.positions.extend(map(viewer.seen, positions_of(store, entry, prefix + viewer.player)))
        payments = payments_of(store, entry.round, round_records(store, entry), viewer.owns)
    except Damaged as damage:
        known = pb.RoundResult(round=entry.round, ended_ms=entry.ended_ms)
        return pb.PlayedRound(table=entry.table, result=known, damage=str(damage))
    return pb.PlayedRound(table=entry.table, result=fill(result), payments=map(viewer.payment, payments))


RPCS = (get_hand_history,)
