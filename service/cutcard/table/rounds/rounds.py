"""Opens rounds and ends them, and checks that a command is for the open one."""

from cutcard import v1 as pb
from cutcard.blackjack.round.felt import Felt
from cutcard.blackjack.round.phases import Due
from cutcard.phrases import Phrase, phrase
from cutcard.refusal import Refused
from cutcard.table import messages
from cutcard.table.output import Output
from cutcard.table.rounds.due import awaited, due_between_rounds
from cutcard.table.rounds.round import Round
from cutcard.table.session.session import Session
from cutcard.table.stakes import settlement
from cutcard.table.stakes.ledger import Ledger
from cutcard.table.stakes.transfers import Purse, Transfers


class Rounds:
    def __init__(self, session: Session, out: Output) -> None:
        self.current: Round | None = None
        self.opened = 0
        self.last_result: pb.RoundResult | None = None
        # Where the next round's story starts: at the end of the round before, or at the table's first record.
        self.first_sequence = 0
        self.transfers = Transfers(out)
        self._session = session
        self._out = out

    @property
    def id(self) -> str:
        return self.current.id if self.current else ""

    @property
    def felt(self) -> Felt | None:
        return self.current.felt if self.current else None

    @property
    def staked(self) -> Round | None:
        """The open round, if stakes are down in it."""
        round = self.current
        return round if round and (round.felt or round.ledger.wagers) else None

    @property
    def due(self) -> Due:
        """The one thing that is due, leaving any halt aside."""
        return self.current.due if self.current else due_between_rounds(self._session)

    @property
    def awaited(self) -> Phrase:
        phase, seat, _ = self.due
        return awaited(phase, seat)

    def in_play(self) -> tuple[Round, Felt]:
        """For callers that know that the deal has begun."""
        assert self.current and self.current.felt
        return self.current, self.current.felt

    def require(self, named: str) -> Round:
        if self.current is not None and self.current.id == named:
            return self.current
        status = self._session.status
        if status.current != pb.TABLE_STATUS_OPEN:
            why = phrase("table-is-closed") if status.closed else phrase("table-is-paused")
            raise Refused(pb.REASON_TABLE_NOT_OPEN, why)
        given = repr(named[:100])
        if self.current:
            raise Refused(pb.REASON_WRONG_ROUND, phrase("another-round-open", given=given, open=self.id))
        raise Refused(pb.REASON_WRONG_ROUND, phrase("no-round-open", given=given, awaited=self.awaited))

    def not_due(self, what: Phrase) -> Refused:
        return Refused(pb.REASON_NOT_DUE, phrase("not-due", what=what, awaited=self.awaited))

    def start(self) -> None:
        self.first_sequence = self.first_sequence or self._out.sequence

    def open(self) -> None:
        session = self._session
        assert session.shoe
        self.opened += 1
        id = session.new_id(str(self.opened))
        self.current = Round(id, Ledger(self._out, self.transfers, id, id_prefix=id))
        session.seats.free_idle(session.settings.current.timers.idle_seat_ms, (), self._out.now_ms)
        session.seats.clear_ready()
        engine = session.settings.engine.number
        opened = pb.RoundOpened(round=id, dealer=session.dealer, shoe=session.shoe.id, engine=engine)
        self._out.add(pb.Event(round_opened=opened))

    def withdraw(self) -> None:
        """A round with no stakes gives way."""
        if self.current:
            self._out.add(pb.Event(round_withdrawn=pb.RoundWithdrawn(round=self.current.id)))
            self.current = None

    def end(self, irregularities: list[str]) -> None:
        round, session = self.current, self._session
        assert round and session.shoe
        result = self.last_result = self._out.emit().round_ended
        result.round, result.shoe, result.dealer = round.id, session.shoe.id, session.dealer
        result.cards_returned = session.shoe.continuous
        result.irregularities.extend(irregularities)
        result.assumed.extend(round.assumed)
        result.moved.extend(round.ledger.moved)
        result.first_sequence, result.last_sequence = self.first_sequence, self._out.sequence
        result.started_ms, result.ended_ms = round.started_ms, self._out.now_ms
        settlement.settle(result, round.ledger, round.felt)
        if felt := round.felt:
            messages.fill_dealer_hand(result.dealer_hand, felt)
            session.seats.restart_idle_time(felt.boxes)
        session.shoe.end_round(felt.burned if felt else [], felt.hole if felt else None)
        self.current, self.first_sequence = None, self._out.sequence

    def amend(self, before: pb.RoundResult, after: pb.RoundResult) -> None:
        self._out.add(pb.Event(round_amended=pb.RoundAmended(before=before, after=after)))
        if self.last_result is not None and self.last_result.round == after.round:
            self.last_result = after

    def mark_last_transfers(self) -> None:
        if self.transfers.ordered or self.transfers.closes:
            taking_bets = "" if self.felt else self.id
            self.transfers.close_rounds(self._session.settings.engine, taking_bets, self._staked_purses)

    def save(self, snapshot: pb.Snapshot) -> None:
        snapshot.rounds_opened, snapshot.first_sequence = self.opened, self.first_sequence
        self.transfers.save(snapshot)
        if round := self.current:
            snapshot.round, snapshot.wagers_made = round.id, round.ledger.ids_used
            snapshot.moved.extend(round.ledger.moved)
            if round.ledger.id_prefix != round.id:
                snapshot.wager_prefix = round.ledger.id_prefix

    def restore(self, snapshot: pb.Snapshot) -> None:
        self.opened, self.first_sequence = snapshot.rounds_opened, snapshot.first_sequence
        self.transfers.restore(snapshot)
        if id := snapshot.round:
            ledger = Ledger(self._out, self.transfers, id, snapshot.wager_prefix or id, snapshot.wagers_made)
            ledger.moved.extend(snapshot.moved)
            self.current = Round(id, ledger)

    def _staked_purses(self) -> list[Purse]:
        wagers = self.current.ledger.wagers if self.current else ()
        return [Purse(self.id, wager.player, wager.currency) for wager in wagers]
