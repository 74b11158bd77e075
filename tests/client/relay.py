"""A TCP relay between a client and a service, which can lose replies, hang up or freeze."""

import asyncio
from contextlib import suppress

from cutcard.text import host_port


class Relay:
    def __init__(self, target):
        self.target = target
        self.loses_replies = self.frozen = False
        self._writers = []
        self._tasks = set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._connect, "127.0.0.1", 0)
        self.address = f"127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        self._server.close()
        self.hang_up()
        await asyncio.gather(*self._tasks)

    def hang_up(self):
        for writer in self._writers:
            writer.transport.abort()
        self._writers.clear()
        self.loses_replies = False

    async def _connect(self, from_client, to_client):
        self._tasks.add(asyncio.current_task())
        self._writers.append(to_client)
        with suppress(OSError):
            from_service, to_service = await asyncio.open_connection(*host_port(self.target))
            self._writers.append(to_service)
            await asyncio.gather(
                self._pump(from_client, to_service, False), self._pump(from_service, to_client, True)
            )
        to_client.close()

    async def _pump(self, reader, writer, replies):
        with suppress(OSError):
            while data := await reader.read(65536):
                if not (self.frozen or (replies and self.loses_replies)):
                    writer.write(data)
        writer.close()
