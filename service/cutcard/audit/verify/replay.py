"""Runs recorded inputs through the table again, and compares what comes out."""

from cutcard import v1 as pb
from cutcard.audit.wrong import Wrong
from cutcard.errors import CutcardError
from cutcard.table import ENGINE, Table, difference, snapshot_difference


class NewerEngine(CutcardError):
    """A later version played the round, so this one cannot judge it."""


class Replay:
    def __init__(self, table: str) -> None:
        self._id = table
        self._table: Table | None = None

    def take(self, record: pb.Record) -> None:
        """The first record must be the table's first, or have a snapshot, which is then taken on trust."""
        try:
            problem = self._compare(record)
        # The table's promise never to raise does not reach to a forged input or snapshot. The error's own
        # text could name a secret card.
        except Exception as error:
            problem = f"the table cannot take it ({type(error).__name__})"
        if problem:
            _check_engine(record)
            raise Wrong(f"replay differs: {problem}")

    def _compare(self, record: pb.Record) -> str:
        if self._table is None:
            if record.input.sequence > 1:
                if not record.HasField("snapshot"):
                    return "it has no snapshot to start from"
                self._table = Table.restore(self._id, record.snapshot)
                return ""
            if not record.input.HasField("start"):
                return "a table's first input must be its start"
            self._table = Table(self._id)
        if problem := difference(record.events[:], self._table.apply(record.input)):
            return problem
        if not record.HasField("snapshot"):
            return ""
        snapshot = self._table.snapshot()
        if snapshot is None:
            return "it has a snapshot, though the table was not at rest"
        return snapshot_difference(record.snapshot, snapshot)


def _check_engine(record: pb.Record) -> None:
    for event in record.events:
        if event.round_opened.engine > ENGINE:
            raise NewerEngine(
                f"record {record.input.sequence} of table {record.table!r} was played by engine "
                f"{event.round_opened.engine}, and this cutcard has engine {ENGINE}: upgrade cutcard"
            )
