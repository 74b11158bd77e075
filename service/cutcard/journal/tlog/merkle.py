"""The Merkle tree of RFC 6962: its hashes, its right edge, and the checks of its proofs. No I/O."""

from collections.abc import Sequence
from hashlib import sha256

HASH_BYTES = 32
EMPTY_ROOT = sha256(b"").digest()

# The leaves from the first index up to, but not including, the second.
Span = tuple[int, int]


def leaf_hash(record: bytes) -> bytes:
    return sha256(b"\x00" + record).digest()


def node_hash(left: bytes, right: bytes) -> bytes:
    return sha256(b"\x01" + left + right).digest()


class Frontier:
    """The right edge of a tree: the hashes of its perfect subtrees, largest first. Enough to grow it."""

    __slots__ = ("_peaks", "size")

    def __init__(self, size: int = 0, peaks: Sequence[bytes] = ()) -> None:
        if size < 0 or len(peaks) != size.bit_count():
            raise ValueError(f"a tree of {size} leaves does not have {len(peaks)} peaks")
        self.size = size
        self._peaks = list(peaks)

    @property
    def peaks(self) -> tuple[bytes, ...]:
        return tuple(self._peaks)

    def append(self, leaf: bytes) -> bytes:
        """Adds a leaf hash. Returns the hash of the largest perfect subtree that ends with it."""
        peak, carry = leaf, self.size
        while carry & 1:
            peak = node_hash(self._peaks.pop(), peak)
            carry >>= 1
        self._peaks.append(peak)
        self.size += 1
        return peak

    def root(self) -> bytes:
        if not self._peaks:
            return EMPTY_ROOT
        root = self._peaks[-1]
        for peak in self._peaks[-2::-1]:
            root = node_hash(peak, root)
        return root


def split(start: int, end: int) -> int:
    """Where a span of two or more leaves divides: after the largest power of two that is less than it."""
    return start + (1 << (end - start - 1).bit_length() - 1)


def inclusion_spans(index: int, size: int) -> list[Span]:
    """The subtrees whose hashes prove a leaf, from the leaf upwards."""
    spans, start, end = [], 0, size
    while end - start > 1:
        middle = split(start, end)
        if index < middle:
            spans.append((middle, end))
            end = middle
        else:
            spans.append((start, middle))
            start = middle
    return spans[::-1]


def consistency_spans(old_size: int, new_size: int) -> list[Span]:
    """The subtrees whose hashes prove that one tree starts with another, from the bottom upwards."""
    if old_size == 0:
        return []
    spans, start, end = [], 0, new_size
    while end != old_size:
        middle = split(start, end)
        if old_size <= middle:
            spans.append((middle, end))
            end = middle
        else:
            spans.append((start, middle))
            start = middle
    # A subtree that starts at 0 is the old tree itself, whose root the verifier has.
    if start:
        spans.append((start, end))
    return spans[::-1]


def verify_inclusion(leaf: bytes, index: int, size: int, proof: Sequence[bytes], root: bytes) -> bool:
    """Whether the leaf hash is at that index, counted from 0, of the tree with that size and root."""
    if not 0 <= index < size or not _well_formed(leaf, *proof):
        return False
    spans = inclusion_spans(index, size)
    if len(spans) != len(proof):
        return False
    found = leaf
    for (start, _), sibling in zip(spans, proof, strict=True):
        found = node_hash(found, sibling) if start > index else node_hash(sibling, found)
    return found == root


def verify_consistency(
    old_size: int, new_size: int, old_root: bytes, new_root: bytes, proof: Sequence[bytes]
) -> bool:
    """Whether the new tree is the old one with leaves added at the end, and nothing else changed."""
    if not 0 <= old_size <= new_size or not _well_formed(old_root, new_root, *proof):
        return False
    spans = consistency_spans(old_size, new_size)
    if len(spans) != len(proof):
        return False
    if old_size == 0:
        return old_root == EMPTY_ROOT and (new_size > 0 or new_root == EMPTY_ROOT)
    old = new = old_root
    for (start, end), given in zip(spans, proof, strict=True):
        if end == old_size:
            old = new = given
        elif start >= old_size:
            new = node_hash(new, given)
        else:
            old, new = node_hash(given, old), node_hash(given, new)
    return (old, new) == (old_root, new_root)


def _well_formed(*hashes: bytes) -> bool:
    return all(len(each) == HASH_BYTES for each in hashes)
