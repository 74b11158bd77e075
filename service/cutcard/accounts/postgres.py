"""The accounts in PostgreSQL, in the journal's schema."""

from contextlib import closing

from cutcard.accounts.schema import ACCOUNTS
from cutcard.accounts.sqlite import no_accounts
from cutcard.journal.postgres.connections import Connections
from cutcard.journal.postgres.migrating import as_latest, find_stage, migrate
from cutcard.journal.postgres.store import COMMIT_TIMEOUT_S, SETUP_TIMEOUT_S
from cutcard.journal.sql.database import Database


def open_tables(url: str, *, write: bool) -> Database:
    with closing(Connections(url, write=write, size=1, timeout_s=SETUP_TIMEOUT_S)) as setup:
        setup.reach()
        if write:
            migrate(setup, ACCOUNTS, setup.name)
        elif find_stage(setup, ACCOUNTS, setup.name) is None:
            return no_accounts()
    pool = Connections(url, write=write, size=2, timeout_s=COMMIT_TIMEOUT_S)
    return pool if write else as_latest(pool, ACCOUNTS, pool.name)
