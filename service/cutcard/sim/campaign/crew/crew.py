"""One table's people together: each step is what the screen says is due, or a slip."""

from collections.abc import Callable

from cutcard import v1 as pb
from cutcard.sim.campaign.chance import Chance
from cutcard.sim.campaign.crew.dealer import Dealer, Wire
from cutcard.sim.campaign.crew.desk import Desk, Door
from cutcard.sim.campaign.crew.pit import Pit
from cutcard.sim.campaign.crew.players import Players
from cutcard.sim.campaign.crew.screen import Screen
from cutcard.sim.campaign.setups import PLAYERS

_DEALERS = ("dana", "dev", "dora")
_ACTS = {pb.DUE_KIND_PEEK: pb.ACT_PEEK, pb.DUE_KIND_REVEAL: pb.ACT_REVEAL, pb.DUE_KIND_END: pb.ACT_END}
_NO_ROUND = (pb.DUE_KIND_NOTHING, pb.DUE_KIND_SIGN_IN, pb.DUE_KIND_SHOE, pb.DUE_KIND_BURN)


class Crew:
    def __init__(self, door: Door, screen: Screen, wire: Wire, chance: Chance) -> None:
        self.screen = screen
        self._chance = chance
        self._desk = Desk(door, screen, chance)
        self.pit = Pit(self._desk, screen, chance)
        self._players = Players(self._desk, screen, chance)
        self._dealer = Dealer(self._desk, screen, self.pit, wire, chance)

    async def play(self, enough: Callable[[], bool]) -> None:
        """Returns with no stakes down, no halt, and no command on its way."""
        await self._desk.look()
        while True:
            if self._at_rest and enough():
                await self._desk.settle()
                if self._at_rest:
                    return
            await self._step()

    @property
    def _at_rest(self) -> bool:
        return not (self.screen.stakes or self.screen.halted or self.pit.unread)

    async def _step(self) -> None:
        screen = self.screen
        self._dealer.follow_shoe()
        if screen.halted:
            await self.pit.clear_halt()
        elif self.pit.unread:
            await self.pit.rule("halt")
        elif screen.parked:
            await self.pit.retry_parked()
        elif screen.due.kind not in _NO_ROUND and self._chance.one_in(25):
            await self._stray()
        else:
            await self._do(screen.due.kind)

    async def _do(self, due: pb.DueKind.ValueType) -> None:
        match due:
            case pb.DUE_KIND_CARD | pb.DUE_KIND_BURN:
                await self._dealer.deal()
            case pb.DUE_KIND_BETS if self.screen.stakes:
                await self._players.go_on_betting()
            case pb.DUE_KIND_BETS:
                await self._players.open_betting()
            case pb.DUE_KIND_DECISION if self._chance.strikes("dealer.card before its decision", 0.02):
                await self._dealer.draw_ahead()
            case pb.DUE_KIND_DECISION:
                await self._players.decide()
            case pb.DUE_KIND_OFFERS:
                await self._players.answer_offer()
            case pb.DUE_KIND_END if self.screen.settings.assume_end and self._chance.one_in(4):
                await self.screen.changed()
            case pb.DUE_KIND_PEEK | pb.DUE_KIND_REVEAL | pb.DUE_KIND_END:
                await self._dealer.act(_ACTS[due])
            case pb.DUE_KIND_SHOE:
                await self._desk.send("change_shoe")
            case pb.DUE_KIND_SIGN_IN:
                await self._desk.send("sign_in", dealer=self._chance.choice(_DEALERS))
            case pb.DUE_KIND_NOTHING:
                await self.pit.rule("open")
            case _:
                await self.screen.changed()

    async def _stray(self) -> None:
        """Something that is not due, at any moment of a round."""
        chance, luck = self._chance, self._chance.random()
        if luck < 0.4:
            await self._desk.look(chance.choice(("", *PLAYERS[:2])))
        elif luck < 0.6:
            chance.counts["dealer.card at any moment"] += 1
            await self._dealer.draw()
        elif luck < 0.8:
            chance.counts["dealer.act at any moment"] += 1
            await self._dealer.act(chance.choice(list(_ACTS.values())))
        elif luck < 0.95:
            await self.pit.meddle()
        elif luck < 0.98:
            await self._desk.send("sign_in", dealer=chance.choice(_DEALERS))
        else:
            await self.pit.rule(chance.choice(("pause", "close")))
