"""Finds a wallet protocol by its name: those that are built in, and any that a package has installed."""

import functools
from importlib.metadata import entry_points

from cutcard.errors import CutcardError
from cutcard.wallet.protocols.betwin import BetWin
from cutcard.wallet.protocols.hub88 import Hub88
from cutcard.wallet.protocols.protocol import WalletProtocol

ENTRY_POINT_GROUP = "cutcard.wallets"
DEFAULT = "hub88"
KEY_SETTINGS = ("key", "secret_file")
_BUILT_IN: dict[str, WalletProtocol] = {"betwin": BetWin(), "hub88": Hub88()}


def protocols() -> list[str]:
    return sorted({*_BUILT_IN, *entry_points(group=ENTRY_POINT_GROUP).names})


@functools.cache
def lookup(name: str) -> WalletProtocol:
    """A built-in name always means the built-in protocol, whatever else is installed."""
    if name in _BUILT_IN:
        return _BUILT_IN[name]
    for entry in entry_points(group=ENTRY_POINT_GROUP, name=name):
        named = f"the wallet protocol {name!r} ({entry.value})"
        try:
            protocol = entry.load()()
        except Exception as error:
            raise CutcardError(f"{named} failed to load: {error}") from error
        if not isinstance(protocol, WalletProtocol):
            raise CutcardError(f"{named} is not a subclass of cutcard.wallet.protocols.WalletProtocol")
        for attribute in WalletProtocol.__annotations__:
            if not hasattr(protocol, attribute):
                raise CutcardError(f"{named} does not set {attribute}")
        if protocol.key_setting not in KEY_SETTINGS:
            raise CutcardError(f"{named} must have a key_setting of {' or '.join(KEY_SETTINGS)}")
        return protocol
    raise CutcardError(f"unknown wallet protocol {name[:50]!r}: use one of {', '.join(protocols())}")
