"""The RPCs that look at tables."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from cutcard import __version__
from cutcard import v1 as pb
from cutcard.api.access.admission import MAX_REFERENCE_LENGTH, check_text
from cutcard.api.access.views import Viewer
from cutcard.api.locating import locate
from cutcard.api.rpc import PEOPLE, Call, rpc
from cutcard.refusal import Refused

MAX_PAGE_SIZE = 250
_GATHER_TIMEOUT_S = 2.0


def viewer_for(call: Call, player: str) -> Viewer:
    check_text("player", player, MAX_REFERENCE_LENGTH)
    return Viewer.of(call.caller, player)


@rpc("cutcard.v1.TableService/GetCaller", *PEOPLE)
async def get_caller(call: Call, _: pb.GetCallerRequest) -> pb.GetCallerResponse:
    caller, simulated = call.caller, call.node.store.info.simulated
    return pb.GetCallerResponse(
        name=caller.name,
        role=caller.role,
        tables=caller.tables,
        simulated=simulated,
        version=__version__,
        operator=caller.operator,
    )


@rpc("cutcard.v1.TableService/GetTable", *PEOPLE)
async def get_table(call: Call, request: pb.GetTableRequest) -> pb.GetTableResponse:
    viewer = viewer_for(call, request.player)
    place = await locate(call, request.table)
    if isinstance(place, str):
        response: pb.GetTableResponse = await call.ask_peer(place, request)
        return response
    return pb.GetTableResponse(state=viewer.state(await place.ask(place.state)))


@rpc("cutcard.v1.TableService/LocateTables", *PEOPLE, pb.ROLE_AGENT)
async def locate_tables(call: Call, request: pb.LocateTablesRequest) -> pb.LocateTablesResponse:
    if call.node.cluster and call.node.cluster.cut_off:
        return pb.LocateTablesResponse()
    here = (table for table in set(request.tables) if call.node.runner(table) and call.caller.allows(table))
    return pb.LocateTablesResponse(tables=sorted(here))


@rpc("cutcard.v1.TableService/ListTables", *PEOPLE)
async def list_tables(call: Call, request: pb.ListTablesRequest) -> pb.ListTablesResponse:
    # The token of a page is the last id of the page before.
    known = call.node.tables()
    if request.with_removed:
        known |= set(await asyncio.to_thread(call.node.store.tables))
    later = sorted(t for t in known if t > request.page_token and call.caller.allows(t))
    page = later[: min(request.page_size or MAX_PAGE_SIZE, MAX_PAGE_SIZE)]
    states = await _states(call, page, request)
    titles = call.node.config.tables
    return pb.ListTablesResponse(
        tables=[
            states.get(t) or pb.TableState(table=t, title=titles[t].title if t in titles else t) for t in page
        ],
        next_page_token=page[-1] if len(page) < len(later) else "",
    )


async def _states(
    call: Call, tables: Sequence[str], request: pb.ListTablesRequest
) -> dict[str, pb.TableState]:
    """Those that can be had in good time."""
    viewer, states = Viewer.of(call.caller), {}

    async def from_here() -> None:
        for table in tables:
            if runner := call.node.runner(table):
                with suppress(Refused):
                    states[table] = viewer.state(await runner.ask(runner.state))
                # Cards do not wait for a whole page.
                await asyncio.sleep(0)
            elif damage := call.node.hosted.damage.get(table):
                plan = call.node.hosted.plans.get(table)
                title = plan.title if plan else table
                states[table] = viewer.state(pb.TableState(table=table, title=title, damage=damage))

    async def from_node(address: str) -> None:
        with suppress(Refused):
            response = await call.ask_peer(address, request, list_tables)
            states.update({state.table: state for state in response.tables if state.node or state.damage})

    others = set() if call.forwarded else {call.node.owner_address(table) for table in tables}
    with suppress(TimeoutError):
        async with asyncio.timeout(_GATHER_TIMEOUT_S * (1 if call.forwarded else 2)):
            await asyncio.gather(from_here(), *(from_node(address) for address in others if address))
    # Any node may read any table's past, so this one may know of damage that the table's own does not.
    for table, state in states.items():
        if not state.damage and (damage := call.node.hosted.damage_found.at(table)):
            state.damage = viewer.state(pb.TableState(damage=damage)).damage
    return states


RPCS = (get_caller, get_table, locate_tables, list_tables)
