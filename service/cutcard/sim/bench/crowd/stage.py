"""A real service with a common table, its gateways and their wallets, and ordinary tables at studio pace."""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from cutcard import v1 as pb
from cutcard.client import Client
from cutcard.sim.bench import paced
from cutcard.sim.bench.crowd import play
from cutcard.sim.bench.crowd.play import CommonTable
from cutcard.sim.bench.figures import CONFIG, TABLE_DEFAULTS
from cutcard.sim.bench.load import Load, LoadDriver, make_tokens
from cutcard.sim.process import ServeProcess, toml_text
from cutcard.sim.wallets import OPERATORS, open_wallet, operators_section
from cutcard.wallet.reference.server import ReferenceWallet

WINDOW_S = 15
_WALLET_TIMEOUT_MS = 2_000


@dataclass(frozen=True, slots=True)
class Stage:
    service: ServeProcess
    data: Path
    tokens: dict[str, str]
    # By operator, whose one gateway has its name.
    wallets: dict[str, ReferenceWallet]
    ordinary: Sequence[str]


@asynccontextmanager
async def open_stage(
    directory: Path, *, ordinary: int = 0, with_wallets: bool = False, window_s: int = WINDOW_S
) -> AsyncIterator[Stage]:
    """Every limit and timer that could turn a player away is at its default."""
    directory.mkdir(exist_ok=True)
    tables, tokens = (
        [f"t{n}" for n in range(1, ordinary + 1)],
        make_tokens(str(directory / "data"), OPERATORS),
    )
    async with AsyncExitStack() as stack:
        wallets, sections = {}, {}
        for name, protocol in OPERATORS.items() if with_wallets else ():
            wallets[name], sections[name] = await open_wallet(stack, protocol, directory / f"{name}.key")
        written = {
            "data": "data",
            "security": {"tokens": True},
            "operators": operators_section(sections, _WALLET_TIMEOUT_MS),
        }
        config = f"{CONFIG}{toml_text(written)}{TABLE_DEFAULTS}reader.agent = true\n{play.CONFIG}"
        if with_wallets:
            config += f"timers.betting_ms = {window_s * 1000}\n"
        config += "".join(f"[tables.{table}]\n" for table in tables)
        service = await stack.enter_context(ServeProcess(config, directory)).start()
        yield Stage(service, directory / "data", tokens, wallets, tables)


@asynccontextmanager
async def seat_the_crowd(stage: Stage, load: Load, players: int) -> AsyncIterator[tuple[CommonTable, float]]:
    """Gives the table, with its betting open, and the seconds that registering its players took."""
    table, address = CommonTable(), stage.service.address
    async with AsyncExitStack() as stack:
        clients = {
            name: await stack.enter_async_context(Client(address, stage.tokens[name])) for name in OPERATORS
        }
        stack.callback(load.stop)
        if stage.ordinary:
            await load.add(address, stage.ordinary, feeds=True, one_stream=True)
            await paced.spread_over_the_round(load.drivers)
        await table.open(load, address, clients, players, stage.ordinary)
        start_s = time.monotonic()
        await asyncio.gather(
            *(
                client.register_players(
                    pb.RegisterPlayerRequest(player=player, wallet_token="bench")
                    for player in gateway.players
                )
                for client, gateway in zip(clients.values(), table.gateways, strict=True)
            )
        )
        registered_s = time.monotonic() - start_s

        def on_card(driver: LoadDriver, due_s: float) -> None:
            table.cards.append((driver.view.table, driver.view.sequence, due_s))

        for driver in load.drivers:
            load.run(paced.keep_pace(driver, time.monotonic(), math.inf, on_card))
        yield table, registered_s
