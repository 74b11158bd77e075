"""How cutcard speaks to an operator's wallet. These are the names that a protocol is written with."""

from cutcard.wallet.protocols.calls import Account, Call, Operation, Reply, Status, bad_reply, http_error
from cutcard.wallet.protocols.protocol import Request, Response, Trait, WalletProtocol
from cutcard.wallet.protocols.shared_secrets import load_secret

__all__ = [
    "Account",
    "Call",
    "Operation",
    "Reply",
    "Request",
    "Response",
    "Status",
    "Trait",
    "WalletProtocol",
    "bad_reply",
    "http_error",
    "load_secret",
]
