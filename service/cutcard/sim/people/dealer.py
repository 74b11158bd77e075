"""A simulated dealer, who does what the table says is due, or slips."""

from functools import partial

from cutcard import v1 as pb
from cutcard.client import Client
from cutcard.sim.people.move import Move
from cutcard.sim.people.shoe import DealingShoe
from cutcard.sim.people.slips import Slips
from cutcard.sim.people.view import TableView

_CARD_S = 0.45
_ACT_S = 0.9
_SHOE_S = 2.0
# Where a table's timer is off, the dealer calls time after this long.
_CALLS_TIME_S = 15.0
_ACTS = {pb.DUE_KIND_PEEK: pb.ACT_PEEK, pb.DUE_KIND_REVEAL: pb.ACT_REVEAL, pb.DUE_KIND_END: pb.ACT_END}


class Dealer:
    def __init__(
        self, client: Client, view: TableView, shoe: DealingShoe, name: str, slips: Slips | None = None
    ) -> None:
        self.shoe = shoe
        self.relieved = False
        """Someone else deals for now."""
        self._client = client
        self._view = view
        self._name = name
        self._slips = slips
        self._must_sign_in = False

    def come_back(self) -> None:
        self.relieved = False
        self._must_sign_in = self._view.state.dealer != self._name
        self._view.wake()

    def move(self) -> Move | None:
        state, table = self._view.state, self._view.table
        kind = state.due.kind
        if self.relieved or kind in (pb.DUE_KIND_NOTHING, pb.DUE_KIND_RULING):
            return None
        if kind == pb.DUE_KIND_SIGN_IN or self._must_sign_in:
            return Move(self._sign_in, 0)
        between_rounds = kind in (pb.DUE_KIND_BURN, pb.DUE_KIND_BETS) and not self._view.has_stakes
        if kind == pb.DUE_KIND_SHOE or (self.shoe.inherited and between_rounds):
            worn = state.shoe.cut_card_out and not self.shoe.inherited
            return Move(partial(self._client.change_shoe, table), _SHOE_S if worn else 0)
        if kind in (pb.DUE_KIND_BURN, pb.DUE_KIND_CARD):
            return Move(self.draw, _CARD_S) if state.reader_up else None
        if kind in _ACTS:
            return Move(partial(self._act, _ACTS[kind]), _ACT_S)
        return None

    def call_time(self) -> Move | None:
        """Closes what no timer will."""
        state = self._view.state
        timers = state.settings.timers
        if self.relieved or not self._view.has_stakes:
            return None
        if state.due.kind == pb.DUE_KIND_BETS and not timers.betting_ms:
            return Move(partial(self._act, pb.ACT_CLOSE_BETTING), 0, _CALLS_TIME_S)
        if state.due.kind == pb.DUE_KIND_OFFERS and not timers.offers_ms:
            return Move(partial(self._act, pb.ACT_CLOSE_OFFERS), 0, _CALLS_TIME_S)
        return None

    async def slip(self) -> bool:
        """Makes a slip, if it is time for one."""
        if self._slips is None or self.relieved or not self._view.state.reader_up:
            return False
        match self._slips.pick(self._view.state, self.shoe):
            case None:
                return False
            case "early_draw" | "missed_peek" | "overdraw":
                await self.shoe.draw()
            case "wrongful_peek":
                await self._act(pb.ACT_PEEK)
            case "underdraw" | "early_end":
                await self._act(pb.ACT_END)
            case "early_reveal" | "wrongful_reveal":
                await self._act(pb.ACT_REVEAL)
            case "impossible_card" if card := self.shoe.spent_card:
                await self.shoe.scan(card)
            case "misread":
                await self.shoe.draw(misread=True)
            case "reader_gap":
                await self.shoe.pull_cable()
            case "shoe_empty":
                self.shoe.cut_card_missed = True
        return True

    async def draw(self, *, misread: bool = False) -> None:
        # Only in mid-round: between rounds the cut card would race with the first bet.
        cut = self.shoe.cut_card_shows and self._view.state.due.kind == pb.DUE_KIND_CARD
        if cut and not await self.shoe.scan_cut_card():
            await self._act(pb.ACT_CUT_CARD)
        await self.shoe.draw(misread=misread)

    async def _sign_in(self) -> pb.Update:
        self._must_sign_in = False
        return await self._client.sign_in(self._view.table, self._name)

    async def _act(self, act: pb.Act.ValueType) -> None:
        update = await self._client.act(self._view.table, self._view.state.round, act)
        await self._view.reach(update.sequence)
