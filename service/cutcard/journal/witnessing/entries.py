"""What the store log is called, and the bytes of its entries."""

import base64
import re

from cutcard.journal.store import LogEntry
from cutcard.journal.tlog.merkle import leaf_hash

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
