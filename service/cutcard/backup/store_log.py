"""What a salvage keeps of the store log."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from cutcard.journal.integrity.tree import verifiers
from cutcard.journal.store import Damaged, Store
from cutcard.journal.tlog.cosignatures import WitnessKey
from cutcard.journal.tlog.merkle import Frontier
from cutcard.journal.tlog.notes import NoteError
from cutcard.journal.witnessing.entries import is_signed, leaf_of


class SoundStoreLog:
    """It ends at the last checkpoint before any damage. The new origin then covers every table afresh."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._size = 0
        self._dropped = False
        keys, tree = verifiers(store.keys()), Frontier()
        try:
            for entry in store.log.entries(1, 2**63 - 1):
                peak = tree.append(leaf_of(store.info.id, entry))
                self._dropped = True
                if (entry.place, entry.peak) != (tree.size, peak):
                    break
                if entry.checkpoint:
                    if not is_signed(entry, tree, keys):
                        break
                    self._size, self._dropped = entry.place, False
        except Damaged:
            self._dropped = True

    def keeps(self, row: dict[str, Any]) -> bool:
        """A row of `store_log` or of `cosignatures`."""
        if not isinstance(row["place"], int) or not 0 < row["place"] <= self._size:
            return False
        if "witness" not in row:
            return True
        with suppress(NoteError):
            witness, entry = WitnessKey.parse(str(row["witness"])), self._store.log.entry(row["place"])
            return bool(entry and witness.cosignature(f"{entry.checkpoint}{row['line']}"))
        return False

    def notes(self) -> Iterator[str]:
        if self._dropped:
            yield f"The store log is damaged, and now ends at entry {self._size}, with no later cosignature."
