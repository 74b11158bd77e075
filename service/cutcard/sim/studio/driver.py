"""Carries one crew's moves to a service, at a human pace, and through any restart or failover."""

import asyncio
import itertools
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import structlog

from cutcard import v1 as pb
from cutcard.blackjack.maths import Strategy
from cutcard.client import Client, Refused, Unavailable
from cutcard.sim.people import FAULTLESS, SOCIABLE, Chance, Crew, Gesture, Move, act, request_of
from cutcard.sim.people.moves import role_of
from cutcard.sim.people.supervisor import CUT_SHORT
from cutcard.sim.studio.view import SubscribedView
from cutcard_drivers.emulator import EmulatedReader

# How long a person takes over what is due. The pace scales these.
_THINK_S = 1.1
_PAUSES_S = {
    # Until the first bet, the last round's results stay on the felt.
    pb.DUE_KIND_BETS: 5.0,
    pb.DUE_KIND_RULING: 3.0,
    pb.DUE_KIND_SHOE: 2.0,
    **dict.fromkeys((pb.DUE_KIND_OFFERS, pb.DUE_KIND_DECISION), _THINK_S),
    **dict.fromkeys((pb.DUE_KIND_PEEK, pb.DUE_KIND_REVEAL, pb.DUE_KIND_END), 0.9),
    **dict.fromkeys((pb.DUE_KIND_BURN, pb.DUE_KIND_CARD), 0.45),
}
# Where a table's timer is off, the dealer calls time after this long.
_CALLS_TIME_S = 15.0
_AFTER_REFUSAL_S = 1.0
# A read that has not reached a quiet table with a working reader by now never will.
_LOST_AFTER_S = 10.0
_SETTING_UP = (pb.DUE_KIND_SIGN_IN, pb.DUE_KIND_SHOE, pb.DUE_KIND_BURN, pb.DUE_KIND_BETS)

log = structlog.get_logger()


@dataclass(frozen=True)
class Cast:
    """Who is simulated, and how they behave."""

    seed: int
    # 1 is lifelike, and 0 has no pauses.
    pace: float
    # With a strategy there are players.
    strategy: Strategy | None = None
    slip_rate: float = 0.0
    # The halts that the simulated supervisor rules on: by default, those that an emulated shoe can cause.
    halts: Collection[str] = ("reader_gap", "impossible_card", "shoe_empty")
    rounds: int | None = None
    # How many more play at each table, behind the seats or on a common hand.
    crowd: int = 0


