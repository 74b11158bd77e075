"""The journal in PostgreSQL, shared by several nodes."""

import json
from binascii import b2a_base64
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import astuple

from cutcard.journal.index import Kind, changes_in, escape, lookup_key
from cutcard.journal.postgres.connections import Connections
from cutcard.journal.postgres.leases import PostgresLeases
from cutcard.journal.postgres.migrating import as_latest, find_stage, migrate
from cutcard.journal.sealing_key import SealingKeys
from cutcard.journal.sql import archived, schema
from cutcard.journal.sql.queries import Queries
from cutcard.journal.sql.store_log import SqlStoreLog
from cutcard.journal.store import (
    Batch,
    Block,
    KeyEntry,
    Leases,
    NoJournal,
    StoreAway,
    StoredBookmark,
    StoreError,
    StoreFailed,
    StoreInfo,
    StoreLog,
    join_batches,
)

COMMIT_TIMEOUT_S = 5
BEAT_TIMEOUT_S = 2
READ_TIMEOUT_S = 10
SETUP_TIMEOUT_S = 30
VACUUM_TIMEOUT_S = 24 * 3600
MAX_READERS = 6

_Fields = dict[str, object]


class PostgresStore(Queries):
    def __init__(
        self, url: str, *, write: bool, simulated: bool | None, sealing: SealingKeys | None = None
    ) -> None:
        self.info = identify(url, create=write, simulated=simulated)
        self._url = url
        self._pools = ExitStack()

        def pool(size: int, timeout_s: float) -> Connections:
            made = Connections(url, write=write, size=size, timeout_s=timeout_s)
            self._pools.callback(made.close)
            return made

        reader = pool(MAX_READERS, READ_TIMEOUT_S)
        super().__init__(as_latest(reader, schema.JOURNAL, reader.name), reader.name, sealing)
        self._writer = pool(1, COMMIT_TIMEOUT_S) if write else None
        self.leases: Leases | None = None
        # Not the tables' connection, so that no commit waits for these writes.
        aside = pool(2, COMMIT_TIMEOUT_S)
        self.log: StoreLog = SqlStoreLog(self._run, aside.run)
        if write:
            self.leases = PostgresLeases(pool(1, BEAT_TIMEOUT_S), aside)

    def commit(self, batches: Sequence[Batch], delivered: Sequence[str] = ()) -> set[str]:
        writer = self._writable()
        joined, fenced = join_batches(batches)
        parts = [json.dumps(part, separators=(",", ":")) for part in _encode(joined, delivered)]
        try:
            [(verdicts,)] = writer.run("SELECT append(?, ?, ?)", parts)
        except StoreAway:
            raise
        except StoreError as error:
            raise StoreFailed(str(error)) from None
        return fenced | {
            batch.table for batch, verdict in zip(joined, verdicts, strict=True) if verdict == "f"
        }

    def damage(self, *, whole_file: bool = True) -> str:
        # Only the server can read its files: see `pg_amcheck`.
        return ""

    def add_key(self, position: int, entry: KeyEntry) -> None:
        self._writable().run(schema.ADD_KEY, (position, entry.key, entry.handover))

    def add_sealing_fingerprint(self, position: int, fingerprint: str) -> None:
        self._writable().run(schema.ADD_FINGERPRINT, (position, fingerprint))

    def add_bookmark(self, bookmark: StoredBookmark) -> None:
        self._writable().run(schema.ADD_BOOKMARK, astuple(bookmark))

    def move_to_archive(self, place: str, blocks: Sequence[Block]) -> None:
        self._writable().run(*archived.adding(place))
        for block in blocks:
            # Statements that are sent together are one transaction.
            statements, values = zip(*archived.moving(block), strict=True)
            self._writable().run("; ".join(statements), [value for each in values for value in each])

    def shrink(self, *, alone: bool) -> None:
        # FULL locks the table while it writes it anew. Otherwise the space is kept for new rows.
        full = alone and not self._writable().run("SELECT 1 FROM members WHERE expires > now()")
        with closing(Connections(self._url, write=True, size=1, timeout_s=VACUUM_TIMEOUT_S)) as patient:
            patient.run("VACUUM (FULL) records" if full else "VACUUM (TRUNCATE false) records")

    def spare_bytes(self) -> int:
        return 0

    def close(self) -> None:
        self._pools.close()

    def _writable(self) -> Connections:
        if self._writer is None:
            raise StoreError(f"{self._name} is not open for writing")
        return self._writer


def identify(url: str, *, create: bool, simulated: bool | None) -> StoreInfo:
    pool = Connections(url, write=create, size=1, timeout_s=SETUP_TIMEOUT_S)
    try:
        pool.reach()
        if create:
            migrate(pool, schema.JOURNAL, pool.name)
            pool.run(f"{schema.WRITE_IDENTITY} ON CONFLICT DO NOTHING", schema.new_identity(bool(simulated)))
        found = pool.run(schema.READ_IDENTITY) if find_stage(pool, schema.JOURNAL, pool.name) else []
    finally:
        pool.close()
    if not found:
        raise NoJournal(f"there is no journal in {pool.name}")
    store_id, lineage, is_simulated, _ = found[0]
    info = StoreInfo(store_id, lineage, bool(is_simulated), shared=True)
    schema.check_mark(info, simulated, pool.name)
    return info


def _encode(batches: list[Batch], delivered: Sequence[str]) -> tuple[list[_Fields], ...]:
    """The arguments of the `append` function."""
    heads: list[_Fields] = []
    records: list[_Fields] = []
    changes: list[_Fields] = []
    for number, batch in enumerate(batches, 1):
        owner = {"batch": number, "tbl": escape(batch.table)}
        first, last = batch.rows[0], batch.rows[-1]
        ends = {"first": first.sequence, "last": last.sequence, "leaf": _base64(last.leaf)}
        heads.append({**owner, **ends, "epoch": batch.epoch})
        for row in batch.rows:
            place = {**owner, "sequence": row.sequence, "time_ms": row.time_ms}
            records.append(
                {
                    **place,
                    "record": _base64(row.ciphertext or row.record),
                    "leaf": _base64(row.leaf),
                    "peak": _base64(row.peak),
                    "has_snapshot": int(row.has_snapshot),
                    "checkpoint": row.checkpoint,
                }
            )
            for change in changes_in(row.record) if row.changes is None else row.changes:
                changes.append({**place, **change._asdict(), "data": _base64(change.data)})
    changes += ({"kind": Kind.DROP, "name": lookup_key(transfer)} for transfer in delivered)
    return heads, records, changes


def _base64(data: bytes) -> str:
    return b2a_base64(data, newline=False).decode()
