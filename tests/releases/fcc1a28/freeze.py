"""Writes this folder's stores with a checkout of release fcc1a28. See ../README.md.

It imports the release's own modules, so it runs against that release alone.
"""

import asyncio
import json
import lzma
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from cutcard.runtime.logs import configure_logging
from cutcard.wallet.protocol import Call

import cutcard
from cutcard import v1 as pb
from cutcard.agent import Agent
from cutcard.client import Client, Refused
from cutcard_drivers.emulator import EmulatedReader
from cutcard_drivers.port import PortSettings
from tests.postgres import Postgres, find_programs
from tests.wallet.desk import WatchedWallet, answer

HERE = Path(__file__).resolve().parent
RELEASE = Path(cutcard.__file__).resolve().parents[2]
CUTCARD = [sys.executable, "-m", "cutcard"]
# A journal that really replays differently would not verify, so recovery is told that one did.
WITH_A_MISMATCH = [
    sys.executable,
    "-c",
    "from cutcard.runtime import recovery as r; from cutcard.cli.main import main; real = r.replay_tail\n"
    "r.replay_tail = lambda s, t, h: (real(s, t, h)[0], 'record 1: staged' if t == 'pit' else ''); main()",
]
ROLES = {
    "studio": "gateway",
    "maria": "dealer",
    "sam": "supervisor",
    "sue": "supervisor",
    "alex": "auditor",
    "shoes": "agent",
    "former": "gateway",
}
CONFIG = """\
data = "${{CUTCARD_TEST_DATA}}"
listen = "127.0.0.1:0"
metrics = "127.0.0.1:0"
http = "off"
checkpoint_file = "checkpoints.txt"
{signing_key}
[security]
tokens = true

[wallet]
url = "${{CUTCARD_TEST_WALLET}}"
key = "wallet.key"
timeout_ms = 60_000

[node]
name = "pit1"

[defaults]
reader = {{ agent = true }}
limits.EUR = {{ min_bet = 100, max_bet = 500_000, max_side_bet = 10_000, second_supervisor_above = 5_000 }}
limits.USD = {{ min_bet = 100, max_bet = 5_000_000 }}

[defaults.timers]
betting_ms = 0
offers_ms = 0
decision_ms = 0
wallet_ms = 60_000
overdue_ms = 0
idle_seat_ms = 0

[tables.bj1]
rules = {{ double_after_split = true }}

[tables.pit]
{pit}"""
TIMED = """\
dealer_entry = true
assume = ["peek", "reveal", "end"]
cut_card_after = 30
timers = { betting_ms = 1000, offers_ms = 200, decision_ms = 200, overdue_ms = 200, assumed_end_ms = 200, \
idle_seat_ms = 2000 }

[tables.spare]
"""


def run(site, *arguments):
    done = subprocess.run([*CUTCARD, *arguments], cwd=site, capture_output=True, text=True)
    assert done.returncode == 0, (arguments, done.stdout[-2000:], done.stderr)
    return done.stdout


async def until(look):
    deadline = time.monotonic() + 30
    while not (found := await look()):
        assert time.monotonic() < deadline, "gave up waiting"
        await asyncio.sleep(0.01)
    return found


