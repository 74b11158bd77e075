"""Finds a table, and passes a call on to the node that runs it, under the caller's own token."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import grpc
from google.protobuf.message import Message

from cutcard import v1 as pb
from cutcard.api.access.tls import Certificates
from cutcard.api.rpc import Call, Rpc
from cutcard.api.statuses import from_status
from cutcard.refusal import Refused, unavailable
from cutcard.runtime.runner.runner import Runner

FORWARDED_HEADER = "cutcard-forwarded"

_OPTIONS = (
    ("grpc.keepalive_time_ms", 10_000),
    ("grpc.http2.ping_timeout_ms", 5_000),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1_000),
    ("grpc.use_local_subchannel_pool", 1),
    ("grpc.enable_http_proxy", 0),
)
_CALL_TIMEOUT_S = 15.0
# Long enough for a table that is being handed over.
_LOCATE_TRIES, _LOCATE_PAUSE_S = 30, 0.05


def check_table(call: Call, table: str) -> None:
    if not table:
        raise Refused(pb.REASON_BAD_REQUEST, "table is missing: ListTables gives the ids")
    call.caller.require(table)
    if not call.node.knows(table):
        raise Refused(pb.REASON_UNKNOWN_TABLE, f"there is no table {table[:40]!r}: ListTables gives the ids")


def find(call: Call, table: str) -> Runner | str | None:
    """The table's runner if it is here, else the address of its node, if it has one."""
    return call.node.runner(table) or (None if call.forwarded else call.node.owner_address(table))


def not_running(table: str) -> Refused:
    return unavailable(f"no node runs table {table} just now")


async def locate(call: Call, table: str) -> Runner | str:
    check_table(call, table)
    for _ in range(_LOCATE_TRIES):
        if found := find(call, table):
            return found
        if call.forwarded and table not in call.node.floor.hosts:
            break
        await asyncio.sleep(_LOCATE_PAUSE_S)
    raise not_running(table)


class Peers:
    def __init__(self, certificates: Certificates | None) -> None:
        self._certificates = certificates
        self._material = certificates.material if certificates else None
        self._channels: dict[str, grpc.aio.Channel] = {}

    async def ask(self, address: str, call: Call, request: Message, rpc: Rpc | None = None) -> Any:
        """A unary call: the one in progress, unless `rpc` names another."""
        rpc = rpc or call.rpc
        method = self._channel(address).unary_unary(
            f"/{rpc.method}", _serialise, rpc.response_type.FromString
        )
        with _relayed():
            return await method(request, metadata=_headers(call), timeout=_CALL_TIMEOUT_S)

    async def stream(
        self, address: str, call: Call, rpc: Rpc, requests: Message | AsyncIterator[Message]
    ) -> AsyncIterator[Any]:
        channel = self._channel(address)
        kind: Any = channel.stream_stream if rpc.streams_requests else channel.unary_stream
        method = kind(f"/{rpc.method}", _serialise, rpc.response_type.FromString)
        if isinstance(requests, Message):
            responses, writing = method(requests, metadata=_headers(call)), None
        else:
            # Given the iterator, gRPC would go on waiting for it after the other node had ended the call.
            responses = method(metadata=_headers(call))
            writing = asyncio.create_task(_write(responses, requests))
        try:
            with _relayed():
                async for response in responses:
                    yield response
        finally:
            responses.cancel()
            if writing:
                writing.cancel()

    async def keep_only(self, addresses: set[str]) -> None:
        """Ends every call to any other node. One that is frozen would never end them itself."""
        if self._certificates and self._certificates.material is not self._material:
            # A channel would reconnect with the certificate that it was made with, long after that ran out.
            self._material, addresses = self._certificates.material, set()
        for address in self._channels.keys() - addresses:
            await self._channels.pop(address).close()

    def _channel(self, address: str) -> grpc.aio.Channel:
        if address not in self._channels:
            self._channels[address] = (
                grpc.aio.secure_channel(address, self._certificates.peer_credentials(), _OPTIONS)
                if self._certificates
                else grpc.aio.insecure_channel(address, _OPTIONS)
            )
        return self._channels[address]


async def _write(stream: grpc.aio.StreamStreamCall[Message, Any], requests: AsyncIterator[Message]) -> None:
    # Reading tells why the call failed.
    with suppress(grpc.aio.AioRpcError, asyncio.InvalidStateError):
        async for request in requests:
            await stream.write(request)


def _serialise(message: Message) -> bytes:
    return message.SerializeToString()


def _headers(call: Call) -> tuple[tuple[str, str], ...]:
    return ((FORWARDED_HEADER, "1"), *([("authorization", call.authorization)] if call.authorization else []))


@contextmanager
def _relayed() -> Iterator[None]:
    try:
        yield
    except grpc.aio.AioRpcError as error:
        raise from_status(error) from None
    except asyncio.CancelledError:
        # gRPC reports a closed channel as if the task itself had been cancelled.
        if (task := asyncio.current_task()) and task.cancelling():
            raise
        raise unavailable("the node that ran the table has gone") from None
