"""Fetches blocks, checks them, and keeps the latest few in memory."""

import functools
import threading
from collections import OrderedDict
from collections.abc import Callable
from hashlib import sha256

from cutcard.journal.archive.blocks import name_of, summary, unpack
from cutcard.journal.archive.places import Place, open_place
from cutcard.journal.store import ArchiveAway, BadBlock, Block, Row
from cutcard.text import printable

# A report goes through all the tables side by side, so this holds a block each for some hundreds.
MAX_CACHED_BYTES = 64 << 20
# What a row takes in memory beside its record.
_ROW_BYTES = 350


class BlockReader:
    """A block is known by its digest, so it may come from any of the store's places."""

    def __init__(self, store_id: Callable[[], str], places: Callable[[], list[str]]) -> None:
        self._store_id = store_id
        self._places = places
        self._open: Callable[[str], Place] = functools.cache(open_place)
        self._last_place = ""
        self._lock = threading.Lock()
        self._cached: OrderedDict[Block, list[Row]] = OrderedDict()
        self._cached_bytes = 0

    def rows(self, block: Block) -> list[Row]:
        with self._lock:
            if rows := self._cached.get(block):
                self._cached.move_to_end(block)
                return rows
        data = self.fetch(block, sorted(self._places(), key=lambda place: place != self._last_place))
        rows = unpack(block, data)
        if summary(rows, data) != block:
            raise self._bad(block, "is not what the store's list of blocks says")
        with self._lock:
            if self._cached.setdefault(block, rows) is rows:
                self._cached_bytes += _weight(rows)
            while self._cached_bytes > MAX_CACHED_BYTES and len(self._cached) > 1:
                self._cached_bytes -= _weight(self._cached.popitem(last=False)[1])
        return rows

    def fetch(self, block: Block, places: list[str]) -> bytes:
        """From the first of the places that has it unchanged, and never from memory."""
        name, problems, away = name_of(self._store_id(), block), [], False
        for place in places:
            problem = f"is missing from {printable(place)}"
            try:
                for data in self._open(place).copies(name, block.size + 1):
                    if sha256(data).digest() == block.digest:
                        self._last_place = place
                        return data
                    problem = f"has been changed in {printable(place)}"
            except ArchiveAway as error:
                problem, away = f"is out of reach: {error}", True
            problems.append(problem)
        told = ", and ".join(problems) or "is in no place that the store remembers"
        if not away:
            raise self._bad(block, told)
        failure = ArchiveAway(f"{self._named(block)} {told}")
        failure.block = block
        raise failure

    def _named(self, block: Block) -> str:
        records = f"records {block.first} to {block.last} of table {block.table!r}"
        return f"the block {name_of(self._store_id(), block)}, with {records},"

    def _bad(self, block: Block, problem: str) -> BadBlock:
        bad = BadBlock(
            f"the archive is damaged: {self._named(block)} {problem}. Put it back from a copy of the archive"
        )
        bad.sequence = block.first
        return bad


def _weight(rows: list[Row]) -> int:
    return sum(len(row.record) + _ROW_BYTES for row in rows)
