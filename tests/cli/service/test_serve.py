import asyncio
import json
import os
import re
import resource
import signal
import socket
import ssl
import sys
from pathlib import Path

import pytest

from cutcard import v1 as pb
from cutcard.client import Client, Tls, Unavailable
from cutcard.sim.authority import Authority
from cutcard.sim.process import ServeProcess
from cutcard.text import host_port
from cutcard_drivers.emulator import EmulatedReader
from tests.rig import TABLE, Remote, kinds, scrape, until

ROOT = Path(__file__).parents[3]
QUIET = """
listen = "127.0.0.1:0"
metrics = "127.0.0.1:0"
http = "off"
defaults.burn_cards = 0
defaults.timers = {betting_ms = 0, offers_ms = 0, decision_ms = 0, overdue_ms = 0, idle_seat_ms = 0}
"""


def on_port(table, reader):
    return f'tables.{table}.reader = {{protocol = "beetek", port = "{reader.address}"}}\n'


def emulated(table, protocol="beetek"):
    return f'tables.{table}.reader = {{emulated = true, protocol = "{protocol}"}}\n'


async def hang_up(serve, text):
    """Gives the log's line on the reload."""
    before = {event: len(serve.logged(event)) for event in ("reloaded", "reload_refused")}
    serve.config.write_text(text)
    serve.signal(signal.SIGHUP)
    return (await until(lambda: [line for event, n in before.items() for line in serve.logged(event)[n:]]))[0]


async def test_with_no_file_the_guides_example_plays_a_round(tmp_path):
    example = ROOT / "examples" / "gateway.py"
    assert example.read_text() in (ROOT / "docs" / "integration.md").read_text()
    flags = ("--listen", "127.0.0.1:0", "--metrics", "off", "--http", "127.0.0.1:0")
    serve = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "cutcard", "serve", *flags, cwd=tmp_path, stderr=asyncio.subprocess.PIPE
    )
    try:
        while (line := json.loads(await serve.stderr.readline()))["event"] != "serving":
            continue
        gateway = await asyncio.create_subprocess_exec(
            sys.executable, example, line["listen"], stdout=asyncio.subprocess.PIPE
        )
        printed = (await gateway.communicate())[0].decode()
        async with Client(line["listen"]) as client:
            seat = (await client.table(TABLE)).last_result.seats[0]
        assert re.findall(r"card: (..)", printed) == list(seat.hands[0].cards)
        assert printed.endswith(f"net: {seat.net}\n")
    finally:
        serve.terminate()
        log = (await serve.communicate())[1]
    assert serve.returncode == 0
    assert json.loads(log.splitlines()[-1])["event"] == "stopped"
    assert (tmp_path / "cutcard-data").is_dir()


async def test_a_round_is_finished_after_kill_9(tmp_path):
    with EmulatedReader("beetek") as reader, ServeProcess(QUIET + on_port(TABLE, reader), tmp_path) as serve:
        await serve.start()
        async with Remote(serve.address) as table:
            round_id = await table.open_table()
            bet = await table.bet(request_id="bet", round=round_id)
            await table.act("close_betting")
            await table.deal(reader, "5s 9d 6h 8c")
            prompt = (await table.state()).due.prompt
            double = await table.decide("double", request_id="double")
            before = await table.state()
        serve.kill()
        await serve.start()
        async with Remote(serve.address) as table, Client(serve.address) as client:
            after = await table.state()
            assert after.halt.code == "reader_gap"
            assert (after.seats, after.dealer_hand, after.shoe) == (
                before.seats,
                before.dealer_hand,
                before.shoe,
            )
            assert await client.place_bet(TABLE, round_id, 1, "p1", 1000, request_id="bet") == bet
            assert await client.decide(TABLE, prompt, "p1", pb.CHOICE_DOUBLE, request_id="double") == double
            await table.rule(resume=pb.Ruling.Resume())
            await table.deal(reader, "Ts")
            await table.act("reveal")
            end = await table.act("end", request_id="end")
        serve.kill()
        await serve.start()
        async with Client(serve.address) as client:
            assert await client.act(TABLE, round_id, pb.ACT_END, request_id="end") == end
            head, results = (await client.table(TABLE)).sequence, []
            async for update in client.updates(TABLE, 0):
                results += [event.round_ended for event in update.events if event.HasField("round_ended")]
                if update.sequence == head:
                    break
        assert [(seat.staked, seat.paid) for result in results for seat in result.seats] == [(2000, 4000)]
        assert await serve.stop() == 0


async def test_sighup_changes_some_tables_and_stops_no_other(tmp_path):
    with EmulatedReader("beetek") as steady, EmulatedReader("beetek") as spare:
        kept = QUIET + on_port(TABLE, steady)
        with ServeProcess(kept + emulated("old"), tmp_path) as serve:
            await serve.start()
            async with Remote(serve.address) as r, Client(serve.address) as client:
                await r.open_table()
                await r.bet()
                await r.act("close_betting")
                await r.deal(steady, "Ts 9d")
                untouched = await r.state()

                bad = await hang_up(serve, kept + "tables.old.rules.decks = 9\n" + emulated("old"))
                assert "decks" in bad["cause"]
                moved = await hang_up(serve, kept.replace('"off"', '"127.0.0.1:0"') + emulated("new"))
                assert "restart" in moved["cause"]
                assert [state.table for state in await client.tables()] == [TABLE, "old"]

                # A table that is removed in mid-round keeps its dealer until the round is over.
                await r.bet(table="old")
                assert (await hang_up(serve, kept + emulated("new")))["event"] == "reloaded"
                await r.due(pb.DUE_KIND_BETS, "new")
                await r.act("close_betting", "old")
                assert await play_out(client, "old")
                await until(lambda: serve.logged("table removed"))

                await hang_up(serve, kept + emulated("new", "ssi"))
                await r.bet(table="new")
                await r.act("close_betting", "new")
                assert await play_out(client, "new")

                await hang_up(serve, kept + on_port("new", spare))
                await client.change_shoe("new")
                assert (await r.play_round(spare, "new")).seats[0].net == 1000
                # Its only new records are the digests of the three configs that were taken.
                untouched.sequence += 3
                assert await r.state() == untouched
            assert await serve.stop() == 0
            assert not serve.logged("simulated_people_stopped")


