"""Runs recorded inputs through the table again, and compares what comes out."""

from cutcard import v1 as pb
from cutcard.audit.wrong import Wrong
from cutcard.engines import NewerEngine
from cutcard.table import Table, replay, snapshot_difference


class Replay:
    def __init__(self, table: str, start: pb.Snapshot | None = None) -> None:
        """`start` is taken in place of the first record's snapshot."""
        self._id = table
        self._start = start
        self._table: Table | None = None

    def snapshot(self) -> pb.Snapshot | None:
        return self._table.snapshot() if self._table else None

    def take(self, record: pb.Record) -> None:
        """The first record must be the table's first, or have a snapshot, which is then taken on trust."""
        try:
            problem = self._compare(record)
        except NewerEngine:
            raise
        # The table's promise never to raise does not reach to a forged input or snapshot. The error's own
        # text could name a secret card.
        except Exception as error:
            problem = f"the table cannot take it ({type(error).__name__})"
        if problem:
            raise Wrong(f"replay differs: {problem}")

    def _compare(self, record: pb.Record) -> str:
        if self._table is None:
            if record.input.sequence > 1:
                if not record.HasField("snapshot"):
                    return "it has no snapshot to start from"
                self._table = Table.restore(self._id, self._start or record.snapshot)
                return ""
            if not record.input.HasField("start"):
                return "a table's first input must be its start"
            self._table = Table(self._id)
        if problem := replay(self._table, record):
            return problem
        if not record.HasField("snapshot"):
            return ""
        snapshot = self._table.snapshot()
        if snapshot is None:
            return "it has a snapshot, though the table was not at rest"
        return snapshot_difference(self._table.engine, record.snapshot, snapshot)
