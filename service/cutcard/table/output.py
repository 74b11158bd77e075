"""The input in hand, and the events that it has caused so far."""

from dataclasses import dataclass, field

from cutcard import v1 as pb


@dataclass(slots=True)
class Output:
    sequence: int = 0
    now_ms: int = 0
    events: list[pb.Event] = field(default_factory=list)
    bettor: pb.Bettor | None = None

    def begin(self, sequence: int, now_ms: int, bettor: pb.Bettor | None = None) -> None:
        self.sequence, self.now_ms, self.events, self.bettor = sequence, now_ms, [], bettor

    def add(self, event: pb.Event) -> None:
        self.events.append(event)

    def emit(self) -> pb.Event:
        """A new event to fill in place, which takes a third of the time of nested constructors."""
        event = pb.Event()
        self.events.append(event)
        return event

    def set_aside(self, read: int, fate: pb.Fate.ValueType, cause: str) -> None:
        self.add(pb.Event(card_set_aside=pb.CardSetAside(read=read, fate=fate, cause=cause)))
