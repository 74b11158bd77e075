"""A whole studio in one process: the service, two operators' wallets, emulated shoes and simulated people."""

import asyncio
import socket
import tempfile
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from cutcard import v1 as pb
from cutcard.api.server import Service
from cutcard.blackjack.maths.cache import analyse
from cutcard.blackjack.rules.options import PRESETS
from cutcard.config.service import Config, parse_config
from cutcard.journal.opening import open_store
from cutcard.sim.people.slips import MOMENTS
from cutcard.sim.studio.driver import Cast
from cutcard.sim.studio.house import GATEWAY, SECOND_GATEWAY, House
from cutcard.sim.studio.opening import open_house
from cutcard.sim.studio.tally import Tally
from cutcard.sim.wallets import open_wallet, units_per_major
from cutcard.text import host_port
from cutcard.wallet.reference.server import ReferenceWallet

CURRENCY = "EUR"

_USUAL_ADDRESSES = {"listen": "127.0.0.1:50051", "metrics": "127.0.0.1:9464", "http": "127.0.0.1:8080"}
# Each operator's gateway, its wallet's protocol, and the file of that wallet's books.
_OPERATORS = {
    "north": (GATEWAY, "hub88", "demo-wallet.sqlite"),
    "south": (SECOND_GATEWAY, "betwin", "demo-wallet-south.sqlite"),
}
_OPENING_BALANCE = 100_000
_LIMITS = {"min_bet": 100, "max_bet": 500_000, "max_side_bet": 10_000, "max_tip": 5_000}
_DRAIN_S = 30.0
# Brisker than life, and still easy to follow: a round takes about ten seconds.
_PACE = 0.4
# Simulated players answer at once, so these are for a visitor.
_TIMERS = {"betting_ms": 20_000, "offers_ms": 20_000, "decision_ms": 30_000, "wallet_ms": 20_000}
# With a crowd the betting always runs its full time.
_CROWD_TIMERS = {"betting_ms": 10_000}


@dataclass(frozen=True)
class Plan:
    seed: int
    tables: int = 1
    rounds: int | None = None
    fast: bool = False
    slip_rate: float = 0.0
    protocol: str = "beetek"
    preset: str = "live"
    crowd: int = 0
    data: Path | None = None
    # Any of "listen", "metrics" and "http".
    addresses: Mapping[str, str] = field(default_factory=dict)
    insecure: bool = False


class Demo:
    """Made by `open_demo`, with every table ready for its first bet."""

    def __init__(
        self,
        service: Service,
        house: House,
        wallets: Mapping[str, ReferenceWallet],
        tally: Tally,
        busy: list[str],
    ) -> None:
        self.service = service
        self.tally = tally
        # The usual addresses that something else had.
        self.busy = busy
        # The tables at which an earlier run left a round unfinished.
        self.cleared = [table for table, post in house.posts.items() if post.driver.view.rounds_ended]
        self._house = house
        self._wallets = wallets

    def states(self) -> list[pb.TableState]:
        """In the order of their numbers: bj2 before bj10."""
        posts = self._house.posts
        return [posts[table].driver.view.state for table in sorted(posts, key=lambda id: (len(id), id))]

    async def play(self) -> dict[str, int]:
        """Plays the plan's rounds. Gives any difference between a player's balance and their results."""
        before = await self._balances()
        self._house.play()
        failed = self.service.failed
        waiting = {failed, *(post.work for post in self._house.posts.values())}
        while waiting - {failed}:
            done, waiting = await asyncio.wait(waiting, return_when=asyncio.FIRST_COMPLETED)
            for finished in done:
                finished.result()
        after = await self._balances()
        gaps = {who: after[who] - before[who] - self.tally.net_by_player[who] for who in before}
        return {who.partition(":")[2]: gap for who, gap in gaps.items() if gap}

    async def _balances(self) -> dict[str, int]:
        await self.service.node.cashier.drain(_DRAIN_S)
        cents = {gateway: units_per_major(protocol) // 100 for gateway, protocol, _ in _OPERATORS.values()}
        return {
            f"{gateway}:{player}": await self._wallets[gateway].balance(player, CURRENCY) // cents[gateway]
            for post in self._house.posts.values()
            for player, gateway in post.gateways.items()
        }


@asynccontextmanager
async def open_demo(plan: Plan, on_update: Callable[[pb.Update], None]) -> AsyncIterator[Demo]:
    tally = Tally()

    def report(update: pb.Update) -> None:
        tally.take(update)
        on_update(update)

    async with AsyncExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="cutcard-demo-")))
        data = (plan.data or scratch / "data").absolute()
        # Before the wallet puts a file there: the store may be a live one, or in use.
        open_store(str(data), write=True, simulated=True).close()
        wallets, operators = {}, {}
        for name, (gateway, protocol, books) in _OPERATORS.items():
            wallets[gateway], section = await open_wallet(
                stack, protocol, scratch / f"{name}.key", data / books, opening_balance=_OPENING_BALANCE
            )
            operators[name] = {"gateways": [gateway], "wallet": section | {"timeout_ms": 15_000}}
        strategy = (await asyncio.to_thread(analyse, PRESETS[plan.preset])).strategy
        cast = Cast(
            plan.seed,
            0 if plan.fast else _PACE,
            strategy,
            plan.slip_rate,
            MOMENTS.keys(),
            plan.rounds,
            plan.crowd,
        )
        house = House(cast, report)
        usual = {name: address for name, address in _USUAL_ADDRESSES.items() if name not in plan.addresses}
        busy = {name: address for name, address in usual.items() if _is_busy(address)}
        addresses = usual | dict.fromkeys(busy, "127.0.0.1:0") | dict(plan.addresses)
        config = _config(plan, data, addresses, operators)
        service = await stack.enter_async_context(open_house(house, config))
        yield Demo(service, house, wallets, tally, list(busy.values()))


def _config(
    plan: Plan, data: Path, addresses: Mapping[str, str], operators: Mapping[str, Mapping[str, object]]
) -> Config:
    values = {
        **addresses,
        "security": {"insecure": plan.insecure},
        "operators": operators,
        # A visitor belongs to no operator, and has an account at north's wallet.
        "wallet": operators["north"]["wallet"],
        "defaults": {
            "reader": {"emulated": True, "protocol": plan.protocol},
            "rules": {"preset": plan.preset},
            "limits": {CURRENCY: _LIMITS},
            "timers": _TIMERS | ({} if plan.fast or not PRESETS[plan.preset].allows_crowd else _CROWD_TIMERS),
        },
        "tables": {f"bj{number}": {"title": f"Blackjack {number}"} for number in range(1, plan.tables + 1)},
    }
    return replace(parse_config(values, data), data=str(data))


def _is_busy(address: str) -> bool:
    try:
        socket.create_server(host_port(address)).close()
    except OSError:
        return True
    return False
