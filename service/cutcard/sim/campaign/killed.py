"""Episodes with real processes: `cutcard serve` is killed under load, and all around it carries on."""

import asyncio
import os
import signal
import socket
import tempfile
from collections.abc import Mapping
from contextlib import AsyncExitStack, closing
from math import inf
from pathlib import Path

from cutcard import launch
from cutcard import v1 as pb
from cutcard.agent import Agent
from cutcard.client import Client, Refused
from cutcard.journal.opening import open_store
from cutcard.sim.campaign.auditor import Check, Finding
from cutcard.sim.campaign.setups import PLAYERS, PROTOCOLS, TABLES, random_table
from cutcard.sim.campaign.trial import SEALING_KEY, EpisodeOutcome, Trial, Trouble, logging_to
from cutcard.sim.people import Chance
from cutcard.sim.process import ServeProcess, toml_text
from cutcard.sim.wallets import OPERATORS, open_wallet, operators_section, units_per_major
from cutcard.wallet.reference.ledger import Ledger
from cutcard.wallet.reference.server import Faults as WalletFaults
from cutcard_drivers.emulator import EmulatedReader
from cutcard_drivers.emulator.faults import Faults as ReaderFaults
from cutcard_drivers.port import PortSettings

_TABLES = TABLES[:4]
_UPDATES_BEFORE_A_KILL = (20, 120)
_WALLET_FAULTS = WalletFaults(delay_ms=700, delay_rate=0.02, error_rate=0.02, lose_rate=0.02, twice_rate=0.02)
_READER_FAULTS = ReaderFaults(fragments=0.05, noise=0.01, repeats=0.01, bad_checksums=0.01)
_WALLET_TIMEOUT_MS = 500
# A betwin wallet counts in 8 decimal places, so its books hold less than a simulated episode stakes.
_OPENING_BALANCE, _LARGEST_BET = 10**10, 10**8
_POLL_S = 0.02


def killed_episode(seed: str, kills: int, directory: Path) -> EpisodeOutcome:
    chance = Chance(seed)
    trial = Trial(chance, _TABLES, directory / "data")
    with (directory / "agents.log").open("w") as log, logging_to(log):
        launch.run(_play(trial, chance, kills, directory))
    for name in ("service.log", "agents.log"):
        trial.evidence.output += (directory / name).read_text().splitlines()
    return trial.judge()


async def _play(trial: Trial, chance: Chance, kills: int, directory: Path) -> None:
    async with AsyncExitStack() as stack:
        wallets, sections = {}, {}
        for name, protocol in OPERATORS.items():
            wallets[name], sections[name] = await open_wallet(
                stack,
                protocol,
                directory / f"{name}.key",
                directory / f"{name}.sqlite",
                opening_balance=_OPENING_BALANCE,
                faults=_WALLET_FAULTS,
                seed=chance.getrandbits(32),
            )
        # Bound and not listening: the service can take the port, and nothing else is given it between kills.
        held = stack.enter_context(socket.socket())
        held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        held.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{held.getsockname()[1]}"
        # A killed service leaves the directory of its private socket behind.
        environment = os.environ | {"TMPDIR": stack.enter_context(tempfile.TemporaryDirectory())}
        config = _config(chance, address, sections)
        server = stack.enter_context(ServeProcess(config, directory, "service", environment))
        await server.start()
        client = await stack.enter_async_context(Client(address, patience_s=inf, batched=chance.one_in(2)))
        for player in PLAYERS:
            await client.register_player(player, wallet_user=player.partition(":")[2], wallet_token="token")
        scanners = {
            table: await _connect_reader(
                stack, table, PROTOCOLS[number % len(PROTOCOLS)], chance, directory, address
            )
            for number, table in enumerate(_TABLES)
        }
        watching = asyncio.create_task(_watch(client, trial))
        stack.callback(watching.cancel)

        async def havoc() -> None:
            for _ in range(kills):
                await trial.updates(chance.randint(*_UPDATES_BEFORE_A_KILL))
                await asyncio.sleep(chance.uniform(0, 0.01))
                server.kill()
                if (status := server.process.returncode) != -signal.SIGKILL:
                    raise Trouble(f"the service had already ended, with status {status}")
                chance.counts["service.kill -9"] += 1
                chance.counts["service.kill -9 with stakes down"] += any(
                    s.stakes for s in trial.views.values()
                )
                await server.start()
            for wallet in wallets.values():
                wallet.faults = WalletFaults()

        def owed() -> bool:
            with closing(open_store(str(directory / "data"))) as store:
                return any(store.stored_outbox(table) for table in _TABLES)

        await trial.run(_ClientDoor(client), scanners, havoc(), owed)
        if status := await server.stop():
            trial.findings.append(Finding(Check.SERVICE, f"the service stopped with status {status}"))
        await asyncio.sleep(_WALLET_FAULTS.delay_ms / 1000)
    for name, protocol in OPERATORS.items():
        opening = _OPENING_BALANCE * units_per_major(protocol)
        with closing(Ledger(directory / f"{name}.sqlite", opening, protocol=protocol)) as ledger:
            trial.take_books(name, ledger, _OPENING_BALANCE)


async def _connect_reader(
    stack: AsyncExitStack, table: str, protocol: str, chance: Chance, directory: Path, address: str
) -> "_EmulatedScanner":
    reader = stack.enter_context(EmulatedReader(protocol, seed=chance.getrandbits(32), faults=_READER_FAULTS))
    agent = await stack.enter_async_context(
        Agent(table, PortSettings(protocol, reader.address), directory / "spools", [address])
    )
    # An agent starts by reporting a gap.
    while agent.waiting:
        await asyncio.sleep(_POLL_S)
    return _EmulatedScanner(reader)


async def _watch(client: Client, trial: Trial) -> None:
    async for batch in client.watch(dict.fromkeys(_TABLES, 0)):
        for update in batch.updates:
            trial.views[update.table].take(update)


def _config(chance: Chance, address: str, wallets: Mapping[str, Mapping[str, object]]) -> str:
    chance.counts["checked.rule sets"] += len(_TABLES)
    written = {
        "data": "data",
        "sealing_key": SEALING_KEY,
        "listen": address,
        "metrics": "off",
        "http": "off",
        "operators": operators_section(wallets, _WALLET_TIMEOUT_MS),
        "tables": {
            table: random_table(chance, _LARGEST_BET) | {"reader": {"agent": True}} for table in _TABLES
        },
    }
    return toml_text(written)


class _ClientDoor:
    def __init__(self, client: Client) -> None:
        self._client = client

    async def send(self, command: pb.Command) -> pb.Update | pb.Refusal:
        try:
            return await self._client.send(command)
        except Refused as refused:
            return pb.Refusal(reason=refused.reason, message=refused.message)

    async def state(self, table: str, player: str) -> pb.TableState:
        return await self._client.table(table, player=player)


class _EmulatedScanner:
    def __init__(self, reader: EmulatedReader) -> None:
        self._reader = reader

    async def report(self, card: str | None) -> None:
        if card:
            self._reader.present(card)
        else:
            self._reader.misread()

    def miss(self, card: str) -> None:
        """The reader never saw it."""

    def cut_card(self) -> bool:
        return self._reader.cut_card()
