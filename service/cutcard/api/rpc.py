"""Declares an RPC together with the roles that may call it. One that is not declared does not exist."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass
from typing import Any

import grpc
from google.protobuf import descriptor_pool, message_factory
from google.protobuf.message import DecodeError, Message

from cutcard import v1 as pb
from cutcard.api.access.call_limits import Allowance
from cutcard.api.access.caller import Caller, role_name
from cutcard.api.method import Method
from cutcard.api.peers import Headers, Peers
from cutcard.phrases import Phrase, listed, phrase
from cutcard.refusal import Refused, bad_request
from cutcard.runtime.node import Node
from cutcard.wording import ENGLISH, Language
from cutcard.wording.catalogues import LANGUAGE_HEADER

# A unary handler returns its response. A streaming one sends through its call; if the caller streams too,
# it is given the first request and receives the rest through the call.
Handler = Callable[["Call", Any], Awaitable[Any]]

PEOPLE = (pb.ROLE_GATEWAY, pb.ROLE_DEALER, pb.ROLE_SUPERVISOR, pb.ROLE_AUDITOR)


@dataclass(frozen=True, slots=True)
class Rpc(Method):
    roles: frozenset[pb.Role.ValueType]
    handler: Handler

    def authorise(self, caller: Caller) -> None:
        if caller.role not in self.roles and caller.role != pb.ROLE_LOCAL:
            raise Refused(
                pb.REASON_FORBIDDEN,
                phrase(
                    "role-may-not",
                    role=_role(role_name(caller.role)),
                    call=self.method.partition("/")[2],
                    roles=listed(*map(_role, sorted(map(role_name, self.roles)))),
                ),
            )

    def parse(self, data: bytes) -> Any:
        try:
            return self.request_type.FromString(data)
        except DecodeError:
            raise bad_request(f"the request is not a {self.request_type.DESCRIPTOR.full_name}") from None


def _role(name: str) -> Phrase:
    return phrase("role", role=name)


def rpc(method: str, *roles: pb.Role.ValueType) -> Callable[[Handler], Rpc]:
    described = descriptor_pool.Default().FindMethodByName(method.replace("/", "."))
    return lambda handler: Rpc(
        method,
        message_factory.GetMessageClass(described.input_type),
        message_factory.GetMessageClass(described.output_type),
        described.client_streaming,
        described.server_streaming,
        frozenset(roles),
        handler,
    )


@dataclass(slots=True)
class Call:
    """One call in progress, by a caller who is allowed to make it."""

    rpc: Rpc
    caller: Caller
    node: Node
    peers: Peers
    allowance: Allowance
    # The `authorization` header as it came, to pass on to the node that runs the table.
    authorization: str
    # Another node passed this call on, so it goes no further.
    forwarded: bool
    context: grpc.aio.ServicerContext[bytes, bytes]
    language: Language = ENGLISH
    # The sending of the response's headers. gRPC never ends a call that is aborted in the middle of that.
    opening: asyncio.Future[None] | None = None

    async def open(self) -> None:
        if self.opening is None:
            self.opening = asyncio.ensure_future(self.context.send_initial_metadata(()))
        await asyncio.shield(self.opening)

    async def send(self, response: Message) -> None:
        if not (self.opening and self.opening.done()):
            await self.open()
        await self.context.write(response.SerializeToString())

    async def ask_peer(self, address: str, request: Message, rpc: Rpc | None = None) -> Any:
        """Makes a unary call at another node, as this caller: the same call, unless `rpc` names another."""
        return await self.peers.ask(address, self._passed_on, rpc or self.rpc, request)

    def stream_from_peer(
        self, address: str, rpc: Rpc, requests: Message | AsyncIterator[Message]
    ) -> AsyncIterator[Any]:
        return self.peers.stream(address, self._passed_on, rpc, requests)

    @property
    def _passed_on(self) -> Headers:
        credential = [("authorization", self.authorization)] if self.authorization else []
        return (*credential, (LANGUAGE_HEADER, self.language.tag))

    async def receive(self) -> Any:
        """The next request; None once the caller has sent its last."""
        data = await self.context.read()
        return self.rpc.parse(data) if isinstance(data, bytes) else None