class ClientDriver:
    """`clients` has a gateway, a dealer and a supervisor. With a wallet, register the `players` first.

    A player who is in `gateways` plays through that one instead.
    """

    def __init__(
        self,
        table: str,
        cast: Cast,
        clients: Mapping[str, Client],
        reader: EmulatedReader,
        players: Mapping[int, str],
        gateways: Mapping[str, Client] | None = None,
        crowd: Sequence[str] = (),
    ) -> None:
        self.view = SubscribedView(table)
        self.reader = reader
        self.players = players
        temperament = replace(
            SOCIABLE if crowd else FAULTLESS, slip_rate=cast.slip_rate, await_visitors=cast.pace > 0
        )
        chance = Chance(f"{cast.seed} {table}")
        seats = {seat: (player,) for seat, player in players.items()}
        self._crew = Crew(self.view, temperament, chance, seats, cast.strategy, crowd=crowd)
        self._cast = cast
        self._clients = clients
        self._gateways = gateways or {}
        # A halt that the supervisor takes on whatever its code, since whoever caused it has gone.
        self._adopted: pb.Halt | None = None

    async def prepare(self, *, insist: bool = False) -> None:
        """Brings the table to betting, with a shoe of the crew's own.

        A halt, a pause or a closing that someone else ordered stands, unless the crew is to `insist`.
        """
        view, crew = self.view, self._crew
        await view.until(lambda: view.sequence)
        crew.shoe.follow()
        cut_short = crew.shoe.inherited and view.has_stakes and not view.halted
        if cut_short:
            await self._make([crew.supervisor.rule("halt", CUT_SHORT)])
        if cut_short or insist:
            self._adopted = view.state.halt
        await self._make(self._ruling())
        if insist and view.state.status != pb.TABLE_STATUS_OPEN:
            await self._make([crew.supervisor.rule("open", "The players have arrived.")])
        while view.due.kind in _SETTING_UP:
            crew.shoe.follow()
            if moves := self._possible(crew.dealer.moves()):
                await self._make(moves)
            elif view.due.kind == pb.DUE_KIND_BETS:
                return
            else:
                await view.changed()

    async def play(self, rounds: int | None = None) -> None:
        """Plays until so many more rounds have ended, void ones too; or until cancelled."""
        view, crew = self.view, self._crew
        last = None if rounds is None else view.rounds_ended + rounds
        while last is None or view.rounds_ended < last:
            crew.shoe.follow()
            if not await self._still_due_after(self._pause_s()):
                continue
            if moves := self._ruling() or self._possible(crew.moves(may_slip=view.state.reader_up)):
                await self._make(moves)
            elif not (moves := crew.dealer.call_time()):
                await view.changed()
            elif await self._still_due_after(_CALLS_TIME_S):
                await self._make(moves)

    def relieve_dealer(self) -> None:
        """A visitor deals for now, and their halts are for the pit view."""
        self._crew.dealer.relieved = True
        self.view.wake()

    def recall_dealer(self) -> None:
        dealer, self._adopted = self._crew.dealer, self.view.state.halt
        dealer.relieved, dealer.must_sign_in = False, self.view.state.dealer not in dealer.names
        self.view.wake()

    async def draw_for_visitor(self, *, misread: bool) -> None:
        self._crew.shoe.follow()
        for move in self._crew.dealer.draw(Gesture.MISREAD if misread else Gesture.DRAW):
            await self._do(move)

    def _ruling(self) -> list[Move]:
        state = self.view.state
        mine = state.HasField("halt") and (state.halt.code in self._cast.halts or state.halt == self._adopted)
        if not mine or state.HasField("proposal") or self._crew.dealer.relieved:
            return []
        move = self._crew.supervisor.rule_on_halt(state)
        return [move] if state.reader_up or not move.rule.ruling.HasField("resume") else []

    def _possible(self, moves: list[Move]) -> list[Move]:
        return moves if self.view.state.reader_up or Gesture.DRAW not in moves else []

    def _pause_s(self) -> float:
        view, crew, kind = self.view, self._crew, self.view.due.kind
        have_bet = (crew.crowd if view.is_common else crew.players).have_bet
        if kind == pb.DUE_KIND_BETS and have_bet and not view.has_stakes:
            return _AFTER_REFUSAL_S
        if kind == pb.DUE_KIND_BETS and (have_bet or not self.players):
            return 0
        if kind == pb.DUE_KIND_SHOE and not view.shoe.cut_card_out:
            return 0
        first_bets = kind == pb.DUE_KIND_BETS and not view.rounds_ended
        return self._cast.pace * (_THINK_S if first_bets else _PAUSES_S.get(kind, 0))

    async def _still_due_after(self, seconds: float) -> bool:
        view, dealer = self.view, self._crew.dealer
        before = view.due, view.state.reader_up, dealer.relieved
        return not seconds or not await view.until(
            lambda: (view.due, view.state.reader_up, dealer.relieved) != before, seconds
        )

    async def _make(self, moves: Sequence[Move]) -> None:
        """Moves of a kind go together. One refusal, say for a seat that is taken, stops no other."""
        made = not moves
        for _, group in itertools.groupby(
            moves, lambda m: m if isinstance(m, Gesture) else m.WhichOneof("kind")
        ):
            for error in await asyncio.gather(*map(self._do, group), return_exceptions=True):
                barred = isinstance(error, Refused) and error.reason in (
                    pb.REASON_BAD_TOKEN,
                    pb.REASON_FORBIDDEN,
                )
                if error is None:
                    made = True
                elif barred or not isinstance(error, Refused | Unavailable):
                    raise error
                else:
                    log.debug("move_failed", table=self.view.table, cause=str(error))
        if not made:
            # Someone else got there first, as a rule. The table says what is due now.
            await self.view.changed(_AFTER_REFUSAL_S)

    async def _do(self, move: Move) -> None:
        view, reader, shoe = self.view, self.reader, self._crew.shoe
        match move:
            case Gesture.DRAW:
                if not shoe.cards:
                    shoe.shuffle()
                await self._scan(lambda: reader.present(shoe.cards.pop()))
            case Gesture.MISREAD:
                # The card stays in hand, and is the next one scanned.
                await self._scan(reader.misread)
            case Gesture.SCAN_SPENT_CARD:
                await self._scan(lambda: reader.present(shoe.spent_cards[0]))
            case Gesture.CUT_CARD:
                if not await self._scan(reader.cut_card):
                    await self._do(act(pb.ACT_CUT_CARD, view.due.round))
            case Gesture.PULL_CABLE:
                gaps = view.gaps
                reader.unplug()
                try:
                    await view.until(lambda: view.gaps > gaps and not view.state.reader_up, _LOST_AFTER_S)
                finally:
                    reader.replug()
            case _:
                request_of(move).table = view.table
                if move.HasField("rule"):
                    move.rule.round = view.state.round
                player = getattr(request_of(move), "player", "")
                client = self._gateways.get(player, self._clients[role_of(move)])
                await view.reach((await client.send(move)).sequence)

    async def _scan(self, report: Callable[[], bool | None]) -> bool:
        """Waits until the table has the read, or it is lost: drawing on any sooner would be a slip.

        False if the reader cannot make that report.
        """
        view, reads, gaps = self.view, self.view.reads, self.view.gaps
        if report() is False:
            return False
        while True:
            before = view.state
            if await view.until(lambda: view.reads > reads or view.gaps > gaps, _LOST_AFTER_S):
                return True
            # The view stands still while the service is away, and an agent keeps the read meanwhile.
            now = await self._clients["dealer"].table(view.table)
            if before.reader_up and now.reader_up and now.sequence == before.sequence:
                return True
