"""Real processes, a wallet that misbehaves, and kill -9 for both: balances must end as the journal says.

CUTCARD_WALLET_ROUNDS sets the length, and CUTCARD_WALLET_SEED the cards, faults and kills.
Run it with -s to see its figures.
"""

import asyncio
import os
import random
from collections import Counter
from contextlib import AsyncExitStack, closing

import pytest
from click.testing import CliRunner

from cutcard import v1 as pb
from cutcard.cli.audit import reconcile
from cutcard.client import Client
from cutcard.journal.opening import open_store
from cutcard.sim.process import ServeProcess
from cutcard.sim.studio.driver import Cast, ClientDriver
from cutcard.sim.studio.view import keep_current
from cutcard.wallet.reference.ledger import Ledger
from cutcard.wallet.statements.reading import write_statement
from cutcard_drivers.emulator import EmulatedReader
from tests.rig import free_port
from tests.wallet.desk import key_in, until
from tests.wallet.process import WalletProcess

ROUNDS = int(os.environ.get("CUTCARD_WALLET_ROUNDS", "24"))
SEED = int(os.environ.get("CUTCARD_WALLET_SEED", "1"))
TABLES = [f"bj{n}" for n in range(1, 5 if ROUNDS < 200 else 9)]
# Each player sits at several tables at once.
PLAYERS = [f"p{n}" for n in range(6)]
ROUNDS_FOR_A_KILL = 50
OPENING_MAJOR = 1_000_000
FAULTS = (
    "--delay-ms=1200",
    "--delay-rate=0.02",
    "--error-rate=0.05",
    "--lose-rate=0.05",
    "--twice-rate=0.05",
)
CONFIG = """
data = "data"
listen = "127.0.0.1:{port}"
metrics = "off"
http = "off"
[wallet]
url = "{url}"
key = "wallet.key"
timeout_ms = 700
[defaults]
burn_cards = 0
# A Ready or an answer that is refused during the halt after a kill is not sent again.
timers = {{ wallet_ms = 500, betting_ms = 1000, offers_ms = 1000 }}
"""
PATIENCE_S = 100 + ROUNDS


class Eager:
    """Splits and doubles far too often, since each one is a debit in mid-round."""

    def surrenders_early(self, cards, up_card):
        return False

    def choose(self, cards, up_card, choices, split, free=False):
        wishes = ["split", *["double"] * (cards[0][1] in "sh"), "stand"]
        return next(wish for wish in wishes if wish in choices)


class Fickle(Client):
    """Now and then changes a bet at once, without waiting for the wallet."""

    chance = random.Random(SEED)

    async def send(self, command):
        if command.HasField("place_bet") and self.chance.random() < 0.15:
            bet = command.place_bet
            first = {"table": bet.table, "round": bet.round, "seat": bet.seat, "player": bet.player}
            await super().send(pb.Command(place_bet=first | {"amount": bet.amount + 100}))
        return await super().send(command)


