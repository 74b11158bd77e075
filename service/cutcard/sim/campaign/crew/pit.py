"""Supervisors, who clear every halt and now and then rule for no reason."""

from typing import Any

from cutcard import v1 as pb
from cutcard.sim.campaign.chance import Chance
from cutcard.sim.campaign.crew.desk import Desk
from cutcard.sim.campaign.crew.screen import Screen


class Pit:
    def __init__(self, desk: Desk, screen: Screen, chance: Chance) -> None:
        self._desk = desk
        self._screen = screen
        self._chance = chance
        # Cards that are out of the shoe and unknown to the table, in order.
        self.unread: list[str] = []
        # Reads that stand for no card, should they be in the queue.
        self.false_reads: set[int] = set()

    async def rule(self, kind: str, supervisor: str = "sam", **fields: Any) -> bool:
        """Whether it was made, with a second supervisor if it took one."""
        ruling = {"supervisor": supervisor, "reason": "The campaign calls for it.", kind: fields}
        update = await self._desk.send("rule", ruling=ruling)
        for event in update.events if update else ():
            if event.HasField("ruling_proposed"):
                return await self.rule("approve", "sue", proposal=event.ruling_proposed.id)
        return update is not None

    async def clear_halt(self) -> None:
        chance = self._chance
        while self.unread and await self.rule("key_card", card=self.unread[0]):
            del self.unread[0]
        state = await self._desk.look()
        queued = [waiting.read for waiting in state.queued]
        staked = [seat.seat for seat in state.seats if seat.wagers]
        # A void burns the whole queue, which is right only if each of its reads was a card.
        may_void = self.false_reads.isdisjoint(queued)
        if staked and chance.one_in(12):
            await self.rule("void_seat", seat=chance.choice(staked))
        elif may_void and (state.halt.code == "shoe_empty" or chance.one_in(12)):
            await self.rule("void_round")
        else:
            await self.rule("resume", reads={read: self._fate(read) for read in queued})

    async def meddle(self) -> None:
        """Changes a recent round, or halts this one."""
        chance = self._chance
        result = chance.choice(self._screen.results or [pb.RoundResult()])
        wagers = [payout.wager for seat in result.seats for payout in seat.payouts]
        if not wagers or chance.one_in(3):
            await self.rule("halt")
            return
        wager = chance.choice(wagers)
        if chance.one_in(3):
            await self.rule("void_settled", round=result.round, seat=chance.choice((0, wager.seat)))
        else:
            await self.rule(
                "adjust", round=result.round, wager=wager.id, payout=chance.randint(0, 3 * wager.amount)
            )

    async def retry_parked(self) -> None:
        while self._screen.parked:
            await self.rule("resolve_transfer", transfer=self._screen.parked.pop(0))

    def _fate(self, read: int) -> int:
        if read in self.false_reads:
            return pb.FATE_STRIKE
        return pb.FATE_BURN if self._chance.one_in(4) else pb.FATE_DEAL
