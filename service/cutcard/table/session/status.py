"""Whether the table is open, paused or closed, and what it will be when the round ends."""

from dataclasses import dataclass

from cutcard import v1 as pb
from cutcard.table.output import Output


@dataclass(slots=True)
class Status:
    out: Output
    current: pb.TableStatus.ValueType = pb.TABLE_STATUS_OPEN
    # What a supervisor last asked for.
    ruled: pb.TableStatus.ValueType = pb.TABLE_STATUS_OPEN
    # The table has left the config file.
    retiring: bool = False

    @property
    def next(self) -> pb.TableStatus.ValueType:
        return pb.TABLE_STATUS_CLOSED if self.retiring else self.ruled

    @property
    def closed(self) -> bool:
        return self.current == pb.TABLE_STATUS_CLOSED

    def aim_for(self, ruled: pb.TableStatus.ValueType, *, retiring: bool, stakes_down: bool) -> None:
        """With no stakes down the change comes at once, and is announced then."""
        before = self.next
        self.ruled, self.retiring = ruled, retiring
        if stakes_down and self.next != before:
            self.announce()

    def announce(self) -> None:
        self.out.add(pb.Event(status_changed=pb.StatusChanged(status=self.current, next_status=self.next)))

    def save(self, snapshot: pb.Snapshot) -> None:
        snapshot.status, snapshot.ruled_status, snapshot.retiring = self.current, self.ruled, self.retiring

    def restore(self, snapshot: pb.Snapshot) -> None:
        self.current, self.ruled, self.retiring = snapshot.status, snapshot.ruled_status, snapshot.retiring
