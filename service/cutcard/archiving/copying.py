"""Makes a block, and proves its copy in the archive before anything is deleted."""

from cutcard.journal.archive.blocks import name_of, pack, unpack
from cutcard.journal.archive.places import open_place
from cutcard.journal.integrity.rows import damaged
from cutcard.journal.integrity.tree import Signatures, prove_rows
from cutcard.journal.store import Block, Row, Store, StoreError
from cutcard.journal.tlog.notes import Checkpoint


class Copier:
    def __init__(self, store: Store, place: str) -> None:
        self._store = store
        self._place = place
        self._target = open_place(place)

    def require_place(self) -> None:
        """For one that has been used before. If its disk is not mounted, blocks must not go to another."""
        list(self._target.copies(f"{self._store.info.id}/probe", 0))

    def signed_root(self, table: str) -> Checkpoint:
        row = self._store.last_checkpoint(table)
        if row is None:
            raise damaged(table, self._store.head(table), "has no checkpoint before it")
        return Signatures(self._store).stored_with(row)

    def copy(self, rows: list[Row], root: Checkpoint) -> Block:
        # First, since damage could never be taken out of a locked bucket again.
        prove_rows(self._store, rows, root)
        block, data = pack(self._store.info.id, rows)
        name = name_of(self._store.info.id, block)
        self._target.put(name, data)
        if unpack(block, self._store.archive.fetch(block, self._place)) != rows:
            raise StoreError(f"the block {name} does not give back the records that it was made from")
        return block
