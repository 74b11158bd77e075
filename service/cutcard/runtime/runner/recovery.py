"""Rebuilds a table from its last snapshot and the inputs since. It blocks, and does not grow with history."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from cutcard import v1 as pb
from cutcard.clock import now_ms
from cutcard.journal.integrity.outside import check_table
from cutcard.journal.integrity.rows import open_checked
from cutcard.journal.keys import Signer
from cutcard.journal.log import Log
from cutcard.journal.records import inputs_of
from cutcard.journal.store import Damaged, OutboxItem, Row, Store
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


def recover(
    store: Store, table_id: str, signer: Signer, epoch: int, checkpoints: Path | None = None
) -> Recovered:
    """Raises Damaged if anything that it reads is not as it was written."""
    log = Log.open(store, table_id, signer, epoch)
    if checkpoints:
        check_table(store, table_id, checkpoints)
    table, mismatch = replay_tail(store, table_id, log.size)
    requests, last_raw = _recent(store, table_id, log.size, table.most_players)
    return Recovered(table, log, requests, store.outbox(table_id), mismatch, last_raw)


def replay_tail(store: Store, table_id: str, head: int) -> tuple[Table, str]:
    """Raises NewerEngine for a tail that a later version wrote."""
    base = store.last_snapshot(table_id, head)
    table = Table.restore(table_id, pb.Record.FromString(base.record).snapshot) if base else Table(table_id)
    mismatch = ""
    for row in store.rows(table_id, base.sequence + 1 if base else 1, head):
        if (differs := replay(table, pb.Record.FromString(row.record))) and not mismatch:
            mismatch = f"record {row.sequence}: {differs}"
    return table, mismatch


def _recent(store: Store, table_id: str, head: int, most_players: int) -> tuple[Requests, bytes]:
    found: list[Request] = []
    openings: list[int] = []
    last_raw, today_ms = b"", now_ms()
    searched = _RECORDS_SEARCHED_FOR_AN_ID * retries.kept_in_rounds(most_players)
    for record in _backwards(store, table_id, head, searched):
        past = record.input
        if commands := [Request.of(given) for given, _ in inputs_of(record) if given.HasField("command")]:
            in_rounds = len(openings) < retries.KEEP_ROUNDS
            if not (in_rounds or retries.worth_keeping(len(found), today_ms - past.time_ms)):
                break
            found += reversed(commands)
        elif not last_raw and past.read.kind in (pb.READ_KIND_CARD, pb.READ_KIND_MISREAD):
            last_raw = past.read.raw
        if any(event.HasField("round_opened") for event in record.events):
            openings.append(past.sequence)
    requests = Requests()
    for sequence in reversed(openings):
        requests.round_opened(sequence)
    for request in reversed(found):
        requests.remember(request, most_players)
    return requests, last_raw


def _backwards(store: Store, table_id: str, head: int, at_most: int) -> Iterator[pb.Record]:
    # A start does not depend on the archive, unless that has requests which may yet be retried.
    block = store.archive.last_block(table_id)
    archived = block.last if block and now_ms() - block.latest_ms > retries.KEEP_MS else 0
    for last in range(head, max(archived, head - at_most), -_PAGE):
        for row in reversed(list(store.stored_rows(table_id, max(archived, last - _PAGE) + 1, last))):
            try:
                yield open_checked(row)
            except Damaged:
                # Only its request id is lost, and a restore has accepted greater losses than that.
                if not _is_from_before_a_restore(store, row):
                    raise


def _is_from_before_a_restore(store: Store, row: Row) -> bool:
    # A table's first record in each lineage is signed.
    signed = store.last_checkpoint(row.table, row.sequence)
    return signed is not None and f"/{store.info.lineage}/" not in signed.checkpoint.partition("\n")[0]
