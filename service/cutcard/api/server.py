"""The running service: a node, its gRPC server and its metrics port, started and stopped in order."""

import asyncio
import socket
import tempfile
from collections.abc import Coroutine, Mapping, Sequence
from contextlib import AsyncExitStack
from types import MappingProxyType
from typing import Self

import grpc
import structlog
from grpc_health.v1 import health, health_pb2, health_pb2_grpc

from cutcard import v1 as pb
from cutcard.api.access.tls import Certificates, load_material
from cutcard.api.gate import Gate
from cutcard.api.peers import Peers
from cutcard.api.probes import cannot_listen, serve_probes
from cutcard.api.rpc import Rpc
from cutcard.api.services import (
    audit,
    commands,
    consistency,
    gateway,
    history,
    pit,
    players,
    reader,
    rules,
    tables,
    watch,
)
from cutcard.api.services.reflection import reflection_rpcs
from cutcard.config.service import OFF, Config
from cutcard.errors import CutcardError
from cutcard.runtime.node import Node
from cutcard.text import host_port, join_host_port

RPCS = tuple(
    rpc
    for part in (tables, rules, watch, commands, players, history, pit, gateway, reader, audit, consistency)
    for rpc in part.RPCS
)
MAX_MESSAGE_BYTES = 1024 * 1024

_OPTIONS = (
    # Or a second service would share the port in silence.
    ("grpc.so_reuseport", 0),
    ("grpc.max_receive_message_length", MAX_MESSAGE_BYTES),
    ("grpc.keepalive_time_ms", 30_000),
    ("grpc.http2.ping_timeout_ms", 20_000),
    ("grpc.keepalive_permit_without_calls", 1),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.http2.min_ping_interval_without_data_ms", 1_000),
    # A thousand subscribers come back at the same moment after a restart.
    ("grpc.server.max_pending_requests", 10_000),
    ("grpc.server.max_pending_requests_hard_limit", 20_000),
    # gRPC would size each connection's window by answering nearly every message of a quiet one with a ping.
    # This is the size that it starts from.
    ("grpc.http2.bdp_probe", 0),
    ("grpc.http2.lookahead_bytes", 4 * 1024 * 1024),
    # Nothing here serves its statistics.
    ("grpc.enable_channelz", 0),
)
_UPKEEP_S = 0.25
_STOP_GRACE_S = 1.0
NO_PORTS: Mapping[str, str] = MappingProxyType({})


class Service:
    """Start it with `launch.start_service`, which adds the console."""

    def __init__(
        self, config: Config, extra: Sequence[Rpc] = (), ports: Mapping[str, str] = NO_PORTS
    ) -> None:
        config.check()
        self.node = Node(config, ports)
        self.failed = self.node.failed
        self.address = self.metrics_address = self.private_address = self.console_url = OFF
        self._rpcs = (*RPCS, *extra)
        self._services = sorted({rpc.method.partition("/")[0] for rpc in self._rpcs})
        self._stack = AsyncExitStack()
        self._health = health.aio.HealthServicer()
        self._serving: bool | None = None
        material = load_material(config.security)
        self._certificates = Certificates(config.security, material) if material else None
        self._peers = Peers(self._certificates)

    @property
    def config(self) -> Config:
        return self.node.config

    def issue(self, name: str, role: pb.Role.ValueType, operator: str = "") -> str:
        return self._gate.authenticator.issue(name, role, operator)

    async def reload(self, config: Config, ports: Mapping[str, str] = NO_PORTS) -> None:
        before = self.config.operators
        await self.node.reload(config, ports)
        self._gate.follow_operators(before)
        self._warn()

    async def __aenter__(self) -> Self:
        async with AsyncExitStack() as stack:
            await self.node.open(stack)
            self._warn()
            if self.config.metrics != OFF:
                self.metrics_address = await stack.enter_async_context(
                    serve_probes(self.node, self.config.metrics)
                )
            await self._listen(stack)
            stack.push_async_callback(self._health.enter_graceful_shutdown)
            stack.push_async_callback(self.node.stop)
            await self.node.start(self._advertised())
            await self._upkeep()
            _in_background(stack, self._keep_up())
            self._stack = stack.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._stack.aclose()

    async def _listen(self, stack: AsyncExitStack) -> None:
        self._gate = Gate(self.node, self._peers)
        await self._gate.authenticator.refresh()
        _in_background(stack, self._gate.authenticator.keep_fresh())
        described = reflection_rpcs([*self._services, health.SERVICE_NAME])
        server = grpc.aio.server(handlers=self._gate.handlers([*self._rpcs, *described]), options=_OPTIONS)
        # The one service open to all: a probe has no token.
        health_pb2_grpc.add_HealthServicer_to_server(self._health, server)
        await self._show_health(False)
        host, _ = host_port(self.config.listen)
        self.address = join_host_port(host, self._bind(server))
        self.private_address = (
            f"unix:{stack.enter_context(tempfile.TemporaryDirectory(prefix='cutcard-'))}/api"
        )
        try:
            server.add_insecure_port(self.private_address)
        except RuntimeError:
            raise CutcardError(
                f"cannot make the socket {self.private_address}: set TMPDIR to a short path on a local disk"
            ) from None
        await server.start()
        stack.push_async_callback(self._peers.keep_only, set())
        stack.push_async_callback(server.stop, _STOP_GRACE_S)
        stack.callback(self._gate.end_streams)

    def _bind(self, server: grpc.aio.Server) -> int:
        address = self.config.listen
        try:
            # gRPC does not say why it cannot bind, so ask the system first.
            family, _, _, _, place = socket.getaddrinfo(*host_port(address), type=socket.SOCK_STREAM)[0]
            socket.create_server(place, family=family).close()
            if self._certificates:
                return server.add_secure_port(address, self._certificates.server_credentials())
            return server.add_insecure_port(address)
        except (OSError, UnicodeError) as error:
            raise cannot_listen("listen", address, error) from None
        except RuntimeError:
            raise CutcardError(f"cannot listen on {address}: choose another address") from None

    def _advertised(self) -> str:
        host, port = host_port(self.address)
        everywhere = host in ("0.0.0.0", "::")
        return self.config.node.advertise or join_host_port(
            socket.gethostname() if everywhere else host, port
        )

    def _warn(self) -> None:
        for warning in self.config.warnings:
            structlog.get_logger().warning(warning)

    async def _keep_up(self) -> None:
        while True:
            await asyncio.sleep(_UPKEEP_S)
            await self._upkeep()

    async def _upkeep(self) -> None:
        await self._show_health(self.node.ready)
        if self._certificates:
            self._certificates.refresh()
            self.node.metrics.certificate.labels("server").set(self._certificates.material.expires_s)
        if self.node.cluster:
            if self.node.cluster.cut_off:
                self._gate.send_callers_elsewhere()
            await self._peers.keep_only(
                {member.address for member in self.node.cluster.roster.members.values()}
            )

    async def _show_health(self, serving: bool) -> None:
        if serving != self._serving:
            self._serving = serving
            response = health_pb2.HealthCheckResponse
            for service in ("", *self._services):
                await self._health.set(service, response.SERVING if serving else response.NOT_SERVING)


def _in_background(stack: AsyncExitStack, work: Coroutine[None, None, None]) -> None:
    task = asyncio.create_task(work)
    stack.push_async_callback(asyncio.wait, [task])
    stack.callback(task.cancel)
