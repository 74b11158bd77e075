"""Chooses the records that go into a bundle. No card of an open round ever does."""

import gzip
import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from cutcard import v1 as pb
from cutcard.audit.export.bundle import Header, Selection, write_bundle
from cutcard.audit.progress import Progress, no_progress
from cutcard.audit.records import first_unreadable, readable
from cutcard.audit.rounds import find, read_round, require_tables
from cutcard.audit.segment import HashedRecord, Segment, hashed_record
from cutcard.errors import CutcardError
from cutcard.journal.integrity.rows import parse
from cutcard.journal.positions import amendment_records
from cutcard.journal.store import RoundEntry, Row, Store
from cutcard.journal.times import spans
from cutcard.journal.tlog.cosignatures import WitnessKey
from cutcard.journal.tlog.proofs import frontier_at, inclusion_proof
from cutcard.journal.witnessing.proofs import cosigned_entries, cosigned_times

_RECORDS_PER_PROGRESS = 1000


class StillSecret(CutcardError):
    """The records hold cards of a shoe that is in use."""


@dataclass(frozen=True, slots=True)
class Exported:
    tables: int
    records: int
    # Whose burned cards and count the bundle gives away.
    shoes_in_use: list[str]
    # Those whose last records were asked for, and are sealed.
    sealed_tables: list[str]


def export(
    store: Store,
    selection: Selection,
    out: Path,
    progress: Progress = no_progress,
    witnesses: Sequence[WitnessKey] = (),
) -> Exported:
    """`witnesses` must have cosigned the round, if one round is asked for."""
    sealed = []
    if selection.round:
        entry = find(store, selection.round)
        selection = replace(selection, round=entry.round)
        secret = shoes_in_use(store, entry)
        if secret and selection.retired_only:
            raise StillSecret(f"shoe {secret[0]} is still in use: export the round once it is retired")
        if witness := yet_to_cosign(store, entry, witnesses):
            raise CutcardError(
                f"{witness.name} has not cosigned round {entry.round}: see `cutcard witness status`"
            )
        segments = [round_segment(store, entry)]
        total = entry.last_sequence - entry.first_sequence + 1 + len(entry.amendments)
    else:
        tables = require_tables(store, selection.tables)
        if not selection.retired_only:
            sealed = [table for table in tables if _reaches_sealed(store, table, selection)]
        if sealed:
            # The bundle must not claim to have each log to its end.
            selection = replace(selection, retired_only=True)
        found = (_table_segment(store, table, selection) for table in tables)
        segments = [segment for segment in found if segment]
        secret = [shoe for each in segments if (shoe := _shoe_in_use(store, each.table, each.last))]
        total = sum(segment.last - segment.first + 1 for segment in segments)
    if not segments:
        raise CutcardError(
            "there is nothing to export: no signed record of the journal is among those asked for"
            + ", but for sealed ones. Give --sealing-key" * bool(sealed)
        )
    done = 0

    def counted(segment: Segment) -> Iterator[HashedRecord]:
        nonlocal done
        for hashed in segment.records:
            done += 1
            if not done % _RECORDS_PER_PROGRESS:
                progress(done, total)
            yield hashed

    with new_file(out) as write:
        write_bundle(write, header_of(store, selection), [replace(s, records=counted(s)) for s in segments])
    return Exported(len(segments), done, secret, sealed)


def header_of(store: Store, selection: Selection) -> Header:
    return Header(store.info.id, store.info.lineage, tuple(store.keys()), selection)


def plain_segment(store: Store, table: str, first: int, last: int) -> Segment:
    edge = frontier_at(store, table, first - 1).peaks
    return Segment(table, first, last, edge, map(hashed_record, store.stored_rows(table, first, last)))


def round_segment(store: Store, entry: RoundEntry) -> Segment:
    """The round's records and its amendments, each with its proof to the latest checkpoint."""
    table = entry.table
    head = store.last_checkpoint(table) or store.row(table, entry.last_sequence)
    rows = chain(
        store.rows(table, entry.first_sequence, entry.last_sequence),
        (
            store.row(table, each)
            for last in entry.amendments
            for each in amendment_records(store, table, last)
        ),
    )
    return replace(
        plain_segment(store, table, entry.first_sequence, entry.last_sequence),
        records=(
            hashed_record(row, tuple(inclusion_proof(store, table, row.sequence, head.sequence)))
            for row in rows
        ),
        head=head.checkpoint,
        cosigned=cosigned_entries(store, table, (entry.last_sequence, *entry.amendments), head.sequence),
    )


