"""Why the table waits for a supervisor, and the reads that have come meanwhile."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from cutcard import v1 as pb
from cutcard.blackjack.round.steps import Drawn
from cutcard.phrases import Phrase, led_by, phrase
from cutcard.phrases.encoding import encode
from cutcard.refusal import Refused
from cutcard.table.messages import drawn_from_proto, drawn_to_proto
from cutcard.table.output import Output
from cutcard.table.procedure.irregularities import MISREAD, READER_GAP
from cutcard.table.session.settings import Settings

MAX_QUEUED_READS = 100


@dataclass(slots=True)
class Halt:
    out: Output
    settings: Settings
    # None while the table runs.
    cause: pb.Halt | None = None
    # The record that last halted the table, or gave its halt one more cause.
    sequence: int = 0
    queue: list[Drawn] = field(default_factory=list)

    @property
    def queue_is_full(self) -> bool:
        return len(self.queue) >= MAX_QUEUED_READS

    @property
    def id(self) -> int:
        """0 while the table runs."""
        return 0 if self.cause is None else self.sequence

    @property
    def has_misread(self) -> bool:
        return self.cause is not None and any(each.code == MISREAD.code for each in self.cause.causes)

    @property
    def keyed_for_misread(self) -> Drawn | None:
        """The last keyed card, if each misread has its card and the reader can have missed no other."""
        keyed = [drawn for drawn in self.queue if drawn.keyed]
        misreads = 1 + sum(not drawn.card for drawn in self.queue)
        alone = self.cause is not None and all(each.code != READER_GAP.code for each in self.cause.causes)
        return keyed[-1] if self.has_misread and alone and len(keyed) >= misreads else None

    def shown(self) -> pb.Halt | None:
        """Once a misread card has been keyed in, nobody is told to key it in."""
        if self.cause is None or not (self.has_misread and any(drawn.keyed for drawn in self.queue)):
            return self.cause
        halt = pb.Halt()
        halt.CopyFrom(self.cause)
        causes: list[pb.Halt | pb.HaltCause] = [halt, *halt.causes]
        for cause in causes:
            if cause.code == MISREAD.code:
                cause.text_phrase.CopyFrom(encode(led_by(MISREAD.happened, phrase("misread-is-keyed"))))
        return halt

    def require_running(self) -> None:
        if self.cause is not None:
            raise Refused(pb.REASON_TABLE_HALTED, phrase("table-is-halted"))

    def begin(self, code: str, why: Phrase, ruling: pb.Ruling | None = None) -> None:
        """A table that is already halted gets one more cause."""
        keeps_causes = self.settings.configured_engine.halts_keep_causes
        cause = pb.HaltCause(code=code, text_phrase=encode(why), since_ms=self.out.now_ms)
        if ruling and keeps_causes:
            cause.supervisor, cause.reason = ruling.supervisor, ruling.reason
        if self.cause is None:
            self.begin_for([cause])
        elif keeps_causes:
            self.cause.id = self.sequence = self.out.sequence
            if all(known.code != code for known in self.cause.causes):
                self.cause.causes.append(cause)
            self.out.add(pb.Event(halt_extended=self.cause))

    def begin_for(self, causes: Iterable[pb.HaltCause]) -> None:
        self.sequence = self.out.sequence
        halt = self.cause = pb.Halt(id=self.sequence, causes=causes)
        _copy_cause(halt.causes[0], halt)
        self.out.add(pb.Event(halted=halt))

    def end(self) -> None:
        self.cause, self.queue = None, []
        self.out.add(pb.Event(resumed=pb.Resumed()))

    def queue_read(self, drawn: Drawn) -> None:
        self.queue.append(drawn)
        self.out.set_aside(drawn.read, pb.FATE_QUEUE, "halted")

    def queue_keyed(self, drawn: Drawn) -> None:
        """It goes ahead of the reader's cards."""
        self.queue.insert(sum(queued.keyed for queued in self.queue), drawn)
        self.out.set_aside(drawn.read, pb.FATE_QUEUE, "ruling")

    def unqueue(self, drawn: Drawn) -> None:
        self.queue.remove(drawn)

    def save(self, snapshot: pb.Snapshot) -> None:
        snapshot.halt_sequence = self.sequence
        snapshot.queue.extend(drawn_to_proto(drawn) for drawn in self.queue)
        if self.cause is not None:
            snapshot.halt.CopyFrom(self.cause)

    def restore(self, snapshot: pb.Snapshot) -> None:
        self.sequence = snapshot.halt_sequence
        self.queue = [drawn_from_proto(drawn) for drawn in snapshot.queue]
        self.cause = snapshot.halt if snapshot.HasField("halt") else None
        if self.cause is not None and not self.cause.causes:
            # The first release kept one cause, and no id.
            self.cause.id = self.sequence
            _copy_cause(self.cause, self.cause.causes.add())


def _copy_cause(source: pb.Halt | pb.HaltCause, into: pb.Halt | pb.HaltCause) -> None:
    into.code, into.text, into.since_ms = source.code, source.text, source.since_ms
    if source.HasField("text_phrase"):
        into.text_phrase.CopyFrom(source.text_phrase)
