"""The last read that the table has had, by which it knows a repeat or a loss."""

from dataclasses import dataclass

from cutcard import v1 as pb


@dataclass(slots=True)
class ReaderPosition:
    stream: str = ""
    sequence: int = 0

    def last_of(self, stream: str) -> int:
        """0 for a stream that is new."""
        return self.sequence if stream == self.stream else 0

    def move_to(self, stream: str, sequence: int) -> None:
        self.stream, self.sequence = stream, sequence

    def save(self, snapshot: pb.Snapshot) -> None:
        snapshot.reader_stream, snapshot.reader_sequence = self.stream, self.sequence

    def restore(self, snapshot: pb.Snapshot) -> None:
        self.move_to(snapshot.reader_stream, snapshot.reader_sequence)
