"""Why the table waits for a supervisor, and the reads that have come meanwhile."""

from dataclasses import dataclass, field

from cutcard import v1 as pb
from cutcard.blackjack.round.steps import Drawn
from cutcard.phrases import Phrase, phrase
from cutcard.phrases.encoding import encode
from cutcard.refusal import Refused
from cutcard.table.messages import drawn_from_proto, drawn_to_proto
from cutcard.table.output import Output

MAX_QUEUED_READS = 100


@dataclass(slots=True)
class Halt:
    out: Output
    # None while the table runs.
    cause: pb.Halt | None = None
    # The record that last halted the table.
    sequence: int = 0
    queue: list[Drawn] = field(default_factory=list)

    @property
    def queue_is_full(self) -> bool:
        return len(self.queue) >= MAX_QUEUED_READS

    def require_running(self) -> None:
        if self.cause is not None:
            raise Refused(pb.REASON_TABLE_HALTED, phrase("table-is-halted"))

    def begin(self, code: str, why: Phrase) -> None:
        """A table that is already halted keeps its first cause."""
        if self.cause is None:
            self.cause = pb.Halt(code=code, text_phrase=encode(why), since_ms=self.out.now_ms)
            self.sequence = self.out.sequence
            self.out.add(pb.Event(halted=self.cause))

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

    def save(self, snapshot: pb.Snapshot) -> None:
        snapshot.halt_sequence = self.sequence
        snapshot.queue.extend(drawn_to_proto(drawn) for drawn in self.queue)
        if self.cause is not None:
            snapshot.halt.CopyFrom(self.cause)

    def restore(self, snapshot: pb.Snapshot) -> None:
        self.sequence = snapshot.halt_sequence
        self.queue = [drawn_from_proto(drawn) for drawn in snapshot.queue]
        self.cause = snapshot.halt if snapshot.HasField("halt") else None
