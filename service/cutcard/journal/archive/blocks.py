"""The bytes of a block, which docs/archive.md describes. No I/O."""

import gzip
import json
from collections.abc import Sequence
from hashlib import sha256
from urllib.parse import quote

from cutcard import v1 as pb
from cutcard.journal.store import BLOCK_RECORDS, Block, Row, StoreError
from cutcard.journal.tlog.merkle import Frontier, leaf_hash

FORMAT = "cutcard-block"
VERSION = 1
_RECORDS_PER_FOLDER = 1_000_000


def block_end(sequence: int) -> int:
    """The last record of the block that this one belongs in."""
    return sequence + -sequence % BLOCK_RECORDS


def name_of(store_id: str, block: Block) -> str:
    """It ends in part of the digest, since a restored store has other records under the same numbers."""
    folder = f"{store_id}/{quote(block.table, safe='')}/{block.first // _RECORDS_PER_FOLDER:06}"
    return f"{folder}/{block.first:012}-{block.digest[:8].hex()}.gz"


def pack(store_id: str, rows: Sequence[Row]) -> tuple[Block, bytes]:
    """Hashes, times and marks are left out, since they follow from the records."""
    header = {
        "format": FORMAT,
        "version": VERSION,
        "store": store_id,
        "table": rows[0].table,
        "first": rows[0].sequence,
        "lengths": [len(row.record) for row in rows],
        "checkpoints": {row.sequence: row.checkpoint for row in rows if row.checkpoint},
    }
    line = json.dumps(header, separators=(",", ":")).encode() + b"\n"
    data = gzip.compress(b"".join([line, *(row.record for row in rows)]), mtime=0)
    return summary(rows, data), data


def summary(rows: Sequence[Row], data: bytes) -> Block:
    times = [row.time_ms for row in rows]
    return Block(
        rows[-1].table,
        rows[-1].sequence,
        min(times),
        max(times),
        sum(row.has_snapshot for row in rows),
        sum(bool(row.checkpoint) for row in rows),
        rows[-1].leaf,
        rows[-1].peak,
        sha256(data).digest(),
        len(data),
    )


def unpack(block: Block, data: bytes) -> list[Row]:
    """The data must have matched the block's digest."""
    line, _, records = gzip.decompress(data).partition(b"\n")
    header = json.loads(line)
    if header["version"] > VERSION:
        raise StoreError(
            f"the archive has a block of version {header['version']}, and this cutcard reads {VERSION}:"
            " upgrade cutcard"
        )
    rows, tree, start = [], Frontier(), 0
    for sequence, length in enumerate(header["lengths"], header["first"]):
        stored, start = records[start : start + length], start + length
        record, leaf = pb.Record.FromString(stored), leaf_hash(stored)
        peak = tree.append(leaf)
        rows.append(
            Row(
                header["table"],
                sequence,
                record.input.time_ms,
                stored,
                leaf,
                # A block is a perfect subtree, so only its last peak reaches back beyond it.
                block.peak if sequence == block.last else peak,
                record.HasField("snapshot"),
                header["checkpoints"].get(str(sequence), ""),
            )
        )
    return rows
