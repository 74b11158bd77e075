"""The input in hand, the events that it has caused so far, and work that may run on into later records."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

from cutcard import v1 as pb

T = TypeVar("T")


@dataclass(slots=True)
class Output:
    # If not, the events that only show the felt are left out: cards, decisions and what is due.
    watched: bool = True
    sequence: int = 0
    now_ms: int = 0
    events: list[pb.Event] = field(default_factory=list)
    # What the service said of the player, if the input is a command.
    bettor: pb.Bettor | None = None
    # What is still to be done, a player at a time. Nothing else happens in the game until it has been.
    backlog: deque[Callable[[], object]] = field(default_factory=deque)

    def begin(self, sequence: int, now_ms: int) -> None:
        self.sequence, self.now_ms, self.events, self.bettor = sequence, now_ms, [], None

    def add(self, event: pb.Event) -> None:
        self.events.append(event)

    def emit(self) -> pb.Event:
        """A new event to fill in place, which takes a third of the time of nested constructors."""
        event = pb.Event()
        self.events.append(event)
        return event

    def set_aside(self, read: int, fate: pb.Fate.ValueType, cause: str) -> None:
        self.add(pb.Event(card_set_aside=pb.CardSetAside(read=read, fate=fate, cause=cause)))

    def tell(self, player: str, operator: str, round_id: str) -> pb.PlayerEvent:
        event = self.emit().player_event
        event.player, event.operator, event.round = player, operator, round_id
        return event

    def for_each(self, items: Iterable[T], work: Callable[[T], object]) -> None:
        self.backlog.extend(partial(work, item) for item in items)

    def then(self, work: Callable[[], object]) -> None:
        self.backlog.append(work)

    def work_off(self, most: float) -> float:
        """Does at most so much of the backlog, and gives what is left of `most`."""
        while self.backlog and most > 0:
            self.backlog.popleft()()
            most -= 1
        return most
