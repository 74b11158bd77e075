"""One page's WebSocket: a heartbeat, and at most one of the API's streams.

The page's one message is {"method", "request", "digest"}. It gets {"message"}, {"heartbeat"} and, last,
{"error"}. A WebSocket rather than a streamed response, since a browser allows a site only six of those.
"""

import asyncio
import contextlib
from collections.abc import AsyncIterator

from aiohttp import WSMsgType, web
from google.protobuf.message import Message

from cutcard import v1 as pb
from cutcard.clock import now_ms
from cutcard.console.bridge import Asker, Bridge, parse_object, to_json
from cutcard.console.digest import Digest
from cutcard.console.failure import Failure, bad_request, signed_out
from cutcard.console.sessions import Session, Sessions
from cutcard.phrases import phrase
from cutcard.wording import Language

HEARTBEAT_S = 1.0
TOKEN_CHECK_S = 2.0
SEND_TIMEOUT_S = 10.0
DIGEST_PERIOD_S = 0.25
DIGEST_STATES = 50


class PageSocket:
    def __init__(
        self,
        socket: web.WebSocketResponse,
        bridge: Bridge,
        sessions: Sessions,
        session: Session | None,
        language: Language,
    ) -> None:
        self._socket = socket
        self._bridge = bridge
        self._sessions = sessions
        self._session = session
        self._asked = False
        self._asker = Asker(session.token if session else None, language)

    async def run(self) -> None:
        """Returns when the page has gone, or has been told why its stream is over."""
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._beat())
                tasks.create_task(self._listen(tasks))
                if self._session:
                    tasks.create_task(self._await_sign_out(self._session))
                    tasks.create_task(self._check_token())
        except* Failure as failures:
            failure = failures.exceptions[0]
            assert isinstance(failure, Failure)
            if failure.reason == pb.REASON_BAD_TOKEN and self._session:
                self._sessions.end(self._session)
            with contextlib.suppress(OSError):
                await self._send({"error": failure.to_json(self._asker.language)})
        except* OSError:
            pass  # The page has gone, or has stopped reading. It catches up when it is back.

    async def _send(self, frame: object) -> None:
        async with asyncio.timeout(SEND_TIMEOUT_S):
            await self._socket.send_json(frame)

    async def _beat(self) -> None:
        while True:
            left_s = self._sessions.left_s(self._session) if self._session else None
            if left_s is not None and left_s <= 0:
                raise signed_out()
            await self._send({"heartbeat": {"timeMs": now_ms(), "signOutInS": left_s}})
            await asyncio.sleep(HEARTBEAT_S)

    async def _await_sign_out(self, session: Session) -> None:
        await session.ended.wait()
        raise signed_out()

    async def _check_token(self) -> None:
        """A stream ends when its token is revoked. A page with no stream would never hear of that."""
        await asyncio.sleep(TOKEN_CHECK_S)
        while not self._asked:
            await self._bridge.call("TableService/GetCaller", {}, self._asker)
            await asyncio.sleep(TOKEN_CHECK_S)

    async def _listen(self, tasks: asyncio.TaskGroup) -> None:
        async for frame in self._socket:
            if frame.type is WSMsgType.ERROR:
                break
            if self._asked or frame.type is not WSMsgType.TEXT:
                raise bad_request("a stream takes one JSON message")
            self._asked = True
            tasks.create_task(self._relay(frame.data, tasks))
        raise ConnectionResetError

    async def _relay(self, text: str, tasks: asyncio.TaskGroup) -> None:
        ask = parse_object(text)
        stream = self._bridge.stream(str(ask.get("method")), ask.get("request", {}), self._asker)
        async with contextlib.aclosing(stream) as messages:
            if ask.get("digest"):
                await self._relay_digest(messages, tasks)
            else:
                async for message in messages:
                    await self._send({"message": to_json(message)})
        raise Failure(503, pb.REASON_UNAVAILABLE, phrase("stream-broke"))

    async def _relay_digest(self, messages: AsyncIterator[Message], tasks: asyncio.TaskGroup) -> None:
        digest = Digest()
        tasks.create_task(self._send_digests(digest))
        async for message in messages:
            if not isinstance(message, pb.WatchTablesResponse):
                raise bad_request("only WatchTables has a digest")
            digest.add(message)

    async def _send_digests(self, digest: Digest) -> None:
        while True:
            await asyncio.sleep(DIGEST_PERIOD_S)
            batch = digest.take(DIGEST_STATES)
            if batch.ListFields():
                await self._send({"message": to_json(batch)})
