"""The irregularities since the last round ended, and the remedy that the dealer has been given."""

from collections import deque
from collections.abc import Callable

from cutcard import v1 as pb
from cutcard.phrases import Phrase, led_by, phrase, verbatim
from cutcard.phrases.encoding import decode, encode
from cutcard.table.messages import KINDS
from cutcard.table.output import Output
from cutcard.table.procedure.halt import Halt
from cutcard.table.procedure.irregularities import READER_GAP, Irregularity
from cutcard.table.procedure.orders import Orders
from cutcard.table.rounds.rounds import Rounds
from cutcard.table.session.session import Session

MAX_CODES_IN_A_RESULT = 100
_IRREGULARITIES_SHOWN = 20


class Procedure:
    def __init__(self, session: Session, rounds: Rounds, out: Output) -> None:
        self.halt = Halt(out, session.settings)
        self.orders = Orders(out, session.settings)
        self.codes: list[str] = []
        self.recent: deque[pb.Irregularity] = deque(maxlen=_IRREGULARITIES_SHOWN)
        # The reads of the first two stray cards, in this round or since the last.
        self.strays: list[int] = []
        # Where there are no orders, it leads the dealer's prompt. With it, the record that gave it.
        self.remedy: Phrase | None = None
        self.remedy_sequence = 0
        # The round in which the reader has been out of touch since the table last ran.
        self.gap_in_round = ""
        self._session = session
        self._rounds = rounds
        self._out = out

    def report(
        self,
        kind: Irregularity,
        tell_dealer: Phrase | None = None,
        *,
        halts: bool = False,
        about_card: bool = False,
    ) -> None:
        """`tell_dealer` is the remedy as it applies now. One about a card needs an order of its own."""
        remedy = tell_dealer or kind.remedy
        text = led_by(kind.happened, remedy)
        irregularity = pb.Irregularity(
            code=kind.code,
            dealer=self._session.dealer,
            round=self._rounds.id,
            due=KINDS[self._rounds.due.phase],
            text_phrase=encode(text),
            remedy_phrase=encode(remedy),
            halts=halts or kind.halts,
        )
        self._out.add(pb.Event(irregularity=irregularity))
        self.recent.append(irregularity)
        if len(self.codes) < MAX_CODES_IN_A_RESULT:
            self.codes.append(kind.code)
        self.tell_dealer(tell_dealer)
        if tell_dealer and not about_card:
            self.orders.give(pb.ORDER_KIND_NOTE, tell_dealer, code=kind.code)
        if irregularity.halts:
            self.halt.begin(kind.code, text)

    def report_gap(self) -> None:
        """One pulled cable is reported when it goes and again when it is back. That is one irregularity."""
        round = self._rounds.staked
        if round and not round.over and self.gap_in_round != round.id:
            self.gap_in_round = round.id
            self.report(READER_GAP)
            self.orders.give(pb.ORDER_KIND_KEEP, phrase("order-keep-missed"), code=READER_GAP.code)

    def tell_dealer(self, remedy: Phrase | None) -> None:
        self.remedy, self.remedy_sequence = remedy, self._out.sequence

    def drop_old_remedy(self) -> None:
        if self.remedy_sequence != self._out.sequence:
            self.remedy = None
        self.orders.carried_out(pb.ORDER_KIND_NOTE)

    def leading(self, due: Phrase) -> Phrase:
        """What the dealer must do first, and then what is due."""
        if self._session.settings.engine.gives_orders:
            return self.orders.leading(due) if self.orders.standing else due
        current = self.halt.cause is None or self.remedy_sequence == self.halt.sequence
        return led_by(self.remedy if current else None, due)

    def note_stray(self, read: int) -> None:
        if len(self.strays) < 2:
            self.strays.append(read)

    def forget_strays(self, keep: Callable[[int], bool] = lambda read: False) -> None:
        self.strays = [read for read in self.strays if keep(read)]

    def resume(self, *, scan_again: bool) -> None:
        self.orders.end_halt(scan_again=scan_again)
        self.remedy, self.gap_in_round = None, ""
        self.halt.end()

    def end_round(self) -> None:
        self.codes.clear()
        self.recent.clear()
        self.strays.clear()

    def save(self, snapshot: pb.Snapshot) -> None:
        snapshot.codes.extend(self.codes)
        snapshot.slips.extend(self.recent)
        snapshot.strays.extend(self.strays)
        snapshot.notice_sequence = self.remedy_sequence
        if self.remedy:
            snapshot.notice_phrase.CopyFrom(encode(self.remedy))
        snapshot.orders.extend(self.orders.standing)
        self.halt.save(snapshot)

    def restore(self, snapshot: pb.Snapshot) -> None:
        self.codes, self.strays = list(snapshot.codes), list(snapshot.strays)
        self.recent.extend(snapshot.slips)
        self.remedy_sequence = snapshot.notice_sequence
        if snapshot.HasField("notice_phrase"):
            self.remedy = decode(snapshot.notice_phrase)
        elif snapshot.notice:
            self.remedy = verbatim(snapshot.notice)
        self.orders.standing = list(snapshot.orders)
        self.halt.restore(snapshot)
