"""Channels to the nodes of one service, and moving on to the next when one gives no answer."""

import asyncio
import random
import ssl
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import grpc

from cutcard.client.failures import Unavailable, from_status, may_have_arrived, speaks_for_every_try
from cutcard.errors import CutcardError
from cutcard.refusal import Refused
from cutcard.text import host_port, is_loopback
from cutcard.v1.audit_service_pb2_grpc import AuditServiceStub
from cutcard.v1.dealer_service_pb2_grpc import DealerServiceStub
from cutcard.v1.gateway_service_pb2_grpc import GatewayServiceStub
from cutcard.v1.pit_service_pb2_grpc import PitServiceStub
from cutcard.v1.player_service_pb2_grpc import PlayerServiceStub
from cutcard.v1.table_service_pb2_grpc import TableServiceStub

T = TypeVar("T")

ATTEMPT_S = 5.0
_FIRST_PAUSE_S = 0.02
_LONGEST_PAUSE_S = 0.5
_OPTIONS = (
    # The service allows a ping every 5 s. A frozen node is left within 10 s.
    ("grpc.keepalive_time_ms", 6000),
    ("grpc.keepalive_timeout_ms", 4000),
    ("grpc.http2.ping_timeout_ms", 4000),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
    # Despite its name, this is how long a connection may take to open.
    ("grpc.min_reconnect_backoff_ms", 3000),
    ("grpc.use_local_subchannel_pool", 1),
    ("grpc.max_receive_message_length", 64 * 1024 * 1024),
)


@dataclass(frozen=True)
class Tls:
    """PEM files. Without `ca` the public authorities are trusted; `cert` and `key` are for mutual TLS."""

    ca: Path | None = None
    cert: Path | None = None
    key: Path | None = None

    def credentials(self) -> grpc.ChannelCredentials:
        self._check()
        ca, key, cert = (path.read_bytes() if path else None for path in (self.ca, self.key, self.cert))
        return grpc.ssl_channel_credentials(ca, key, cert)

    def _check(self) -> None:
        """gRPC reports a bad file only as a failure to connect."""
        if (self.cert is None) != (self.key is None):
            raise CutcardError("a client certificate and its key go together: give both or neither")
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        try:
            if self.ca:
                context.load_verify_locations(self.ca)
        except OSError as error:
            raise CutcardError(f"cannot use {self.ca} as a PEM certificate: {error.strerror}") from None
        try:
            if self.cert:
                context.load_cert_chain(self.cert, self.key, password="")
        except OSError as error:
            raise CutcardError(
                f"cannot use {self.cert} and {self.key} as a PEM certificate and its key: {error.strerror}"
            ) from None


def is_local(address: str) -> bool:
    return address.startswith(("unix:", "unix-abstract:")) or is_loopback(host_port(address)[0])


class Node:
    """One address, with a stub for each service."""

    def __init__(self, address: str, credentials: grpc.ChannelCredentials | None) -> None:
        # A proxy named in the environment must not be handed a token that was meant to stay on this computer.
        options = [*_OPTIONS, ("grpc.enable_http_proxy", int(not is_local(address)))]
        self.address = address
        self.channel = (
            grpc.aio.secure_channel(address, credentials, options)
            if credentials
            else grpc.aio.insecure_channel(address, options)
        )
        self.tables = TableServiceStub(self.channel)
        self.players = PlayerServiceStub(self.channel)
        self.dealer = DealerServiceStub(self.channel)
        self.audit = AuditServiceStub(self.channel)
        self.pit = PitServiceStub(self.channel)
        self.gateway = GatewayServiceStub(self.channel)


class Nodes:
    """Stays with one node until it fails. A channel is made on first use, and so on the running loop."""

    def __init__(self, addresses: Sequence[str], tls: Tls | None, patience_s: float) -> None:
        self.addresses = addresses
        self.patience_s = patience_s
        self._credentials = tls.credentials() if tls else None
        self._opened: dict[int, Node] = {}
        self._index = 0
        self._closed = False

    @property
    def current(self) -> Node:
        if self._closed:
            raise CutcardError("the client is closed")
        if self._index not in self._opened:
            self._opened[self._index] = Node(self.addresses[self._index], self._credentials)
        return self._opened[self._index]

    def leave(self, node: Node) -> None:
        # Many calls see the same failure, and only the first of them moves on.
        if self._opened.get(self._index) is node:
            self._index = (self._index + 1) % len(self.addresses)

    async def ask(self, attempt: Callable[[Node, float], Awaitable[T]], *, command: bool = False) -> T:
        """Calls `attempt` with a node and a timeout until it is answered or refused, or patience runs out.

        A `command` that may have taken effect on an unanswered try is never reported as refused.
        """
        tries, in_doubt = Tries(self), False
        while True:
            node = self.current
            try:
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
        for node in self._opened.values():
            await node.channel.close()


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
            raise Unavailable(f"no answer from {where} in {self._nodes.patience_s:g} s: {failure}") from None
        await asyncio.sleep(self._pause_s * random.uniform(0.5, 1))
        self._pause_s = min(self._pause_s * 2, _LONGEST_PAUSE_S)
