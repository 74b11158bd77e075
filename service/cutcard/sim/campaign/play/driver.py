"""Carries one wild crew's moves to the service, and adds whatever else can go wrong at a table."""

import asyncio
from collections.abc import Callable

from cutcard import v1 as pb
from cutcard.sim.campaign.play.crowd import WildCrowd
from cutcard.sim.campaign.play.network import Door, Network
from cutcard.sim.campaign.play.reader_faults import FaultyReader, Scanner
from cutcard.sim.campaign.play.view import RecordingView
from cutcard.sim.campaign.setups import PLAYERS
from cutcard.sim.people import WILD, Chance, Crew, Gesture, Move
from cutcard.sim.people.dealer import NO_ROUND
from cutcard.table import SEATS

_DEALERS = ("dana", "dev", "dora")


class FaultyDriver:
    def __init__(self, door: Door, view: RecordingView, scanner: Scanner, chance: Chance) -> None:
        self.view = view
        self._chance = chance
        self._crew = Crew(view, WILD, chance, dict.fromkeys(SEATS, PLAYERS), dealers=_DEALERS)
        self._rule = self._crew.supervisor.rule
        self._crowd = WildCrowd(view, chance.fork("wild crowd"), self._crew.supervisor)
        self._network = Network(door, view, chance)
        self._reader = FaultyReader(self._network, view, self._crew, scanner, chance)

    async def play(self, enough: Callable[[], bool]) -> None:
        """Returns with no stakes down, no halt, and no command on its way."""
        await self._network.look()
        while True:
            if self._at_rest and enough():
                await self._network.settle()
                if self._at_rest:
                    return
            await self._step()

    async def retry_parked(self) -> None:
        while self.view.parked:
            await self._network.send(self._rule("resolve_transfer", transfer=self.view.parked.pop(0)))

    @property
    def _at_rest(self) -> bool:
        return not (self.view.has_stakes or self.view.pending_tips or self.view.halted or self._reader.unread)

    async def _step(self) -> None:
        view, crew, chance, kind = self.view, self._crew, self._chance, self.view.due.kind
        crew.shoe.follow()
        if view.halted:
            await self._clear_halt()
        elif self._reader.unread:
            await self._network.send(self._rule("halt"))
        elif view.parked:
            await self.retry_parked()
        elif kind == pb.DUE_KIND_NOTHING:
            await self._network.send(self._rule("open"))
        elif kind not in NO_ROUND and chance.one_in(42):
            await self._interrupt()
        elif aside := self._crowd.aside():
            await self._network.send_or_delay(aside)
        elif kind == pb.DUE_KIND_DECISION and chance.strikes("dealer.card before its decision", 0.02):
            # The dealer hears "hit" and is quicker than the network.
            for hit in self._crowd.hits() if view.is_common else [crew.players.decide(pb.CHOICE_HIT)]:
                self._network.send_late(hit)
            await self._reader.draw()
        elif moves := crew.dealer.stray() or crew.dealer.moves():
            await self._make_in_turn(moves)
        elif commands := self._crowd.moves():
            # All at once, so that they share records.
            await asyncio.gather(*map(self._network.send_or_delay, commands))
        elif moves := crew.players.moves():
            await self._make_in_turn(moves)
        else:
            await view.changed()

    async def _make_in_turn(self, moves: list[Move]) -> None:
        for move in moves:
            await self._make(move)

    async def _make(self, move: Move) -> None:
        if move is Gesture.CUT_CARD:
            await self._reader.cut_card()
        elif isinstance(move, Gesture):
            await self._reader.deal()
        else:
            await self._network.send_or_delay(move)

    async def _clear_halt(self) -> None:
        network, unread = self._network, self._reader.unread
        while unread:
            if not await network.send(self._rule("key_card", card=unread[0])):
                return
            del unread[0]
        state = await network.look()
        await network.send(self._crowd.void() or self._crew.supervisor.rule_on_halt(state))

    async def _interrupt(self) -> None:
        """Something that nobody asked for, at any moment of a round."""
        chance, luck = self._chance, self._chance.random()
        if luck < 0.67:
            await self._network.look(chance.choice(("", *PLAYERS[:2])))
        elif luck < 0.92:
            await self._network.send(self._crowd.amend() or self._crew.supervisor.meddle())
        elif luck < 0.97:
            await self._network.send(self._crew.dealer.sign_in())
        else:
            await self._network.send(self._rule(chance.choice(("pause", "close"))))
