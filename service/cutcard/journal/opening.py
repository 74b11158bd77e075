"""Opens the store, or the accounts, at a location."""

import importlib
from pathlib import Path

from cutcard.journal.accounts import Accounts
from cutcard.journal.location import describe, is_postgres
from cutcard.journal.sql_accounts import SqlAccounts
from cutcard.journal.sqlite import SqliteStore, open_accounts_file
from cutcard.journal.store import Store, StoreError

__all__ = ["describe", "is_postgres", "open_accounts", "open_store", "require_psycopg"]


def open_store(location: str, *, write: bool = False, simulated: bool | None = None) -> Store:
    """With `write`, a missing store is made and a directory is locked. Without it, nothing is ever written.

    A store is marked simulated or live for good when it is made, and a `simulated` that differs is refused.
    """
    if not is_postgres(location):
        return SqliteStore(Path(location), write=write, simulated=simulated)
    require_psycopg()
    from cutcard.journal.postgres import PostgresStore

    return PostgresStore(location, write=write, simulated=simulated)


def open_accounts(location: str) -> Accounts:
    """They are made if they are missing."""
    if not is_postgres(location):
        return SqlAccounts(open_accounts_file(Path(location)))
    require_psycopg()
    from cutcard.journal.postgres import open_accounts_tables

    return SqlAccounts(open_accounts_tables(location))


def require_psycopg() -> None:
    try:
        importlib.import_module("psycopg")
    except ImportError:
        raise StoreError(
            "a journal in PostgreSQL needs psycopg: install cutcard with its extra, as cutcard[postgres]"
        ) from None
