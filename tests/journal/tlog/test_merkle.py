import hashlib

import pytest

from cutcard.journal.store import StoreError
from cutcard.journal.tlog import merkle, proofs
from cutcard.journal.tlog.merkle import Frontier, leaf_hash, verify_consistency, verify_inclusion

VECTOR = ["", "00", "10", "2021", "3031", "40414243", "5051525354555657", "606162636465666768696a6b6c6d6e6f"]


# The definitions of RFC 6962, section 2.1, as slow and plain as they are there.
def half(count):
    return max(2**power for power in range(64) if 2**power < count)


def tree_hash(records):
    if len(records) < 2:
        return hashlib.sha256(b"".join(b"\0" + record for record in records)).digest()
    k = half(len(records))
    return hashlib.sha256(b"\1" + tree_hash(records[:k]) + tree_hash(records[k:])).digest()


def path(m, records):
    if len(records) == 1:
        return []
    k = half(len(records))
    if m < k:
        return [*path(m, records[:k]), tree_hash(records[k:])]
    return [*path(m - k, records[k:]), tree_hash(records[:k])]


def subproof(m, records, whole=True):
    if m == len(records):
        return [] if whole else [tree_hash(records)]
    k = half(len(records))
    if m <= k:
        return [*subproof(m, records[:k], whole), tree_hash(records[k:])]
    return [*subproof(m - k, records[k:], False), tree_hash(records[:k])]


def flipped(data):
    return bytes([data[0] ^ 1]) + data[1:]


def mutations(proof):
    yield from ([*proof, merkle.EMPTY_ROOT], [merkle.EMPTY_ROOT, *proof], [*proof, b""])
    for n, each in enumerate(proof):
        for replacement in ([], [flipped(each)], [each, each], [each[:-1]]):
            yield proof[:n] + replacement + proof[n + 1 :]
        if n:
            yield [*proof[: n - 1], each, proof[n - 1], *proof[n + 1 :]]


def test_the_certificate_transparency_vector():
    tree = Frontier()
    assert tree.root() == hashlib.sha256().digest()
    for leaf in VECTOR:
        tree.append(leaf_hash(bytes.fromhex(leaf)))
    assert tree.root().hex() == "5dc9da79a70659a9ad559cb701ded9a2ab9d823aad2f4960cfe370eff4604328"


def test_a_tree_resumed_from_its_edge_grows_as_the_definition_says():
    records = [bytes([n]) for n in range(70)]
    tree = Frontier()
    for size, record in enumerate(records, 1):
        tree = Frontier(tree.size, tree.peaks)
        assert tree.append(leaf_hash(record)) == tree_hash(records[size - (size & -size) : size])
        assert tree.root() == tree_hash(records[:size])
    with pytest.raises(ValueError, match="peaks"):
        Frontier(3, [tree.root()])


@pytest.mark.parametrize("size", [1, 2, 3, 6, 7, 8, 13, 17])
def test_good_proofs_pass_and_every_mutation_fails(size):
    records = [bytes([n]) for n in range(size)]
    root = tree_hash(records)
    for index in range(size):
        leaf, proof = leaf_hash(records[index]), path(index, records)
        assert verify_inclusion(leaf, index, size, proof, root)
        assert not verify_inclusion(flipped(leaf), index, size, proof, root)
        assert not verify_inclusion(leaf, index, size, proof, flipped(root))
        assert not any(verify_inclusion(leaf, index, size, bad, root) for bad in mutations(proof))
        assert not any(
            verify_inclusion(leaf, n, size, proof, root) for n in range(-1, size + 2) if n != index
        )
        assert not any(verify_inclusion(leaf, index, n, proof, root) for n in (0, index, size * 2))

        old = index + 1
        old_root, proof = tree_hash(records[:old]), subproof(old, records)
        assert verify_consistency(old, size, old_root, root, proof)
        assert not verify_consistency(old, size, flipped(old_root), root, proof)
        assert not verify_consistency(old, size, old_root, flipped(root), proof)
        assert not any(verify_consistency(old, size, old_root, root, bad) for bad in mutations(proof))
        assert not any(
            verify_consistency(n, size, old_root, root, proof) for n in range(-1, size + 2) if n != old
        )
    assert verify_consistency(0, size, merkle.EMPTY_ROOT, root, [])
    assert not verify_consistency(0, 0, merkle.EMPTY_ROOT, root, [])


def test_proofs_from_a_store_are_those_of_the_definition(desk):
    records = [row.record for row in desk.fill("t", 37)]
    for size in (1, 2, 11, 32, 37):
        assert proofs.frontier_at(desk.store, "t", size).root() == tree_hash(records[:size])
        for n in range(1, size + 1):
            assert proofs.inclusion_proof(desk.store, "t", n, size) == path(n - 1, records[:size])
            assert proofs.consistency_proof(desk.store, "t", n, size) == subproof(n, records[:size])
    with pytest.raises(StoreError, match="has no record 38"):
        proofs.frontier_at(desk.store, "t", 38)
    with pytest.raises(StoreError, match="not in a tree"):
        proofs.inclusion_proof(desk.store, "t", 5, 4)