async def play_out(client, table):
    """Seat 1 stands. Says whether the round was settled with no slip."""
    answered = 0
    async for batch in client.watch(table, states=True):
        for event in (event for update in batch.updates for event in update.events):
            if event.HasField("round_ended"):
                return not (event.round_ended.void or event.round_ended.irregularities)
        for due in (state.due for state in batch.states if state.due.prompt != answered):
            answered = due.prompt
            if due.kind == pb.DUE_KIND_OFFERS:
                await client.act(table, due.round, pb.ACT_CLOSE_OFFERS)
            elif due.kind == pb.DUE_KIND_DECISION:
                await client.decide(table, due.prompt, "p1", pb.CHOICE_STAND)
    return False


async def test_an_emulated_table_clears_a_round_cut_short_and_keeps_a_supervisors_halt(tmp_path):
    with ServeProcess(
        QUIET + "tables.cut.burn_cards = 1\n" + emulated("cut") + emulated("held"), tmp_path
    ) as serve:
        await serve.start()
        async with Remote(serve.address) as r:
            await r.bet(table="cut")
            await r.rule("held", halt=pb.Ruling.Simple())
            shoe = (await r.state("cut")).shoe.shoe
        assert await serve.stop() == 0
        await serve.start()
        async with Remote(serve.address) as r:
            cut = await r.state("cut")
            assert cut.last_result.void
            assert cut.due.kind == pb.DUE_KIND_BETS
            assert (await r.state("held")).halt.code == "supervisor"
            assert cut.shoe.shoe != shoe


async def test_a_real_table_loads_no_simulator_and_a_failed_store_ends_the_process(tmp_path):
    env = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    with (
        EmulatedReader("beetek") as reader,
        ServeProcess(QUIET + on_port(TABLE, reader), tmp_path, env=env) as serve,
    ):
        await serve.start()
        imports = serve.log.read_text()
        assert "cutcard.api.server" in imports
        assert "cutcard.sim" not in imports
        assert scrape(serve.metrics_address)["cutcard_store_up"] == 1
        # From now on every write to a file fails.
        resource.prlimit(serve.process.pid, resource.RLIMIT_FSIZE, (1, 1))
        async with Client(serve.address, patience_s=0) as client:
            with pytest.raises(Unavailable):
                await client.sign_in(TABLE, "dealer-1")
        await until(lambda: serve.process.poll() is not None)
        assert serve.process.returncode > 0


async def test_the_console_shares_the_certificate_and_its_renewal(tmp_path):
    authority = Authority(tmp_path)
    cert, key = authority.issue("server")
    mine = authority.issue("client")
    security = f'security = {{cert = "{cert}", key = "{key}", client_ca = "{authority.path}"}}\n'

    def fetch(url, identity):
        context = ssl.create_default_context(cafile=authority.path)
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
        if identity:
            context.load_cert_chain(*identity)
        host, port = host_port(url.removeprefix("https://"))
        with context.wrap_socket(socket.create_connection((host, port)), server_hostname=host) as secured:
            secured.sendall(f"GET / HTTP/1.0\r\nHost: {host}:{port}\r\n\r\n".encode())
            return secured.getpeercert(True), secured.recv(12)

    with ServeProcess(
        QUIET.replace('"off"', '"127.0.0.1:0"') + security + emulated(TABLE), tmp_path
    ) as serve:
        await serve.start()
        async with Client(serve.address, tls=Tls(authority.path, *mine)) as client:
            assert "seat_changed" in kinds(await client.take_seat(TABLE, 1, "p1"))
        async with Client(serve.address, patience_s=0.1) as client:
            with pytest.raises(Unavailable, match="asked without TLS"):
                await client.take_seat(TABLE, 2, "p2")
        first = ssl.PEM_cert_to_DER_cert(cert.read_text())
        assert fetch(serve.http, mine) == (first, b"HTTP/1.0 200")
        cert.write_text("half written")
        assert fetch(serve.http, mine)[0] == first
        authority.issue("server")
        assert fetch(serve.http, mine) == (ssl.PEM_cert_to_DER_cert(cert.read_text()), b"HTTP/1.0 200")
        with pytest.raises((OSError, AssertionError)):
            assert fetch(serve.http, None)[1]


async def test_an_emulated_table_gets_a_dealer_on_the_node_that_takes_it_over(tmp_path, database):
    def node(name):
        own = f'data = "{database}"\nsigning_key = "key"\nnode = {{name = "{name}"}}\n'
        return ServeProcess(own + QUIET + emulated(TABLE), tmp_path, name)

    with node("first") as first, node("second") as second:
        await first.start()
        await second.start()
        assert await first.stop() == 0
        await until(lambda: second.logged("reader up"))
        async with Remote(second.address) as r, Client(second.address) as client:
            await r.bet()
            await r.act("close_betting")
            assert await play_out(client, TABLE)
