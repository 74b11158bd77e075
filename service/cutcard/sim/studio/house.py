"""Gives each emulated table of a service in this process its emulator and its simulated people."""

import asyncio
import itertools
import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Self

import structlog

from cutcard import v1 as pb
from cutcard.api.server import Service
from cutcard.client import Client, Refused
from cutcard.config.service import Config
from cutcard.runtime.ops.logs import fault
from cutcard.sim.people.crew import SUPERVISOR
from cutcard.sim.studio.driver import Cast, ClientDriver
from cutcard.sim.studio.view import keep_current
from cutcard_drivers.emulator import EmulatedReader

VISITORS_SEAT = 4
GATEWAY = "simulated-studio"
SECOND_GATEWAY = "simulated-south"

_GATEWAYS_BY_SEAT = {1: GATEWAY, 2: GATEWAY, 3: SECOND_GATEWAY, 5: GATEWAY, 6: SECOND_GATEWAY}
_PREPARE_S = 10.0
_POLL_S = 0.2

log = structlog.get_logger()


@dataclass
class Post:
    """One table's people, at work."""

    driver: ClientDriver
    # The name of each simulated player's gateway.
    gateways: dict[str, str]
    prepared: asyncio.Event = field(default_factory=asyncio.Event)
    work: asyncio.Task[None] = field(init=False)


class House:
    """Call `ports` for the service's readers, then `staff` once it runs; and both again at each reload."""

    def __init__(self, cast: Cast, on_update: Callable[[pb.Update], None] | None = None) -> None:
        self.posts: dict[str, Post] = {}
        self._cast = cast
        self._on_update = on_update
        self._readers: dict[tuple[str, str], EmulatedReader] = {}
        self._clients: dict[tuple[str, int], Client] = {}
        self._playing = asyncio.Event()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for reader in self._readers.values():
            reader.close()

    def ports(self, config: Config) -> dict[str, str]:
        for key in _emulated(config):
            if key not in self._readers:
                self._readers[key] = EmulatedReader(key[1], seed=self._cast.seed)
        return {key[0]: self._readers[key].address for key in _emulated(config)}

    def client(self, name: str, role: pb.Role.ValueType) -> Client:
        """Calls the service under that name; with the local role, as a caller with no token."""
        if (name, role) not in self._clients:
            token = None if role == pb.ROLE_LOCAL else self.service.issue(name, role)
            address = self.service.private_address
            self._clients[name, role] = Client(address, token, patience_s=math.inf, batched=True)
        return self._clients[name, role]

    async def staff(self, service: Service) -> None:
        """Brings the people in line with the service's config, and their tables to betting."""
        self.service = service
        wanted = {key[0]: self._readers[key] for key in _emulated(service.config)}
        for table, post in list(self.posts.items()):
            # A table that has left the config file keeps its people until its last round is over.
            leaving = table not in service.config.tables
            if post.work.done() or not (leaving or wanted.get(table) is post.driver.reader):
                await _dismiss(self.posts.pop(table))
        for table, reader in wanted.items():
            if table not in self.posts:
                self.posts[table] = self._hire(table, reader)
        in_use = [post.driver.reader for post in self.posts.values()]
        for key in [key for key, reader in self._readers.items() if reader not in in_use]:
            self._readers.pop(key).close()
        # One table must not hold up a service. Players wait for every table.
        with suppress(TimeoutError):
            async with asyncio.timeout(None if self._cast.strategy else _PREPARE_S):
                for post in self.posts.values():
                    await post.prepared.wait()

    def play(self) -> None:
        self._playing.set()

    async def dismiss(self) -> None:
        """Call this while the service still runs."""
        await asyncio.gather(*map(_dismiss, self.posts.values()))
        for client in self._clients.values():
            await client.close()

    def _hire(self, table: str, reader: EmulatedReader) -> Post:
        pit, studio = self.client(SUPERVISOR, pb.ROLE_SUPERVISOR), self.client(GATEWAY, pb.ROLE_GATEWAY)
        clients = {
            "supervisor": pit,
            "gateway": studio,
            "dealer": self.client(f"{table}-dealer", pb.ROLE_DEALER),
        }
        players = {seat: f"{table}-player-{seat}" for seat in _GATEWAYS_BY_SEAT if self._cast.strategy}
        gateways = {player: _GATEWAYS_BY_SEAT[seat] for seat, player in players.items()}
        crowd = [f"{table}-guest-{number}" for number in range(1, self._cast.crowd + 1)]
        gateways |= zip(crowd, itertools.cycle((GATEWAY, SECOND_GATEWAY)))
        own = {player: self.client(gateway, pb.ROLE_GATEWAY) for player, gateway in gateways.items()}
        post = Post(ClientDriver(table, self._cast, clients, reader, players, own, crowd), gateways)
        post.work = asyncio.create_task(self._work(post, pit), name=f"the people of {table}")
        return post

    async def _work(self, post: Post, pit: Client) -> None:
        """In a cluster each node has people for the table, who work while it runs there."""
        node, table = self.service.node, post.driver.view.table
        try:
            while node.knows(table):
                if node.runner(table) and await self._shift(post, pit):
                    return
                post.prepared.set()
                await asyncio.sleep(_POLL_S)
        except BrokenPipeError:
            # Whoever was reading the demo's output has gone, which is no fault of the people.
            raise
        except Exception as error:
            log.error("simulated_people_stopped", table=table, **fault(error))
            raise
        finally:
            post.prepared.set()

    async def _shift(self, post: Post, pit: Client) -> bool:
        """True once the rounds are played; False if the table has left this node."""

        def report(update: pb.Update) -> None:
            if self._on_update and post.prepared.is_set():
                self._on_update(update)

        post.driver.view.catch_up(pb.TableState())
        tasks = [
            asyncio.create_task(keep_current(pit, [post.driver.view], report)),
            asyncio.create_task(self._play(post)),
        ]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            await done.pop()
        except Refused as refusal:
            # Another node does not know the tokens that this one issued.
            if refusal.reason in (pb.REASON_UNKNOWN_TABLE, pb.REASON_BAD_TOKEN):
                return False
            raise
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
        return True

    async def _play(self, post: Post) -> None:
        await asyncio.gather(
            *(
                self.client(gateway, pb.ROLE_GATEWAY).register_player(player, wallet_token="simulated")
                for player, gateway in post.gateways.items()
            )
        )
        await post.driver.prepare(insist=bool(post.driver.players))
        post.prepared.set()
        await self._playing.wait()
        await post.driver.play(self._cast.rounds)


def _emulated(config: Config) -> list[tuple[str, str]]:
    return [
        (table.id, table.reader.protocol)
        for table in config.tables.values()
        if table.reader.kind == "emulated"
    ]


async def _dismiss(post: Post) -> None:
    post.work.cancel()
    await asyncio.wait([post.work])
