"""Finds the records that say what software ran. Each snapshot points to the last, so none needs an index."""

from collections.abc import Iterator
from dataclasses import dataclass

from cutcard import v1 as pb
from cutcard.journal.integrity.rows import damaged, parse
from cutcard.journal.integrity.tree import Signatures
from cutcard.journal.store import Row, Store
from cutcard.journal.tlog.proofs import frontier_at


@dataclass(frozen=True, slots=True)
class Run:
    """A start, or a reload of the config."""

    row: Row
    software: pb.Software
    reloaded: bool

    def as_message(self) -> pb.SoftwareRun:
        software = self.software
        return pb.SoftwareRun(
            sequence=self.row.sequence,
            time_ms=self.row.time_ms,
            node=software.node,
            version=software.version,
            code=software.code,
            config=software.config,
            reloaded=self.reloaded,
        )


def runs(store: Store, table: str, at_most: int | None = None) -> Iterator[Run]:
    """Newest first, back to a start that journaled no software. Raises Damaged at one that is not signed."""
    sequence = store.head(table) if at_most is None else at_most
    while sequence:
        record = parse(row := store.row(table, sequence))
        sequence -= 1
        if (kind := record.input.WhichOneof("kind")) in ("start", "reloaded"):
            software = record.input.start.software if kind == "start" else record.input.reloaded
            if not software.code:
                return
            _require_signed(store, row)
            yield Run(row, software, reloaded=kind == "reloaded")
        elif record.HasField("snapshot"):
            sequence = min(record.snapshot.software_sequence, sequence)


def _require_signed(store: Store, row: Row) -> None:
    tree = frontier_at(store, row.table, row.sequence - 1)
    tree.append(row.leaf)
    if tree.root() != Signatures(store).stored_with(row).root:
        raise damaged(row.table, row.sequence, "or one before it is not what was signed")
