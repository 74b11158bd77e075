"""Who sits where."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from operator import attrgetter

from cutcard import v1 as pb
from cutcard.table.output import Output


@dataclass(slots=True)
class Seat:
    # Empty for a person whom only the dealer knows, and who plays with chips.
    player: str
    active_ms: int
    ready: bool = False
    leaving: bool = False


@dataclass(slots=True)
class Seats:
    out: Output
    taken: dict[int, Seat] = field(default_factory=dict)

    @property
    def all_ready(self) -> bool:
        return all(map(attrgetter("ready"), self.taken.values()))

    def sit(self, number: int, player: str) -> None:
        """Taking one's own seat again undoes being ready, and leaving."""
        before = self.taken.get(number)
        self.taken[number] = Seat(player, self.out.now_ms)
        if before is None or before.ready or before.leaving:
            self._announce(number)

    def mark_ready(self, number: int) -> None:
        if not self.taken[number].ready:
            self.taken[number].ready = True
            self._announce(number)

    def clear_ready(self) -> None:
        for seat in self.taken.values():
            seat.ready = False

    def mark_leaving(self, number: int) -> None:
        self.taken[number].leaving = True
        self._announce(number, "leaving")

    def free(self, number: int, cause: str) -> None:
        player = self.taken.pop(number).player
        self.out.add(pb.Event(seat_changed=pb.SeatChanged(seat=number, player=player, cause=cause)))

    def free_all(self) -> None:
        for number in sorted(self.taken):
            self.free(number, "closed")

    def free_leavers(self) -> None:
        """With no stakes down. A person with no name has a seat only while they bet."""
        for number, seat in sorted(self.taken.items()):
            if seat.leaving or not seat.player:
                self.free(number, "left")

    def idle_deadlines_ms(self, idle_ms: int, staked: Collection[int]) -> dict[int, int]:
        """When each seat that has no bet will be freed."""
        if not idle_ms:
            return {}
        return {n: seat.active_ms + idle_ms for n, seat in self.taken.items() if n not in staked}

    def free_idle(self, idle_ms: int, staked: Collection[int], now_ms: int) -> None:
        for number, deadline_ms in sorted(self.idle_deadlines_ms(idle_ms, staked).items()):
            if deadline_ms <= now_ms:
                self.free(number, "idle")

    def restart_idle_time(self, numbers: Iterable[int] | None = None) -> None:
        """For the seats that have just played, or for all after a spell in which nobody could bet."""
        for number in self.taken if numbers is None else self.taken.keys() & numbers:
            self.taken[number].active_ms = self.out.now_ms

    def save(self, snapshot: pb.Snapshot) -> None:
        for number, seat in sorted(self.taken.items()):
            snapshot.seats.add(seat=number, player=seat.player, active_ms=seat.active_ms, ready=seat.ready)

    def restore(self, snapshot: pb.Snapshot) -> None:
        self.taken = {seat.seat: Seat(seat.player, seat.active_ms, seat.ready) for seat in snapshot.seats}

    def _announce(self, number: int, cause: str = "") -> None:
        seat = self.taken[number]
        change = pb.SeatChanged(seat=number, player=seat.player, taken=True, ready=seat.ready, cause=cause)
        self.out.add(pb.Event(seat_changed=change))
