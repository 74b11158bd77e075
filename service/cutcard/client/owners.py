"""Learns which node runs each table, by asking the nodes that the client was given, and no others.

Any node answers for any table, so what is learnt here only saves a hop, and may be out of date.
"""

import asyncio
from collections import Counter
from collections.abc import Callable, Collection
from contextlib import suppress

import grpc

from cutcard import v1 as pb
from cutcard.client.channel import Node

# A command that asks one thing and ends is gone before the first question.
_FIRST_PAUSE_S, _LONGEST_PAUSE_S = 0.25, 60.0
_ANSWER_S = 5.0
_MOST_TABLES = 10_000


class Owners:
    def __init__(
        self, node: Callable[[int], Node], count: int, metadata: tuple[tuple[str, str], ...]
    ) -> None:
        """`node` gives each of the `count` nodes by its index."""
        self._node = node
        self._metadata = metadata
        self._owners: dict[str, Node | None] = {}
        # Set when what that node last said may no longer be the whole truth.
        self._doubts = [asyncio.Event() for _ in range(count)]
        self._changed = asyncio.Event()
        self._asking: list[asyncio.Task[None]] = []

    def of_most(self, tables: Collection[str], otherwise: Node) -> Node:
        """The node that runs most of the tables. From now on the nodes are asked about them."""
        if len(self._doubts) == 1:
            return otherwise
        for table in tables:
            if table not in self._owners and len(self._owners) < _MOST_TABLES:
                self._owners[table] = None
                self._doubt()
        shares = Counter(owner for table in tables if (owner := self._owners.get(table)))
        return max([otherwise, *shares], key=shares.__getitem__)

    def of(self, table: str) -> Node | None:
        return self._owners.get(table)

    async def changed(self) -> None:
        await self._changed.wait()

    def forget(self, node: Node) -> None:
        if self._owners:
            self._learn(node, ())
            self._doubt()

    async def close(self) -> None:
        for task in self._asking:
            task.cancel()
        await asyncio.gather(*self._asking, return_exceptions=True)

    def _doubt(self) -> None:
        for doubt in self._doubts:
            doubt.set()
        self._asking = self._asking or [
            asyncio.create_task(self._keep_asking(self._node(index), doubt))
            for index, doubt in enumerate(self._doubts)
        ]

    async def _keep_asking(self, node: Node, doubt: asyncio.Event) -> None:
        """Asks soon after a doubt, and then ever more seldom."""
        pause_s = _FIRST_PAUSE_S
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(doubt.wait(), pause_s)
            if doubt.is_set():
                pause_s = _FIRST_PAUSE_S
                await asyncio.sleep(pause_s)
                doubt.clear()
            request = pb.LocateTablesRequest(tables=self._owners)
            try:
                here = await node.tables.LocateTables(request, timeout=_ANSWER_S, metadata=self._metadata)
            except grpc.aio.AioRpcError:
                here = pb.LocateTablesResponse()
            self._learn(node, set(here.tables))
            pause_s = min(2 * pause_s, _LONGEST_PAUSE_S)

    def _learn(self, node: Node, runs: Collection[str]) -> None:
        # Two addresses may reach one node. The first to claim a table keeps it, until it no longer does.
        news = {
            table: node if owner is None else None
            for table, owner in self._owners.items()
            if (owner is None and table in runs) or (owner is node and table not in runs)
        }
        if news:
            self._owners |= news
            self._changed.set()
            self._changed = asyncio.Event()
        if None in news.values():
            self._doubt()
