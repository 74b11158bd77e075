"""A subscription that outlives its connections: it resumes each table after the last update handed on."""

import time
from collections.abc import AsyncGenerator, Callable, Iterable, Mapping
from typing import Any

import grpc

from cutcard import v1 as pb
from cutcard.client.failures import Unavailable, from_status
from cutcard.client.nodes import ATTEMPT_S, Node, Nodes, Tries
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
    metadata: tuple[tuple[str, str], ...],
) -> AsyncGenerator[Any]:
    cursors = {cursor.table: cursor for cursor in request.cursors}
    tries = Tries(nodes)
    while True:
        node = nodes.current
        opened_s = time.monotonic()
        heard = False
        call = rpc(node)(request, metadata=metadata)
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
        finally:
            call.cancel()
        # A quiet table sends nothing, so a stream that stayed open counts as having worked.
        if heard or time.monotonic() - opened_s > ATTEMPT_S:
            tries.start_again()
        await tries.failed(node, failure)
