"""Reference wallets for simulated operators, with the config that reaches them."""

from collections.abc import Mapping
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Any

from cutcard.wallet.protocols import registry
from cutcard.wallet.protocols.rsa_keys import make_key
from cutcard.wallet.protocols.shared_secrets import make_secret
from cutcard.wallet.reference.server import ReferenceWallet

# Each one's protocol. An operator's one gateway has the operator's name.
OPERATORS = {"north": "hub88", "south": "betwin", "east": "hub88"}


async def open_wallet(
    stack: AsyncExitStack, protocol: str, key: Path, data: Path | None = None, **options: Any
) -> tuple[ReferenceWallet, dict[str, object]]:
    """Makes the key too. Gives the wallet, and the `wallet` section of a config that reaches it."""
    setting = make_credential(protocol, key)
    wallet = await stack.enter_async_context(ReferenceWallet(key, data, protocol=protocol, **options))
    return wallet, {"protocol": protocol, "url": wallet.url, setting: str(key)}


def make_credential(protocol: str, path: Path) -> str:
    """Writes a key or a secret, and gives the setting that names it."""
    make, setting = (make_secret, "secret_file") if protocol == "betwin" else (make_key, "key")
    make(path)
    return setting


def operators_section(wallets: Mapping[str, Mapping[str, object]], timeout_ms: int) -> dict[str, object]:
    return {
        name: {"gateways": [name], "wallet": {**wallet, "timeout_ms": timeout_ms}}
        for name, wallet in wallets.items()
    }


def units_per_major(protocol: str) -> int:
    """Of those in which a reference wallet gives a balance."""
    return int(10 ** registry.lookup(protocol).decimal_places)
