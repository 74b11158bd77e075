"""Holds a bundle's records to what its header says that they are. The header is not signed."""

from collections.abc import Collection, Iterable

from cutcard import v1 as pb
from cutcard.audit.export.bundle import Selection
from cutcard.audit.segment import Segment
from cutcard.audit.times import iso_time
from cutcard.audit.verify.verdict import Fault, TableVerdict
from cutcard.text import some_of

_MAX_TABLES_NAMED = 10


def broken_claim(
    selection: Selection, segment: Segment, signed_to: int, first: pb.Record, last: pb.Record
) -> Fault | None:
    """For a segment that passed every other check. `first` and `last` are the ends of its run."""
    table = segment.table
    if signed_to < segment.last:
        problem = "no signed checkpoint covers it, and an export always ends with one"
        return Fault(table, max(signed_to + 1, segment.first), problem)
    if selection.tables and table not in selection.tables:
        return Fault(table, segment.first, "the bundle says that it holds other tables than this")
    if selection.round:
        # A segment's first record is not replayed, so a round's end must not be that one.
        if first == last or all(event.round_ended.round != selection.round for event in last.events):
            problem = f"the bundle says that it holds round {selection.round[:80]}, and it does not"
            return Fault(table, segment.last, problem)
    elif segment.first > 1:
        if selection.since_ms is None:
            return Fault(table, 1, f"it is missing: the records start at {segment.first}")
        if first.input.time_ms >= selection.since_ms:
            problem = (
                f"it is missing: the bundle says that it starts at {iso_time(selection.since_ms)}, "
                f"and its first record is from {iso_time(first.input.time_ms)}"
            )
            return Fault(table, segment.first - 1, problem)
    return None


def extent(selection: Selection, segment: Segment, first: pb.Record, last: pb.Record, known_to: int) -> str:
    """What part of the log the segment is, going by signed records. `known_to` is by outside checkpoints."""
    text = (
        f"Only records {segment.first} to {segment.last} are here, "
        f"from {iso_time(first.input.time_ms)} to {iso_time(last.input.time_ms)}."
    )
    if segment.first > 1:
        text += " The rules and the shoe's count at the first are signed, and taken on trust."
    if known_to > segment.last and not selection.round:
        text += f" The outside checkpoints go on to record {known_to}."
    return text


def left_out(selection: Selection, tables: Collection[TableVerdict], witnessed: Iterable[str]) -> list[str]:
    notes = []
    if part := selection.describe():
        rest = ", nor that it has every later ruling, and it does not replay those" * bool(selection.round)
        notes.append(f"The bundle says that it holds only {part}. It proves nothing of the rest{rest}.")
    absent = sorted(set(selection.tables or witnessed) - {table.table for table in tables})
    if absent and not selection.round:
        some = some_of(absent, _MAX_TABLES_NAMED)
        notes.append(f"The bundle has no record of table {some}, and does not prove that there was none.")
    return notes
