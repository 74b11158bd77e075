"""Holds records against signed checkpoints, which shows a change even if the hashes were changed with it."""

from collections.abc import Iterable, Sequence

from cutcard.journal.integrity.rows import damaged
from cutcard.journal.positions import amendment_records
from cutcard.journal.store import WAY_OUT, Damaged, KeyEntry, RoundEntry, Row, Store
from cutcard.journal.tlog.merkle import Frontier, verify_consistency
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


def proven_tail(store: Store, table: str, head: int) -> Frontier:
    """The table's tree, once its records since the last snapshot and its last checkpoint agree with it."""
    base = store.last_snapshot(table, head)
    tree = _grown(store, table, base.sequence if base else 1, head)
    if tree.peaks != frontier_at(store, table, head).peaks:
        raise damaged(table, head, "does not match the hashes before it")
    # Signing on top of hashes that were changed would put the key's name to the change.
    if row := store.last_checkpoint(table, head):
        _check_extends(store, table, tree, Signatures(store).stored_with(row))
    return tree


def check_outside(store: Store, table: str, head: int, checkpoint: Checkpoint) -> None:
    """The log must have all that a checkpoint from outside the store covers."""
    if checkpoint.size > head:
        raise Damaged(
            f"the journal has lost records {head + 1} to {checkpoint.size} of table {table!r},"
            f" which the checkpoint file covers. {WAY_OUT}"
        )
    _check_extends(store, table, frontier_at(store, table, head), checkpoint)


def prove_round(store: Store, entry: RoundEntry) -> None:
    """Every record of the round, and each that amended it, must be as it was signed."""
    if entry.unindexed:
        raise damaged(entry.table, entry.unindexed, "amended a round, and is missing from the index")
    signatures = Signatures(store)
    spans = ((amendment_records(store, entry.table, last).start, last) for last in entry.amendments)
    for first, last in ((entry.first_sequence, entry.last_sequence), *spans):
        root = _grown(store, entry.table, first, last).root()
        if root != signatures.stored_with(store.row(entry.table, last)).root:
            raise damaged(entry.table, last, "or one before it is not what was signed")


def prove_rows(store: Store, rows: Sequence[Row], checkpoint: Checkpoint) -> None:
    """Consecutive rows, from `Store.rows`, must be those that a later checkpoint covers."""
    table, tree = rows[0].table, _grown_by(store, rows[0].table, rows[0].sequence, rows)
    proof = consistency_proof(store, table, tree.size, checkpoint.size)
    if not verify_consistency(tree.size, checkpoint.size, tree.root(), checkpoint.root, proof):
        raise damaged(table, tree.size, "or one near it is not what was signed")


def _grown(store: Store, table: str, first: int, last: int) -> Frontier:
    return _grown_by(store, table, first, store.rows(table, first, last))


def _grown_by(store: Store, table: str, first: int, rows: Iterable[Row]) -> Frontier:
    tree = frontier_at(store, table, max(first - 1, 0))
    for row in rows:
        if tree.append(row.leaf) != row.peak:
            raise damaged(table, row.sequence, "does not match the hashes before it")
    return tree


def _check_extends(store: Store, table: str, tree: Frontier, checkpoint: Checkpoint) -> None:
    proof = consistency_proof(store, table, checkpoint.size, tree.size)
    if not verify_consistency(checkpoint.size, tree.size, checkpoint.root, tree.root(), proof):
        raise damaged(table, checkpoint.size, "or one before it is not what was signed")
