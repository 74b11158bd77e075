"""Holds the journal against the checkpoint file, which alone shows that its last records have gone."""

from pathlib import Path

from cutcard.journal.integrity.tree import Signatures, check_outside
from cutcard.journal.store import Damaged, Store
from cutcard.journal.tlog.checkpoint_file import CheckpointFile, latest_notes
from cutcard.journal.tlog.notes import Origin


def check_table(store: Store, table: str, path: Path) -> None:
    """Against the table's latest checkpoint of this lineage. Those of earlier ones went with a restore."""
    origin = Origin(store.info.id, store.info.lineage, table)
    # Others play on while a table is stopped, and in time push its checkpoint out of the file's end.
    unmet = path.with_name(f"{path.name}.unmet")
    signatures = Signatures(store)
    for file in (unmet, path):
        signed = (signatures.open(note, table) for note in latest_notes(file, origin))
        if checkpoint := next(filter(None, signed), None):
            try:
                check_outside(store, table, store.head(table), checkpoint)
            except Damaged:
                if file is path:
                    kept = CheckpointFile(unmet)
                    kept.append(checkpoint.note)
                    kept.close()
                raise
