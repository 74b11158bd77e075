"""Two real nodes on a real PostgreSQL, under load, with TLS, tokens, agents and a wallet."""

import asyncio
import signal
import socket
import time
import urllib.error
import urllib.request
from collections import Counter
from contextlib import AsyncExitStack, asynccontextmanager, closing, contextmanager

import pytest

from cutcard import v1 as pb
from cutcard.audit.verify.verifier import Known, verify_store
from cutcard.client import Tls
from cutcard.journal.opening import open_store
from cutcard.journal.store import Member
from cutcard.runtime.cluster.placement import preferred
from cutcard.sim.authority import Authority
from cutcard.sim.bench.load import make_tokens
from cutcard.sim.process import ServeProcess
from cutcard.sim.studio.remote import Access, open_studio
from cutcard.sim.studio.tally import Tally
from cutcard.wallet.protocols.rsa_keys import make_key
from cutcard.wallet.reference.server import OPENING_BALANCE, ReferenceWallet
from cutcard.wording import fill
from tests.journal.desk import HOUR_MS, tamper
from tests.rig import TABLE, rig, until
from tests.runtime.damage.scene import deal_to_twenty

CONFIG = """
data = "{database}"
listen = "{address}"
metrics = "127.0.0.1:0"
http = "off"
simulated = true
signing_key = "signing.key"
sealing_key = "sealing.key"
node = {{ name = "{name}" }}
security = {{ tokens = true, cert = "node.pem", key = "node.key", peer_ca = "ca.pem" }}
wallet = {{ url = "{wallet}", key = "wallet.key", timeout_ms = 30_000 }}
defaults = {{ reader = {{ agent = true }}, timers = {{ overdue_ms = 0 }} }}
"""
NAMES = ("north", "south")


class Floor:
    """Everything that the subscriber heard is kept, to be held against the journal at the end."""

    def __init__(self, database, wallet, directory):
        self.directory = directory
        self.database, self.wallet = database, wallet
        self.nodes, self.heard, self.tally = {}, [], Tally()

    def hear(self, update):
        self.heard.append(update)
        self.tally.take(update)

    def owners(self):
        return {table: driver.view.state.node for table, driver in self.studio.drivers.items()}

    def in_mid_round(self, name):
        views = [driver.view for driver in self.studio.drivers.values()]
        return [v.state for v in views if v.state.node == name and v.state.due.kind == pb.DUE_KIND_DECISION]

    async def shared_out(self):
        await until(lambda: set(self.owners().values()) == set(NAMES), "both nodes to run tables")

    async def every_table_ends_a_round(self):
        before = self.tally.rounds.copy()
        await until(lambda: len(self.tally.rounds - before) == len(self.studio.drivers), "play to go on")

    async def ready(self, name):
        try:
            url = f"http://{self.nodes[name].metrics_address}/readyz"
            (await asyncio.to_thread(urllib.request.urlopen, url)).close()
        except urllib.error.HTTPError as error:
            error.close()
            return False
        return True

    async def check(self):
        key = self.directory / "sealing.key"
        with closing(open_store(self.database, sealing_key=key)) as store:
            await until(lambda: not any(map(store.outbox, self.studio.drivers)), "the outbox to empty")
            journal = {
                (t, row.sequence): pb.Record.FromString(row.record)
                for t in store.tables()
                for row in store.rows(t)
            }
        for table in self.studio.drivers:
            sequences = [update.sequence for update in self.heard if update.table == table]
            assert sequences == list(range(sequences[0], sequences[-1] + 1))
        assert all(
            update.events == fill(journal[update.table, update.sequence]).events for update in self.heard
        )
        events = [event for record in journal.values() for event in record.events]
        happened = Counter(event.WhichOneof("kind") for event in events)
        assert (happened["halted"], happened["irregularity"], self.tally.void) == (0, 0, 0)
        assert not any(event.decided.timed_out for event in events)
        commands = [record.input.command for record in journal.values() if record.input.HasField("command")]
        assert len({getattr(c, c.WhichOneof("kind")).request_id for c in commands}) == len(commands)
        for player in self.studio.players:
            net = self.tally.net_by_player[f"gateway:{player}"]
            assert await self.wallet.balance(player, "EUR") == (OPENING_BALANCE * 100 + net) * 1000
        verdict = await asyncio.to_thread(verify_store, self.database, Known(), sealing_key=key)
        assert verdict.ok, verdict.faults


