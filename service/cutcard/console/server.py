"""The console's HTTP server: the pages, signing in, and the routes to the bridge."""

import asyncio
import os
import re
import ssl
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self

from aiohttp import WSCloseCode, web
from aiohttp.typedefs import Handler
from google.protobuf.message import Message

from cutcard import v1 as pb
from cutcard.console.bridge import Asker, Bridge, parse_object, to_json
from cutcard.console.digest import outline_list
from cutcard.console.failure import Failure, bad_request, signed_out
from cutcard.console.files import static_files
from cutcard.console.guard import HEADERS, Guard
from cutcard.console.page_socket import PageSocket
from cutcard.console.sessions import Session, Sessions
from cutcard.currencies import ISO_DIGITS
from cutcard.errors import CutcardError
from cutcard.phrases import phrase
from cutcard.table import CODES
from cutcard.text import host_port, join_host_port
from cutcard.wording import Language, Languages
from cutcard.wording.pages import words_for_pages

MAX_BODY_BYTES = 128 << 10  # Room to name 2,000 tables in one stream.
MAX_STREAMS = 1000
# So that one terminal gone wrong leaves room for the pit's pages.
MAX_STREAMS_FOR_A_TOKEN = 100
BODY_TIMEOUT_S = 10
# A larger answer becomes JSON on a thread, so that the tables on this loop do not wait for it.
INLINE_ANSWER_BYTES = 4096

_TOKEN = re.compile(r"[!-~]{1,512}")
_PAGES = ("/", "/dealer", "/pit", "/recall", "/practice")


