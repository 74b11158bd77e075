"""The append-only store of records, with its Merkle tree and signed checkpoints."""
