"""The people of one table, taking turns. One move at a time is what makes a seeded run repeat exactly."""

from functools import partial

import structlog

from cutcard import v1 as pb
from cutcard.client import Refused, Unavailable
from cutcard.sim.people.dealer import Dealer
from cutcard.sim.people.move import Move
from cutcard.sim.people.players import Players
from cutcard.sim.people.supervisor import Supervisor
from cutcard.sim.people.view import TableView

_AFTER_REFUSAL_S = 1.0

log = structlog.get_logger()


class Crew:
    """`pace` scales every pause: 1 is lifelike, 0 has none."""

    def __init__(
        self,
        view: TableView,
        dealer: Dealer,
        supervisor: Supervisor,
        players: Players | None = None,
        *,
        pace: float = 0.0,
    ) -> None:
        self.view = view
        self.dealer = dealer
        self.supervisor = supervisor
        self._players = players
        self._pace = pace

    async def prepare(self, *, insist: bool = False) -> None:
        """Brings the table to betting, with a shoe of the crew's own.

        A halt, a pause or a closing that someone else ordered stands, unless the crew is to `insist`.
        """
        view = self.view
        await view.until(lambda: view.state.sequence)
        self.dealer.shoe.follow()
        await self._make(Move(partial(self.supervisor.clear, insist=insist), 0))
        while view.state.due.kind in (
            pb.DUE_KIND_SIGN_IN,
            pb.DUE_KIND_SHOE,
            pb.DUE_KIND_BURN,
            pb.DUE_KIND_BETS,
        ):
            self.dealer.shoe.follow()
            if move := self.dealer.move():
                await self._make(move)
            elif view.state.due.kind == pb.DUE_KIND_BETS:
                return
            else:
                await view.changed()

    async def play(self, rounds: int | None = None) -> None:
        """Plays until so many more rounds have ended, void ones too; or until cancelled."""
        view = self.view
        last = None if rounds is None else view.rounds_ended + rounds
        while last is None or view.rounds_ended < last:
            move = self._next()
            if move is None:
                await view.changed()
            elif await self._still_due_after(move.pause_s * self._pace + move.wait_s):
                await self._make(move, may_slip=True)

    def _next(self) -> Move | None:
        self.dealer.shoe.follow()
        # A visitor's halts are for the pit view.
        ruling = None if self.dealer.relieved else self.supervisor.move()
        return (
            ruling
            or self.dealer.move()
            or (self._players and self._players.move())
            or self.dealer.call_time()
        )

    async def _still_due_after(self, seconds: float) -> bool:
        view, dealer = self.view, self.dealer
        before = view.state.due, view.state.reader_up, dealer.relieved
        return not seconds or not await view.until(
            lambda: (view.state.due, view.state.reader_up, dealer.relieved) != before, seconds
        )

    async def _make(self, move: Move, *, may_slip: bool = False) -> None:
        try:
            if not (may_slip and await self.dealer.slip()) and (update := await move.make()):
                await self.view.reach(update.sequence)
        except (Refused, Unavailable) as error:
            if isinstance(error, Refused) and error.reason in (pb.REASON_BAD_TOKEN, pb.REASON_FORBIDDEN):
                raise
            # Someone else got there first, as a rule. The table says what is due now.
            log.debug("move_failed", table=self.view.table, cause=str(error))
            await self.view.changed(_AFTER_REFUSAL_S)