class Table:
    """One table, with everyone who works or plays at it."""

    def __init__(self, name, clients, shoe):
        self.name, self.shoe = name, shoe
        self.gateway, self.dealer, self.pit = clients["studio"], clients["maria"], clients["sam"]
        self.clients = clients

    async def seen(self, condition=lambda state: True):
        async def look():
            state = await self.pit.table(self.name)
            return state if condition(state) else None

        return await until(look)

    async def due(self, kind):
        return await self.seen(lambda state: state.due.kind == pb.DueKind.Value(f"DUE_KIND_{kind.upper()}"))

    async def answered(self):
        pending = pb.WAGER_STATE_PENDING
        await self.seen(lambda state: all(w.state != pending for seat in state.seats for w in seat.wagers))

    async def new_shoe(self):
        await self.dealer.sign_in(self.name)
        await self.dealer.change_shoe(self.name)
        await self.deal("2s")

    async def bet(self, seat, player, amount, **more):
        await self.gateway.place_bet(self.name, (await self.due("bets")).round, seat, player, amount, **more)
        await self.answered()

    async def act(self, *acts):
        for act in acts:
            await self.dealer.act(self.name, (await self.seen()).round, pb.Act.Value(f"ACT_{act.upper()}"))

    async def deal(self, cards):
        """Gives the read of each card."""
        reads = []
        for card in cards.split():
            after = (await self.seen()).sequence
            self.shoe.present(card)
            updates = self.pit.updates(self.name, after)
            async for update in updates:
                if any(e.HasField("card_dealt") or e.HasField("card_set_aside") for e in update.events):
                    reads.append(update.sequence)
                    break
            await updates.aclose()
        return reads

    async def decide(self, player, choice):
        prompt = (await self.due("decision")).due.prompt
        await self.gateway.decide(self.name, prompt, player, pb.Choice.Value(f"CHOICE_{choice.upper()}"))
        await self.answered()

    async def rule(self, by="sam", **kind):
        return await self.clients[by].rule(self.name, pb.Ruling(reason="Seen on the video", **kind))

    async def start(self, player, amount, cards, **more):
        for seat in (await self.gateway.table(self.name)).seats:
            if seat.seat == 1 and (sitting := seat.player.removeprefix("studio:")) != player:
                await self.gateway.leave_seat(self.name, 1, sitting)
        await self.bet(1, player, amount, **more)
        await self.act("close_betting")
        return await self.deal(cards)

    async def finish(self, player):
        await self.decide(player, "stand")
        await self.act("reveal", "end")
        return (await self.seen()).last_result

    async def park_a_win(self, wallet, player):
        async def disabled(call, fields, request):
            refused = call is Call.WIN and fields["supplier_user"] == player
            return answer(fields, "RS_ERROR_USER_DISABLED") if refused else None

        await self.start(player, 1000, "Js 9c Qh 8d")
        wallet.hook = disabled
        await self.finish(player)
        [parked] = await until(self.pit.parked_transfers)
        wallet.hook = None
        return parked.transfer.id


async def register(gateway, player):
    await gateway.register_player(player, name=player.title(), wallet_user=player, wallet_token="test-only")


class Site:
    """A directory with a config, keys, a wallet's books and an agent's spool."""

    def __init__(self, path, data, signing_key):
        self.path, self.data, self.signing_key = path, data, signing_key
        self.tokens, self.agents = {}, {}

    def configure(self, pit=""):
        key = 'signing_key = "signing.key"\n' if self.signing_key else ""
        (self.path / "cutcard.toml").write_text(CONFIG.format(signing_key=key, pit=pit))

    async def logged(self, event):
        while line := await self.process.stderr.readline():
            if f'"event": "{event}"'.encode() in line:
                return json.loads(line)
            if b'"level": "info"' not in line and b'"level": "warning"' not in line:
                print(line.decode(), end="")
        raise AssertionError(f"the service ended before {event}")

    async def reload(self, pit):
        self.configure(pit)
        self.process.send_signal(signal.SIGHUP)
        await self.logged("reloaded")

    async def stop(self):
        if self.process.returncode is None:
            self.process.terminate()
            await self.process.communicate()

    async def paid_out(self, left=0):
        async def look():
            with urllib.request.urlopen(f"http://{self.serving['metrics']}/metrics") as page:
                return f"\ncutcard_outbox_depth {left}.0\n" in page.read().decode()

        await until(look)

    @asynccontextmanager
    async def served(self, wallet, program=CUTCARD):
        env = os.environ | {"CUTCARD_TEST_DATA": self.data, "CUTCARD_TEST_WALLET": wallet.url}
        command = [*program, "serve", "--config", "cutcard.toml"]
        self.process = await asyncio.create_subprocess_exec(
            *command, cwd=self.path, env=env, stderr=subprocess.PIPE
        )
        async with AsyncExitStack() as stack:
            stack.push_async_callback(self.stop)
            self.serving = await self.logged("serving")
            address = self.serving["listen"]
            self.tokens = self.tokens or {
                name: run(self.path, "token", "create", name, "--role", role, "--data", self.data).strip()
                for name, role in ROLES.items()
            }
            clients = {
                name: await stack.enter_async_context(Client(address, token))
                for name, token in self.tokens.items()
            }
            tables = []
            for name in ("bj1", "pit"):
                shoe = stack.enter_context(EmulatedReader("ssi"))
                port, spool = PortSettings("ssi", shoe.address), self.path / "spool"
                agent = await stack.enter_async_context(
                    Agent(name, port, spool, [address], self.tokens["shoes"])
                )
                tables.append(Table(name, clients, shoe))
                await tables[-1].seen(lambda state, agent=agent: state.reader_up and not agent.waiting)
            yield tables


