"""A simulated supervisor, who rules on halts and clears a round that was cut short."""

from collections.abc import Collection
from functools import partial

from cutcard import v1 as pb
from cutcard.client import Client
from cutcard.sim.people.move import Move
from cutcard.sim.people.shoe import DealingShoe
from cutcard.sim.people.slips import CHANCES
from cutcard.sim.people.view import TableView

_RULING_S = 3.0


class Supervisor:
    """Rules on the halts whose code is in `codes`, and leaves any other to a real supervisor."""

    def __init__(
        self,
        client: Client,
        view: TableView,
        shoe: DealingShoe,
        name: str,
        codes: Collection[str] = CHANCES.keys(),
    ) -> None:
        self._client = client
        self._view = view
        self._shoe = shoe
        self._name = name
        self._codes = codes
        self._adopted: pb.Halt | None = None

    def adopt_halt(self) -> None:
        """Takes on the present halt, whatever its code: whoever caused it has gone."""
        self._adopted = self._view.state.halt

    async def clear(self, *, insist: bool) -> None:
        """On arriving: voids a round whose cards came from a shoe that is no longer there."""
        view = self._view
        if self._shoe.inherited and view.has_stakes and not view.state.HasField("halt"):
            await self._rule(pb.Ruling(halt=pb.Ruling.Simple(), reason="The round was cut short."))
            self.adopt_halt()
        elif insist:
            self.adopt_halt()
        if move := self.move():
            await move.make()
        if insist and view.state.status != pb.TABLE_STATUS_OPEN:
            await self._rule(pb.Ruling(open=pb.Ruling.Simple(), reason="The players have arrived."))

    def move(self) -> Move | None:
        state = self._view.state
        mine = state.halt.code in self._codes or state.halt == self._adopted
        if not (state.HasField("halt") and mine) or state.HasField("proposal"):
            return None
        if self._shoe.inherited and self._view.has_stakes:
            ruling = pb.Ruling(void_round=pb.Ruling.Simple(), reason="The round was cut short.")
        elif state.halt.code == "shoe_empty":
            ruling = pb.Ruling(void_round=pb.Ruling.Simple(), reason="The shoe ran out in mid-round.")
        elif state.reader_up:
            fate = pb.FATE_DEAL if state.halt.code == "reader_gap" else pb.FATE_BURN
            resume = pb.Ruling.Resume(reads={waiting.read: fate for waiting in state.queued})
            ruling = pb.Ruling(resume=resume, reason="The felt matches the screen.")
        else:
            return None
        return Move(partial(self._rule, ruling), _RULING_S)

    async def _rule(self, ruling: pb.Ruling) -> None:
        ruling.supervisor = self._name
        update = await self._client.rule(self._view.table, ruling, round=self._view.state.round)
        await self._view.reach(update.sequence)
