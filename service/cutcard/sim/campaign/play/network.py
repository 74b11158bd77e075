"""Sends one table's commands as a bad network would: some twice, some late. It keeps every answer."""

import asyncio
import itertools
from collections import deque
from collections.abc import Coroutine
from typing import Protocol

from cutcard import v1 as pb
from cutcard.api.access.admission import admit
from cutcard.api.access.caller import LOCAL
from cutcard.sim.campaign.play.view import RecordingView
from cutcard.sim.people import Chance, command, request_of

# Well inside the least that a table remembers.
_REPEATED_WITHIN = 30
_MAX_DELAY_S = 0.3
_AFTER_REFUSAL_S = 0.2


class Door(Protocol):
    """The way to the service. Each call is tried until it is answered, through any outage."""

    async def send(self, command: pb.Command) -> pb.Update | pb.Refusal: ...

    async def state(self, table: str, player: str) -> pb.TableState: ...


class Network:
    def __init__(self, door: Door, view: RecordingView, chance: Chance) -> None:
        self._door = door
        self._view = view
        self._chance = chance
        self._numbers = itertools.count(1)
        self._answered: deque[pb.Command] = deque(maxlen=_REPEATED_WITHIN)
        self._in_flight: list[asyncio.Task[object]] = []

    async def send(self, move: pb.Command) -> bool:
        """Whether it took effect, as the view then shows. A second supervisor approves where one must."""
        chance = self._chance
        self._address(move)
        if chance.strikes("commands.sent twice at once", 0.01):
            self._in_background(self._ask(move))
        answer = await self._ask(move)
        self._answered.append(move)
        if chance.strikes("commands.repeated later", 0.02):
            self._in_background(self._ask(chance.choice(self._answered)))
        if isinstance(answer, pb.Refusal):
            # The view may be behind. Without a pause, a run of refusals would stop a virtual clock.
            await asyncio.sleep(_AFTER_REFUSAL_S)
            await self.look()
            return False
        if chance.strikes("commands.id used again", 0.003):
            same_id = request_of(move).request_id
            other = command(
                "take_seat", table=self._view.table, request_id=same_id, seat=1, player="north:nobody"
            )
            self._in_background(self._ask(other))
        await self._view.reach(answer.sequence)
        for event in answer.events:
            if event.HasField("ruling_proposed"):
                return await self._second(event.ruling_proposed.id, move.rule.ruling)
        return True

    async def send_or_delay(self, move: pb.Command) -> None:
        """Only a command that names its round or prompt may come late. The sender then tries anew."""
        may_be_late = move.HasField("decide") or bool(getattr(request_of(move), "round", False))
        if may_be_late and self._chance.strikes("commands.delayed", 0.015):
            self.send_late(move)
        else:
            await self.send(move)

    def send_late(self, move: pb.Command) -> None:
        async def late(delay_s: float) -> None:
            await asyncio.sleep(delay_s)
            await self._ask(move)

        self._address(move)
        self._in_background(late(self._chance.uniform(0, _MAX_DELAY_S)))

    async def look(self, player: str = "") -> pb.TableState:
        state = await self._door.state(self._view.table, player)
        self._view.evidence.states.append(state)
        await self._view.reach(state.sequence)
        return state

    async def settle(self) -> None:
        """Waits for every late or repeated command."""
        tasks, self._in_flight = self._in_flight, []
        await asyncio.gather(*tasks)
        await self.look()

    async def _second(self, proposal: int, proposed: pb.Ruling) -> bool:
        """The second supervisor sees the same card. Now and then the proposal is dismissed instead."""
        if self._chance.strikes("rulings.proposal dismissed", 0.1):
            kind, by = self._chance.choice((("reject", "sue"), ("withdraw", proposed.supervisor)))
            await self.send(
                command("rule", ruling={"supervisor": by, "reason": "No.", kind: {"proposal": proposal}})
            )
            return False
        approve = {"proposal": proposal, "card": proposed.key_card.card or proposed.insert_card.card}
        return await self.send(
            command("rule", ruling={"supervisor": "sue", "reason": "Seen.", "approve": approve})
        )

    def _address(self, move: pb.Command) -> None:
        request = request_of(move)
        request.table, request.request_id = self._view.table, f"r{next(self._numbers)}"
        if move.HasField("place_bet"):
            # Admission respells some side bets, and the auditor looks in the journal for just what was sent.
            move.CopyFrom(admit(LOCAL, move))

    async def _ask(self, move: pb.Command) -> pb.Update | pb.Refusal:
        answer = await self._door.send(move)
        self._view.evidence.answers.append((move, answer))
        return answer

    def _in_background(self, work: Coroutine[None, None, object]) -> None:
        self._in_flight.append(asyncio.create_task(work))
