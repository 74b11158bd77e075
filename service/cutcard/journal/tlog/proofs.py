"""Roots and proofs from a store's hashes, without reading its records."""

from collections.abc import Callable, Mapping, Sequence

from cutcard.journal.store import WAY_OUT, Damaged, Store, StoreError
from cutcard.journal.tlog.merkle import Frontier, Span, consistency_spans, inclusion_spans, node_hash, split


def frontier_at(store: Store, table: str, size: int) -> Frontier:
    """The right edge of the tree of the table's first `size` records."""
    return Frontier(size, _hashes(store, table, edge_spans(size)))


def edge_spans(size: int) -> list[Span]:
    ends = [size >> bit << bit for bit in reversed(range(size.bit_length())) if size >> bit & 1]
    return list(zip([0, *ends], ends, strict=False))


def inclusion_proof(store: Store, table: str, sequence: int, size: int) -> list[bytes]:
    """Proves the record, whose leaf index is `sequence - 1`, in the tree of the first `size` records."""
    if not 1 <= sequence <= size:
        raise StoreError(f"record {sequence} is not in a tree of {size} records")
    return _hashes(store, table, inclusion_spans(sequence - 1, size))


def consistency_proof(store: Store, table: str, old_size: int, new_size: int) -> list[bytes]:
    if not 0 <= old_size <= new_size:
        raise StoreError(f"a tree of {new_size} records cannot start with one of {old_size}")
    return _hashes(store, table, consistency_spans(old_size, new_size))


def _hashes(store: Store, table: str, spans: Sequence[Span]) -> list[bytes]:
    def stored(wanted: list[int]) -> Mapping[int, tuple[bytes, bytes]]:
        found = store.hashes(table, wanted)
        if missing := [sequence for sequence in wanted if sequence not in found]:
            raise Damaged(f"the journal is damaged: table {table} has no record {missing[0]}. {WAY_OUT}")
        return found

    return span_hashes(spans, stored)


def span_hashes(
    spans: Sequence[Span], fetch: Callable[[list[int]], Mapping[int, tuple[bytes, bytes]]]
) -> list[bytes]:
    """`fetch` gives the leaf and the peak at each of some places, counted from 1."""
    pieces = [_pieces(*span) for span in spans]
    stored = fetch(sorted({end for each in pieces for _, end in each}))
    hashes = []
    for each in pieces:
        *lefts, found = (stored[end][0 if end - start == 1 else 1] for start, end in each)
        for left in reversed(lefts):
            found = node_hash(left, found)
        hashes.append(found)
    return hashes


def _pieces(start: int, end: int) -> list[Span]:
    """A subtree as spans whose hashes are stored: single leaves, and the peak that ends at each record."""
    pieces = []
    while end - start not in (1, end & -end):
        middle = split(start, end)
        pieces.append((start, middle))
        start = middle
    return [*pieces, (start, end)]
