"""The bridge, over plain HTTP."""

import asyncio
import re
from contextlib import asynccontextmanager

import aiohttp
import pytest

from cutcard import v1 as pb
from cutcard.api.access.tokens import new_token
from cutcard.console import server
from cutcard.console.files import static_files
from cutcard.console.server import MAX_BODY_BYTES, Console
from cutcard.console.sessions import IDLE_S
from cutcard.errors import CutcardError
from tests.console.terminal import studio

TOKENS = {"tokens": True}
WATCH = {"method": "TableService/WatchTables", "request": {"cursors": [{"table": "bj1"}], "withStates": True}}


@asynccontextmanager
async def visitor(url, token=None):
    jar = aiohttp.CookieJar(unsafe=True)
    async with aiohttp.ClientSession(url, headers={"Origin": url}, cookie_jar=jar) as http:
        if token:
            await sign_in(http, token)
        yield http


async def sign_in(http, token):
    answer = await http.post("/session", json={"token": token})
    assert answer.status == 200
    http.headers["Cutcard-Session"] = (await (await http.get("/session")).json())["tag"]
    return answer


async def call(http, method, **fields):
    answer = await http.post(f"/api/{method}", json=fields)
    return answer.status, await answer.json()


async def stream(http, ask=WATCH):
    socket = await http.ws_connect("/stream", params={"session": http.headers.get("Cutcard-Session", "")})
    await socket.send_json(ask)
    return socket


async def next_frame(socket, kind):
    while kind not in (frame := await socket.receive_json()):
        pass
    return frame[kind]


async def test_a_call_is_json_and_a_retry_acts_once(tmp_path):
    async with studio(tmp_path) as r, visitor(r.url) as http:
        bet = {"table": "bj1", "requestId": "once", "round": await r.open_table(), "seat": 1, "player": "p"}
        status, first = await call(http, "PlayerService/PlaceBet", **bet, amount="1000")
        assert status == 200
        assert [event["wager"]["amount"] for event in first["update"]["events"] if "wager" in event] == [
            "1000"
        ]
        assert await call(http, "PlayerService/PlaceBet", **bet, amount="1000") == (200, first)
        status, refusal = await call(http, "PlayerService/PlaceBet", **bet, amount="2000")
        assert (status, refusal["reason"]) == (409, "REQUEST_ID_REUSED")


async def test_the_bridge_has_only_the_power_of_the_token(tmp_path):
    async with studio(tmp_path, security=TOKENS) as r, visitor(r.url) as http:
        assert await (await http.get("/session")).json() == {}
        assert (await call(http, "TableService/ListTables"))[0] == 401
        with pytest.raises(aiohttp.WSServerHandshakeError, match="401"):
            await stream(http)
        await sign_in(http, r.service.issue("dealer-1", pb.ROLE_DEALER))
        _, answer = await call(
            http, "DealerService/SignIn", table="bj1", requestId="a", dealer="someone-else"
        )
        assert answer["update"]["events"][0]["dealerChanged"]["dealer"] == "dealer-1"
        halt = {"reason": "because", "halt": {}}
        assert (await call(http, "PitService/Rule", table="bj1", requestId="b", ruling=halt))[0] == 403
        assert (await call(http, "AuditService/SearchRounds"))[0] == 403


async def test_the_browser_never_gets_the_token_back(tmp_path):
    async with studio(tmp_path, security=TOKENS) as r, visitor(r.url) as http:
        token = r.service.issue("dealer-1", pb.ROLE_DEALER)
        answer = await sign_in(http, f" {token}\r\n")
        cookie = answer.headers["Set-Cookie"]
        assert "HttpOnly" in cookie and "SameSite=Strict" in cookie and "Max-Age" not in cookie
        assert token not in cookie + await answer.text() + await (await http.get("/session")).text()
        for wrong in ("cut_0_0", "", "two words", "é", "x" * 600, 5, None):
            answer = await http.post("/session", json={"token": wrong})
            assert (answer.status, "Set-Cookie" in answer.headers) == (401, False)


async def test_a_tab_of_the_last_dealer_cannot_act_as_the_next(tmp_path):
    async with studio(tmp_path, security=TOKENS) as r, visitor(r.url) as http:
        await sign_in(http, r.service.issue("dealer-1", pb.ROLE_DEALER))
        socket, old_tag = await stream(http), http.headers["Cutcard-Session"]
        await sign_in(http, r.service.issue("dealer-2", pb.ROLE_DEALER))
        assert (await next_frame(socket, "error"))["reason"] == "BAD_TOKEN"
        assert (await call(http, "TableService/GetCaller"))[1]["name"] == "dealer-2"
        http.headers["Cutcard-Session"] = old_tag
        assert (await call(http, "TableService/GetCaller"))[0] == 401


