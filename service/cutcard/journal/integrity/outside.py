"""Holds the journal against the checkpoint file, which alone shows that its last records have gone."""

from collections.abc import Iterator
from pathlib import Path

from cutcard.journal.integrity.tail import Tail
from cutcard.journal.integrity.tree import Signatures, check_outside
from cutcard.journal.store import Damaged, Store
from cutcard.journal.tlog.checkpoint_file import CheckpointFile, latest_notes
from cutcard.journal.tlog.notes import Checkpoint, Origin

# In a data directory, unless the config names another file.
CHECKPOINT_FILE = "checkpoints.txt"


def check_table(tail: Tail, path: Path) -> None:
    for file, checkpoint in _latest(tail.store, tail.table, path):
        try:
            check_outside(tail, checkpoint)
        except Damaged:
            if file is path:
                kept = CheckpointFile(_unmet(path))
                kept.append(checkpoint.note)
                kept.close()
            raise


def records_covered(store: Store, table: str, path: Path) -> int:
    """How many records the table is known to have had."""
    return max((checkpoint.size for _, checkpoint in _latest(store, table, path)), default=0)


def _latest(store: Store, table: str, path: Path) -> Iterator[tuple[Path, Checkpoint]]:
    """The table's latest checkpoints of this lineage. Those of earlier ones went with a restore."""
    origin = Origin(store.info.id, store.info.lineage, table)
    signatures = Signatures(store)
    for file in (_unmet(path), path):
        signed = (signatures.open(note, table) for note in latest_notes(file, origin))
        if checkpoint := next(filter(None, signed), None):
            yield file, checkpoint


def _unmet(path: Path) -> Path:
    """Others play on while a table is stopped, and in time push its checkpoint out of the file's end."""
    return path.with_name(f"{path.name}.unmet")
