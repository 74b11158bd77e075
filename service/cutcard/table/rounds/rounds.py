"""Opens rounds and ends them, and checks that a command is for the open one."""

from cutcard import v1 as pb
from cutcard.blackjack.round.common_felt import CommonFelt
from cutcard.blackjack.round.felt import Felt
from cutcard.blackjack.round.phases import Due
from cutcard.phrases import Phrase, phrase
from cutcard.refusal import Refused
from cutcard.table import messages
from cutcard.table.output import Output
from cutcard.table.rounds.due import awaited, due_between_rounds
from cutcard.table.rounds.round import Round
from cutcard.table.session.session import Session
from cutcard.table.stakes.ledger import Ledger
from cutcard.table.stakes.settlement import Settlement
from cutcard.table.stakes.tips import Tips
from cutcard.table.stakes.transfers import Purse, Transfers


class Rounds:
    def __init__(self, session: Session, out: Output) -> None:
        self.current: Round | None = None
        self.opened = 0
        self.last_result: pb.RoundResult | None = None
        # Where the next round's story starts: at the end of the round before, or at the table's first record.
        self.first_sequence = 0
        self.transfers = Transfers(out)
        self.tips = Tips(out, self.transfers)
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
        return round if round and (round.felt or round.ledger.wagers or round.over) else None

    @property
    def due(self) -> Due:
        """The one thing that is due, leaving any halt aside."""
        return self.current.due if self.current else due_between_rounds(self._session)

    @property
    def awaited(self) -> Phrase:
        phase, seat, _ = self.due
        return awaited(phase, seat, common=self._session.settings.rules.common)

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
        session.seats.free_idle(session.settings.timers.idle_seat_ms, (), self._out.now_ms)
        session.seats.clear_ready()
        opened = self._out.emit().round_opened
        opened.round, opened.dealer, opened.shoe = id, session.dealer, session.shoe.id
        opened.engine = session.settings.engine.number

    def withdraw(self) -> None:
        """A round with no stakes gives way."""
        if self.current:
            self._out.add(pb.Event(round_withdrawn=pb.RoundWithdrawn(round=self.current.id)))
            self.current = None

    def decide(self, irregularities: list[str]) -> tuple[pb.Event, Settlement]:
        """Fixes the result. A crowd's payouts go into the backlog, and `end` must follow with the event."""
        round, session = self.current, self._session
        assert round and session.shoe
        round.close()
        ended = pb.Event()
        result = ended.round_ended
        result.round, result.shoe, result.dealer = round.id, session.shoe.id, session.dealer
        result.irregularities.extend(irregularities)
        result.assumed.extend(round.assumed)
        result.moved.extend(round.ledger.moved)
        result.first_sequence, result.started_ms = self.first_sequence, round.started_ms
        settlement = Settlement(round.ledger, round.felt)
        result.void = settlement.void
        settlement.list_seats(result)
        if felt := round.felt:
            messages.fill_dealer_hand(result.dealer_hand, felt)
            if isinstance(felt, CommonFelt):
                messages.fill_common(result.common, felt)
        if settlement.crowd:
            settlement.total_crowd(result)
            result.payouts_sequence = self._out.sequence
            self._out.add(pb.Event(round_decided=result))
            self._out.for_each(sorted(settlement.crowd), settlement.pay_player)
        return ended, settlement

    def end(self, ended: pb.Event, settlement: Settlement) -> None:
        felt, session = self.felt, self._session
        assert session.shoe
        self._out.add(ended)
        result = self.last_result = ended.round_ended
        result.cards_returned = session.shoe.continuous
        result.last_sequence, result.ended_ms = self._out.sequence, self._out.now_ms
        result.tips.extend(self.tips.take_totals())
        settlement.pay_seats()
        if felt:
            session.seats.restart_idle_time(felt.boxes)
        session.shoe.end_round(felt.burned if felt else [], felt.hole if felt else None)
        self.current, self.first_sequence = None, self._out.sequence

    def amend(self, before: pb.RoundResult, after: pb.RoundResult, first_sequence: int) -> None:
        amended = pb.RoundAmended(before=before, after=after, first_sequence=first_sequence)
        self._out.add(pb.Event(round_amended=amended))
        if self.last_result is not None and self.last_result.round == after.round:
            self.last_result = after

    def mark_last_transfers(self) -> None:
        if self.transfers.ordered or self.transfers.closes:
            taking_bets = "" if self.felt or (self.current and self.current.over) else self.id
            self.transfers.close_rounds(self._session.settings.engine, taking_bets, self._in_play)

    def save(self, snapshot: pb.Snapshot) -> None:
        snapshot.rounds_opened, snapshot.first_sequence = self.opened, self.first_sequence
        self.transfers.save(snapshot)
        self.tips.save(snapshot)
        if round := self.current:
            snapshot.round, snapshot.wagers_made = round.id, round.ledger.ids_used
            snapshot.moved.extend(round.ledger.moved)
            if round.ledger.id_prefix != round.id:
                snapshot.wager_prefix = round.ledger.id_prefix

    def restore(self, snapshot: pb.Snapshot) -> None:
        self.opened, self.first_sequence = snapshot.rounds_opened, snapshot.first_sequence
        self.transfers.restore(snapshot)
        self.tips.restore(snapshot)
        if id := snapshot.round:
            ledger = Ledger(self._out, self.transfers, id, snapshot.wager_prefix or id, snapshot.wagers_made)
            ledger.moved.extend(snapshot.moved)
            self.current = Round(id, ledger)

    def _in_play(self, purse: Purse) -> bool:
        if self.current is None or purse.round != self.current.id:
            return purse.round in self.tips.pending
        wagers = self.current.ledger.players.get(purse.player, ())
        return any(purse.currency in ("", wager.currency) for wager in wagers)
