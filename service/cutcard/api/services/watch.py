"""The RPCs that stream tables' updates."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from cutcard import v1 as pb
from cutcard.api.game_view import GameView
from cutcard.api.locating import check_table
from cutcard.api.rpc import PEOPLE, Call, rpc
from cutcard.api.services.tables import viewer_for
from cutcard.api.subscription import Subscription, WatchRequest
from cutcard.refusal import Refused, bad_request

MAX_TABLES = 2_000


@rpc("cutcard.v1.TableService/WatchTable", *PEOPLE)
async def watch_table(call: Call, request: pb.WatchTableRequest) -> None:
    after = request.after_sequence if request.HasField("after_sequence") else None
    one = pb.WatchTablesRequest(
        cursors=[pb.Cursor(table=request.table, after_sequence=after)], player=request.player
    )
    async with _subscribed(call, one) as subscription:
        while True:
            await call.send(_only_item(await subscription.next_batch(at_most=1)))


def _only_item(batch: pb.WatchTablesResponse) -> pb.WatchTableResponse:
    if updates := batch.updates:
        return pb.WatchTableResponse(update=updates[0])
    return pb.WatchTableResponse(state=batch.states[0])


@rpc("cutcard.v1.TableService/WatchTables", *PEOPLE)
async def watch_tables(call: Call, request: pb.WatchTablesRequest) -> None:
    async with _subscribed(call, request) as subscription:
        while True:
            await call.send(await subscription.next_batch())


@rpc("cutcard.v1.GatewayService/WatchGame", pb.ROLE_GATEWAY)
async def watch_game(call: Call, request: pb.WatchGameRequest) -> None:
    async with _subscribed(call, request) as subscription:
        while True:
            await call.send(await subscription.next_batch())


@asynccontextmanager
async def _subscribed(call: Call, request: WatchRequest) -> AsyncIterator[Subscription]:
    if len(request.cursors) > MAX_TABLES:
        raise Refused(pb.REASON_LIMIT_EXCEEDED, f"one stream carries at most {MAX_TABLES} tables")
    if not request.cursors or len({cursor.table for cursor in request.cursors}) < len(request.cursors):
        raise bad_request("cursors must name at least one table, and each table once")
    for cursor in request.cursors:
        check_table(call, cursor.table)
    if isinstance(request, pb.WatchGameRequest):
        subscription = Subscription(call, request, GameView(call.caller), watch_game)
    else:
        subscription = Subscription(call, request, viewer_for(call, request.player), watch_tables)
    # So that a caller can tell a quiet table from a node that is not there.
    await call.open()
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(subscription.follow())
        yield subscription


RPCS = (watch_table, watch_tables, watch_game)
