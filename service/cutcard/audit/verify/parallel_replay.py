"""Replays a long segment in a second process, while this one makes the other checks on the same bytes."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Executor, Future

from google.protobuf.message import DecodeError

from cutcard import v1 as pb
from cutcard.audit.segment import HashedRecord, Segment
from cutcard.audit.verify.replay import Replay
from cutcard.audit.wrong import Wrong
from cutcard.errors import CutcardError

BATCH_RECORDS = 500
_BATCH_BYTES = 1 << 20
_BATCHES_AHEAD = 4

# How many records of a batch replayed well, and what stopped the next one.
_Outcome = tuple[int, Wrong | CutcardError | None]


class ParallelReplay:
    """Stands in for `Replay`. A record is passed on once it has been replayed, so faults keep their order."""

    def __init__(self, segment: Segment, process: Executor) -> None:
        self._segment = segment
        self._process = process
        self._replayed = 0
        self._stop: Wrong | CutcardError | None = None

    def records(self) -> Iterator[HashedRecord]:
        waiting: deque[tuple[list[HashedRecord], Future[_Outcome]]] = deque()
        damage = None
        for number, (batch, damage) in enumerate(self._batches()):  # noqa: B007
            records = [hashed.record for hashed in batch]
            waiting.append((batch, self._process.submit(_replay, self._segment.table, records, not number)))
            if len(waiting) > _BATCHES_AHEAD:
                yield from self._once_replayed(*waiting.popleft())
        while waiting:
            yield from self._once_replayed(*waiting.popleft())
        if damage:
            raise damage

    def take(self, record: pb.Record) -> None:
        if not self._replayed:
            raise self._stop or Wrong("it was not replayed")
        self._replayed -= 1

    def _batches(self) -> Iterator[tuple[list[HashedRecord], Wrong | CutcardError | None]]:
        """What stops the reading comes with the last batch, since a record before it may be wrong too."""
        batch: list[HashedRecord] = []
        size = 0
        try:
            for hashed in self._segment.records:
                batch.append(hashed)
                size += sum(map(len, (hashed.record, hashed.leaf, hashed.checkpoint, *(hashed.path or ()))))
                if len(batch) >= BATCH_RECORDS or size >= _BATCH_BYTES:
                    yield batch, None
                    batch, size = [], 0
        except (Wrong, CutcardError) as damage:
            yield batch, damage
        else:
            yield batch, None

    def _once_replayed(self, batch: list[HashedRecord], outcome: Future[_Outcome]) -> list[HashedRecord]:
        self._replayed, self._stop = outcome.result()
        return batch


# The second process's own.
_replaying: Replay


def _replay(table: str, records: list[bytes], fresh: bool) -> _Outcome:
    global _replaying
    if fresh:
        _replaying = Replay(table)
    for done, record in enumerate(records):
        try:
            _replaying.take(pb.Record.FromString(record))
        except DecodeError:
            return done, None
        except (Wrong, CutcardError) as stop:
            return done, stop
    return len(records), None
