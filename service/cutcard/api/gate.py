"""What every call goes through: authentication, the role's rule, the limits, and errors that leak nothing."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from typing import Any

import grpc
import structlog
from google.protobuf.message import Message

from cutcard import v1 as pb
from cutcard.api.access.call_limits import Allowance
from cutcard.api.access.caller import Caller
from cutcard.api.access.tokens import Authenticator
from cutcard.api.peers import FORWARDED_HEADER, Peers
from cutcard.api.refusals import note_refusal
from cutcard.api.rpc import Call, Rpc
from cutcard.api.statuses import to_status
from cutcard.config.operators import Operators
from cutcard.journal.store import Damaged, StoreAway
from cutcard.phrases import phrase
from cutcard.refusal import Refused, unavailable
from cutcard.runtime.node import Node
from cutcard.runtime.ops.logs import fault
from cutcard.runtime.runner.committed import RefusedForDamage
from cutcard.wording import ENGLISH, Language, reword
from cutcard.wording.catalogues import LANGUAGE_HEADER
from cutcard.wording.sentences import load

Context = grpc.aio.ServicerContext[bytes, bytes]

# A client counts a stream that stayed open for 5 s as having worked, so it never gives up on an outage.
LEAST_STREAM_S = 6.0


class Gate:
    def __init__(self, node: Node, peers: Peers) -> None:
        self._node = node
        self._peers = peers
        self._metrics = node.metrics
        security = node.config.security
        self.authenticator = Authenticator(
            node.accounts, required=security.tokens, on_revoked=self._on_revoked
        )
        self._allowances: dict[str, Allowance] = defaultdict(lambda: Allowance(security))
        # For each open stream: what ends it from outside, and its caller.
        self._streams: dict[asyncio.Future[Refused], Caller] = {}
        self._opened_s: dict[asyncio.Future[Refused], float] = {}
        self._loaded = {ENGLISH}

    def handlers(self, rpcs: Iterable[Rpc]) -> list[grpc.GenericRpcHandler]:
        services: dict[str, dict[str, grpc.RpcMethodHandler[Any, Any]]] = defaultdict(dict)
        for rpc in rpcs:
            service, _, name = rpc.method.partition("/")
            if rpc.streams_requests:
                kind: Any = grpc.stream_stream_rpc_method_handler
            elif rpc.streams_responses:
                kind = grpc.unary_stream_rpc_method_handler
            else:
                kind = grpc.unary_unary_rpc_method_handler
            services[service][name] = kind(partial(self._serve, rpc))
        return [grpc.method_handlers_generic_handler(name, methods) for name, methods in services.items()]

    def end_streams(self) -> None:
        for ending in self._streams:
            _end(ending, unavailable(phrase("node-stopping")))

    def send_callers_elsewhere(self) -> None:
        """For a node without its store. On a stream left open, a table that had moved would seem quiet."""
        now_s = time.monotonic()
        for ending, opened_s in self._opened_s.items():
            if now_s - opened_s > LEAST_STREAM_S:
                _end(ending, unavailable(phrase("store-away")))

    def follow_operators(self, before: Operators) -> None:
        """Ends each stream whose caller has another operator or other tables now, to be opened anew."""
        for ending, caller in self._streams.items():
            was, now = (
                each and (each.name, each.tables, caller.role == pb.ROLE_AUDITOR and each.gateways)
                for each in map(caller.operator_among, (before, self._node.config.operators))
            )
            if was != now:
                _end(ending, unavailable(phrase("operator-changed")))

    def _on_revoked(self, token_ids: set[str]) -> None:
        for ending, caller in self._streams.items():
            if caller.token_id in token_ids:
                _end(ending, Refused(pb.REASON_BAD_TOKEN, phrase("token-revoked")))

    async def _serve(self, rpc: Rpc, request: Any, context: Context) -> bytes | None:
        code = "CANCELLED"
        headers: dict[str, Any] = dict(tuple(context.invocation_metadata() or ()))
        language = self._node.config.languages.choose(headers.get(LANGUAGE_HEADER, ""))
        try:
            if language not in self._loaded:
                # Tables do not wait while a catalogue is read.
                await asyncio.to_thread(load, language)
                self._loaded.add(language)
            response = await self._answer(rpc, request, context, headers, language)
            code = "OK"
            return response
        except Exception as error:
            if context.done():
                return None
            refusal = _refusal(rpc, error)
            note_refusal(self._node, refusal)
            status, message, trailers = to_status(refusal, language)
            code = status.name
        finally:
            self._metrics.calls.labels(rpc.method.partition("/")[2], code).inc()
        return await context.abort(status, message, trailers)

    async def _answer(
        self, rpc: Rpc, request: Any, context: Context, headers: dict[str, Any], language: Language
    ) -> bytes | None:
        authorization = headers.get("authorization", "")
        caller = (await self.authenticator.identify(authorization)).under(self._node.config)
        allowance = self._allowances[caller.name]
        allowance.spend()
        rpc.authorise(caller)
        forwarded = FORWARDED_HEADER in headers
        call = Call(
            rpc, caller, self._node, self._peers, allowance, authorization, forwarded, context, language
        )
        if not rpc.streams_responses:
            response: Message = await rpc.handler(call, rpc.parse(request))
            return reword(response, language).SerializeToString()
        with allowance.stream(), self._metrics.streams.track_inprogress():
            await self._stream(call, request)
        return None

    async def _stream(self, call: Call, request: Any) -> None:
        async def handle() -> None:
            first = await call.receive() if call.rpc.streams_requests else call.rpc.parse(request)
            if first is not None:
                await call.rpc.handler(call, first)

        ending: asyncio.Future[Refused] = asyncio.get_running_loop().create_future()
        self._streams[ending], self._opened_s[ending] = call.caller, time.monotonic()
        handling = asyncio.create_task(handle())
        try:
            either: list[asyncio.Future[Any]] = [handling, ending]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            if not handling.done():
                raise ending.result()
            handling.result()
        finally:
            del self._streams[ending], self._opened_s[ending]
            handling.cancel()
            # It may yet fail on a call that has gone, which is of no interest.
            handling.add_done_callback(lambda task: task.cancelled() or task.exception())
            if call.opening:
                await asyncio.gather(call.opening, return_exceptions=True)


def _end(ending: "asyncio.Future[Refused]", why: Refused) -> None:
    if not ending.done():
        ending.set_result(why)


def _refusal(rpc: Rpc, error: Exception) -> Refused:
    while isinstance(error, ExceptionGroup):
        error = error.exceptions[0]
    match error:
        case Refused():
            return error
        case Damaged():
            return RefusedForDamage(error)
        case StoreAway():
            return unavailable(phrase("store-away"))
        case grpc.aio.BaseError() | asyncio.InvalidStateError():
            return unavailable(phrase("stream-broke"))
    structlog.get_logger().error("a call failed", method=rpc.method, **fault(error))
    return Refused(pb.REASON_INTERNAL, phrase("call-failed"))
