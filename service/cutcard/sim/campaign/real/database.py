"""An episode's own database on the given server, and a way to it from inside the namespaces."""

import asyncio
import secrets
import socket
import threading
from contextlib import closing, suppress
from typing import Self

from cutcard.journal.opening import describe, is_postgres, require_psycopg
from cutcard.journal.store import StoreError

_CHUNK_BYTES = 2**16


class ScratchDatabase:
    """Use it in `with`, which drops it unless `keep` is set."""

    def __init__(self, server: str) -> None:
        if not is_postgres(server):
            raise StoreError("give --postgres a URL: postgresql://USER:PASSWORD@HOST:PORT/DATABASE")
        require_psycopg()
        self.name = f"cutcard_campaign_{secrets.token_hex(6)}"
        self.url = _with(server.strip(), f"dbname={self.name}")
        self.keep = False
        self._server = server

    def __enter__(self) -> Self:
        self._run(f"CREATE DATABASE {self.name} TEMPLATE template0 ENCODING 'UTF8'")
        return self

    def __exit__(self, *_: object) -> None:
        if not self.keep:
            self._run(f"DROP DATABASE {self.name} WITH (FORCE)")

    def url_at(self, host: str, port: int) -> str:
        """The server's name stays in it, for its certificate to be checked against."""
        return _with(self.url, f"hostaddr={host}&port={port}")

    def _run(self, statement: str) -> None:
        from cutcard.journal.postgres.connections import Connections

        with (
            closing(Connections(self._server, write=True, size=1, timeout_s=120)) as connections,
            connections.explained(),
            closing(connections.connect()) as connection,
        ):
            info = connection.info
            self.reached_at = (
                (info.hostaddr, info.port) if info.hostaddr else f"{info.host}/.s.PGSQL.{info.port}"
            )
            if statement.startswith("CREATE") and not connection.execute(_MAY_CREATE).fetchall():
                raise StoreError(
                    f"the role of {describe(self._server)} needs CREATEDB: each episode makes a database"
                )
            connection.execute(statement)


_MAY_CREATE = "SELECT FROM pg_roles WHERE rolname = current_user AND (rolcreatedb OR rolsuper)"


def _with(url: str, options: str) -> str:
    """In a URL, an option overrides whatever stands before it."""
    return f"{url}{'&' if '?' in url else '?'}{options}"


class Relay:
    """Passes connections on to the server. Its thread dials from the network in which it was entered."""

    def __init__(self, server: tuple[str, int] | str) -> None:
        self._server = server
        self._ready = threading.Event()
        self._listening: asyncio.Server | None = None
        self._thread = threading.Thread(target=lambda: asyncio.run(self._live()), name="relay")

    def __enter__(self) -> Self:
        self._thread.start()
        self._ready.wait()
        return self

    def __exit__(self, *_: object) -> None:
        self._loop.call_soon_threadsafe(self._ended.set)
        self._thread.join()

    def listen(self) -> int:
        """On every address of the caller's network, which must be a private one. Gives the port."""
        listener = socket.create_server(("", 0))
        starting = asyncio.start_server(self._join, sock=listener)
        self._listening = asyncio.run_coroutine_threadsafe(starting, self._loop).result()
        return int(listener.getsockname()[1])

    async def _live(self) -> None:
        self._loop, self._ended = asyncio.get_running_loop(), asyncio.Event()
        self._ready.set()
        await self._ended.wait()
        if self._listening:
            self._listening.close()

    async def _join(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        # As PostgreSQL does, or a session that its node gave up during a partition would never end.
        near = writer.get_extra_info("socket")
        near.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        near.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPIDLE, 10)
        near.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        server = self._server
        with closing(writer), suppress(OSError, asyncio.CancelledError):
            answers, questions = await (
                asyncio.open_unix_connection(server)
                if isinstance(server, str)
                else asyncio.open_connection(*server)
            )
            await asyncio.gather(_pour(reader, questions), _pour(answers, writer))


async def _pour(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with closing(writer), suppress(OSError):
        while chunk := await reader.read(_CHUNK_BYTES):
            writer.write(chunk)
            await writer.drain()
