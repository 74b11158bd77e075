"""PostgreSQL behind a real PgBouncer."""

import os
import shutil
import socket
import subprocess
from contextlib import asynccontextmanager, suppress

import psycopg
import pytest

from cutcard.errors import CutcardError
from tests.postgres import PASSWORD
from tests.rig import free_port, rig, until


@asynccontextmanager
async def pooled(directory, postgres, url, settings):
    """Gives the database's URL through the pooler."""
    program = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("install pgbouncer to run this test")
    port, config = free_port(), directory / "pgbouncer.ini"
    config.write_text(
        f"[databases]\n* = host=127.0.0.1 port={postgres.port} user=cutcard password={PASSWORD}\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n"
        # It refuses to run as root.
        f"{'user = nobody' if os.geteuid() == 0 else ''}\n{settings}\n"
    )

    def listening():
        with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
            return True

    with subprocess.Popen([program, "--quiet", config]) as process:
        try:
            await until(listening, "pgbouncer to listen")
            yield url.replace(f":{postgres.port}/", f":{port}/")
        finally:
            process.kill()


@pytest.mark.parametrize("warm", [1, 2])
@pytest.mark.parametrize(
    "settings",
    ["pool_mode = transaction", "pool_mode = transaction\nserver_round_robin = 1", "pool_mode = statement"],
    ids=["transaction", "round-robin", "statement"],
)
async def test_a_pooler_that_shares_sessions_is_refused_at_start_and_left_as_it_was(
    tmp_path, postgres, database, settings, warm
):
    async with pooled(tmp_path, postgres, database, f"{settings}\nmin_pool_size = {warm}") as url:
        with psycopg.connect(url, autocommit=True) as neighbour:
            servers = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"
            await until(lambda: neighbour.execute(servers, prepare=False).fetchone()[0] >= warm)
            with pytest.raises(CutcardError, match="pool_mode = session"):
                async with rig(tmp_path, data=url, signing_key="signing.key"):
                    pass
            assert "cutcard" not in neighbour.execute("SHOW search_path").fetchone()[0]


async def test_a_round_is_played_through_a_pooler_in_session_mode(tmp_path, postgres, database):
    async with (
        pooled(tmp_path, postgres, database, "pool_mode = session") as url,
        rig(tmp_path, data=url, signing_key="signing.key") as r,
    ):
        await r.open_table()
        assert (await r.play_round(r.reader)).seats[0].net == 1000
