"""Where the operator's wallet is, and how to speak to it."""

import re
import ssl
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from cutcard.currencies import decimal_places
from cutcard.errors import CutcardError
from cutcard.text import is_loopback, read_text
from cutcard.wallet.protocols import WalletProtocol, registry

MIN_TIMEOUT_MS = 50
MAX_TIMEOUT_MS = 60_000
MAX_CA_BYTES = 4_000_000
_HTTP_HEADERS = {
    "accept-encoding",
    "connection",
    "content-length",
    "content-type",
    "host",
    "transfer-encoding",
}


@dataclass(frozen=True, slots=True)
class WalletSettings:
    url: str
    # The file to sign with: a private key or a shared secret, as the protocol wants.
    key: Path
    # "" for the protocol's own.
    signature_header: str = ""
    timeout_ms: int = 2000
    # Trusted instead of the system's authorities.
    ca: Path | None = None
    # Decimal places, where ISO 4217 has none or others.
    minor_digits: Mapping[str, int] = field(default_factory=dict)
    protocol: str = registry.DEFAULT

    @property
    def speaks(self) -> WalletProtocol:
        return registry.lookup(self.protocol)

    def check(self, *, insecure: bool = False) -> None:
        """Raises CutcardError unless the settings can work. `insecure` allows plain HTTP beyond loopback."""
        self._check_url(insecure)
        check_header(self.signature_header or self.speaks.signature_header)
        if not MIN_TIMEOUT_MS <= self.timeout_ms <= MAX_TIMEOUT_MS:
            raise CutcardError(
                f"wallet.timeout_ms must be {MIN_TIMEOUT_MS} to {MAX_TIMEOUT_MS}, not {self.timeout_ms}"
            )
        self.speaks.signer(self.key)
        self.tls()

    def check_currencies(self, currencies: Iterable[str]) -> None:
        """Raises CutcardError unless the protocol can carry every amount in each currency."""
        for currency in currencies:
            places = decimal_places(currency, self.minor_digits)
            try:
                self.speaks.check_currency(currency, places)
            except CutcardError as why:
                raise CutcardError(
                    f"the wallet protocol {self.protocol} cannot carry {currency}: {why}"
                ) from None

    def tls(self) -> ssl.SSLContext | None:
        """The context that trusts `ca`, if one is set."""
        if self.ca is None:
            return None
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        try:
            # Bundles carry comments in any alphabet, and OpenSSL takes only ASCII.
            context.load_verify_locations(
                cadata=read_text(self.ca, MAX_CA_BYTES).encode("ascii", "ignore").decode()
            )
        except (ssl.SSLError, ValueError):
            raise CutcardError(f"wallet.ca: {self.ca} holds no certificate in PEM form") from None
        return context

    def _check_url(self, insecure: bool) -> None:
        # The URL is never quoted, since a wrong one may hold a password.
        try:
            url = urlsplit(self.url)
            host = url.hostname if url.port != 0 and re.fullmatch(r"[!-~]{1,2000}", self.url) else None
        except ValueError:
            host = None
        if not host or url.scheme not in ("http", "https"):
            raise CutcardError("wallet.url must be an HTTP address, as in https://wallet.example.com/cutcard")
        if "@" in url.netloc or "?" in self.url or "#" in self.url:
            raise CutcardError("wallet.url must be a base address, with no password, query or fragment")
        if url.scheme == "http" and not (insecure or is_loopback(host)):
            raise CutcardError(
                f"wallet.url: plain HTTP to {host} would expose players' tokens and let replies be forged: "
                "use https, or set security.insecure on a network that you trust"
            )


def check_header(name: str) -> None:
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,100}", name) or name.lower() in _HTTP_HEADERS:
        raise CutcardError(f"{name[:100]!r} cannot carry the signature: name a header such as X-Signature")
