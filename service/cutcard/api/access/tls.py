"""The service's certificate, read again whenever its files change."""

import ssl
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import grpc
import structlog
from cryptography import x509

from cutcard.config.service import Security
from cutcard.errors import CutcardError

_MAX_FILE_BYTES = 4_000_000


@dataclass(frozen=True, slots=True)
class Material:
    cert: bytes
    key: bytes
    client_ca: bytes | None
    peer_ca: bytes | None
    # The first moment, in Unix seconds, at which a certificate of the chain runs out.
    expires_s: float


def load_material(security: Security) -> Material | None:
    """None if TLS is off."""
    if not (security.cert and security.key):
        return None
    cert, key = _read(security.cert), _read(security.key)
    chain = _certificates(security.cert, cert)
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(security.cert, security.key, password=b"")
    except OSError:
        raise CutcardError(
            f"{security.key} is not the key of {security.cert}, in PEM form and without a passphrase"
        ) from None
    client_ca, peer_ca = (_authority(path) for path in (security.client_ca, security.peer_ca))
    return Material(
        cert, key, client_ca, peer_ca, min(link.not_valid_after_utc for link in chain).timestamp()
    )


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(_MAX_FILE_BYTES + 1)
    except OSError as error:
        raise CutcardError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > _MAX_FILE_BYTES:
        raise CutcardError(f"{path} is larger than the limit of {_MAX_FILE_BYTES:,} bytes")
    return data


def _certificates(path: Path, pem: bytes) -> list[x509.Certificate]:
    try:
        return x509.load_pem_x509_certificates(pem)
    except ValueError:
        raise CutcardError(f"{path} holds no certificate in PEM form") from None


def _authority(path: Path | None) -> bytes | None:
    if path is None:
        return None
    pem = _read(path)
    _certificates(path, pem)
    return pem


class Certificates:
    """A pair that is half written, or wrong, leaves the last good one in use."""

    def __init__(self, security: Security, material: Material) -> None:
        self.material = self._served = material
        self._security = security
        self._stamps = self._stat()
        # gRPC asks from its own threads, at each handshake.
        self._lock = threading.Lock()

    def server_credentials(self) -> grpc.ServerCredentials:
        # gRPC takes None to mean "no change", which its type stubs leave out.
        fetch: Any = self._fetch
        return grpc.dynamic_ssl_server_credentials(
            _configuration(self.material),
            fetch,
            require_client_authentication=bool(self.material.client_ca),
        )

    def peer_credentials(self) -> grpc.ChannelCredentials:
        material = self.material
        return grpc.ssl_channel_credentials(
            material.peer_ca or material.client_ca, material.key, material.cert
        )

    def refresh(self) -> None:
        with self._lock:
            if (stamps := self._stat()) == self._stamps:
                return
            self._stamps = stamps
            try:
                self.material = load_material(self._security) or self.material
                structlog.get_logger().info("certificate reloaded")
            except CutcardError as error:
                structlog.get_logger().error("the certificate in use stays", error=str(error))

    def _fetch(self) -> grpc.ServerCertificateConfiguration | None:
        self.refresh()
        if self._served is self.material:
            return None
        self._served = self.material
        return _configuration(self._served)

    def _stat(self) -> list[tuple[int, int, int]]:
        security, stamps = self._security, []
        for path in (security.cert, security.key, security.client_ca, security.peer_ca):
            try:
                found = path.stat() if path else None
            except OSError:
                found = None
            stamps.append((found.st_ino, found.st_size, found.st_mtime_ns) if found else (0, 0, 0))
        return stamps


def _configuration(material: Material) -> grpc.ServerCertificateConfiguration:
    return grpc.ssl_server_certificate_configuration([(material.key, material.cert)], material.client_ca)
