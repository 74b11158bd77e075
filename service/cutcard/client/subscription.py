"""A subscription that outlives its connections: it resumes each table after the last update handed on.

It has a stream to each node that runs some of its tables, so it goes on when nodes cannot reach each other.
"""

import asyncio
import copy
import time
from collections.abc import AsyncGenerator, Callable, Iterable, Mapping
from contextlib import aclosing
from typing import Any

import grpc

from cutcard import v1 as pb
from cutcard.client.channel import Node
from cutcard.client.failures import Unavailable, from_status
from cutcard.client.nodes import ATTEMPT_S, Nodes, Tries
from cutcard.refusal import Refused

Tables = str | Iterable[str] | Mapping[str, int | None]
Request = pb.WatchTablesRequest | pb.WatchGameRequest


def cursors_of(tables: Tables) -> list[pb.Cursor]:
    after = (
        tables
        if isinstance(tables, Mapping)
        else dict.fromkeys([tables] if isinstance(tables, str) else tables)
    )
    return [pb.Cursor(table=table, after_sequence=sequence) for table, sequence in after.items()]


async def subscribe(nodes: Nodes, rpc: Callable[[Node], Any], request: Request) -> AsyncGenerator[Any]:
    cursors = {cursor.table: cursor for cursor in request.cursors}
    tries = Tries(nodes)
    while True:
        streams = _Streams(nodes, rpc, request)
        opened_s = time.monotonic()
        heard = False
        failure: Refused | Unavailable = Unavailable("the service ended the stream")
        try:
            async with aclosing(streams.batches()) as batches:
                async for batch in batches:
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
            if not streams.moving.done() or ((task := asyncio.current_task()) and task.cancelling()):
                raise
            continue
        finally:
            streams.close()
        # A quiet table sends nothing, so a stream that stayed open counts as having worked.
        if heard or time.monotonic() - opened_s > ATTEMPT_S:
            tries.start_again()
        await tries.failed(streams.latest, failure)


class _Streams:
    """They end together: when one does, or when a table is known to have moved."""

    def __init__(self, nodes: Nodes, rpc: Callable[[Node], Any], request: Request) -> None:
        ways = nodes.ways_to([cursor.table for cursor in request.cursors])
        self._calls: dict[Node, Any] = {}
        # Those whose tables all ran a moment ago, so that an unknown table is one that has been removed.
        self._sure: set[Node] = set()
        for node in dict.fromkeys(ways.values()) or [nodes.current]:
            share = copy.deepcopy(request)
            del share.cursors[:]
            share.cursors.extend(cursor for cursor in request.cursors if ways[cursor.table] is node)
            self._calls[node] = rpc(node)(share, metadata=nodes.metadata)
            if nodes.have_owners([cursor.table for cursor in share.cursors]):
                self._sure.add(node)
        # The node that was last heard from, and so the one that failed.
        self.latest = next(iter(self._calls))
        self.moving = asyncio.create_task(self._end_after_a_move(nodes, ways))

    async def batches(self) -> AsyncGenerator[Any]:
        if len(self._calls) == 1:
            async for batch in self._calls[self.latest]:
                yield batch
            return
        reads = {asyncio.create_task(call.read()): node for node, call in self._calls.items()}
        try:
            while True:
                for read in (await asyncio.wait(reads, return_when=asyncio.FIRST_COMPLETED))[0]:
                    node = self.latest = reads.pop(read)
                    if reads and node in self._sure and _lost_its_tables(read.exception()):
                        continue
                    if (batch := read.result()) is grpc.aio.EOF:
                        return
                    reads[asyncio.create_task(self._calls[node].read())] = node
                    yield batch
        finally:
            for read in reads:
                read.cancel()
                read.add_done_callback(lambda task: task.cancelled() or task.exception())

    def close(self) -> None:
        self.moving.cancel()
        self._cancel_calls()

    async def _end_after_a_move(self, nodes: Nodes, ways: Mapping[str, Node]) -> None:
        await nodes.better_than(ways)
        self._cancel_calls()

    def _cancel_calls(self) -> None:
        for call in self._calls.values():
            call.cancel()


def _lost_its_tables(error: BaseException | None) -> bool:
    """A subscription goes on for as long as any of its tables is left."""
    failure = from_status(error) if isinstance(error, grpc.aio.AioRpcError) else None
    return isinstance(failure, Refused) and failure.reason == pb.REASON_UNKNOWN_TABLE