class Floor:
    """The people, and a supervisor who amends some settled rounds."""

    def __init__(self, address, readers, tasks):
        self.client = Fickle(address, patience_s=PATIENCE_S, batched=True)
        self.rounds = 0
        self._tasks = tasks
        self._chance = random.Random(SEED)
        self.crews = [self._crew(table, reader) for table, reader in readers.items()]

    def _crew(self, table, reader):
        seats = dict(enumerate(self._chance.sample(PLAYERS, 3), 1))
        clients = dict.fromkeys(("gateway", "dealer", "supervisor"), self.client)
        return ClientDriver(table, Cast(SEED, 0, Eager()), clients, reader, seats)

    async def play(self, crew):
        await crew.prepare()
        await crew.play(-(-ROUNDS // len(TABLES)))

    def on_update(self, update):
        for result in (event.round_ended for event in update.events if event.HasField("round_ended")):
            self.rounds += 1
            if self.rounds % 5 == 0 and result.seats and not result.void:
                payout = result.seats[0].payouts[0]
                adjust = {"round": result.round, "wager": payout.wager.id, "payout": payout.amount + 37}
                kind = {"adjust": adjust} if self.rounds % 2 else {"void_settled": {"round": result.round}}
                ruling = pb.Ruling(supervisor="pit", reason="The video shows otherwise.", **kind)
                self._tasks.create_task(self.client.rule(update.table, ruling))


async def kill_at_random(floor, service, wallet, kills):
    chance = random.Random(SEED)
    count = max(3, ROUNDS // ROUNDS_FOR_A_KILL)
    for n, mark in enumerate(sorted(chance.sample(range(1, ROUNDS * 4 // 5), count))):
        await until(lambda mark=mark: floor.rounds >= mark, PATIENCE_S)
        await asyncio.sleep(chance.random() / 5)
        victim = "wallet" if n % 3 == 1 else "service"
        kills[victim] += 1
        if victim == "wallet":
            wallet.stop()
            await asyncio.to_thread(wallet.start, f"--seed={SEED + n}")
        else:
            service.kill()
            await service.start()


def read_journal(store):
    """Each player's net from the rounds' results alone, so that a wrong transfer cannot vouch for itself."""
    results, seen = {}, Counter()
    for row in (row for table in TABLES for row in store.rows(table)):
        record = pb.Record.FromString(row.record)
        if record.input.HasField("wallet_answer"):
            seen[record.input.wallet_answer.status] += 1
        for event in record.events:
            kind = event.WhichOneof("kind")
            seen[pb.TransferKind.Name(event.transfer.kind) if kind == "transfer" else kind] += 1
            seen["replay_mismatch"] += event.halted.code == "replay_mismatch"
            if kind in ("round_ended", "round_amended"):
                result = event.round_ended if kind == "round_ended" else event.round_amended.after
                results[result.round] = [(seat.player, seat.net) for seat in result.seats]
    net = dict.fromkeys(PLAYERS, 0)
    for player, amount in (seat for seats in results.values() for seat in seats):
        net[player] += amount
    return net, seen


@pytest.mark.timeout(3 * PATIENCE_S)
async def test_every_balance_ends_where_the_journal_says(tmp_path):
    kills = Counter()
    async with AsyncExitStack() as stack:
        opening = f"--opening-balance={OPENING_MAJOR}"
        key_in(tmp_path)
        wallet = WalletProcess(tmp_path, opening, f"--seed={SEED}", *FAULTS)
        stack.enter_context(wallet)
        readers = {table: stack.enter_context(EmulatedReader("beetek")) for table in TABLES}
        config = CONFIG.format(port=free_port(), url=wallet.url) + "".join(
            f'[tables.{table}]\nreader = {{ protocol = "beetek", port = "{reader.address}" }}\n'
            for table, reader in readers.items()
        )
        service = await stack.enter_context(ServeProcess(config, tmp_path)).start()
        async with asyncio.TaskGroup() as background, asyncio.TaskGroup() as tasks:
            floor = Floor(service.address, readers, tasks)
            stack.push_async_callback(floor.client.close)
            for player in PLAYERS:
                await floor.client.register_player(player, name="Secret Name", wallet_token="secret-token")
            views = [crew.view for crew in floor.crews]
            watching = background.create_task(keep_current(floor.client, views, floor.on_update))
            tasks.create_task(kill_at_random(floor, service, wallet, kills))
            await asyncio.gather(*map(floor.play, floor.crews))
            watching.cancel()
        store = stack.enter_context(closing(open_store(str(tmp_path / "data"))))
        await until(lambda: all(item.parked for table in TABLES for item in store.outbox(table)), PATIENCE_S)
        net, seen = read_journal(store)
        ledger = stack.enter_context(closing(Ledger(tmp_path / "wallet.db", write=False)))
        balances = {player: ledger.balance(player, "EUR") - OPENING_MAJOR * 100_000 for player in PLAYERS}
        with (statement := tmp_path / "statement.csv").open("w") as out:
            write_statement(ledger.bookings(), out)

    print(dict(kills), net, dict(seen))
    assert balances == {player: cents * 1000 for player, cents in net.items()}
    assert seen["round_ended"] >= ROUNDS and seen["round_amended"] and any(net.values())
    assert not seen["transfer_parked"] and not seen["replay_mismatch"]
    assert service.logged("debit failed") and service.logged("transfer will be retried")
    assert "secret" not in service.log.read_text().lower()

    reconciled = CliRunner().invoke(reconcile.command, [str(statement), "--data", str(tmp_path / "data")])
    print(reconciled.output)
    assert reconciled.exit_code == 0, reconciled
