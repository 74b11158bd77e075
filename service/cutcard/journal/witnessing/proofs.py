"""Proofs in the store log, and the checkpoints that they lead to."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from cutcard import v1 as pb
from cutcard.journal.store import Damaged, LogEntry, RoundEntry, Store
from cutcard.journal.tlog import proofs
from cutcard.journal.tlog.cosignatures import WitnessKey
from cutcard.journal.tlog.merkle import Frontier, Span, consistency_spans, inclusion_spans, verify_inclusion
from cutcard.journal.tlog.notes import Checkpoint, NoteError, Origin
from cutcard.journal.witnessing.entries import leaf_of, text_of


def entry_at(store: Store, place: int) -> LogEntry:
    if (entry := store.log.entry(place)) is None:
        raise Damaged(f"the store log is damaged: it has no entry {place}")
    return entry


def frontier_at(store: Store, size: int) -> Frontier:
    return Frontier(size, _hashes(store, proofs.edge_spans(size)))


def consistency_proof(store: Store, old_size: int, new_size: int) -> list[bytes]:
    return _hashes(store, consistency_spans(old_size, new_size))


def includes(store: Store, checkpoint: Checkpoint, entry: LogEntry) -> bool:
    """Whether the entry is under that checkpoint of the store log."""
    index, size = entry.place - 1, checkpoint.size
    proof = _hashes(store, inclusion_spans(index, size))
    return verify_inclusion(leaf_of(store.info.id, entry), index, size, proof, checkpoint.root)


def cosigned_note(store: Store, entry: LogEntry) -> str:
    """The checkpoint that was signed at the entry, with the cosignatures that it has."""
    found = (store.log.cosignatures(witness, entry.place, 1) for witness in store.log.witnesses())
    return entry.checkpoint + "".join(line for some in found for place, line in some if place == entry.place)


def cosigned_entries(store: Store, table: str, signed: Iterable[int], head: int) -> list[pb.CosignedEntry]:
    """For each of those signed records and each witness, the proof of the first cosignature to cover it.

    Each is tied to the table's tree of `head` records.
    """
    if not (witnesses := store.log.witnesses()):
        return []
    entries = {entry for sequence in signed for entry in _covering(store, table, sequence, head)}
    found = []
    for entry in sorted(entries, key=lambda entry: entry.place):
        firsts = (store.log.cosignatures(witness, entry.place, 1) for witness in witnesses)
        found += [
            pb.CosignedEntry(
                entry=text_of(store.info.id, entry),
                index=entry.place - 1,
                checkpoint=cosigned_note(store, entry_at(store, size)),
                hashes=_hashes(store, inclusion_spans(entry.place - 1, size)),
                table_hashes=proofs.consistency_proof(store, table, entry.size, head),
            )
            for size in sorted({place for first in firsts for place, _ in first})
        ]
    return found


def cosigned_times(store: Store, round: RoundEntry) -> dict[WitnessKey, int]:
    """When each witness first cosigned the round with all its amendments, of those that have."""
    times: dict[WitnessKey, int] = {}
    if witnesses := store.log.witnesses():
        last = max((round.last_sequence, *round.amendments))
        first = min(
            (each.place for each in _covering(store, round.table, last, store.head(round.table))), default=0
        )
        for written in witnesses if first else ():
            for place, line in store.log.cosignatures(written, first, 1):
                with suppress(NoteError):
                    witness = WitnessKey.parse(written)
                    if cosignature := witness.cosignature(entry_at(store, place).checkpoint + line):
                        times[witness] = cosignature.time_ms
    return times


def _covering(store: Store, table: str, sequence: int, head: int) -> Iterator[LogEntry]:
    """A restore may have come before the record was in the log, or before it was cosigned."""
    lineages = {store.info.lineage}
    try:
        signed = store.last_checkpoint(table, sequence)
        lineages.add(Origin.parse(Checkpoint.parse(signed.checkpoint if signed else "").origin).lineage)
    except NoteError:
        return
    for lineage in lineages:
        entry = store.log.first_covering(table, lineage, sequence)
        # An entry may be of records that a salvage has dropped since.
        if entry and entry.size <= head and proofs.frontier_at(store, table, entry.size).root() == entry.root:
            yield entry


def _hashes(store: Store, spans: Sequence[Span]) -> list[bytes]:
    def stored(places: list[int]) -> dict[int, tuple[bytes, bytes]]:
        entries = (entry_at(store, place) for place in places)
        return {entry.place: (leaf_of(store.info.id, entry), entry.peak) for entry in entries}

    return proofs.span_hashes(spans, stored)