def tables_for_both(addresses):
    """Two table ids that each node will be given."""
    candidates = frozenset(f"bj{number}" for number in range(100))
    members = [Member(name, name, address, tables=candidates) for name, address in addresses.items()]
    return [t for name in NAMES for t in sorted(t for t in candidates if preferred(t, members) == name)[:2]]


@contextmanager
def reserved_address():
    """Bound and not listening: a node can listen there, and no other connection is given the port."""
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{holder.getsockname()[1]}"


@asynccontextmanager
async def floor_in_play(directory, database):
    authority = Authority(directory)
    authority.issue("node")
    make_key(directory / "wallet.key")
    tokens = make_tokens(database)
    async with AsyncExitStack() as stack:
        addresses = {name: stack.enter_context(reserved_address()) for name in NAMES}
        tables = tables_for_both(addresses)
        wallet = await stack.enter_async_context(ReferenceWallet(directory / "wallet.key"))
        floor = Floor(database, wallet, directory)
        for name, address in addresses.items():
            config = CONFIG.format(database=database, address=address, name=name, wallet=floor.wallet.url)
            config += "".join(f"[tables.{table}]\n" for table in tables)
            floor.nodes[name] = stack.enter_context(ServeProcess(config, directory, name))
        await asyncio.gather(*(node.start() for node in floor.nodes.values()))
        access = Access(list(addresses.values()), tokens, Tls(authority.path))
        opening = open_studio(access, tables, directory / "spools", floor.hear, seats=2, pace=0.02)
        floor.studio = await stack.enter_async_context(opening)
        stopping = False

        async def play(driver):
            while not stopping:
                await driver.play(1)

        playing = asyncio.gather(*map(play, floor.studio.drivers.values()))
        stack.callback(playing.cancel)
        await floor.shared_out()
        await floor.every_table_ends_a_round()
        yield floor
        await floor.every_table_ends_a_round()
        stopping = True
        await playing
        await floor.check()
        assert [await node.stop() for node in floor.nodes.values() if node.process.poll() is None] in (
            [0],
            [0, 0],
        )


async def test_the_owner_is_killed_in_mid_round(tmp_path, database):
    async with floor_in_play(tmp_path, database) as floor:
        state, *_ = await until(lambda: floor.in_mid_round("north"))
        floor.nodes["north"].kill()
        killed_s = time.monotonic()
        await until(lambda: set(floor.owners().values()) == {"south"}, "the takeover")
        print(f"took over in {time.monotonic() - killed_s:.2f} s")
    ended = [event.round_ended for update in floor.heard for event in update.events]
    assert [result.void for result in ended if result.round == state.round] == [False]


async def test_the_owner_is_paused_past_its_lease_and_woken(tmp_path, database):
    async with floor_in_play(tmp_path, database) as floor:
        await until(lambda: floor.in_mid_round("south"))
        south = floor.nodes["south"]
        south.signal(signal.SIGSTOP)
        await until(lambda: set(floor.owners().values()) == {"north"}, "the takeover")
        await floor.every_table_ends_a_round()
        south.signal(signal.SIGCONT)
        await until(lambda: south.logged("another node has taken the table"))
        await floor.shared_out()


async def test_postgresql_restarts_under_load(tmp_path, database, postgres):
    async with floor_in_play(tmp_path, database) as floor:
        await asyncio.to_thread(postgres.stop, crash=True)

        async def neither_is_ready():
            return not any([await floor.ready(name) for name in NAMES])

        await until(neither_is_ready)
        await asyncio.to_thread(postgres.start)
        for name in NAMES:
            await until(lambda name=name: floor.ready(name))


