"""Finds whole copies of what is damaged in a journal. Only a copy that fits the journal's hashes is taken."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial

from cutcard.backup.ends import Source
from cutcard.journal.index import escape, unescape
from cutcard.journal.integrity.tree import Signatures
from cutcard.journal.sealing.opener import Opener, key_of
from cutcard.journal.sealing.spans import span_of
from cutcard.journal.sealing_key import KEY_BYTES
from cutcard.journal.sql.schema import JOURNAL, RECORDS
from cutcard.journal.store import Block, Damaged, Row, Span, Store, WrongSealingKey
from cutcard.journal.tlog.merkle import leaf_hash
from cutcard.journal.tlog.proofs import frontier_at

# A table, and the number of a record.
_Place = tuple[str, int]


@dataclass(frozen=True, slots=True)
class Copy:
    """A journal, as it is stored and as it is read."""

    source: Source
    store: Store


class Mender:
    def __init__(self, damaged: Copy, backup: Copy | None) -> None:
        self._store, self._backup = damaged.store, backup
        self._own_spans = cache(partial(_spans, damaged.source))
        self._backup_spans = cache(lambda table: _spans(backup.source, table) if backup else {})
        self._borrowed: dict[_Place, Row] = {}
        # To be stored in the place of spans that are damaged or missing.
        self.spans: dict[_Place, Span] = {}
        # Whether a copy was passed over, since there was no sealing key that opens it.
        self.lacks_key = False

    def has_borrowed(self, row: Row) -> bool:
        return (row.table, row.sequence) in self._borrowed

    def record(self, stored: Row) -> Row:
        """With its record whole, if that can be had."""
        if leaf_hash(stored.record) == stored.leaf:
            return stored
        if whole := self._opened(stored, stored.record):
            return replace(stored, record=whole)
        for copy in self._in_backup(stored.table, stored.sequence, stored.sequence):
            if leaf_hash(copy.record) == stored.leaf:
                self._borrowed[stored.table, stored.sequence] = copy
                return replace(stored, record=copy.record)
        return stored

    def block(self, block: Block) -> list[Row]:
        """Its records, if the backup was made before they were archived."""
        rows = self._in_backup(block.table, block.first, block.last)
        signatures = Signatures(self._store)
        with suppress(Damaged):
            tree = frontier_at(self._store, block.table, block.first - 1)
            for row in rows:
                peak = tree.append(leaf_hash(row.record))
                if row.checkpoint and signatures.stored_with(row).root != tree.root():
                    break
                if (row.sequence, peak) == (block.last, block.peak):
                    return rows
        return []

    def borrowed(self) -> dict[_Place, bytes]:
        """Each as the backup stores it, so that a sealed record stays sealed. It may add to `spans`."""
        # One that the backup has only in its archive is in the clear there too.
        found = {place: row.record for place, row in self._borrowed.items()}
        rows = self._backup.source.rows(JOURNAL, RECORDS) if self._backup and found else ()
        for table, sequence, _, stored, *_ in rows:
            if (place := (unescape(str(table)), sequence)) in found:
                found[place] = stored
        for place, row in self._borrowed.items():
            self._opened(row, found[place])
        return found

    def _in_backup(self, table: str, first: int, last: int) -> list[Row]:
        try:
            rows = list(self._backup.store.stored_rows(table, first, last)) if self._backup else []
        except Damaged:
            return []
        except WrongSealingKey:
            self.lacks_key = True
            return []
        self.lacks_key |= any(row.sealed for row in rows)
        return rows

    def _opened(self, row: Row, stored: bytes) -> bytes:
        """The record, if some version of its span opens those bytes."""
        if not (first := span_of(stored)):
            return b""
        own, spare = self._own_spans(row.table).get(first), self._backup_spans(row.table).get(first)
        for span in filter(None, (own, own and self._republished(own), spare)):
            whole = self._open(span, row.sequence, stored)
            self.lacks_key |= whole is None
            if whole and leaf_hash(whole) == row.leaf:
                if span != own:
                    self.spans[row.table, first] = span
                return whole
        return b""

    def _open(self, span: Span, sequence: int, stored: bytes) -> bytes | None:
        with suppress(WrongSealingKey):
            return Opener(lambda *_: span, self._store.sealing).open(span.table, sequence, stored)
        return None

    def _republished(self, span: Span) -> Span | None:
        """A published key can be had again from its wrapped copy. Other debris there must publish nothing."""
        if len(span.published) == KEY_BYTES and self._store.sealing:
            with suppress(WrongSealingKey):
                return replace(span, published=key_of(span, self._store.sealing) or span.published)
        return None


def _spans(source: Source, table: str) -> dict[int, Span]:
    found = {}
    for row in source.rows(JOURNAL, JOURNAL.relations()["spans"]):
        match row:
            case (name, int(first), str(key), bytes(wrapped), bytes(published)) if name == escape(table):
                found[first] = Span(table, first, key, wrapped, published)
    return found
