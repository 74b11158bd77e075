"""A simulated studio for a service elsewhere: at each table an emulated shoe, its agent, and its people."""

import asyncio
import math
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path

from cutcard import v1 as pb
from cutcard.agent import Agent
from cutcard.blackjack.maths.cache import analyse
from cutcard.blackjack.rules.options import Rules
from cutcard.client import Client, Tls
from cutcard.sim.people.slips import MOMENTS
from cutcard.sim.studio.driver import Cast, ClientDriver
from cutcard.sim.studio.view import keep_current
from cutcard_drivers.emulator import EmulatedReader
from cutcard_drivers.port import PortSettings

_PROTOCOL = "beetek"


@dataclass(frozen=True, slots=True)
class Access:
    addresses: Sequence[str]
    # By role. A role with none calls with no token.
    tokens: Mapping[str, str] = field(default_factory=dict)
    tls: Tls | None = None

    def client(self, role: str) -> Client:
        return Client(self.addresses, self.tokens.get(role), self.tls, patience_s=math.inf, batched=True)


@dataclass(frozen=True, slots=True)
class Studio:
    drivers: dict[str, ClientDriver]
    # Their names, which are also their ids at the wallet.
    players: list[str]


@asynccontextmanager
async def open_studio(
    access: Access,
    tables: Sequence[str],
    spools: Path,
    on_update: Callable[[pb.Update], None],
    *,
    seats: int = 7,
    pace: float = 0.0,
    gateway_at: Callable[[int], str] | None = None,
    make_reader: Callable[[str], EmulatedReader] = lambda _: EmulatedReader(_PROTOCOL),
) -> AsyncIterator[Studio]:
    """Brings the tables to betting. They must have the `live` rules, and take agents.

    With no tokens, `gateway_at` can say whose player sits at each seat.
    """
    cast = Cast(1, pace, (await asyncio.to_thread(analyse, Rules())).strategy, halts=MOMENTS.keys())
    async with AsyncExitStack() as stack:
        roles = ("supervisor", "dealer", "gateway")
        clients = {role: await stack.enter_async_context(access.client(role)) for role in roles}
        studio, agents = Studio({}, []), []
        for table in tables:
            reader = stack.enter_context(make_reader(table))
            port = PortSettings(_PROTOCOL, reader.address)
            agent = Agent(table, port, spools, access.addresses, access.tokens.get("agent"), access.tls)
            agents.append(await stack.enter_async_context(agent))
            seated = {seat: f"{table}-player-{seat}" for seat in range(1, seats + 1)}
            if gateway_at:
                seated = {seat: f"{gateway_at(seat)}:{player}" for seat, player in seated.items()}
            studio.players.extend(seated.values())
            studio.drivers[table] = ClientDriver(table, cast, clients, reader, seated)
        watching = asyncio.create_task(
            keep_current(
                clients["supervisor"], [driver.view for driver in studio.drivers.values()], on_update
            )
        )
        stack.push_async_callback(asyncio.wait, [watching])
        stack.callback(watching.cancel)
        for player in studio.players:
            await clients["gateway"].register_player(player, wallet_token="simulated")
        # An agent starts with a gap, which must be on record before there is a round for it to halt.
        while any(agent.waiting for agent in agents):
            await asyncio.sleep(0.01)
        await asyncio.gather(*(driver.prepare(insist=True) for driver in studio.drivers.values()))
        yield studio
