"""Holds records against signed checkpoints, which shows a change even if the hashes were changed with it."""

from collections.abc import Iterable, Sequence

from cutcard.journal.integrity.rows import damaged
from cutcard.journal.integrity.tail import Tail
from cutcard.journal.positions import amendment_records
from cutcard.journal.store import WAY_OUT, Damaged, KeyEntry, RoundEntry, Row, Store
from cutcard.journal.tlog.merkle import Frontier, consistency_spans, verify_consistency
from cutcard.journal.tlog.notes import Checkpoint, NoteError, Origin, Verifier
from cutcard.journal.tlog.proofs import consistency_proof, frontier_at


def verifiers(listed: list[KeyEntry]) -> list[Verifier]:
    try:
        return [Verifier.parse(entry.key) for entry in listed]
    except NoteError:
        raise Damaged("the journal's list of signing keys is damaged. Restore a backup") from None


class Signatures:
    """Tells the checkpoints that one of a store's keys signed."""

    def __init__(self, store: Store) -> None:
        self._store = store.info.id
        self._keys = verifiers(store.keys())[::-1]

    def open(self, note: str, table: str) -> Checkpoint | None:
        """None unless the note is a signed checkpoint of that table."""
        try:
            checkpoint = Checkpoint.parse(note)
            origin = Origin.parse(checkpoint.origin)
        except NoteError:
            return None
        ours = (origin.store, origin.table) == (self._store, table)
        return checkpoint if ours and any(key.signed(note) for key in self._keys) else None

    def stored_with(self, row: Row) -> Checkpoint:
        checkpoint = self.open(row.checkpoint, row.table)
        if checkpoint is None or checkpoint.size != row.sequence:
            raise damaged(row.table, row.sequence, "has a checkpoint that is missing or not signed")
        return checkpoint


def proven_tree(tail: Tail) -> Frontier:
    """The table's tree, once its records since the last snapshot and its last checkpoint agree with it."""
    first = tail.last_snapshot() or 1
    tree = _grow(tail.frontier_at(first - 1), (row for row, _ in tail.records(first)))
    if tree.peaks != tail.frontier_at(tail.head).peaks:
        raise damaged(tail.table, tail.head, "does not match the hashes before it")
    # Signing on top of hashes that were changed would put the key's name to the change.
    if row := tail.last_checkpoint():
        _check_extends(tail, tree, Signatures(tail.store).stored_with(row))
    return tree


def check_outside(tail: Tail, checkpoint: Checkpoint) -> None:
    """The log must have all that a checkpoint from outside the store covers."""
    if checkpoint.size > tail.head:
        raise Damaged(
            f"the journal has lost records {tail.head + 1} to {checkpoint.size} of table {tail.table!r},"
            f" which the checkpoint file covers. {WAY_OUT}"
        )
    _check_extends(tail, tail.frontier_at(tail.head), checkpoint)


def prove_round(store: Store, entry: RoundEntry) -> None:
    """Every record of the round, and each that amended it, must be as it was signed."""
    if entry.unindexed:
        raise damaged(entry.table, entry.unindexed, "amended a round, and is missing from the index")
    signatures = Signatures(store)
    spans = ((amendment_records(store, entry.table, last).start, last) for last in entry.amendments)
    for first, last in ((entry.first_sequence, entry.last_sequence), *spans):
        before = frontier_at(store, entry.table, max(first - 1, 0))
        root = _grow(before, store.rows(entry.table, first, last)).root()
        if root != signatures.stored_with(store.row(entry.table, last)).root:
            raise damaged(entry.table, last, "or one before it is not what was signed")


def prove_rows(store: Store, rows: Sequence[Row], checkpoint: Checkpoint) -> None:
    """Consecutive rows, from `Store.rows`, must be those that a later checkpoint covers."""
    table = rows[0].table
    tree = _grow(frontier_at(store, table, rows[0].sequence - 1), rows)
    proof = consistency_proof(store, table, tree.size, checkpoint.size)
    if not verify_consistency(tree.size, checkpoint.size, tree.root(), checkpoint.root, proof):
        raise damaged(table, tree.size, "or one near it is not what was signed")


def _grow(tree: Frontier, rows: Iterable[Row]) -> Frontier:
    for row in rows:
        if tree.append(row.leaf) != row.peak:
            raise damaged(row.table, row.sequence, "does not match the hashes before it")
    return tree


def _check_extends(tail: Tail, tree: Frontier, checkpoint: Checkpoint) -> None:
    proof = tail.subtrees(consistency_spans(checkpoint.size, tree.size))
    if not verify_consistency(checkpoint.size, tree.size, checkpoint.root, tree.root(), proof):
        raise damaged(tail.table, checkpoint.size, "or one before it is not what was signed")
