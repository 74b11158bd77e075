"""What the store log is called, the bytes of its entries, and their signatures."""

import base64
import re
from collections.abc import Sequence

from cutcard.journal.store import LogEntry
from cutcard.journal.tlog.merkle import Frontier, leaf_hash
from cutcard.journal.tlog.notes import Checkpoint, NoteError, Verifier

# Its groups are the store's id and the lineage.
ORIGIN = re.compile("cutcard/([0-9a-f]+)/([0-9a-f]+)")


def origin_of(store_id: str, lineage: str) -> str:
    return f"cutcard/{store_id}/{lineage}"


def text_of(store_id: str, entry: LogEntry) -> str:
    text = f"{origin_of(store_id, entry.lineage)}\n{entry.time_ms}\n"
    if entry.table:
        text += f"{entry.table}\n{entry.size}\n{base64.b64encode(entry.root).decode()}\n"
    return text


def leaf_of(store_id: str, entry: LogEntry) -> bytes:
    return leaf_hash(text_of(store_id, entry).encode(errors="replace"))


def is_signed(entry: LogEntry, tree: Frontier, keys: Sequence[Verifier]) -> bool:
    """Whether the entry has a checkpoint of that tree by one of the keys."""
    try:
        signed = Checkpoint.parse(entry.checkpoint)
    except NoteError:
        return False
    return (signed.size, signed.root) == (tree.size, tree.root()) and any(
        key.signed(signed.note) for key in keys
    )
