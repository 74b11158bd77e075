"""The channel to one node, with or without TLS."""

import ssl
from dataclasses import dataclass
from pathlib import Path

import grpc

from cutcard.errors import CutcardError
from cutcard.text import host_port, is_loopback
from cutcard.v1.audit_service_pb2_grpc import AuditServiceStub
from cutcard.v1.dealer_service_pb2_grpc import DealerServiceStub
from cutcard.v1.gateway_service_pb2_grpc import GatewayServiceStub
from cutcard.v1.pit_service_pb2_grpc import PitServiceStub
from cutcard.v1.player_service_pb2_grpc import PlayerServiceStub
from cutcard.v1.table_service_pb2_grpc import TableServiceStub

_OPTIONS = (
    # The service allows a ping every 5 s. A frozen node is left within 10 s.
    ("grpc.keepalive_time_ms", 6000),
    ("grpc.keepalive_timeout_ms", 4000),
    ("grpc.http2.ping_timeout_ms", 4000),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
    # Despite its name, this is how long a connection may take to open.
    ("grpc.min_reconnect_backoff_ms", 3000),
    ("grpc.use_local_subchannel_pool", 1),
    ("grpc.max_receive_message_length", 64 * 1024 * 1024),
)


@dataclass(frozen=True)
class Tls:
    """PEM files. Without `ca` the public authorities are trusted; `cert` and `key` are for mutual TLS."""

    ca: Path | None = None
    cert: Path | None = None
    key: Path | None = None

    def credentials(self) -> grpc.ChannelCredentials:
        self._check()
        ca, key, cert = (path.read_bytes() if path else None for path in (self.ca, self.key, self.cert))
        return grpc.ssl_channel_credentials(ca, key, cert)

    def _check(self) -> None:
        """gRPC reports a bad file only as a failure to connect."""
        if (self.cert is None) != (self.key is None):
            raise CutcardError("a client certificate and its key go together: give both or neither")
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        try:
            if self.ca:
                context.load_verify_locations(self.ca)
        except OSError as error:
            raise CutcardError(f"cannot use {self.ca} as a PEM certificate: {error.strerror}") from None
        try:
            if self.cert:
                context.load_cert_chain(self.cert, self.key, password="")
        except OSError as error:
            raise CutcardError(
                f"cannot use {self.cert} and {self.key} as a PEM certificate and its key: {error.strerror}"
            ) from None


def is_local(address: str) -> bool:
    return address.startswith(("unix:", "unix-abstract:")) or is_loopback(host_port(address)[0])


class Node:
    """One address, with a stub for each service."""

    def __init__(self, address: str, credentials: grpc.ChannelCredentials | None) -> None:
        # A proxy named in the environment must not be handed a token that was meant to stay on this computer.
        options = [*_OPTIONS, ("grpc.enable_http_proxy", int(not is_local(address)))]
        self.address = address
        self.channel = (
            grpc.aio.secure_channel(address, credentials, options)
            if credentials
            else grpc.aio.insecure_channel(address, options)
        )
        self.tables = TableServiceStub(self.channel)
        self.players = PlayerServiceStub(self.channel)
        self.dealer = DealerServiceStub(self.channel)
        self.audit = AuditServiceStub(self.channel)
        self.pit = PitServiceStub(self.channel)
        self.gateway = GatewayServiceStub(self.channel)
