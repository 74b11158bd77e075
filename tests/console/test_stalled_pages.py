"""Pages that take too much leave room for the rest."""

import socket

import aiohttp
import pytest

from cutcard import v1 as pb
from cutcard.console import page_socket, server
from cutcard.console.server import Console
from tests.console.test_server import next_frame, stream, visitor
from tests.rig import rig, until


async def test_one_token_cannot_take_every_page(tmp_path, monkeypatch):
    monkeypatch.setattr(server, "MAX_STREAMS_FOR_A_TOKEN", 2)
    async with rig(tmp_path, http="127.0.0.1:0", security={"tokens": True}) as r:
        url = r.service.console_url
        async with (
            visitor(url, r.service.issue("dana", pb.ROLE_DEALER)) as dealer,
            visitor(url, r.service.issue("maria", pb.ROLE_SUPERVISOR)) as pit,
        ):
            pages = [await stream(dealer) for _ in range(2)]
            with pytest.raises(aiohttp.WSServerHandshakeError, match="429"):
                await stream(dealer)
            for page in (*pages, await stream(pit)):
                assert await next_frame(page, "message")


async def test_a_page_that_stops_reading_is_dropped_with_all_that_waited_for_it(tmp_path, monkeypatch):
    monkeypatch.setattr(page_socket, "SEND_TIMEOUT_S", 0.2)
    async with (
        rig(tmp_path) as r,
        Console("127.0.0.1:0", r.service.private_address, None, tokens_required=False, hosts=()) as console,
        visitor(console.url) as http,
    ):
        round_id, runner = await r.open_table(), r.service.node.runner("bj1")
        page = await stream(http)
        assert await next_frame(page, "message")
        page._writer.transport.pause_reading()
        (served,) = console._sockets
        connection = served.get_extra_info("socket")
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
        while runner.subscribers:
            await r.bet(round=round_id)
        await until(lambda: connection.fileno() == -1, "the connection to be let go")
        page._writer.transport.abort()
