"""Backs a journal up, restores it, or moves it, between any two kinds of store."""

import dataclasses
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cutcard.accounts.schema import ACCOUNTS
from cutcard.backup.ends import Sink, Source
from cutcard.backup.mending import Copy
from cutcard.backup.salvage import Salvage
from cutcard.backup.sqlite import DirectorySink, DirectorySource, read_directory, write_directory
from cutcard.journal.index import unescape
from cutcard.journal.integrity.outside import CHECKPOINT_FILE
from cutcard.journal.opening import describe, is_postgres, open_store, require_psycopg
from cutcard.journal.sql import schema
from cutcard.journal.sql.schema import JOURNAL
from cutcard.journal.sqlite.directory import KEY_FILE
from cutcard.journal.store import BLOCK_RECORDS, Sealed, StoreError, StoreInfo

# Told how much is done, and how much there is to do.
Progress = Callable[[int, int], None]
_Rows = Iterator[tuple[Any, ...]]
_ROWS_PER_REPORT = 1000


@dataclass(frozen=True, slots=True)
class Summary:
    # Of the new store.
    info: StoreInfo
    tables: int
    records: int
    # What the operator must know, a sentence or two each.
    notes: tuple[str, ...]


def backup(source: str, out: str, progress: Progress | None = None) -> Summary:
    """Copies a journal, running or not, as of one moment, to a directory that can be read but not served."""
    if is_postgres(out):
        raise StoreError("a backup is a directory: to put a journal into PostgreSQL, use `copy` or `restore`")
    with _reading(source, alone=False) as old:
        note = "Tokens and players' details are in the backup. Erasing a player later does not reach it."
        return _carry(old, source, out, old.info, progress, note, is_backup=True)


def restore(source: str, destination: str, progress: Progress | None = None) -> Summary:
    """Makes a store from a backup. A new lineage keeps its round ids and origins apart from those lost."""
    with _reading(source, alone=False) as old:
        info = dataclasses.replace(old.info, lineage=schema.new_lineage())
        return _carry(
            old,
            source,
            destination,
            info,
            progress,
            "Tokens and players' details are as in the backup: revoke or erase again any that went since.",
            "Rounds played after the backup are not here, though the wallet may have paid them: reconcile.",
        )


def salvage(
    source: str,
    destination: str,
    progress: Progress | None = None,
    *,
    sealing_key: Path | None = None,
    sealing_key_lost: bool = False,
    backup: str | None = None,
) -> Summary:
    """Restores a stopped journal from itself, leaving behind what a table cannot go on from."""
    with (
        _reading(source, alone=True) as old,
        closing(open_store(source, sealing_key=sealing_key)) as store,
        _spare(backup, store.info, sealing_key) if backup else nullcontext() as spare,
    ):
        if not (sealing_key or sealing_key_lost) and store.unpublished_spans():
            raise Sealed(
                f"{describe(source)} has sealed records: give --sealing-key."
                " If that is gone for good, --sealing-key-lost leaves them all behind"
            )
        try:
            checkpoints = None if is_postgres(source) else Path(source, CHECKPOINT_FILE)
            sound = Salvage(old, store, checkpoints, spare)
            notes = list(sound.notes())
        except sqlite3.Error as error:
            raise StoreError(f"cannot salvage {describe(source)}: {error}. Restore a backup") from None
        return _carry(
            sound,
            source,
            destination,
            dataclasses.replace(old.info, lineage=schema.new_lineage()),
            progress,
            *notes,
            "If any rounds were lost, the wallet may still have paid them: reconcile.",
            f"Keep {describe(source)} as evidence, and never serve it again.",
            f"Give `audit verify` --accept-loss {old.info.lineage} when you give it the old checkpoints.",
        )


def copy(source: str, destination: str, progress: Progress | None = None) -> Summary:
    """Moves a stopped journal to another store, where the same logs carry on."""
    with _reading(source, alone=True) as old:
        if old.is_backup:
            raise StoreError(
                f"{describe(source)} is a backup: put it into service with `cutcard audit restore`"
            )
        return _carry(
            old,
            source,
            destination,
            old.info,
            progress,
            "The outbox, tokens and players' details were copied.",
            f"Never serve {describe(source)} again: it would use the same round ids as the copy.",
        )


def _carry(
    old: Source,
    source: str,
    destination: str,
    info: StoreInfo,
    progress: Progress | None,
    *notes: str,
    is_backup: bool = False,
) -> Summary:
    report = progress or (lambda done, total: None)
    identity = (info.id, info.lineage, int(info.simulated), int(is_backup))
    try:
        tables, records = old.count()
        notes += tuple(_archive_note(old))
        with _writing(destination, identity) as new:
            if isinstance(old, DirectorySource) and isinstance(new, DirectorySink):
                new.load_pages(old, lambda share: report(int(share * records), records))
            else:
                _load_rows(old, new, lambda rows: _counted(rows, records, report))
            key_note = _carry_key(source, new)
    except (sqlite3.Error, OSError) as error:
        raise StoreError(f"cannot copy {describe(source)} to {describe(destination)}: {error}") from None
    report(records, records)
    return Summary(
        dataclasses.replace(info, shared=is_postgres(destination)), tables, records, (key_note, *notes)
    )


def _archive_note(old: Source) -> Iterator[str]:
    relations = JOURNAL.relations()
    places = [unescape(str(place)) for place, _ in old.rows(JOURNAL, relations["places"])]
    if blocks := sum(1 for _ in old.rows(JOURNAL, relations["blocks"])):
        yield (
            f"{blocks * BLOCK_RECORDS:,} records are in the archive at {' or '.join(places)}, and were not"
            " copied. They are read from there: keep that safe too."
        )


def _load_rows(old: Source, new: Sink, counted: Callable[[_Rows], _Rows]) -> None:
    for part in (JOURNAL, ACCOUNTS):
        for name, relation in part.relations().items():
            if name != schema.IDENTITY.name:
                rows = old.rows(part, relation)
                new.load(part, relation, counted(rows) if name == schema.RECORDS.name else rows)


def _counted(rows: _Rows, total: int, report: Progress) -> _Rows:
    for done, row in enumerate(rows):
        if done % _ROWS_PER_REPORT == 0:
            report(done, total)
        yield row


def _carry_key(source: str, new: Sink) -> str:
    if is_postgres(source) or not (key := Path(source) / KEY_FILE).exists():
        return (
            "The signing key is kept elsewhere, and was not copied. Keep it safe: `signing_key` must name it."
        )
    if not isinstance(new, DirectorySink):
        return (
            f"The signing key stays in {describe(str(key))}: give every node a copy, named by `signing_key`."
        )
    new.load_key(key.read_bytes())
    return "The private signing key was copied too: keep the directory as private as the journal."


@contextmanager
def _spare(backup: str, of: StoreInfo, sealing_key: Path | None) -> Iterator[Copy]:
    with (
        _reading(backup, alone=False) as source,
        closing(open_store(backup, sealing_key=sealing_key)) as store,
    ):
        if store.info.id != of.id:
            raise StoreError(f"{describe(backup)} is a backup of another store")
        yield Copy(source, store)


def _reading(location: str, *, alone: bool) -> AbstractContextManager[Source]:
    if not is_postgres(location):
        return read_directory(Path(location), alone=alone)
    require_psycopg()
    from cutcard.backup.postgres import read_database

    return read_database(location, alone=alone)


def _writing(location: str, identity: schema.Identity) -> AbstractContextManager[Sink]:
    if not is_postgres(location):
        return write_directory(Path(location), identity)
    require_psycopg()
    from cutcard.backup.postgres import write_database

    return write_database(location, identity)
