"""Rebuilds a table from its last snapshot and the inputs since. It blocks, and does not grow with history."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from cutcard import v1 as pb
from cutcard.clock import now_ms
from cutcard.journal.integrity.outside import check_table
from cutcard.journal.integrity.rows import open_checked
from cutcard.journal.integrity.tail import Tail
from cutcard.journal.integrity.tree import proven_tree
from cutcard.journal.keys import Signer
from cutcard.journal.log import Log
from cutcard.journal.store import Damaged, OutboxItem, Row, Store
from cutcard.journal.tlog.merkle import Frontier
from cutcard.runtime.runner import retries
from cutcard.runtime.runner.retries import Request, Requests
from cutcard.table import Table, replay

_PAGE = 250
# A table that only hears from its reader has few commands to find: the search for them must end somewhere.
_RECORDS_SEARCHED_FOR_AN_ID = 10


@dataclass(slots=True)
class Recovered:
    table: Table
    log: Log
    requests: Requests
    outbox: list[OutboxItem]
    # Where replay first gave another outcome than the one recorded; "" if nowhere.
    mismatch: str
    # The bytes of the last card read, which a reader that missed its acknowledgement sends again.
    last_raw: bytes


@dataclass(frozen=True, slots=True)
class Rebuilt:
    """The part of a recovery that follows from the records alone, and so needs no lease. Use it only once."""

    # Of the last record, if any. Records are salted, so no other has the same.
    leaf: bytes
    last_time_ms: int
    tree: Frontier
    table: Table
    mismatch: str
    requests: Requests
    last_raw: bytes


def recover(
    store: Store,
    table_id: str,
    signer: Signer,
    epoch: int,
    checkpoints: Path | None = None,
    early: Rebuilt | None = None,
) -> Recovered:
    """Raises Damaged if anything that it reads is not as it was written.

    `early` may be from before the table's lease was taken. It is used if the log still ends where it did.
    """
    if early and [early.leaf] == [row.leaf for row in store.last_rows(table_id, 1)]:
        tail = Tail(store, table_id, early.tree.size, page_rows=0)
    else:
        tail, early = Tail(store, table_id, store.head(table_id)), None
    if checkpoints:
        check_table(tail, checkpoints)
    past = early or _rebuilt(tail)
    log = Log.after(store, table_id, signer, epoch, past.tree, past.last_time_ms)
    return Recovered(past.table, log, past.requests, store.outbox(table_id), past.mismatch, past.last_raw)


def rebuild(store: Store, table_id: str) -> Rebuilt:
    return _rebuilt(Tail(store, table_id, store.head(table_id)))


def _rebuilt(tail: Tail) -> Rebuilt:
    tree = proven_tree(tail)
    table, mismatch = _replayed(tail)
    requests, last_raw = _recent(tail, table.most_players)
    leaf = tail.page[0].leaf if tail.page else b""
    return Rebuilt(leaf, tail.last_time_ms(), tree, table, mismatch, requests, last_raw)


def replay_tail(store: Store, table_id: str, head: int) -> tuple[Table, str]:
    """Raises NewerEngine for a tail that a later version wrote."""
    return _replayed(Tail(store, table_id, head))


def _replayed(tail: Tail) -> tuple[Table, str]:
    base = tail.last_snapshot()
    records = (record for _, record in tail.records(base or 1))
    table = Table.restore(tail.table, next(records).snapshot) if base else Table(tail.table)
    mismatch = ""
    for record in records:
        if (differs := replay(table, record)) and not mismatch:
            mismatch = f"record {record.input.sequence}: {differs}"
    return table, mismatch


def _recent(tail: Tail, most_players: int) -> tuple[Requests, bytes]:
    found: list[Request] = []
    openings: list[int] = []
    last_raw, today_ms = b"", now_ms()
    searched = _RECORDS_SEARCHED_FOR_AN_ID * retries.kept_in_rounds(most_players)
    for record in _backwards(tail, searched):
        past = record.input
        in_rounds = len(openings) < retries.KEEP_ROUNDS
        if commands := _commands_in(past):
            if not (in_rounds or retries.worth_keeping(len(found), today_ms - past.time_ms)):
                break
            found += map(Request.of, reversed(commands))
        elif not last_raw and past.read.kind in (pb.READ_KIND_CARD, pb.READ_KIND_MISREAD):
            last_raw = past.read.raw
        # A slice is quicker to walk than protobuf's own container.
        if in_rounds and any(event.HasField("round_opened") for event in record.events[:]):
            openings.append(past.sequence)
    requests = Requests()
    for sequence in reversed(openings):
        requests.round_opened(sequence)
    for request in reversed(found):
        requests.remember(request, most_players)
    return requests, last_raw


def _commands_in(given: pb.Input) -> list[pb.Input]:
    match given.WhichOneof("kind"):
        case "command":
            return [given]
        case "batch":
            return [each for each in given.batch.inputs if each.HasField("command")]
    return []


def _backwards(tail: Tail, at_most: int) -> Iterator[pb.Record]:
    for rows, open_row in ((tail.page, tail.open), (_before_page(tail, at_most), open_checked)):
        for row in rows:
            try:
                yield open_row(row)
            except Damaged:
                # Only its request id is lost, and a restore has accepted greater losses than that.
                if not _is_from_before_a_restore(tail.store, row):
                    raise


def _before_page(tail: Tail, at_most: int) -> Iterator[Row]:
    # A start does not depend on the archive, unless that has requests which may yet be retried.
    block = tail.store.archive.last_block(tail.table) if tail.before_page else None
    archived = block.last if block and now_ms() - block.latest_ms > retries.KEEP_MS else 0
    for last in range(tail.before_page, max(archived, tail.head - at_most), -_PAGE):
        yield from reversed(list(tail.store.stored_rows(tail.table, max(archived, last - _PAGE) + 1, last)))


def _is_from_before_a_restore(store: Store, row: Row) -> bool:
    # A table's first record in each lineage is signed.
    signed = store.last_checkpoint(row.table, row.sequence)
    return signed is not None and f"/{store.info.lineage}/" not in signed.checkpoint.partition("\n")[0]