@pytest.mark.parametrize("cause", ["sign-out", "idle", "revoked"])
async def test_the_end_of_a_session_ends_its_stream(tmp_path, cause):
    async with studio(tmp_path, security=TOKENS) as r:
        secret, token = new_token("supervisor-1", "supervisor")
        r.service.node.accounts.add_token(token)
        async with visitor(r.url, secret) as http:
            socket = await stream(http)
            assert (await next_frame(socket, "message"))["states"][0]["table"] == "bj1"
            [cookie] = http.cookie_jar
            if cause == "sign-out":
                await http.delete("/session")
            elif cause == "idle":
                r.console.sessions.find(cookie.value).active_s -= IDLE_S
            else:
                r.service.node.accounts.revoke_token(token.id, 1)
            assert (await next_frame(socket, "error"))["reason"] == "BAD_TOKEN"
            assert r.console.sessions.find(cookie.value) is None


async def test_another_site_cannot_drive_it(tmp_path):
    async with studio(tmp_path, http_hosts=["Pit.Studio.example"]) as r, aiohttp.ClientSession(r.url) as http:
        sign_in = {"table": "bj1", "requestId": "a", "dealer": "intruder"}
        for origin in ("http://other.example", "null", "http://127.0.0.1:1", f"{r.url}.other.example", None):
            headers = {"Origin": origin} if origin else {}
            assert (await http.post("/api/DealerService/SignIn", json=sign_in, headers=headers)).status == 403
            with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
                await http.ws_connect("/stream", headers=headers)
        for host in ("other.example", "localhost.other.example", "127.0.0.1.other.example", "a@localhost"):
            headers = {"Host": host, "Origin": f"http://{host}"}
            answer = await http.post("/api/DealerService/SignIn", json=sign_in, headers=headers)
            assert (answer.status, "http_hosts" in await answer.text()) == (421, True)
        assert (await r.state()).dealer == ""
        for host in ("localhost:8080", "[::1]:8080", "pit.studio.example", "PIT.studio.example.:443"):
            assert (await http.get("/", headers={"Host": host})).status == 200


async def test_bad_input_is_refused_with_its_cause(tmp_path):
    async with studio(tmp_path) as r, visitor(r.url) as http:
        for path, body, status, words in [
            ("/api/TableService/GetTable", b"{", 400, "not JSON"),
            ("/api/TableService/GetTable", b"\xff", 400, "not JSON"),
            ("/api/TableService/GetTable", b"[" * 100_000, 400, "not JSON"),
            ("/api/TableService/GetTable", b"[]", 400, "JSON object"),
            ("/api/TableService/GetTable", b'{"tabel": "bj1"}', 400, "tabel"),
            ("/api/TableService/GetTable", b'{"table": "\\ud800"}', 400, "table"),
            ("/api/TableService/GetTable", b'{"table": "bj9"}', 404, "bj9"),
            ("/api/PlayerService/PlaceBet", b'{"amount": 1e999}', 400, "amount"),
            ("/api/PitService/Rule", b'{"ruling": {"resume": 5}}', 400, "ruling"),
            ("/api/TableService/GetTable", b" " * (MAX_BODY_BYTES + 1), 413, "131,072 bytes"),
            ("/api/TableService/Nothing", b"{}", 404, "no call named"),
            ("/api/TableService/WatchTables", b"{}", 404, "no call named"),
            ("/api/GatewayService/StreamCommands", b"{}", 404, "no call named"),
            ("/api/PracticeService/ListPracticeTables", b"{}", 404, "does not offer"),
        ]:
            answer = await http.post(path, data=body, headers={"Content-Type": "application/json"})
            assert (answer.status, words in (await answer.json())["message"]) == (status, True), body[:40]
        assert (await http.post("/api/TableService/GetCaller", data="{}")).status == 415
        for ask in (
            [],
            {"method": "TableService/GetTable"},
            {**WATCH, "request": 5},
            {**WATCH, "request": {}},
        ):
            assert (await next_frame(await stream(http, ask), "error"))["reason"] in (
                "BAD_REQUEST",
                "NOT_FOUND",
            )


async def test_streams_are_bounded_and_a_closed_one_frees_its_place(tmp_path, monkeypatch):
    monkeypatch.setattr(server, "MAX_STREAMS", 1)
    async with studio(tmp_path) as r, visitor(r.url) as http:
        first = await stream(http)
        with pytest.raises(aiohttp.WSServerHandshakeError, match="429"):
            await stream(http)
        await first.close()
        while True:
            try:
                assert await next_frame(await stream(http), "message")
                break
            except aiohttp.WSServerHandshakeError:
                await asyncio.sleep(0.01)


async def test_the_pages_need_nothing_from_elsewhere_and_parse_no_html(tmp_path):
    async with studio(tmp_path) as r, visitor(r.url) as http:
        for name in static_files():
            answer = await http.get(f"/static/{name}")
            assert (answer.status, "default-src 'none'" in answer.headers["Content-Security-Policy"]) == (
                200,
                True,
            )
            assert not re.findall(r"https?://(?!www\.w3\.org/2000/svg)|innerHTML", await answer.text())
        assert (await http.get("/static/..%2Fserver.py")).status == 404


async def test_a_port_in_use_is_a_plain_error(tmp_path):
    async with studio(tmp_path) as r:
        with pytest.raises(CutcardError, match=r"console cannot listen on 127.*already in use.*--http"):
            async with Console(r.url.removeprefix("http://"), r.service.private_address, None, False, []):
                pass