async def rule_on_rounds(site, wallet, pit):
    # A wrong card, a doubled read and a missed one.
    reads = await pit.start("ann", 1000, "Th 9d 5c")
    await pit.act("call_supervisor")
    await pit.rule(correct_card={"read": reads[0], "card": "Kh"})
    await pit.rule(strike_card={"read": reads[2]})
    await pit.rule(insert_card={"before_read": reads[1], "card": "7d"})
    queued = await pit.deal("3c 4c Ts")
    await pit.rule(
        resume={"reads": dict(zip(queued, (pb.FATE_BURN, pb.FATE_STRIKE, pb.FATE_DEAL), strict=True))}
    )
    result = await pit.finish("ann")
    await pit.rule(
        adjust={"round": result.round, "wager": result.seats[0].payouts[0].wager.id, "payout": 1250}
    )

    # A changed bet, a cancelled one, two that the wallet refuses, a keyed card and a void seat.
    round = (await pit.due("bets")).round
    await pit.gateway.take_seat("pit", 2, "bob")
    await pit.bet(2, "bob", 500)
    await pit.bet(2, "bob", 700, currency="USD")
    await pit.bet(3, "cat", 300)
    await pit.gateway.cancel_bet("pit", round, 3, "cat")
    await pit.bet(3, "cat", 2_000_000, currency="USD")
    await pit.bet(4, "stranger", 300)
    await pit.gateway.leave_seat("pit", 4, "stranger")
    await pit.gateway.ready("pit", round, "bob")
    try:
        await pit.bet(5, "cat", 1)
        raise AssertionError("a bet under the limit was taken")
    except Refused:
        pass
    await pit.start("ann", 6000, "Th 9h 9d Kc 7c")
    await pit.rule(key_card={"card": "8s"})
    await pit.rule(halt={})
    await pit.rule(void_seat={"seat": 2})
    await pit.rule(resume={})
    result = await pit.finish("ann")
    await pit.rule(void_settled={"round": result.round})
    await pit.rule("sue", approve={"proposal": (await pit.seen()).proposal.id})

    for settled_outside in (False, True):
        transfer = await pit.park_a_win(wallet, "dan")
        await pit.rule(resolve_transfer={"transfer": transfer, "settled_outside": settled_outside})

        async def resolved():
            return not await pit.pit.parked_transfers()

        await until(resolved)
        await site.paid_out()
    await pit.act("cut_card")
    await pit.dealer.sign_out("pit")
    for status in ("pause", "open", "close", "open"):
        await pit.rule(**{status: {}})
    await pit.new_shoe()


async def timed_round(site, pit):
    """Nobody acts but for a bet in chips: timers and assumed acts play the round."""
    await site.reload(TIMED)
    state = await pit.seen(lambda state: state.settings.dealer_entry and state.round)
    await pit.dealer.place_bet("pit", state.round, 6, "", 1500)
    await pit.seen(lambda state: state.overdue)
    await pit.deal("Th Ad Kc 7s")
    await pit.seen(lambda now: now.last_result.round == state.round)
    await pit.gateway.take_seat("pit", 7, "cat")
    await pit.seen(lambda state: not state.seats)
    await site.reload("")
    await pit.seen(lambda state: not state.settings.dealer_entry)


