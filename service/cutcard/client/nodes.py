"""Chooses the node for each call: its table's own if that is known, and the next when one gives no answer."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TypeVar

import grpc

from cutcard.client.channel import Node, Tls, is_local
from cutcard.client.failures import Unavailable, from_status, may_have_arrived, speaks_for_every_try
from cutcard.client.owners import Owners
from cutcard.errors import CutcardError
from cutcard.refusal import Refused

T = TypeVar("T")

ATTEMPT_S = 5.0
_FIRST_PAUSE_S = 0.02
_LONGEST_PAUSE_S = 0.5


class Nodes:
    """A channel is made on first use, and so on the running loop. Send `metadata` with every call."""

    def __init__(
        self,
        addresses: str | Sequence[str],
        token: str | None,
        tls: Tls | None,
        *,
        insecure: bool,
        patience_s: float = 30.0,
        language: str = "",
    ) -> None:
        listed = addresses.split(",") if isinstance(addresses, str) else addresses
        self.addresses = [address.strip() for address in listed]
        if not self.addresses:
            raise CutcardError("give the address of at least one node, as in 127.0.0.1:50051")
        remote = [address for address in self.addresses if not is_local(address)]
        if token and remote and tls is None and not insecure:
            raise CutcardError(
                f"the token would go to {remote[0]} in clear: use TLS, or allow it as insecure"
            )
        self.metadata = _headers(token, language)
        self.patience_s = patience_s
        self._credentials = tls.credentials() if tls else None
        self._opened: dict[int, Node] = {}
        self._index = 0
        self._closed = False
        self._owners = Owners(self._node, len(self.addresses), self.metadata)
        # For each table with calls under way: the node that they went to, and how many they are.
        self._busy: dict[str, tuple[Node, int]] = {}

    @property
    def uses_tls(self) -> bool:
        return self._credentials is not None

    @property
    def current(self) -> Node:
        """The node for a call whose table has no known owner. It stays the same until it fails."""
        return self._node(self._index)

    def for_tables(self, tables: Collection[str]) -> Node:
        return self._owners.of_most(tables, self.current)

    def ways_to(self, tables: Collection[str]) -> dict[str, Node]:
        """Each table's own node. One with none known goes with most of the others."""
        most = self.for_tables(tables)
        return {table: self._owners.of(table) or most for table in tables}

    def have_owners(self, tables: Collection[str]) -> bool:
        return all(map(self._owners.of, tables))

    async def better_than(self, ways: Mapping[str, Node]) -> None:
        """Returns once one of the tables is known to run at another node."""
        while all(self._owners.of(table) in (None, node) for table, node in ways.items()):
            await self._owners.changed()

    def leave(self, node: Node) -> None:
        self._owners.forget(node)
        self._busy = {table: calls for table, calls in self._busy.items() if calls[0] is not node}
        # Many calls see the same failure, and only the first of them moves on.
        if self._opened.get(self._index) is node:
            self._index = (self._index + 1) % len(self.addresses)

    async def ask(
        self, attempt: Callable[[Node, float], Awaitable[T]], table: str = "", *, command: bool = False
    ) -> T:
        """Calls `attempt` with a node and a timeout until it is answered or refused, or patience runs out.

        A `command` that may have taken effect on an unanswered try is never reported as refused.
        """
        tries, in_doubt = Tries(self), False
        while True:
            try:
                with self._in_order(table) as node:
                    return await attempt(node, tries.timeout_s)
            except grpc.aio.AioRpcError as error:
                failure = from_status(error)
            except (Refused, Unavailable) as error:
                failure = error
            if isinstance(failure, Unavailable):
                in_doubt = in_doubt or (command and may_have_arrived(failure))
            elif in_doubt and not speaks_for_every_try(failure):
                raise Unavailable(f"one try got no answer, and the next was refused: {failure}")
            await tries.failed(node, failure)

    async def close(self) -> None:
        self._closed = True
        await self._owners.close()
        for node in self._opened.values():
            await node.channel.close()

    def _node(self, index: int) -> Node:
        if self._closed:
            raise CutcardError("the client is closed")
        if index not in self._opened:
            self._opened[index] = Node(self.addresses[index], self._credentials)
        return self._opened[index]

    @contextmanager
    def _in_order(self, table: str) -> Iterator[Node]:
        """A table's calls go the way of those still unanswered, or a shorter way would overtake them."""
        node, calls = self._busy.get(table) or (self.for_tables([table] if table else []), 0)
        self._busy[table] = (node, calls + 1)
        try:
            yield node
        finally:
            busy, calls = self._busy.get(table, (None, 0))
            if busy is node and calls > 1:
                self._busy[table] = (node, calls - 1)
            elif busy is node:
                del self._busy[table]


def _headers(token: str | None, language: str) -> tuple[tuple[str, str], ...]:
    if token and not (token.isascii() and token.isprintable()):
        raise CutcardError("the token holds characters that no token has: copy it again")
    if not (language.isascii() and language.isprintable()):
        raise CutcardError(f"{language[:40]!r} is not a language: give a tag such as fi or pt-BR")
    headers = {"authorization": token and f"Bearer {token}", "accept-language": language}
    return tuple((name, value) for name, value in headers.items() if value)


class Tries:
    """One run of attempts at a call: how long is left, and how long to pause."""

    def __init__(self, nodes: Nodes) -> None:
        self._nodes = nodes
        self.start_again()

    def start_again(self) -> None:
        self._deadline_s = time.monotonic() + self._nodes.patience_s
        self._pause_s = _FIRST_PAUSE_S

    @property
    def timeout_s(self) -> float:
        return min(ATTEMPT_S, max(self._deadline_s - time.monotonic(), _LONGEST_PAUSE_S))

    async def failed(self, node: Node, failure: Refused | Unavailable) -> None:
        """Returns when it is time for the next attempt, or raises if there is to be none."""
        if isinstance(failure, Refused):
            raise failure from None
        self._nodes.leave(node)
        if time.monotonic() >= self._deadline_s:
            where = ", ".join(self._nodes.addresses)
            # That is all that gRPC says when it speaks in clear to a service with TLS.
            if "Socket closed" in str(failure) and not self._nodes.uses_tls:
                where += " (asked without TLS, which it may need)"
            raise Unavailable(f"no answer from {where} in {self._nodes.patience_s:g} s: {failure}") from None
        await asyncio.sleep(self._pause_s * random.uniform(0.5, 1))
        self._pause_s = min(self._pause_s * 2, _LONGEST_PAUSE_S)
