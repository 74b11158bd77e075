"""One wallet as it is configured. A reload that changes its settings or its key makes another."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from cutcard.wallet.amendments import Amendments
from cutcard.wallet.client import WalletClient
from cutcard.wallet.settings import WalletSettings


class Connection:
    def __init__(self, settings: WalletSettings) -> None:
        self.settings = settings
        self._secrets = _secrets(settings)
        self.client = WalletClient(settings)
        self.amendments = Amendments(settings.speaks.traits)
        self._users = 0
        self._idle = asyncio.Event()
        self._idle.set()

    def serves(self, settings: WalletSettings) -> bool:
        return settings == self.settings and _secrets(settings) == self._secrets

    @contextmanager
    def in_use(self) -> Iterator[None]:
        self._users += 1
        self._idle.clear()
        try:
            yield
        finally:
            self._users -= 1
            if not self._users:
                self._idle.set()

    async def idle(self) -> None:
        await self._idle.wait()

    async def close(self) -> None:
        await self.client.close()


def _secrets(settings: WalletSettings) -> list[bytes]:
    with suppress(OSError):
        return [path.read_bytes() for path in (settings.key, settings.ca) if path]
    return []
