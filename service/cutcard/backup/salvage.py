"""Works out what is sound in a damaged journal, and gives its rows as a new store should have them."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import astuple, dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from cutcard.backup.ends import Source
from cutcard.backup.mending import Copy, Mender
from cutcard.backup.store_log import SoundStoreLog
from cutcard.journal.archive.blocks import block_end
from cutcard.journal.books.bookmarks import Bookmark, bookmarks
from cutcard.journal.index import Kind, changes_in, escape
from cutcard.journal.integrity.outside import records_covered
from cutcard.journal.integrity.rows import checked, parse
from cutcard.journal.integrity.tree import Signatures
from cutcard.journal.sql.migrations import Schema
from cutcard.journal.sql.relations import Relation
from cutcard.journal.sql.schema import BLOCKS, JOURNAL, RECORDS
from cutcard.journal.store import BLOCK_RECORDS, BadBlock, Block, Damaged, Row, Store
from cutcard.journal.tlog.merkle import Frontier, leaf_hash
from cutcard.journal.tlog.proofs import frontier_at
from cutcard.text import some_of

_Fields = dict[str, Any]
_MAX_NAMED = 10


@dataclass(slots=True)
class _Survey:
    """Of one table's log."""

    table: str
    # The last record that it is known to have had.
    head: int
    # The last record from which the table can go on.
    keep: int = 0
    # Kept as they are, since the tree needs their places.
    damaged: list[int] = field(default_factory=list)
    # Sound records, with what is stored beside them put right.
    mended: dict[int, Row] = field(default_factory=dict)
    # Damaged records that a backup has whole.
    borrowed: list[int] = field(default_factory=list)
    # By their last records: what is wrong with the archive's blocks. They stay listed, to be put back.
    bad_blocks: dict[int, str] = field(default_factory=dict)
    # By their last records: bad blocks whose records a backup has. Those go back into the database.
    recovered: dict[int, Block] = field(default_factory=dict)
    # Rows for the index and the outbox, made afresh from sound records.
    amendments: list[_Fields] = field(default_factory=list)
    owed: list[_Fields] = field(default_factory=list)

    def lacks(self, sequence: int) -> bool:
        return sequence in self.damaged or block_end(sequence) in self.bad_blocks