class Console:
    """Serves the console at `.url` while the context is open."""

    url: str

    def __init__(
        self,
        listen: str,
        api_address: str,
        ssl_context: ssl.SSLContext | None,
        tokens_required: bool,
        hosts: Sequence[str],
        minor_digits: Mapping[str, int] | None = None,
        languages: Callable[[], Languages] = Languages.find,
    ) -> None:
        self._host, self._port = host_port(listen)
        self._api_address = api_address
        self._languages = languages
        self._ssl_context = ssl_context
        self._tokens_required = tokens_required
        self._guard = Guard([self._host, *hosts])
        self._reference = {"minorDigits": {**ISO_DIGITS, **(minor_digits or {})}, "slipCodes": list(CODES)}
        # Each with its page's token.
        self._sockets: dict[web.WebSocketResponse, str | None] = {}
        self.sessions = Sessions()
        self._files = static_files()

    async def __aenter__(self) -> Self:
        self._bridge = Bridge(self._api_address)
        self._runner = web.AppRunner(
            self._application(),
            access_log=None,
            shutdown_timeout=1,
            handler_cancellation=True,
            keepalive_timeout=75,
        )
        await self._runner.setup()
        try:
            await web.TCPSite(self._runner, self._host, self._port, ssl_context=self._ssl_context).start()
        except OSError as error:
            await self.__aexit__()
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
            raise CutcardError(
                f"the console cannot listen on {join_host_port(self._host, self._port)}: {cause}. "
                "Choose another address with --http"
            ) from None
        self._port = self._runner.addresses[0][1]
        self.url = f"{'https' if self._ssl_context else 'http'}://{join_host_port(self._host, self._port)}"
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._runner.cleanup()
        await self._bridge.close()

    def _application(self) -> web.Application:
        application = web.Application(middlewares=[self._screen], client_max_size=MAX_BODY_BYTES)
        application.add_routes(
            [
                *(web.get(path, self._file) for path in _PAGES),
                web.get("/static/{name:.+}", self._file),
                web.get("/words", self._words),
                web.get("/session", self._who),
                web.post("/session", self._sign_in),
                web.put("/session", self._touch),
                web.delete("/session", self._sign_out),
                web.post("/api/{service}/{method}", self._call),
                web.get("/stream", self._stream),
            ]
        )
        application.on_response_prepare.append(self._add_headers)
        application.on_shutdown.append(self._close_streams)
        return application

    @web.middleware
    async def _screen(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            self._guard.check(request)
            return await handler(request)
        except Failure as failure:
            return web.json_response(failure.to_json(self._language(request)), status=failure.status)

    def _language(self, request: web.Request) -> Language:
        # A WebSocket, which cannot have a header of the page's own, says it in the address.
        accepted = request.query.get("language") or request.headers.get("Accept-Language", "")
        return self._languages().choose(accepted)

    async def _add_headers(self, _: web.Request, response: web.StreamResponse) -> None:
        response.headers.update(HEADERS)

    async def _close_streams(self, _: web.Application) -> None:
        await asyncio.gather(
            *(
                socket.close(code=WSCloseCode.GOING_AWAY, drain=False)
                for socket in self._sockets
                if socket.prepared
            )
        )

    async def _file(self, request: web.Request) -> web.Response:
        name = request.match_info.get("name", "index.html")
        if name not in self._files:
            raise web.HTTPNotFound
        file = self._files[name]
        return web.Response(body=file.body, content_type=file.content_type, charset="utf-8")

    async def _words(self, request: web.Request) -> web.Response:
        return web.json_response(
            text=await asyncio.to_thread(words_for_pages, self._language(request), self._languages().tags)
        )

    @property
    def _cookie_name(self) -> str:
        # A cookie belongs to a host, not a port, and two consoles on one host must not sign each other out.
        return f"cutcard-{self._port}"

    def _find(self, request: web.Request) -> Session | None:
        return self.sessions.find(request.cookies.get(self._cookie_name, ""))

    def _require(self, request: web.Request, tag: str | None) -> Session | None:
        """The caller's session; None on a service that asks for no token."""
        if not self._tokens_required:
            return None
        session = self._find(request)
        if session is None or session.tag != tag:
            raise signed_out()
        return session

    async def _ask(self, method: str, fields: object, session: Session | None, language: Language) -> Message:
        try:
            return await self._bridge.call(
                method, fields, Asker(session.token if session else None, language)
            )
        except Failure as failure:
            if session and failure.reason == pb.REASON_BAD_TOKEN:
                self.sessions.end(session)
            raise

    async def _who(self, request: web.Request) -> web.Response:
        session = self._find(request)
        if self._tokens_required and session is None:
            return web.json_response({})
        caller = await self._ask("TableService/GetCaller", {}, session, self._language(request))
        return web.json_response(
            {"caller": to_json(caller), "tag": session.tag if session else "", **self._reference}
        )

    async def _sign_in(self, request: web.Request) -> web.Response:
        token = (await _body(request)).get("token")
        if not self._tokens_required:
            raise bad_request("this service asks for no token")
        if not isinstance(token, str) or not _TOKEN.fullmatch(token := token.strip()):
            raise Failure(401, pb.REASON_BAD_TOKEN, phrase("not-a-token"))
        await self._bridge.call("TableService/GetCaller", {}, Asker(token, self._language(request)))
        if previous := self._find(request):
            self.sessions.end(previous)
        response = web.json_response({})
        response.set_cookie(
            self._cookie_name,
            self.sessions.begin(token).cookie,
            httponly=True,
            samesite="Strict",
            secure=request.headers["Origin"].startswith("https:"),
        )
        return response

    async def _touch(self, request: web.Request) -> web.Response:
        if session := self._require(request, request.headers.get("Cutcard-Session")):
            self.sessions.touch(session)
        return web.json_response({})

    async def _sign_out(self, request: web.Request) -> web.Response:
        if session := self._find(request):
            self.sessions.end(session)
        response = web.json_response({})
        response.del_cookie(self._cookie_name)
        return response

    async def _call(self, request: web.Request) -> web.Response:
        fields = await _body(request)
        session = self._require(request, request.headers.get("Cutcard-Session"))
        method = "{service}/{method}".format_map(request.match_info)
        answer = await self._ask(method, fields, session, self._language(request))
        if "digest" in request.query and isinstance(answer, pb.ListTablesResponse):
            answer = outline_list(answer)
        small = answer.ByteSize() <= INLINE_ANSWER_BYTES
        return web.json_response(to_json(answer) if small else await asyncio.to_thread(to_json, answer))

    async def _stream(self, request: web.Request) -> web.WebSocketResponse:
        # A browser cannot add a header to a WebSocket. The tag is useless without the cookie.
        session = self._require(request, request.query.get("session"))
        if len(self._sockets) >= MAX_STREAMS:
            raise Failure(429, pb.REASON_LIMIT_EXCEEDED, phrase("too-many-pages", most=MAX_STREAMS))
        token = session.token if session else None
        if token and list(self._sockets.values()).count(token) >= MAX_STREAMS_FOR_A_TOKEN:
            raise Failure(
                429,
                pb.REASON_LIMIT_EXCEEDED,
                phrase("too-many-pages-for-token", most=MAX_STREAMS_FOR_A_TOKEN),
            )
        socket = web.WebSocketResponse(timeout=1, heartbeat=20, compress=False, max_msg_size=MAX_BODY_BYTES)
        self._sockets[socket], transport = token, request.transport
        try:
            await socket.prepare(request)
            await PageSocket(socket, self._bridge, self.sessions, session, self._language(request)).run()
            await socket.close(drain=False)
        finally:
            del self._sockets[socket]
            # A transport that is merely closed waits for ever to send what a stalled page has not read.
            if transport and transport.get_write_buffer_size():
                transport.abort()
        return socket


async def _body(request: web.Request) -> dict[str, Any]:
    if request.content_type != "application/json":
        raise Failure(415, pb.REASON_BAD_REQUEST, "send the body as application/json")
    try:
        async with asyncio.timeout(BODY_TIMEOUT_S):
            return parse_object(await request.read())
    except web.HTTPRequestEntityTooLarge:
        raise Failure(413, pb.REASON_LIMIT_EXCEEDED, f"a body is at most {MAX_BODY_BYTES:,} bytes") from None
    except TimeoutError:
        raise Failure(
            408, pb.REASON_BAD_REQUEST, f"the body took more than {BODY_TIMEOUT_S} s to arrive"
        ) from None
    except web.RequestPayloadError:
        raise bad_request("the body cannot be decoded") from None
