"""A subscription that outlives its connections: it resumes each table after the last update handed on."""

import asyncio
import time
from collections.abc import AsyncGenerator, Callable, Collection, Iterable, Mapping
from typing import Any

import grpc

from cutcard import v1 as pb
from cutcard.client.channel import Node
from cutcard.client.failures import Unavailable, from_status
from cutcard.client.nodes import ATTEMPT_S, Nodes, Tries
from cutcard.refusal import Refused

Tables = str | Iterable[str] | Mapping[str, int | None]


def cursors_of(tables: Tables) -> list[pb.Cursor]:
    after = (
        tables
        if isinstance(tables, Mapping)
        else dict.fromkeys([tables] if isinstance(tables, str) else tables)
    )
    return [pb.Cursor(table=table, after_sequence=sequence) for table, sequence in after.items()]


async def subscribe(
    nodes: Nodes,
    rpc: Callable[[Node], Any],
    request: pb.WatchTablesRequest | pb.WatchGameRequest,
) -> AsyncGenerator[Any]:
    cursors = {cursor.table: cursor for cursor in request.cursors}
    tries = Tries(nodes)
    while True:
        node = nodes.for_tables(cursors)
        opened_s = time.monotonic()
        heard = False
        call = rpc(node)(request, metadata=nodes.metadata)
        moving = asyncio.create_task(_end_for_a_better_node(call, nodes, node, cursors))
        failure: Refused | Unavailable = Unavailable("the service ended the stream")
        try:
            async for batch in call:
                heard = True
                for update in batch.updates:
                    cursors[update.table].after_sequence = update.sequence
                for state in batch.states:
                    cursor = cursors[state.table]
                    if not cursor.HasField("after_sequence"):
                        cursor.after_sequence = state.sequence
                yield batch
        except grpc.aio.AioRpcError as error:
            failure = from_status(error)
        except asyncio.CancelledError:
            # gRPC reports a call that was ended from this side as if the task itself had been cancelled.
            if not moving.done() or ((task := asyncio.current_task()) and task.cancelling()):
                raise
            continue
        finally:
            moving.cancel()
            call.cancel()
        # A quiet table sends nothing, so a stream that stayed open counts as having worked.
        if heard or time.monotonic() - opened_s > ATTEMPT_S:
            tries.start_again()
        await tries.failed(node, failure)


async def _end_for_a_better_node(
    call: grpc.aio.Call, nodes: Nodes, node: Node, tables: Collection[str]
) -> None:
    await nodes.better_than(node, tables)
    call.cancel()
