"""Numbers each asking of what is due, and keeps the table's one timer."""

from cutcard import v1 as pb
from cutcard.blackjack.round.phases import BURN, NOTHING, WALLET, Due
from cutcard.table.messages import KINDS, PHASES_BY_KIND
from cutcard.table.output import Output
from cutcard.table.procedure.procedure import Procedure
from cutcard.table.prompts import timers
from cutcard.table.prompts.timers import DEADLINES, Timer, Wait
from cutcard.table.rounds.rounds import Rounds
from cutcard.table.session.session import Session


class Prompts:
    def __init__(self, session: Session, rounds: Rounds, procedure: Procedure, out: Output) -> None:
        # What was last asked for, and the record that asked. 0 until something has been.
        self.asked = NOTHING
        self.number = 0
        self.overdue = False
        self.timer: Timer | None = None
        # A common step's timer, while it has given way to the wait for the last players' wallets.
        self._step: Timer | None = None
        self._progress = 0
        self._session = session
        self._rounds = rounds
        self._procedure = procedure
        self._out = out

    def ask(self) -> None:
        """After each input. A halt leaves the prompt standing, so that it is good again afterwards."""
        if self._procedure.halt.cause is not None:
            self.stop_timer()
            return
        due = self._rounds.due
        progress = self._progress_at(due)
        if progress != self._progress or due != self.asked:
            self.asked, self._progress, self.number, self.overdue = due, progress, self._out.sequence, False
            self._procedure.drop_old_remedy()
        if self.timer or self._session.settings.has_timers:
            self._set_timer(due)

    def stop_timer(self) -> None:
        """If one is still wanted when the input has been taken, it starts again in full."""
        self.timer = self._step = None

    def warn_overdue(self, waited_ms: int) -> None:
        self.overdue = True
        due = KINDS[self._rounds.due.phase]
        self._out.add(pb.Event(overdue=pb.Overdue(due=due, dealer=self._session.dealer, waited_ms=waited_ms)))

    def save(self, snapshot: pb.Snapshot) -> None:
        if self.number:
            phase, snapshot.question_seat, snapshot.question_hand = self.asked
            snapshot.question, snapshot.question_progress = KINDS[phase], self._progress
        snapshot.prompt, snapshot.overdue = self.number, self.overdue
        if timer := self.timer:
            saved = snapshot.timer
            saved.id, saved.duration_ms, saved.deadline_ms = timer.id, timer.duration_ms, timer.deadline_ms
            saved.wait, saved.mark = timer.wait, timer.mark

    def restore(self, snapshot: pb.Snapshot) -> None:
        if snapshot.question:
            phase = PHASES_BY_KIND[snapshot.question]
            self.asked = Due(phase, snapshot.question_seat, snapshot.question_hand)
        self._progress, self.number = snapshot.question_progress, snapshot.prompt
        self.overdue = snapshot.overdue
        if snapshot.HasField("timer"):
            saved = snapshot.timer
            self.timer = Timer(saved.id, saved.duration_ms, saved.deadline_ms, Wait(saved.wait), saved.mark)

    def _progress_at(self, due: Due) -> int:
        """Tells a prompt from the one before when both are for the same thing."""
        round, session = self._rounds.current, self._session
        if round is not None:
            return round.felt.moves if round.felt else self._rounds.opened
        if due is BURN and session.shoe:
            return session.shoes_loaded << 32 | session.shoe.drawn << 16 | session.burns_due
        return session.status.current

    def _set_timer(self, due: Due) -> None:
        """Leaves the running timer alone while it still waits for the same thing."""
        running, now_ms = self.timer, self._out.now_ms
        wanted = timers.wanted(self._session, self._rounds, due.phase, self.number, now_ms)
        # The players' timer goes on while the wallet is asked for a seat's own stake.
        if running and due is WALLET and running.wait in DEADLINES and wanted and wanted[0] is Wait.WALLET:
            return
        if wanted is None or not wanted[2] or (self.overdue and wanted[0] is Wait.OVERDUE):
            self.timer = None
            return
        wait, mark, duration_ms = wanted
        if running is None or running.mark != mark or running.wait is not wait:
            if running and running.wait is Wait.DECISION and running.mark == mark:
                self._step = running
            elif self._step and wait is Wait.DECISION and self._step.mark == mark:
                duration_ms = max(self._step.deadline_ms - now_ms, 1)
            self.timer = Timer(self._out.sequence, duration_ms, now_ms + duration_ms, wait, mark)
