"""Passes a call on to the node that runs its table, under the caller's own token and in its language."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import grpc
from google.protobuf.message import Message

from cutcard.api.access.tls import Certificates
from cutcard.api.method import Method
from cutcard.phrases import phrase
from cutcard.refusal import refusal_of, unavailable

FORWARDED_HEADER = "cutcard-forwarded"
Headers = tuple[tuple[str, str], ...]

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


class Peers:
    def __init__(self, certificates: Certificates | None) -> None:
        self._certificates = certificates
        self._material = certificates.material if certificates else None
        self._channels: dict[str, grpc.aio.Channel] = {}

    async def ask(self, address: str, headers: Headers, rpc: Method, request: Message) -> Any:
        method = self._channel(address).unary_unary(
            f"/{rpc.method}", _serialise, rpc.response_type.FromString
        )
        with _relayed():
            return await method(request, metadata=_forwarded(headers), timeout=_CALL_TIMEOUT_S)

    async def stream(
        self, address: str, headers: Headers, rpc: Method, requests: Message | AsyncIterator[Message]
    ) -> AsyncIterator[Any]:
        channel = self._channel(address)
        kind: Any = channel.stream_stream if rpc.streams_requests else channel.unary_stream
        method = kind(f"/{rpc.method}", _serialise, rpc.response_type.FromString)
        if isinstance(requests, Message):
            responses, writing = method(requests, metadata=_forwarded(headers)), None
        else:
            # Given the iterator, gRPC would go on waiting for it after the other node had ended the call.
            responses = method(metadata=_forwarded(headers))
            writing = asyncio.create_task(_write(responses, requests))
        try:
            with _relayed():
                async for response in responses:
                    yield response
        finally:
            responses.cancel()
            if writing:
                writing.cancel()

    def reaches(self, address: str) -> bool:
        channel = self._channels.get(address)
        return channel is not None and channel.get_state() == grpc.ChannelConnectivity.READY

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


def _forwarded(headers: Headers) -> Headers:
    return ((FORWARDED_HEADER, "1"), *headers)


@contextmanager
def _relayed() -> Iterator[None]:
    try:
        yield
    except grpc.aio.AioRpcError as error:
        raise refusal_of(error) or unavailable(phrase("node-unreachable")) from None
    except asyncio.CancelledError:
        # gRPC reports a closed channel as if the task itself had been cancelled.
        if (task := asyncio.current_task()) and task.cancelling():
            raise
        raise unavailable(phrase("node-gone")) from None
