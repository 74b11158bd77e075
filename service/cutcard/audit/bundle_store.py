"""A bundle as a store, so that search, recall and reports can read it."""

import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

from cutcard import v1 as pb
from cutcard.audit.export.bundle import BundleReader, Selection
from cutcard.audit.export.lines import Lines
from cutcard.audit.progress import Progress
from cutcard.audit.segment import Segment
from cutcard.audit.verify.signed_statement import is_statement
from cutcard.audit.verify.verifier import Known, verify_bundle
from cutcard.errors import CutcardError
from cutcard.journal.index import Kind, changes_of
from cutcard.journal.integrity.rows import checked
from cutcard.journal.sqlite.store import SqliteStore
from cutcard.journal.store import Batch, Damaged, Row

_ROWS_PER_COMMIT = 5000


class BundleStore(SqliteStore):
    """Its logs start and end where the bundle's do. They were verified as a whole, and have no tree."""

    selection = Selection()
    has_outbox = has_gaming_days = False
    verified_when_opened = True

    def rows(self, table: str, first: int = 1, last: int | None = None) -> Iterator[Row]:
        return map(checked, self.stored_rows(table, first, last))

    def load(self, bundle: BundleReader, advance: Progress, lines: Lines) -> None:
        self.selection = bundle.header.selection
        for position, entry in enumerate(bundle.header.keys):
            self.add_key(position, entry)
        for segment in bundle.segments():
            rows = _rows_of(segment)
            while some := list(islice(rows, _ROWS_PER_COMMIT)):
                self._heads[segment.table] = some[0].sequence - 1
                self.commit([Batch(segment.table, 0, some)])
                advance(*lines.position())


@contextmanager
def open_bundle(path: Path, progress: Progress) -> Iterator[BundleStore]:
    """Refuses one that does not verify with its own key."""
    with closing(Lines(path)) as lines, tempfile.TemporaryDirectory(prefix="cutcard-bundle-") as directory:
        if is_statement(lines):
            raise CutcardError(
                f"{path} is an operator's statement, with no records: check it with `cutcard audit verify`"
            )
        for fault in verify_bundle(path, Known(), progress).faults:
            where = f"table {fault.table}, record {fault.sequence}: " * bool(fault.table)
            raise Damaged(f"{path} does not verify: {where}{fault.problem}")
        with closing(BundleStore(Path(directory), write=True, simulated=None)) as store:
            store.load(BundleReader(lines), progress, lines)
            yield store


def _rows_of(segment: Segment) -> Iterator[Row]:
    for hashed in segment.records:
        record = pb.Record.FromString(hashed.record)
        changes = changes_of(record)
        if hashed.sequence == segment.first > 1:
            # It ends a round whose other records are not here.
            changes = [change for change in changes if change.kind in (Kind.RETIRE, Kind.JUMP)]
        yield Row(
            segment.table,
            hashed.sequence,
            record.input.time_ms,
            hashed.record,
            hashed.leaf,
            b"",
            record.HasField("snapshot"),
            hashed.checkpoint,
            changes,
        )
