"""Keeps other sites out: checks Host and Origin, and sets the content security policy."""

import ipaddress
import re
from collections.abc import Iterable

from aiohttp import web

from cutcard import v1 as pb
from cutcard.console.failure import Failure

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'; trusted-types 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
    "Server": "cutcard",
}

_AUTHORITY = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]+))(?::[0-9]{1,5})?")


def _host_name(authority: str) -> str:
    match = _AUTHORITY.fullmatch(authority.lower())
    return (match[1] or match[2]).removesuffix(".") if match else ""


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


class Guard:
    def __init__(self, hosts: Iterable[str]) -> None:
        self._names = {"localhost", *map(_host_name, hosts)} - {""}

    def check(self, request: web.Request) -> None:
        host = request.headers.get("Host", "").lower()
        name = _host_name(host)
        # DNS rebinding needs a name, so a bare address is always safe to answer.
        if name not in self._names and not _is_address(name):
            raise Failure(
                421,
                pb.REASON_FORBIDDEN,
                f"the console does not answer to {host[:80]!r}: add it to http_hosts in the config file",
            )
        # Behind a proxy that ends TLS, the page is on https though this hop is not.
        own = {f"https://{host}"} if request.secure else {f"https://{host}", f"http://{host}"}
        origin = request.headers.get("Origin")
        only_reads = request.method in ("GET", "HEAD") and "Upgrade" not in request.headers
        if not (only_reads if origin is None else origin.lower() in own):
            raise Failure(403, pb.REASON_FORBIDDEN, "only the console's own pages may call it")
