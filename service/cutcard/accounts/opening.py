"""Opens the accounts that are kept beside a store."""

from pathlib import Path

from cutcard.accounts.sql import SqlAccounts
from cutcard.accounts.store import Accounts
from cutcard.journal.opening import is_postgres, require_psycopg
from cutcard.journal.sqlite.store import open_accounts_file


def open_accounts(location: str) -> Accounts:
    """They are made if they are missing."""
    if not is_postgres(location):
        return SqlAccounts(open_accounts_file(Path(location)))
    require_psycopg()
    from cutcard.journal.postgres.store import open_accounts_tables

    return SqlAccounts(open_accounts_tables(location))
