"""Text from outside: files as people save them, addresses as people type them, words bound for a terminal."""

import ipaddress
from collections.abc import Sequence
from pathlib import Path

from cutcard.errors import CutcardError
from cutcard_drivers import decoding

# People's words may hold a no-break space or a joiner, which Python does not count as printable.
_HARMLESS = "\xa0\u200c\u200d\u202f\u3000"


def decode(data: bytes, name: str) -> str:
    try:
        return decoding.decode(data)
    except decoding.NotText as error:
        raise CutcardError(f"{name} {error}") from None


def marked_encoding(start: bytes, name: str) -> str | None:
    try:
        return decoding.marked_encoding(start)
    except decoding.NotText as error:
        raise CutcardError(f"{name} {error}") from None


def read_text(path: Path, max_bytes: int) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise CutcardError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > max_bytes:
        raise CutcardError(f"{path} is larger than the limit of {max_bytes:,} bytes")
    return decode(data, str(path))


def some_of(items: Sequence[object], most: int) -> str:
    """The first so many, for a message."""
    return ", ".join(map(str, items[:most])) + ", ..." * (len(items) > most)


def printable(text: str) -> str:
    """The text with control characters spelled out, so that it cannot steer a terminal."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def is_one_line(text: str) -> bool:
    return text.isprintable() or all(char.isprintable() or char in _HARMLESS for char in text)


def host_port(address: str) -> tuple[str, int]:
    """Splits HOST:PORT. An IPv6 host is written in brackets, and returned without them."""
    host, _, port = address.strip().rpartition(":")
    bracketed = host.startswith("[") and host.endswith("]")
    if not (host and (bracketed or not set(host) & set(":/ ")) and port.isascii() and port.isdigit()):
        raise CutcardError(f"{address[:80]!r} is not an address: write HOST:PORT, as in 127.0.0.1:50051")
    if len(port) > 5 or int(port) > 65535:
        raise CutcardError(f"{address[:80]!r} is not an address: a port is 0 to 65535")
    return host.strip("[]"), int(port)


def join_host_port(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