async def test_each_node_is_restarted_in_turn(tmp_path, database):
    async with floor_in_play(tmp_path, database) as floor:
        for name, node in floor.nodes.items():
            await until(lambda name=name: floor.in_mid_round(name))
            assert await node.stop() == 0
            await until(lambda name=name: name not in floor.owners().values(), "the handover")
            await node.start()
            await floor.shared_out()


async def test_a_table_stays_with_its_readers_node_and_any_node_answers_for_it(tmp_path, database):
    def node(name):
        tables = {"bj1": {"node": "north"}}
        return rig(tmp_path, data=database, signing_key="signing.key", node={"name": name}, tables=tables)

    async with node("south") as south:
        stream = south.call("WatchTable", after_sequence=0)
        game = south.call("WatchGame", cursors=[{"table": "bj1", "after_sequence": 0}])
        async with node("north") as north:
            await south.open_table()
            result = await south.play_round(north.reader)
            assert [table.node for table in (await south.call("ListTables")).tables] == ["north"]
            ruling = pb.Ruling(supervisor="supervisor-1", reason="why", void_settled={"round": result.round})
            assert (await south.call("PreviewRuling", ruling=ruling)).effect.moved == {"EUR": 1000}

        async def unserved():
            return (await south.metrics())["cutcard_tables_unserved"]

        await until(unserved)
        assert [table.node for table in (await south.call("ListTables")).tables] == [""]
        async with node("north"):
            sequences = [(await stream.read()).update.sequence for _ in range(result.last_sequence + 1)]
            passed_on = []
            while not passed_on or passed_on[-1].sequence <= result.last_sequence:
                passed_on += (await game.read()).updates
    assert sequences == list(range(1, result.last_sequence + 2))
    assert [update.sequence for update in passed_on] == sequences
    assert passed_on[-2].players[0].events[0].round_ended.seats[0].player == "p1"


@pytest.mark.parametrize("comes_back", [False, True])
async def test_a_silent_nodes_table_is_rebuilt_before_its_lease_runs_out(tmp_path, database, comes_back):
    config = {"data": database, "signing_key": "signing.key", "node": {"lease_ms": 600}}
    async with rig(tmp_path, **config) as r:
        await r.open_table()
        await deal_to_twenty(r)

    def leave_it(span):
        tamper(database, f"UPDATE members SET expires = now() + INTERVAL '{span}' WHERE name = 'silent'")

    with closing(open_store(database, write=True)) as store:
        store.leases.beat(Member("other", "silent", "127.0.0.1:1", tables=frozenset([TABLE])), HOUR_MS)
        store.leases.acquire("other", [TABLE])
        head = store.head(TABLE)
        leave_it("30 minutes")
        async with rig(tmp_path, **config) as r:
            node = r.service.node
            expected = node.hosted.standby._tasks
            early = await asyncio.shield(expected[TABLE])
            assert (store.head(TABLE), node.hosted.hosts) == (head, {})
            if comes_back:
                leave_it("1 hour")
                await until(lambda: not expected, "the table to be forgotten")
                assert not node.hosted.hosts
            leave_it("0 seconds")
            runner = await until(lambda: node.runner(TABLE), "the takeover")
            assert (runner.table is early.table, expected) == (not comes_back, {})
            assert [seat.hands[0].total for seat in (await r.state()).seats if seat.hands] == [20]
    assert verify_store(database, Known()).ok


def test_a_node_that_leaves_moves_only_its_own_tables():
    tables = frozenset(f"bj{number}" for number in range(300))
    members = [Member(name, name, f"{name}:1", tables=tables) for name in "abc"]
    before = {table: preferred(table, members) for table in tables}
    assert min(Counter(before.values()).values()) > 70
    assert all(preferred(table, members[:2]) == owner for table, owner in before.items() if owner != "c")
