"""One signed exchange with a wallet in its own protocol, bounded in time and size."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import aiohttp

from cutcard import __version__
from cutcard.wallet.protocols.calls import Call, Reply, Silence, Status, Unsent, bad_reply
from cutcard.wallet.protocols.protocol import MAX_BODY_BYTES, Request, Response, decode, encode
from cutcard.wallet.settings import WalletSettings

SIGNING_THREADS = 2


class WalletClient:
    """Made on the running loop. Its callers bound how many requests run at once.

    Every failure is a reply, whether the wallet's or the protocol's own: a transfer must live to be retried.
    """

    def __init__(self, settings: WalletSettings) -> None:
        self.protocol = settings.speaks
        self.sign = self.protocol.signer(settings.key)
        self._settings = settings
        self._header = settings.signature_header or self.protocol.signature_header
        self._threads = ThreadPoolExecutor(SIGNING_THREADS, "wallet-signing")
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, ssl=settings.tls() or True),
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
            headers={
                "Content-Type": "application/json",
                "Accept-Encoding": "identity",
                "User-Agent": f"cutcard/{__version__}",
            },
        )

    async def ask(self, call: Call) -> Reply:
        try:
            request = self.protocol.write_request(call)
            if request is None:
                return Reply(Status.OK)
            body = encode(request.fields)
            signature = await asyncio.get_running_loop().run_in_executor(self._threads, self.sign, body)
        except Exception as error:
            return Reply(Unsent.PROTOCOL_FAULT, detail=type(error).__name__)
        return await self.post(request, body, signature)

    async def post(self, request: Request, body: bytes, signature: str) -> Reply:
        """Sends `body`, and checks the reply against `request`."""
        settings = self._settings
        try:
            async with (
                asyncio.timeout(settings.timeout_ms / 1000),
                self._session.post(
                    f"{settings.url.rstrip('/')}/{request.path}",
                    data=body,
                    headers={self._header: signature} if signature else {},
                    allow_redirects=False,
                ) as response,
            ):
                return await self._read(request, response)
        except TimeoutError:
            return Reply(Silence.TIMEOUT, detail=f"no answer in {settings.timeout_ms} ms")
        except aiohttp.ClientConnectorError as error:
            return Reply(Silence.UNREACHABLE, detail=str(error.os_error))
        except (aiohttp.ClientConnectionError, OSError):
            return Reply(Silence.DISCONNECTED)
        except Exception as error:
            return bad_reply(type(error).__name__)

    async def close(self) -> None:
        await self._session.close()
        self._threads.shutdown(wait=False, cancel_futures=True)

    async def _read(self, request: Request, response: aiohttp.ClientResponse) -> Reply:
        body = bytearray()
        async for chunk in response.content.iter_any():
            body += chunk
            if len(body) > MAX_BODY_BYTES:
                return bad_reply(f"it is over {MAX_BODY_BYTES:,} bytes")
        return self.protocol.read_reply(request, Response(response.status, decode(bytes(body))))