def yet_to_cosign(store: Store, entry: RoundEntry, witnesses: Sequence[WitnessKey]) -> WitnessKey | None:
    """One of them whose cosignatures do not cover the round with all its amendments."""
    cosigned = cosigned_times(store, entry) if witnesses else {}
    return next((witness for witness in witnesses if witness not in cosigned), None)


def shoes_in_use(store: Store, entry: RoundEntry) -> list[str]:
    """Those whose secrets are in the round's records. An amendment's snapshot counts a later shoe."""
    result = read_round(store, entry).original
    shoes = set() if result.cards_returned else {result.shoe}
    for sequence in entry.amendments:
        shoe = parse(store.row(entry.table, sequence)).snapshot.shoe
        if shoe.drawn or not shoe.continuous:
            shoes.add(shoe.id)
    return sorted(shoe for shoe in shoes if shoe and store.shoe_retired_at(shoe) is None)


def _reaches_sealed(store: Store, table: str, selection: Selection) -> bool:
    first = first_unreadable(store, table)
    return first is not None and any(
        span.stop > first for span in spans(store, table, selection.since_ms, selection.until_ms)
    )


def _table_segment(store: Store, table: str, selection: Selection) -> Segment | None:
    """Whole rounds: from the snapshot before `since_ms`, to the last checkpoint before `until_ms`."""
    # After a jump of the clock, a segment that has all the records of those times has others between them.
    before, since = (
        spans(store, table, None, selection.until_ms),
        spans(store, table, selection.since_ms, None),
    )
    if not (before and since):
        return None
    wanted, last = since[0].start, before[-1].stop - 1
    last = _last_outside_a_deal(store, table, readable(store, table, last))
    if selection.retired_only:
        last = _last_of_retired_shoes(store, table, last)
    if wanted > last:
        return None
    start = store.last_snapshot(table, wanted - 1)
    return plain_segment(store, table, start.sequence if start else 1, last)


def _since_rest(store: Store, table: str, last: int) -> Iterator[Row]:
    rest = store.last_snapshot(table, last)
    return store.rows(table, rest.sequence if rest else 1, last)


def _last_outside_a_deal(store: Store, table: str, last: int) -> int:
    """A ruling or a restart is signed in mid-round too, when the records before it hold the hole card."""
    signed = store.last_checkpoint(table, last)
    if signed is None:
        return 0
    # A read that is queued by a halt may yet be dealt.
    first_queued = 0
    for row in _since_rest(store, table, signed.sequence):
        for event in parse(row).events:
            if event.HasField("betting_closed"):
                return _last_outside_a_deal(store, table, row.sequence - 1)
            if event.card_set_aside.fate == pb.FATE_QUEUE:
                first_queued = first_queued or row.sequence
            elif event.HasField("resumed"):
                first_queued = 0
    return _last_outside_a_deal(store, table, first_queued - 1) if first_queued else signed.sequence


def _last_of_retired_shoes(store: Store, table: str, last: int) -> int:
    while last and _shoe_in_use(store, table, last):
        last = _last_outside_a_deal(store, table, last - 1)
    return last


def _shoe_in_use(store: Store, table: str, last: int) -> str:
    """The shoe that cards had left by that record, if it is not yet retired."""
    shoe, drawn = "", False
    for record in map(parse, _since_rest(store, table, last)):
        if record.HasField("snapshot"):
            shoe, drawn = record.snapshot.shoe.id, bool(record.snapshot.shoe.drawn or record.snapshot.queue)
            continue
        for event in record.events:
            if event.HasField("shoe_loaded"):
                shoe, drawn = event.shoe_loaded.shoe, False
            drawn |= event.HasField("card_set_aside")
    return shoe if shoe and drawn and store.shoe_retired_at(shoe) is None else ""


@contextmanager
def new_file(out: Path) -> Iterator[Callable[[bytes], object]]:
    """It appears whole or not at all, readable by its owner alone, and takes no other file's place."""
    if os.path.lexists(out):
        raise CutcardError(f"{out} exists: name a new file")
    try:
        with tempfile.TemporaryDirectory(prefix=f".{out.name[:100]}.", dir=out.parent) as directory:
            draft = Path(directory, out.name)
            draft.touch(0o600)
            with draft.open("wb") as file:
                packed = (
                    gzip.GzipFile("", "wb", 6, file) if out.suffix.lower() == ".gz" else nullcontext(file)
                )
                with packed as stream:
                    yield stream.write
                file.flush()
                os.fsync(file.fileno())
            draft.rename(out)
    except OSError as error:
        raise CutcardError(f"cannot write {out}: {error.strerror}") from None
