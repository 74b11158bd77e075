"""TLS for the console, from the API's own certificate, read again whenever its files change."""

import ssl
from collections.abc import Callable
from pathlib import Path

import structlog

from cutcard.config.service import Security
from cutcard.errors import CutcardError

log = structlog.get_logger()


def renewing_context(security: Callable[[], Security]) -> ssl.SSLContext:
    """Each handshake looks at the files. While they are half replaced, the last good pair stays in use."""
    stamps = _stamps(security())
    first = current = _load(security())

    def renew(connection: ssl.SSLSocket | ssl.SSLObject, *_: object) -> None:
        nonlocal stamps, current
        if (now := _stamps(security())) != stamps:
            stamps = now
            try:
                current = _load(security())
            except CutcardError as error:
                log.warning("certificate_not_renewed", cause=str(error))
        connection.context = current

    first.sni_callback = renew
    return first


def _stamps(security: Security) -> list[object]:
    return [_stamp(path) for path in (security.cert, security.key, security.client_ca) if path]


def _stamp(path: Path) -> object:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_ctime_ns


def _load(security: Security) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        context.load_cert_chain(security.cert or "", security.key, password="")
        # The console reaches the API without TLS, so it must not be a way round mutual TLS.
        if security.client_ca:
            context.load_verify_locations(security.client_ca)
            context.verify_mode = ssl.CERT_REQUIRED
    except OSError as error:
        raise CutcardError(
            f"the console cannot use the certificate {security.cert}: {error.strerror}"
        ) from None
    return context
