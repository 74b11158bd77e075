"""PracticeService: lends a visitor a seat or the dealer's place, and takes it back when they go."""

import asyncio
import secrets
import time
from contextlib import suppress
from dataclasses import dataclass, field

from cutcard import v1 as pb
from cutcard.api.access.caller import Caller, role_name
from cutcard.api.rpc import PEOPLE, Call, Rpc, rpc
from cutcard.client import Client
from cutcard.refusal import Refused, bad_request
from cutcard.sim.studio.house import VISITORS_SEAT, House, Post

LEASE_MS = 30_000

_ROLES = {pb.PLACE_SEAT: pb.ROLE_GATEWAY, pb.PLACE_DEALER: pb.ROLE_DEALER}
# Draw waits this long for the table to take the card: less than a client waits before it would try again.
_DRAW_S = 3.0


@dataclass
class _Visitor:
    visit: pb.Visit
    caller: Caller
    post: Post
    heard_s: float = field(default_factory=time.monotonic)
    gone: asyncio.Event = field(default_factory=asyncio.Event)
    drawing: asyncio.Lock = field(default_factory=asyncio.Lock)
    stay: asyncio.Task[None] = field(init=False)


class Practice:
    def __init__(self, house: House, lease_ms: int = LEASE_MS) -> None:
        self._house = house
        self._lease_ms = lease_ms
        self._visitors: dict[str, _Visitor] = {}

    @property
    def rpcs(self) -> list[Rpc]:
        service, visitors = "cutcard.v1.PracticeService", _ROLES.values()
        return [
            rpc(f"{service}/ListPracticeTables", *PEOPLE)(self._list),
            rpc(f"{service}/StartVisit", *visitors)(self._start),
            rpc(f"{service}/KeepVisit", *visitors)(self._keep),
            rpc(f"{service}/EndVisit", *visitors)(self._end),
            rpc(f"{service}/Draw", pb.ROLE_DEALER)(self._draw),
        ]

    async def close(self) -> None:
        stays = [visitor.stay for visitor in self._visitors.values()]
        for stay in stays:
            stay.cancel()
        await asyncio.gather(*stays, return_exceptions=True)

    async def _list(self, call: Call, _: pb.ListPracticeTablesRequest) -> pb.ListPracticeTablesResponse:
        tables = sorted(table for table in self._open_posts() if call.caller.allows(table))
        return pb.ListPracticeTablesResponse(
            tables=[pb.PracticeTable(table=table, taken=self._taken(table)) for table in tables]
        )

    async def _start(self, call: Call, request: pb.StartVisitRequest) -> pb.StartVisitResponse:
        table, place = request.table, request.place
        call.caller.require(table)
        if place not in _ROLES:
            raise bad_request("place must be PLACE_SEAT or PLACE_DEALER")
        if call.caller.role not in (_ROLES[place], pb.ROLE_LOCAL):
            raise Refused(pb.REASON_FORBIDDEN, f"that place is for the role {role_name(_ROLES[place])}")
        post = self._open_posts().get(table)
        if post is None:
            raise Refused(
                pb.REASON_UNKNOWN_TABLE,
                f"{table[:40]!r} takes no visitors: ListPracticeTables names those that do",
            )
        if place in self._taken(table):
            raise Refused(pb.REASON_SEAT_TAKEN, f"another visitor has that place at {table}: try again later")
        visit = pb.Visit(id=secrets.token_urlsafe(16), table=table, place=place, lease_ms=self._lease_ms)
        visitor = self._visitors[visit.id] = _Visitor(visit, call.caller, post)
        visitor.stay = asyncio.create_task(self._stay(visitor))
        if place == pb.PLACE_DEALER:
            post.driver.relieve_dealer()
        else:
            # The same player each time: a visitor who comes back in mid-round can finish the hand.
            visit.seat, visit.player = VISITORS_SEAT, f"{table}-visitor"
            await self._client(visitor).register_player(visit.player, wallet_token="simulated")
        return pb.StartVisitResponse(visit=visit)

    async def _keep(self, call: Call, request: pb.KeepVisitRequest) -> pb.KeepVisitResponse:
        self._visitor(call, request.visit)
        return pb.KeepVisitResponse()

    async def _end(self, call: Call, request: pb.EndVisitRequest) -> pb.EndVisitResponse:
        with suppress(Refused):
            visitor = self._visitor(call, request.visit)
            visitor.gone.set()
            await asyncio.wait([visitor.stay])
        return pb.EndVisitResponse()

    async def _draw(self, call: Call, request: pb.DrawRequest) -> pb.DrawResponse:
        visitor = self._visitor(call, request.visit)
        if visitor.visit.place != pb.PLACE_DEALER:
            raise Refused(pb.REASON_FORBIDDEN, "only a visitor in the dealer's place draws cards")
        driver = visitor.post.driver
        async with visitor.drawing:
            # The visitor may have changed the shoe a moment ago.
            await driver.view.reach((await self._client(visitor).table(driver.view.table)).sequence)
            if not driver.view.state.shoe.shoe:
                raise Refused(pb.REASON_NOT_DUE, "there is no shoe to draw from: load one first")
            with suppress(TimeoutError):
                async with asyncio.timeout(_DRAW_S):
                    await driver.draw_for_visitor(misread=request.misread)
        return pb.DrawResponse()

    async def _stay(self, visitor: _Visitor) -> None:
        visit, driver = visitor.visit, visitor.post.driver
        try:
            while not visitor.gone.is_set() and (left_s := self._left_s(visitor)) > 0:
                with suppress(TimeoutError):
                    await asyncio.wait_for(visitor.gone.wait(), left_s)
            if visit.place == pb.PLACE_DEALER:
                driver.recall_dealer()
            else:
                # The visitor may never have sat down.
                with suppress(Refused):
                    await self._client(visitor).leave_seat(visit.table, visit.seat, visit.player)
        finally:
            del self._visitors[visit.id]

    def _left_s(self, visitor: _Visitor) -> float:
        return visitor.heard_s + self._lease_ms / 1000 - time.monotonic()

    def _visitor(self, call: Call, visit: str) -> _Visitor:
        visitor = self._visitors.get(visit)
        if visitor is None or visitor.caller.name != call.caller.name or visitor.post.work.done():
            raise Refused(pb.REASON_NOT_FOUND, "that visit has ended: start another")
        visitor.heard_s = time.monotonic()
        return visitor

    def _client(self, visitor: _Visitor) -> Client:
        return self._house.client(visitor.caller.name, visitor.caller.role)

    def _open_posts(self) -> dict[str, Post]:
        posts, node = self._house.posts, self._house.service.node
        return {table: post for table, post in posts.items() if node.runner(table) and not post.work.done()}

    def _taken(self, table: str) -> list[pb.Place.ValueType]:
        return sorted(each.visit.place for each in self._visitors.values() if each.visit.table == table)
