"""The store's list of archived blocks, and the records in them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import astuple

from cutcard.journal.archive.blocks import block_end
from cutcard.journal.archive.reading import BlockReader
from cutcard.journal.index import escape, unescape
from cutcard.journal.sql.database import Database, marks
from cutcard.journal.sql.schema import BLOCKS
from cutcard.journal.store import Block, Damaged, Row

_PAGE_BLOCKS = 64
_MAX_INT = 2**63 - 1
_SELECT = f"SELECT {BLOCKS.names} FROM blocks WHERE tbl = ?"


class Archived:
    """See `store.Archive`. A block is listed in the transaction that deletes its rows.

    So whoever looks in `records` first, and here for what was not there, misses nothing that is being moved.
    """

    def __init__(self, database: Database, store_id: Callable[[], str]) -> None:
        self._run = database.run
        self._reader = BlockReader(store_id, self.places)

    def places(self) -> list[str]:
        return [
            unescape(str(place)) for (place,) in self._run("SELECT place FROM places ORDER BY added DESC")
        ]

    def blocks(self, table: str, first: int = 1, last: int | None = None) -> Iterator[Block]:
        last = _MAX_INT if last is None else min(block_end(last), _MAX_INT)
        while page := self._run(
            f"{_SELECT} AND sequence BETWEEN ? AND ? ORDER BY sequence LIMIT {_PAGE_BLOCKS}",
            [escape(table), min(max(first, 1), _MAX_INT), last],
        ):
            yield from (_block(table, found) for found in page)
            if len(page) < _PAGE_BLOCKS:
                return
            first = page[-1][1] + 1

    def block_of(self, table: str, sequence: int) -> Block | None:
        return next(self.blocks(table, sequence, sequence), None)

    def last_block(self, table: str) -> Block | None:
        found = self._run(f"{_SELECT} ORDER BY sequence DESC LIMIT 1", [escape(table)])
        return _block(table, found[0]) if found else None

    def first_kept(self, table: str, start: int = 1) -> int | None:
        sql = "SELECT min(sequence) FROM records WHERE tbl = ? AND sequence >= ?"
        [(first,)] = self._run(sql, [escape(table), start])
        return first if isinstance(first, int) else None

    def fetch(self, block: Block, place: str) -> bytes:
        return self._reader.fetch(block, [place])

    def rows(self, table: str, first: int, last: int) -> Iterator[Row]:
        for block in self.blocks(table, first, last) if first <= last else ():
            yield from self._reader.rows(block)[max(first - block.first, 0) : last - block.first + 1]

    def hashes(self, table: str, sequences: Sequence[int]) -> dict[int, tuple[bytes, bytes]]:
        found = {}
        for sequence in sequences:
            if block := self.block_of(table, sequence):
                # These are all that a table needs of its past in order to start.
                row = block if sequence == block.last else self._reader.rows(block)[sequence - block.first]
                found[sequence] = row.leaf, row.peak
        return found

    def last_with(self, mark: str, table: str, after: int, at_most: int) -> Row | None:
        """The last such row between the two. The mark is "snapshots" or "checkpoints"."""
        # The first may have its marks only beyond `at_most`.
        for found in self._run(
            f"{_SELECT} AND sequence > ? AND sequence <= ? AND {mark} > 0 ORDER BY sequence DESC LIMIT 2",
            [escape(table), after, min(block_end(at_most), _MAX_INT)],
        ):
            for row in reversed(self._reader.rows(_block(table, found))):
                marked = row.has_snapshot if mark == "snapshots" else row.checkpoint
                if marked and after < row.sequence <= at_most:
                    return row
        return None

    def is_before(self, table: str, sequence: int, time_ms: int) -> bool | None:
        """None if the record is not archived. Only a block that spans the time is fetched."""
        if not (block := self.block_of(table, sequence)):
            return None
        if block.earliest_ms < time_ms <= block.latest_ms:
            return self._reader.rows(block)[sequence - block.first].time_ms < time_ms
        return block.latest_ms < time_ms


def adding(place: str) -> tuple[str, list[object]]:
    """The statement that remembers a place."""
    return (
        "INSERT INTO places (place, added) SELECT ?, count(*) FROM places WHERE 1 = 1 ON CONFLICT DO NOTHING",
        [escape(place)],
    )


def moving(block: Block) -> list[tuple[str, list[object]]]:
    """The statements that list a block and delete its rows. They must share a transaction."""
    table, *rest = astuple(block)
    values = [escape(table), *rest]
    return [
        (f"INSERT INTO blocks ({BLOCKS.names}) VALUES ({marks(values)}) ON CONFLICT DO NOTHING", values),
        (
            "DELETE FROM records WHERE tbl = ? AND sequence BETWEEN ? AND ?",
            [values[0], block.first, block.last],
        ),
    ]


def _block(table: str, found: tuple[object, ...]) -> Block:
    match found:
        case (
            _,
            int(last),
            int(earliest_ms),
            int(latest_ms),
            int(snapshots),
            int(checkpoints),
            bytes(leaf),
            bytes(peak),
            bytes(digest),
            int(size),
        ) if last == block_end(last) and 0 < size < 1 << 31:
            return Block(
                table, last, earliest_ms, latest_ms, snapshots, checkpoints, leaf, peak, digest, size
            )
    raise Damaged(
        f"the journal is damaged: its line for the archived block that ends at record {found[1]!r:.40}"
        f" of table {table!r} cannot be read. Restore a backup"
    )
