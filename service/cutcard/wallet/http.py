"""One HTTP exchange with the wallet, bounded in time and size."""

import asyncio

import aiohttp

from cutcard import __version__
from cutcard.wallet.protocols.hub88 import MAX_BODY_BYTES, Fields, Operation, Reply, Silence, read_reply
from cutcard.wallet.settings import WalletSettings


class HttpLink:
    """Made on the running loop. Its callers bound how many requests run at once."""

    def __init__(self, settings: WalletSettings) -> None:
        self._settings = settings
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

    async def post(self, operation: Operation, request: Fields, body: bytes, signature: str) -> Reply:
        """Sends `body`, and checks the reply against `request`. A failure is a reply too."""
        settings = self._settings
        try:
            async with (
                asyncio.timeout(settings.timeout_ms / 1000),
                self._session.post(
                    f"{settings.url.rstrip('/')}/{operation.path}",
                    data=body,
                    headers={settings.signature_header: signature} if signature else {},
                    allow_redirects=False,
                ) as response,
            ):
                return await _read(response, request)
        except TimeoutError:
            return Reply(Silence.TIMEOUT, detail=f"no answer in {settings.timeout_ms} ms")
        except aiohttp.ClientConnectorError as error:
            return Reply(Silence.UNREACHABLE, detail=str(error.os_error))
        except (aiohttp.ClientConnectionError, OSError):
            return Reply(Silence.DISCONNECTED)
        except Exception as error:
            # Whatever a reply makes the HTTP client raise, the transfer must live to be tried again.
            return Reply(Silence.BAD_REPLY, detail=type(error).__name__)

    async def close(self) -> None:
        await self._session.close()


async def _read(response: aiohttp.ClientResponse, request: Fields) -> Reply:
    if response.status != 200:
        return Reply(Silence.HTTP_ERROR, detail=f"HTTP {response.status}")
    body = bytearray()
    async for chunk in response.content.iter_any():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            return Reply(Silence.BAD_REPLY, detail=f"it is over {MAX_BODY_BYTES:,} bytes")
    return read_reply(bytes(body), request)
