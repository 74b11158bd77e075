"""Opens the store at a location."""

import importlib
from pathlib import Path

from cutcard.journal.location import describe, is_postgres
from cutcard.journal.sealing_key import SealingKeys
from cutcard.journal.sqlite.store import SqliteStore
from cutcard.journal.store import Store, StoreError

__all__ = ["describe", "is_postgres", "open_store", "require_psycopg"]


def open_store(
    location: str, *, write: bool = False, simulated: bool | None = None, sealing_key: Path | None = None
) -> Store:
    """With `write`, a missing store is made and a directory is locked. Without it, nothing is ever written.

    A store is marked simulated or live for good when it is made, and a `simulated` that differs is refused.
    """
    sealing = SealingKeys(sealing_key) if sealing_key else None
    if not is_postgres(location):
        return SqliteStore(Path(location), write=write, simulated=simulated, sealing=sealing)
    require_psycopg()
    from cutcard.journal.postgres.store import PostgresStore

    return PostgresStore(location, write=write, simulated=simulated, sealing=sealing)


def require_psycopg() -> None:
    try:
        importlib.import_module("psycopg")
    except ImportError:
        raise StoreError(
            "a journal in PostgreSQL needs psycopg: install cutcard with its extra, as cutcard[postgres]"
        ) from None
