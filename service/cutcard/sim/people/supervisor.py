"""The simulated supervisor, who rules on halts, and may meddle."""

from typing import Any

from cutcard import v1 as pb
from cutcard.sim.people.chance import Chance
from cutcard.sim.people.moves import command
from cutcard.sim.people.shoe import Shoe
from cutcard.sim.people.temperament import Temperament
from cutcard.sim.people.view import TableView

CUT_SHORT = "The round was cut short."


class Supervisor:
    def __init__(
        self, view: TableView, temperament: Temperament, chance: Chance, shoe: Shoe, name: str
    ) -> None:
        self.false_reads: set[int] = set()
        """Reads that stand for no card, should they be in the queue."""
        self._view = view
        self._whim_rate = temperament.whim_rate
        self._chance = chance.fork("supervisor")
        self._shoe = shoe
        self._name = name

    def rule(self, kind: str, reason: str = "The simulation calls for it.", **fields: Any) -> pb.Command:
        """`kind` is a field of `Ruling`."""
        return command("rule", ruling={"supervisor": self._name, "reason": reason, kind: fields})

    def rule_on_halt(self, state: pb.TableState) -> pb.Command:
        move = self._answer(state)
        move.rule.halt = state.halt.id
        return move

    def _answer(self, state: pb.TableState) -> pb.Command:
        chance, code = self._chance, state.halt.code
        queued = [waiting.read for waiting in state.queued]
        staked = [seat.seat for seat in state.seats if seat.wagers]
        if staked and self._shoe.inherited:
            return self.rule("void_round", CUT_SHORT)
        if staked and chance.happens(self._whim_rate):
            return self.rule("void_seat", seat=chance.choice(staked))
        # A void burns the whole queue, which is right only if each of its reads was a card.
        if self.false_reads.isdisjoint(queued):
            if any(cause.code == "shoe_empty" for cause in state.halt.causes):
                return self.rule("void_round", "The shoe ran out in mid-round.")
            if chance.happens(self._whim_rate):
                return self.rule("void_round")
        fates = {read: self._fate(read, code) for read in queued}
        return self.rule("resume", "The felt matches the screen.", reads=fates)

    def meddle(self) -> pb.Command:
        """Changes a recent round, or halts this one."""
        chance = self._chance
        result = chance.choice(self._view.results or [pb.RoundResult()])
        wagers = [payout.wager for seat in result.seats for payout in seat.payouts]
        if not wagers or chance.one_in(3):
            return self.rule("halt")
        wager = chance.choice(wagers)
        if chance.one_in(3):
            return self.rule("void_settled", round=result.round, seat=chance.choice((0, wager.seat)))
        return self.rule(
            "adjust", round=result.round, wager=wager.id, payout=chance.randint(0, 3 * wager.amount)
        )

    def _fate(self, read: int, code: str) -> int:
        if read in self.false_reads:
            return pb.FATE_STRIKE
        burns = self._chance.one_in(4) if self._whim_rate else code != "reader_gap"
        return pb.FATE_BURN if burns else pb.FATE_DEAL
