"""JSON to gRPC and back, by the API's own descriptors."""

import importlib
import json
import pkgutil
from collections.abc import AsyncGenerator
from dataclasses import dataclass, field
from typing import Any

import grpc
from google.protobuf import json_format, message_factory
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message

from cutcard import v1 as pb
from cutcard.console.failure import Failure, bad_request
from cutcard.wording import Language

CALL_TIMEOUT_S = 120  # A report over a long journal is the slowest call.
MAX_ANSWER_BYTES = 32 << 20


def _methods() -> dict[str, MethodDescriptor]:
    return {
        f"{service.name}/{method.name}": method
        for module in pkgutil.iter_modules(pb.__path__)
        if module.name.endswith("_service_pb2")
        for service in importlib.import_module(
            f"cutcard.v1.{module.name}"
        ).DESCRIPTOR.services_by_name.values()
        for method in service.methods
        if not method.client_streaming
    }


def parse_object(text: str | bytes) -> dict[str, Any]:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        raise bad_request("the body is not JSON") from None
    if not isinstance(value, dict):
        raise bad_request("the body must be a JSON object")
    return value


def from_json(value: object, message: Message) -> None:
    if not isinstance(value, dict):
        raise bad_request(f"a {message.DESCRIPTOR.name} must be a JSON object")
    try:
        json_format.ParseDict(value, message)
    except (json_format.ParseError, ValueError, TypeError, OverflowError) as error:
        raise bad_request(str(error).partition("\n")[0][:300]) from None


def to_json(message: Message) -> dict[str, Any]:
    """Protobuf's JSON form, in which 64-bit numbers are strings, with empty fields spelled out."""
    return json_format.MessageToDict(message, always_print_fields_with_no_presence=True)


@dataclass(frozen=True)
class Asker:
    """Whom a call is made for."""

    token: str | None = field(repr=False)
    language: Language

    @property
    def metadata(self) -> tuple[tuple[str, str], ...]:
        credential = (("authorization", f"Bearer {self.token}"),) if self.token else ()
        return (*credential, ("accept-language", self.language.tag))


class Bridge:
    """Each call carries the token that it is given, and no other credential."""

    def __init__(self, address: str) -> None:
        self._methods = _methods()
        options = [
            ("grpc.max_receive_message_length", MAX_ANSWER_BYTES),
            ("grpc.max_reconnect_backoff_ms", 1000),
            # Or gRPC would buffer megabytes in this process for each page that does not read.
            ("grpc.http2.bdp_probe", 0),
            ("grpc.enable_http_proxy", 0),
        ]
        self._channel = grpc.aio.insecure_channel(address, options)

    async def close(self) -> None:
        await self._channel.close()

    async def call(self, name: str, fields: object, asker: Asker) -> Message:
        path, request, answer = self._prepare(name, fields, streaming=False)
        method: grpc.aio.UnaryUnaryMultiCallable[bytes, bytes] = self._channel.unary_unary(path)
        try:
            return answer.FromString(await method(request, metadata=asker.metadata, timeout=CALL_TIMEOUT_S))
        except grpc.aio.AioRpcError as error:
            raise Failure.from_grpc(error) from None

    async def stream(self, name: str, fields: object, asker: Asker) -> AsyncGenerator[Message, None]:
        path, request, answer = self._prepare(name, fields, streaming=True)
        method: grpc.aio.UnaryStreamMultiCallable[bytes, bytes] = self._channel.unary_stream(path)
        call = method(request, metadata=asker.metadata)
        try:
            async for data in call:
                yield answer.FromString(data)
        except grpc.aio.AioRpcError as error:
            raise Failure.from_grpc(error) from None
        finally:
            call.cancel()

    def _prepare(self, name: str, fields: object, *, streaming: bool) -> tuple[str, bytes, type[Message]]:
        method = self._methods.get(name)
        if method is None or method.server_streaming != streaming:
            kind = "stream" if streaming else "call"
            raise Failure(404, pb.REASON_NOT_FOUND, f"the API has no {kind} named {name[:80]!r}")
        request = message_factory.GetMessageClass(method.input_type)()
        from_json(fields, request)
        path = f"/{method.containing_service.full_name}/{method.name}"
        return path, request.SerializeToString(), message_factory.GetMessageClass(method.output_type)
