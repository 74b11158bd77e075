"""Checks each of a store's tables, from its first record or from a trusted checkpoint."""

from collections.abc import Iterator, Mapping
from functools import partial

from cutcard.audit.progress import Progress
from cutcard.audit.records import readable
from cutcard.audit.verify.chain import Trust
from cutcard.audit.verify.cutting import Cut, Read, SharedStore, StoredLog, last_cut
from cutcard.audit.verify.piece import Piece
from cutcard.audit.verify.sealed import sealed_notes
from cutcard.audit.verify.segment_check import Outside, SegmentCheck
from cutcard.audit.verify.trusted import Past, Trusted
from cutcard.audit.verify.verdict import Fault, TableVerdict
from cutcard.audit.verify.workers import checked, worth_workers
from cutcard.audit.wrong import Wrong
from cutcard.journal.store import OutboxItem, Store


def check_tables(
    location: str,
    store: Store,
    heads: Mapping[str, int],
    progress: Progress,
    trust: Trust | None = None,
    outside: Outside | None = None,
    trusted: Trusted | None = None,
) -> Iterator[SegmentCheck]:
    """With no `trust` they are only replayed."""
    shared, evidence = SharedStore(location, store), outside.evidence if outside and not trusted else None
    logs = {}
    for table, head in heads.items():
        last, checkpoint = readable(store, table, head), trusted and trusted.tables.get(table)
        start = last_cut(store, table, 1, min(checkpoint.size, last)) if checkpoint else None
        logs[table] = StoredLog(shared, table, start or Cut(), last, head, evidence)
    total, done = sum(log.head - log.start.first + 1 for log in logs.values()), 0
    owed: dict[str, tuple[list[OutboxItem], Past | None]] = {}

    def make(table: str, read: Read, first: int, last: int) -> Piece:
        marked = outside.marked(table, first, last) if outside else frozenset()
        return Piece(read, trust, marked=marked, apart=worth_workers(total))

    def cut(log: StoredLog) -> tuple[SegmentCheck, Iterator[Piece]]:
        table, first = log.table, log.start.first
        past = Past(store, table, trusted, first if first > 1 else 0) if trusted else None
        outbox = store.stored_outbox(table) if trust else []
        owed[table] = outbox, past
        return SegmentCheck(table, first, log.last, outside, past), log.pieces(partial(make, table), outbox)

    def advance(check: SegmentCheck) -> None:
        progress(done + check.verdict.records, total)

    for check in checked(map(cut, logs.values()), advance):
        done += check.verdict.records
        outbox, past = owed.pop(check.verdict.table)
        if trust and not check.verdict.fault:
            _check_ends(store, check.verdict, heads[check.verdict.table], outbox, past)
        yield check


def _check_ends(
    store: Store, verdict: TableVerdict, head: int, outbox: list[OutboxItem], past: Past | None
) -> None:
    """What lies before the records that were read, and after them."""
    table = verdict.table
    if verdict.sealed:
        verdict.unproven += sealed_notes(store, table, range(head - verdict.sealed + 1, head + 1))
    now = store.head(table)
    if any(item.sequence > now for item in outbox):
        verdict.fault = Fault(table, now + 1, "it is missing, though the outbox holds a transfer from later")
    try:
        if past:
            past.check_owed(outbox)
    except Wrong as wrong:
        verdict.fault = Fault(table, wrong.sequence or 0, wrong.problem)
