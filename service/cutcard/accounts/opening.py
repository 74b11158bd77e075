"""Opens the accounts that are kept beside a journal."""

from pathlib import Path

from cutcard.accounts.sql import SqlAccounts
from cutcard.accounts.sqlite import open_file
from cutcard.accounts.store import Accounts
from cutcard.journal.opening import is_postgres, require_psycopg


def open_accounts(location: str, *, write: bool = True) -> Accounts:
    """With `write`, they are made if they are missing, and migrated if they are old."""
    if not is_postgres(location):
        return SqlAccounts(open_file(Path(location), write=write))
    require_psycopg()
    from cutcard.accounts.postgres import open_tables

    return SqlAccounts(open_tables(location, write=write))