class Salvage:
    """A `Source`. It reads the whole journal when it is made, and changes nothing in it."""

    def __init__(self, old: Source, store: Store, checkpoints: Path | None, backup: Copy | None) -> None:
        self.info, self.is_backup = old.info, old.is_backup
        self._old = old
        self._store = store
        self._outbox = list(_fields(self._old, JOURNAL, JOURNAL.relations()["outbox"]))
        # One of the two is enough to find the transfer that a damaged row stood for.
        wanted = {key for row in self._outbox for key in (row["id"], _place(row))}
        signatures = Signatures(store)
        self._mender = Mender(Copy(old, store), backup)
        self._surveys = {
            escape(name): _survey(store, name, signatures, wanted, self._mender) for name in store.tables()
        }
        self._borrowed = {(escape(table), at): data for (table, at), data in self._mender.borrowed().items()}
        if checkpoints:
            for survey in self._surveys.values():
                survey.head = max(survey.head, records_covered(store, survey.table, checkpoints))
        self._bookmarks = {name: self._last_sound_bookmark(store, name) for name in store.last_bookmarks()}
        self._reopened = [n for n, last in store.last_bookmarks().items() if self._bookmarks[n].place < last]
        self._store_log = SoundStoreLog(store)
        self._last_amendments = {row["round"]: row["sequence"] for row in self._amendments()}

    def count(self) -> tuple[int, int]:
        kept = [survey.keep for survey in self._surveys.values() if survey.keep]
        return len(kept), sum(kept) - BLOCK_RECORDS * sum(1 for _ in self.rows(JOURNAL, BLOCKS))

    def rows(self, part: Schema, relation: Relation) -> Iterator[tuple[Any, ...]]:
        found: Iterator[_Fields]
        match relation.name:
            case "outbox":
                found = (row for _, row in self._owed() if row)
            case "amendments":
                found = self._amendments()
            case "blocks":
                listed = (self._mended(relation, row) for row in _fields(self._old, part, relation))
                found = (r for r in listed if self._is_kept(r) and self._stays_archived(r))
            case "spans":
                mended = {(escape(table), first): span for (table, first), span in self._mender.spans.items()}
                stored = (
                    r for r in _fields(self._old, part, relation) if (r["tbl"], r["sequence"]) not in mended
                )
                anew = (_named(relation, (*place, *astuple(span)[2:])) for place, span in mended.items())
                found = chain(stored, anew)
            case "records":
                stored = (self._mended(relation, row) for row in _fields(self._old, part, relation))
                found = chain(stored, self._unarchived())
            case "bookmarks":
                kept = {name: last.place for name, last in self._bookmarks.items()}
                found = (
                    r for r in _fields(self._old, part, relation) if r["place"] <= kept.get(r["operator"], 0)
                )
            case "store_log" | "cosignatures":
                found = filter(self._store_log.keeps, _fields(self._old, part, relation))
            case _:
                found = (self._mended(relation, row) for row in _fields(self._old, part, relation))
        return (tuple(row.values()) for row in found if self._is_kept(row))

    def notes(self) -> Iterator[str]:
        for each in self._surveys.values():
            if each.keep < each.head:
                yield f"Table {each.table}: its log now ends at record {each.keep}, of {each.head}."
            if kept := [sequence for sequence in each.borrowed if sequence <= each.keep]:
                yield f"Table {each.table}: these records are whole again, from the backup: {_some(kept)}."
            if kept := [sequence for sequence in each.damaged if sequence <= each.keep]:
                yield (
                    f"Table {each.table}: these earlier records stay damaged, and so their rounds cannot be"
                    f" amended: {_some(kept)}."
                )
            if kept := [block.first for block in each.recovered.values() if block.first <= each.keep]:
                yield (
                    f"Table {each.table}: the archive has lost the blocks that start with these records, and"
                    f" they are whole again, from the backup: {_some(kept)}. Remove any file that is left of"
                    " them before you next archive."
                )
            if kept := [at for table, at in self._mender.spans if table == each.table and at <= each.keep]:
                yield f"Table {each.table}: the keys of the spans at these records are mended: {_some(kept)}."
            for problem in islice(each.bad_blocks.values(), _MAX_NAMED):
                yield f"Table {each.table} goes on, but {problem}."
        if self._mender.lacks_key and any(each.damaged or each.bad_blocks for each in self._surveys.values()):
            yield "A copy may mend more, but it is sealed: run this again with a --sealing-key that opens it."
        yield from self._store_log.notes()
        for name in self._reopened:
            closed = self._bookmarks[name].closed
            yield (
                f"The gaming days of {name or 'the default operator'}{f' after {closed}' if closed else ''}"
                " are open again, and may differ from what was reported."
            )
        for stored, row in self._owed():
            if row is None or not self._is_kept(row):
                yield f"Transfer {stored['id']!r:.200} will not be sent: no sound record orders it."
            elif row != stored:
                yield f"Transfer {row['id']} was damaged in the outbox, and is again as its record ordered."

    def _stays_archived(self, block: _Fields) -> bool:
        """A log cannot end in the archive, so the block in which one now ends comes back from there."""
        survey = self._surveys[block["tbl"]]
        return block["sequence"] < survey.keep and block["sequence"] not in survey.recovered

    def _unarchived(self) -> Iterator[_Fields]:
        """The records of the blocks that do not stay archived."""
        for name, survey in self._surveys.items():
            rows = chain.from_iterable(map(self._mender.block, survey.recovered.values()))
            for last in self._store.archive.blocks(survey.table, survey.keep, survey.keep):
                if last.last not in survey.recovered:
                    rows = chain(rows, self._store.stored_rows(survey.table, last.first, survey.keep))
            for stored in rows:
                row = survey.mended.get(stored.sequence, stored)
                values = (name, row.sequence, row.time_ms, row.record, row.leaf, row.peak)
                yield _named(RECORDS, (*values, int(row.has_snapshot), row.checkpoint))

    def _last_sound_bookmark(self, store: Store, operator: str) -> Bookmark:
        """New records will take the numbers of lost ones, and must not fall into a closed day."""
        kept = {survey.table: survey.keep for survey in self._surveys.values()}
        sound = Bookmark(operator)
        with suppress(Damaged):
            for bookmark in bookmarks(store, operator):
                if any(last > kept.get(table, 0) for table, last in bookmark.booked.items()):
                    break
                sound = bookmark
        return sound

    def _is_kept(self, row: _Fields) -> bool:
        sequence = row.get("sequence", row.get("last_sequence"))
        if "tbl" not in row or sequence is None:
            return True
        survey = self._surveys.get(row["tbl"])
        return survey is not None and isinstance(sequence, int) and 0 < sequence <= survey.keep

    def _mended(self, relation: Relation, row: _Fields) -> _Fields:
        if relation.name == "rounds":
            return row | {"last_amendment": self._last_amendments.get(row["round"], 0)}
        if relation.name == "blocks" and self._is_kept(row):
            last = self._surveys[row["tbl"]].mended.get(row["sequence"])
            return row | {"peak": last.peak} if last else row
        if relation.name == "records" and self._is_kept(row):
            row = row | {"record": self._borrowed.get((row["tbl"], row["sequence"]), row["record"])}
            sound = self._surveys[row["tbl"]].mended.get(row["sequence"])
            if sound:
                beside = {"leaf": sound.leaf, "peak": sound.peak, "time_ms": sound.time_ms}
                return row | beside | {"has_snapshot": int(sound.has_snapshot)}
        return row

    def _amendments(self) -> Iterator[_Fields]:
        found: dict[tuple[str, int], _Fields] = {}
        for survey in self._surveys.values():
            found |= {(row["round"], row["sequence"]): row for row in survey.amendments}
        # Without its line in the index, a damaged amendment would pass for none at all.
        for row in _fields(self._old, JOURNAL, JOURNAL.relations()["amendments"]):
            if self._is_kept(row) and self._surveys[row["tbl"]].lacks(row["sequence"]):
                found[row["round"], row["sequence"]] = row
        return (found[key] for key in sorted(found) if self._is_kept(found[key]))

    def _owed(self) -> Iterator[tuple[_Fields, _Fields | None]]:
        """Each row of the outbox as it is stored, and as it should be."""
        sound = [row for survey in self._surveys.values() for row in survey.owed]
        by_id, by_place = {row["id"]: row for row in sound}, {_place(row): row for row in sound}
        seen = set()
        for stored in self._outbox:
            row = by_id.get(stored["id"]) or by_place.get(_place(stored))
            if row is None or row["id"] not in seen:
                seen.add(row and row["id"])
                yield stored, row and stored | row


