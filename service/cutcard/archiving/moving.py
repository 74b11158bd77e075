"""One run of archiving: every table's old records, a block at a time."""

from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field

from cutcard.archiving.choosing import due_blocks, due_records
from cutcard.archiving.copying import Copier
from cutcard.archiving.handover import hand_over
from cutcard.journal.opening import open_store
from cutcard.journal.store import (
    BLOCK_RECORDS,
    ArchiveAway,
    BadBlock,
    Block,
    Damaged,
    InUse,
    Store,
    StoreError,
)

# Told how many records are done, and how many there are to do.
Progress = Callable[[int, int], None]
BLOCKS_PER_HANDOVER = 200


@dataclass(slots=True)
class Moved:
    place: str
    tables: set[str] = field(default_factory=set)
    blocks: int = 0
    size: int = 0
    # What the operator should know, a sentence or two each.
    notes: list[str] = field(default_factory=list)
    # Each names something that stays in the store because it is damaged.
    damage: list[str] = field(default_factory=list)

    @property
    def records(self) -> int:
        return self.blocks * BLOCK_RECORDS


def archive(
    location: str, place: str, until_ms: int, leaving: Collection[str] = (), progress: Progress | None = None
) -> Moved:
    """`place` comes from `parse_place`, or is "" for the one last added. Stopping it anywhere is safe.

    `leaving` names tables to pass over.
    """
    with closing(open_store(location)) as store:
        places = store.archive.places()
        if not (place or places):
            raise StoreError("this store has no archive yet: say where it is to be, with --to")
        moved = Moved(place or places[0])
        copier = Copier(store, moved.place)
        if moved.place in places:
            copier.require_place()
        due = {}
        for table in sorted(set(store.tables()) - set(leaving)):
            with _noting_damage(moved):
                due[table] = due_records(store, table, until_ms)
        if places and moved.place not in places and _is_a_copy(store, moved.place):
            hand_over(location, moved.place, [])
            moved.notes.append("It holds earlier blocks of this store, which will now be looked for there.")
        elif any(due.values()):
            # Finds out that the store cannot be written, before anything goes into the archive.
            hand_over(location, "", [])
        total, batch = sum(map(len, due.values())), list[Block]()
        for table, records in due.items():
            for block in _copied(store, copier, table, records, until_ms, moved) if records else ():
                batch.append(block)
                moved.tables.add(table)
                moved.blocks, moved.size = moved.blocks + 1, moved.size + block.size
                if progress:
                    progress(moved.records, total)
                if len(batch) == BLOCKS_PER_HANDOVER:
                    hand_over(location, moved.place, batch)
                    batch.clear()
        if batch:
            hand_over(location, moved.place, batch)
        if store.archive.places():
            moved.notes += _give_back(location, store)
    return moved


def _copied(
    store: Store, copier: Copier, table: str, due: range, until_ms: int, moved: Moved
) -> Iterator[Block]:
    with _noting_damage(moved):
        root = copier.signed_root(table)
        for records in due_blocks(store, table, due, moved.notes.append):
            with _noting_damage(moved):
                rows = list(store.rows(table, records.start, records[-1]))
                if max(row.time_ms for row in rows) < until_ms:
                    yield copier.copy(rows, root)


@contextmanager
def _noting_damage(moved: Moved) -> Iterator[None]:
    """Damage holds back its own block or table, and no other."""
    try:
        yield
    except Damaged as damage:
        moved.damage.append(str(damage))


def _is_a_copy(store: Store, place: str) -> bool:
    """Whether the archive has been moved or mirrored there, to judge by one block."""
    for block in (block for table in store.tables() for block in store.archive.blocks(table)):
        with suppress(BadBlock, ArchiveAway):
            return bool(store.archive.fetch(block, place))
        break
    return False


def _give_back(location: str, store: Store) -> list[str]:
    with suppress(InUse), closing(open_store(location, write=True)) as writer:
        writer.shrink(alone=True)
    if not (spare := store.spare_bytes()):
        return []
    return [
        f"{spare / 1e6:,.1f} MB of the journal's file are free, and new records will use them."
        " To shrink the file, run this once while the service is stopped."
    ]