async def write_site(site, restored_data):
    site.path.mkdir()
    site.configure()
    run(site.path, "wallet", "key")
    key = ["--signing-key", "signing.key"] if site.signing_key else []
    async with WatchedWallet(site.path / "wallet.key", site.path / "wallet.db") as wallet:
        async with site.served(wallet) as (bj1, pit):
            for player in ("ann", "bob", "cat", "dan", "eve"):
                await register(pit.gateway, player)
            await pit.gateway.erase_player("eve")
            await pit.new_shoe()
            await rule_on_rounds(site, wallet, pit)
            await timed_round(site, pit)
            await pit.start("ann", 1000, "Th 9d")
            await site.paid_out()
        run(site.path, "token", "revoke", "former", "--data", site.data)
        (site.path / "first.pub").write_text(run(site.path, "key", "show", "--data", site.data))
        run(site.path, "key", "rotate", "--data", site.data, *key)
        run(site.path, "audit", "backup", "--data", site.data, "--out", "earlier")
        run(site.path, "audit", "restore", "--data", "earlier", "--out", restored_data)
        site.data = restored_data
        async with site.served(wallet) as (bj1, pit):
            assert (await pit.seen()).halt.code == "restored"
            await pit.rule(void_round={})
            await pit.new_shoe()
            await pit.start("bob", 1000, "Th 9d")
        async with site.served(wallet, WITH_A_MISMATCH) as (bj1, pit):
            assert (await pit.seen()).halt.code == "replay_mismatch"
            await pit.rule(void_round={})
            await pit.start("cat", 1000, "Th 9d")
        async with site.served(wallet) as (bj1, pit):
            assert (await pit.seen()).halt.code == "reader_gap"
            await pit.rule(resume={})
            await pit.deal("7c 9s")
            await pit.finish("cat")
            await pit.park_a_win(wallet, "dan")
            await bj1.new_shoe()
            await bj1.start("bob", 1001, "Ah 6c Qd 9h", twenty_one_plus_three=100)
            await bj1.act("reveal", "end")
            await bj1.bet(2, "bob", 505, request_id="bobs-bet")
            await bj1.bet(3, "cat", 700)
            await bj1.start("ann", 1000, "8h Ah Th 6d 8d Kc 7c Ts", perfect_pairs=100)
            await bj1.decide("ann", "split")
            await bj1.due("card")
            await site.paid_out(left=1)
            await site.stop()
            for card in ("3c", "Kh"):
                bj1.shoe.present(card)
            assert await asyncio.to_thread(bj1.shoe.wait_until_sent, 30)
    (site.path / "tokens.json").write_text(json.dumps(site.tokens, indent=2) + "\n")
    (site.path / "latest.pub").write_text(run(site.path, "key", "show", "--data", site.data))
    (site.path / "spool/pit.spool").unlink()
    shutil.rmtree(site.path / "earlier")


def write_sqlite(path):
    asyncio.run(write_site(Site(path, "first", signing_key=False), "data"))
    shutil.rmtree(path / "first")
    run(path, "audit", "backup", "--data", "data", "--out", "backup")
    run(path, "audit", "export", "--data", "data", "--out", "bundle.jsonl.gz")
    listed = run(path, "audit", "rounds", "--data", "data", "--table", "pit", "--json")
    first = re.search(r"pit-[0-9a-f]+-\d+", listed[listed.rindex('"round"') :])[0]
    run(path, "audit", "export", "--data", "data", "--round", first, "--out", "proof.jsonl.gz")


def write_postgres(path):
    programs = find_programs()
    server = Postgres(programs)
    try:
        first, restored = server.new_database(), server.new_database()
        asyncio.run(write_site(Site(path, first, signing_key=True), restored))
        command = [programs / "pg_dump", "--no-owner", "--no-privileges", "--inserts", restored]
        lines = subprocess.check_output(command, text=True).splitlines(keepends=True)
    finally:
        server.remove()
    # psql's own commands, and a setting that only newer servers know.
    unportable = ("\\restrict", "\\unrestrict", "SET transaction_timeout", "-- Dumped")
    (path / "dump.sql").write_text("".join(line for line in lines if not line.startswith(unportable)))


def write_rules(path):
    path.mkdir()
    cases = [*sorted(RELEASE.glob("tests/cases/*.jsonl")), HERE / "rounds.jsonl"]
    (path / "scripts").write_text("".join(file.read_text() for file in cases))
    # The store would otherwise name this computer as its node.
    launcher = "import socket; socket.gethostname = lambda: 'pit1'; from cutcard.cli.main import main; main()"
    command = [sys.executable, "-c", launcher, "play", "scripts", "--data", "data", "--json"]
    subprocess.run(command, cwd=path, check=True, stdout=subprocess.DEVNULL)
    (path / "scripts").unlink()
    (path / "latest.pub").write_text(run(path, "key", "show", "--data", "data"))
    (path / "data/checkpoints.txt").rename(path / "checkpoints.txt")


def keep(source, target):
    shutil.rmtree(target, ignore_errors=True)
    for file in source.rglob("*"):
        if file.is_dir() or file.name == "lock" or file.name.endswith("-shm") or not file.stat().st_size:
            continue
        copy, content = target / file.relative_to(source), file.read_bytes()
        copy.parent.mkdir(parents=True, exist_ok=True)
        if file.suffix in (".db", ".db-wal", ".spool", ".sql", ".txt"):
            copy, content = copy.with_name(f"{copy.name}.xz"), lzma.compress(content)
        copy.write_bytes(content)


if __name__ == "__main__":
    configure_logging("error")
    writers = {"sqlite": write_sqlite, "postgres": write_postgres, "rules": write_rules}
    for name in sys.argv[1:] or writers:
        with tempfile.TemporaryDirectory() as scratch:
            writers[name](Path(scratch, name))
            keep(Path(scratch, name), HERE / name)
