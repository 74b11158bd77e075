"""Sends one table's commands as a bad network would: some twice, some late. It keeps every answer."""

import asyncio
import itertools
from collections import deque
from collections.abc import Coroutine
from typing import Any, Protocol

from cutcard import v1 as pb
from cutcard.sim.campaign.chance import Chance
from cutcard.sim.campaign.crew.screen import Screen

# Well inside the least that a table remembers.
_REPEATED_WITHIN = 30
_MAX_DELAY_S = 0.3
_AFTER_REFUSAL_S = 0.2


class Door(Protocol):
    """The way to the service. Each call is tried until it is answered, through any outage."""

    async def send(self, command: pb.Command) -> pb.Update | pb.Refusal: ...

    async def state(self, table: str, player: str) -> pb.TableState: ...


class Desk:
    def __init__(self, door: Door, screen: Screen, chance: Chance) -> None:
        self._door = door
        self._screen = screen
        self._chance = chance
        self._numbers = itertools.count(1)
        self._answered: deque[pb.Command] = deque(maxlen=_REPEATED_WITHIN)
        self._in_flight: list[asyncio.Task[object]] = []

    async def send(self, kind: str, **fields: Any) -> pb.Update | None:
        """None if it was refused. Otherwise the screen shows its effect."""
        command, chance = self._command(kind, fields), self._chance
        if chance.strikes("commands.sent twice at once", 0.01):
            self._in_background(self._ask(command))
        answer = await self._ask(command)
        self._answered.append(command)
        if chance.strikes("commands.repeated later", 0.02):
            self._in_background(self._ask(chance.choice(self._answered)))
        if isinstance(answer, pb.Refusal):
            # The screen may be behind. Without a pause, a run of refusals would stop a virtual clock.
            await asyncio.sleep(_AFTER_REFUSAL_S)
            await self.look()
            return None
        if chance.strikes("commands.id used again", 0.003):
            same_id = getattr(command, kind).request_id
            other = pb.TakeSeatRequest(table=self._screen.table, request_id=same_id, seat=1, player="nobody")
            self._in_background(self._ask(pb.Command(take_seat=other)))
        await self._screen.reach(answer.sequence)
        return answer

    async def tap(self, kind: str, **fields: Any) -> None:
        """For a command that names its round or prompt, and so may come late. The sender then tries anew."""
        if self._chance.strikes("commands.delayed", 0.015):
            self.send_after(self._chance.uniform(0, _MAX_DELAY_S), kind, **fields)
        else:
            await self.send(kind, **fields)

    def send_after(self, delay_s: float, kind: str, **fields: Any) -> None:
        async def late(command: pb.Command) -> None:
            await asyncio.sleep(delay_s)
            await self._ask(command)

        self._in_background(late(self._command(kind, fields)))

    async def look(self, player: str = "") -> pb.TableState:
        state = await self._door.state(self._screen.table, player)
        self._screen.evidence.states.append(state)
        await self._screen.reach(state.sequence)
        return state

    async def settle(self) -> None:
        """Waits for every late or repeated command."""
        tasks, self._in_flight = self._in_flight, []
        await asyncio.gather(*tasks)
        await self.look()

    def _command(self, kind: str, fields: dict[str, Any]) -> pb.Command:
        named: dict[str, Any] = {"table": self._screen.table, "request_id": f"r{next(self._numbers)}"}
        request: dict[str, Any] = {kind: named | fields}
        return pb.Command(**request)

    async def _ask(self, command: pb.Command) -> pb.Update | pb.Refusal:
        answer = await self._door.send(command)
        self._screen.evidence.answers.append((command, answer))
        return answer

    def _in_background(self, work: Coroutine[None, None, object]) -> None:
        self._in_flight.append(asyncio.create_task(work))