def _fields(source: Source, part: Schema, relation: Relation) -> Iterator[_Fields]:
    return (_named(relation, row) for row in source.rows(part, relation))


def _named(relation: Relation, values: tuple[Any, ...]) -> _Fields:
    return {column.name: value for column, value in zip(relation.columns, values, strict=True)}


def _some(sequences: list[int]) -> str:
    return some_of(sequences, _MAX_NAMED)


def _place(row: _Fields) -> tuple[object, ...]:
    return row["tbl"], row["sequence"], row["place"]


def _survey(store: Store, table: str, signatures: Signatures, wanted: set[object], mender: Mender) -> _Survey:
    survey, tree = _Survey(table, store.head(table)), Frontier()
    # Whether the table could be rebuilt up to the record in hand, and whether its last checkpoint holds.
    replays = signed = True
    kept_when_signed = 0
    for stored in _readable(store, survey, mender):
        if stored.sequence - 1 in survey.bad_blocks:
            tree, replays = frontier_at(store, table, stored.sequence - 1), False
        if stored.sequence != tree.size + 1 or stored.sealed:
            break
        stored = mender.record(stored)
        if mender.has_borrowed(stored):
            survey.borrowed.append(stored.sequence)
        row, sound = _mend(stored, tree)
        if row != stored:
            survey.mended[row.sequence] = row
        if sound:
            _derive(survey, row, wanted)
        else:
            survey.damaged.append(row.sequence)
        replays = sound and (replays or row.has_snapshot)
        if row.checkpoint:
            checkpoint = signatures.open(row.checkpoint, table)
            signed = checkpoint is not None and (checkpoint.size, checkpoint.root) == (tree.size, tree.root())
        if replays and signed:
            survey.keep = row.sequence
        if row.checkpoint:
            # Any record since the checkpoint before may be the one that was changed.
            survey.keep = kept_when_signed = survey.keep if signed else kept_when_signed
    return survey


def _readable(store: Store, survey: _Survey, mender: Mender) -> Iterator[Row]:
    first = 1
    while True:
        try:
            yield from store.stored_rows(survey.table, first)
            return
        except BadBlock as bad:
            last = block_end(bad.sequence)
            block = next(iter(store.archive.blocks(survey.table, last, last)), None)
            if block and (rows := mender.block(block)):
                survey.recovered[last] = block
                yield from rows
            else:
                survey.bad_blocks[last] = str(bad)
            first = last + 1


def _mend(stored: Row, tree: Frontier) -> tuple[Row, bool]:
    """Adds the row to the tree. Gives it as it should be stored, and whether its record is sound."""
    leaf = leaf_hash(stored.record)
    # The peak was made from the true leaf, so it tells whether the record or the leaf has changed.
    if leaf != stored.leaf and Frontier(tree.size, tree.peaks).append(leaf) != stored.peak:
        leaf = stored.leaf
    row = replace(stored, leaf=leaf, peak=tree.append(leaf))
    with suppress(Damaged):
        record = parse(row)
        whole = replace(row, time_ms=record.input.time_ms, has_snapshot=record.HasField("snapshot"))
        return checked(whole), True
    return row, False


def _derive(survey: _Survey, row: Row, wanted: set[object]) -> None:
    at = {"sequence": row.sequence, "tbl": escape(row.table)}
    for change in changes_in(row.record):
        if change.kind is Kind.AMEND:
            survey.amendments.append({"round": change.name, **at})
        elif change.kind is Kind.OWE:
            owed = {"id": change.name, **at, "place": change.number, "time_ms": row.time_ms}
            if change.name in wanted or _place(owed) in wanted:
                survey.owed.append(owed | {"player": change.detail, "transfer": change.data})
