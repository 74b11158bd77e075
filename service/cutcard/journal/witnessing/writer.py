"""Adds the tables' new checkpoints to the store log, and signs it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

from cutcard.journal.integrity.tree import Signatures, verifiers
from cutcard.journal.store import WAY_OUT, Damaged, LogEntry, Store
from cutcard.journal.tlog.merkle import Frontier
from cutcard.journal.tlog.notes import Signer, sign_checkpoint
from cutcard.journal.witnessing.entries import is_signed, leaf_of, origin_of
from cutcard.journal.witnessing.proofs import frontier_at

# With no news for this long, the log grows by an entry that has only the time. A fresh cosignature is
# what shows an auditor that the log has not been cut short.
HEARTBEAT_MS = 60_000
_ENTRIES_PER_WRITE = 250


def extend(
    store: Store, signer: Signer, now_ms: int, on_damage: Callable[[str, Damaged], None]
) -> LogEntry | None:
    """Gives the last entry that it wrote: None if there was nothing to write, or another node was first.

    `on_damage` is told of each table that had to be left out.
    """
    last = store.log.last()
    tree = _proven_tree(store, last) if last else Frontier()
    news = _news(store, now_ms, on_damage)
    batch = list(islice(news, _ENTRIES_PER_WRITE))
    lineage = store.info.lineage
    if not batch and (not last or last.lineage != lineage or abs(now_ms - last.time_ms) >= HEARTBEAT_MS):
        batch = [LogEntry(0, lineage, now_ms)]
    written = None
    while batch:
        batch = [
            replace(entry, place=tree.size + 1, peak=tree.append(leaf_of(store.info.id, entry)))
            for entry in batch
        ]
        note = sign_checkpoint(signer, origin_of(store.info.id, lineage), tree.size, tree.root())
        batch[-1] = written = replace(batch[-1], checkpoint=note)
        # Nobody sees the signature unless it is stored, so two nodes cannot fork the log between them.
        if not store.log.append(batch):
            return None
        batch = list(islice(news, _ENTRIES_PER_WRITE))
    return written


def _news(store: Store, now_ms: int, on_damage: Callable[[str, Damaged], None]) -> Iterator[LogEntry]:
    tables = store.log.tables_ahead(store.info.lineage)
    signatures = Signatures(store)
    for table in tables:
        try:
            if row := store.last_checkpoint(table):
                checkpoint = signatures.stored_with(row)
                yield LogEntry(0, store.info.lineage, now_ms, table, checkpoint.size, checkpoint.root)
        except Damaged as damage:
            on_damage(table, damage)


def _proven_tree(store: Store, last: LogEntry) -> Frontier:
    """Signing on top of hashes that were changed would put the key's name to the change."""
    tree = frontier_at(store, last.place)
    if not is_signed(last, tree, verifiers(store.keys())):
        raise Damaged(
            f"the store log is damaged: entry {last.place} or one before it is not what was signed. {WAY_OUT}"
        )
    return tree
