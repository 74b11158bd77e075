"""The stores of release fcc1a28, under a cutcard that has added tables and columns."""

import itertools
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

from cutcard.accounts.opening import open_accounts
from cutcard.accounts.store import Player
from cutcard.backup.copies import backup, copy, restore
from cutcard.journal.opening import is_postgres, open_store
from cutcard.journal.postgres import migrating
from cutcard.journal.sql.migrations import FORMAT
from cutcard.journal.sql.schema import JOURNAL
from cutcard.journal.sqlite.directory import DirectoryLock
from cutcard.journal.store import RoundQuery, StoreAway, StoreError
from tests.journal.desk import tamper, wait_until
from tests.journal.sql import steps
from tests.releases.frozen import Site

ROOT = Path(__file__).parents[3]


@pytest.fixture(autouse=True)
def later_steps(monkeypatch):
    steps.add(monkeypatch.setattr)


@pytest.fixture
def old_directory(tmp_path):
    return str(Site("sqlite", tmp_path).path / "data")


@pytest.fixture
def old_database(tmp_path, database):
    return Site("postgres", tmp_path, database).data


@pytest.fixture(params=["old_directory", "old_database"])
def old(request):
    return request.getfixturevalue(request.param)


def connect(database):
    return psycopg.connect(database, options="-c search_path=cutcard")


def ask(location, sql, file="journal.db"):
    with closing(connect(location) if is_postgres(location) else sqlite3.connect(f"{location}/{file}")) as db:
        return db.execute(sql).fetchall()


def format_of(location, file="journal.db"):
    sql = "SELECT version FROM format" if is_postgres(location) else "PRAGMA user_version"
    return ask(location, sql, file)[0][0]


def contents(location):
    with closing(open_store(location)) as store, closing(open_accounts(location, write=False)) as accounts:
        assert store.damage() == ""
        tables = {table: (list(store.rows(table)), store.outbox(table)) for table in store.tables()}
        assert all(rows for rows, _ in tables.values()) and accounts.tokens()
        index = store.rounds(RoundQuery(), 100), sorted(store.index_entries())
        return tables, index, store.keys(), accounts.tokens(), accounts.player("studio:ann")


def upgrade(location):
    with closing(open_store(location, write=True)):
        open_accounts(location).close()


def files(directory):
    return {path.name: path.read_bytes() for path in Path(directory).iterdir()}


def test_a_store_migrates_in_place_and_keeps_everything(old):
    before = contents(old)
    assert format_of(old) == 1
    upgrade(old)
    upgrade(old)
    assert (format_of(old), format_of(old, "accounts.db"), contents(old)) == (FORMAT, FORMAT, before)
    assert ask(old, "SELECT DISTINCT test_sum, test_mark FROM records, store") == [(b"", None)]
    assert ask(old, "SELECT id, title FROM test_notes") == []
    with closing(open_accounts(old)) as accounts:
        accounts.put_player(player := Player("studio:eve", "Eve", "eve", "t"))
        assert accounts.player("studio:eve") == player


def test_a_store_of_format_2_takes_the_steps_that_it_lacks(old, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(JOURNAL, "steps", JOURNAL.steps[:-1])
        upgrade(old)
        before = contents(old)
    assert contents(old) == before
    upgrade(old)
    assert ask(old, "SELECT title FROM test_notes") == []
    monkeypatch.setattr(JOURNAL, "steps", JOURNAL.steps[:-1])
    for write in (False, True):
        with pytest.raises(StoreError, match=r"the step 'test titles'.*upgrade cutcard"):
            open_store(old, write=write)


def test_a_reader_sees_what_was_added_as_empty_until_a_writer_fills_it(old):
    sql = "SELECT max(test_count), (SELECT count(title) FROM test_notes) FROM outbox"
    with closing(open_store(old)) as store:
        assert store._run(sql) == [(0, 0)]
        upgrade(old)
        tamper(old, "UPDATE outbox SET test_count = 7; INSERT INTO test_notes VALUES ('a', 'b', 'c')")
        assert store._run(sql) == [(7, 1)]


def test_reading_an_old_directory_changes_no_byte_and_its_backup_stays_old(old_directory, tmp_path):
    before = files(old_directory)
    backup(old_directory, out := str(tmp_path / "backup"))
    assert contents(out) == contents(old_directory)
    assert files(old_directory) == before
    assert (format_of(out), format_of(out, "accounts.db")) == (1, 1)


def test_an_old_directory_is_read_and_backed_up_where_nothing_can_be_written():
    code = (
        "import os, pwd, sys; from tests.journal.sql import steps; steps.add();"
        "from cutcard.backup.copies import backup; from cutcard.journal.opening import open_store;"
        # Root may write anywhere.
        "os.geteuid() or os.setuid(pwd.getpwnam('nobody').pw_uid);"
        "store = open_store(sys.argv[1]); assert not os.access(sys.argv[1], os.W_OK);"
        "assert sum(len(list(store.rows(t))) for t in store.tables()) == backup(*sys.argv[1:]).records > 0"
    )
    # Not under pytest's directory, which only its owner may enter.
    with tempfile.TemporaryDirectory() as home:
        site = Site("sqlite", Path(home)).path
        Path(home).chmod(0o777)
        for path in (*site.rglob("*"), site):
            path.chmod(0o555)
        subprocess.run([sys.executable, "-c", code, site / "data", f"{home}/backup"], cwd=ROOT, check=True)


def test_an_old_directory_is_copied_into_a_database(old_directory, database):
    copy(old_directory, database)
    assert (contents(database), format_of(old_directory)) == (contents(old_directory), 1)


def test_an_old_database_is_restored_into_a_directory(old_database, tmp_path):
    restore(old_database, out := str(tmp_path / "new"))
    assert (contents(out), format_of(old_database)) == (contents(old_database), 1)


def test_a_copy_carries_what_was_added(old_directory, database):
    upgrade(old_directory)
    tamper(old_directory, "UPDATE outbox SET test_count = 7; INSERT INTO test_notes VALUES ('a', x'01', 'c')")
    copy(old_directory, database)
    assert ask(database, "SELECT test_count, body, title FROM outbox, test_notes") == [(7, b"\x01", "c")]


def test_a_database_that_is_refused_as_a_destination_is_not_migrated(old_directory, old_database):
    with pytest.raises(StoreError, match="already holds a journal"):
        copy(old_directory, old_database)
    assert format_of(old_database) == 1


def test_accounts_are_not_migrated_under_an_older_service(old_directory):
    lock = DirectoryLock(Path(old_directory))
    with pytest.raises(StoreError, match=r"older format.*in use by process"):
        open_accounts(old_directory)
    lock.release()
    assert format_of(old_directory, "accounts.db") == 1


# For each line of its input, it forks a process that migrates, and is killed before that many statements.
KILLER = """
import itertools, os, signal, sqlite3, sys
from cutcard.accounts.opening import open_accounts
from cutcard.journal.opening import open_store
from tests.journal.sql import steps
steps.add()
real = sqlite3.connect
def trace(sql):
    if sql.startswith(("BEGIN", "CREATE TA", "ALTER", "INSERT", "PRAGMA user", "PRAGMA journal_m", "COMMIT")):
        if next(count) == int(fatal):
            os.kill(os.getpid(), signal.SIGKILL)
def connect(*arguments, **options):
    connection = real(*arguments, **options)
    # A cache of one page puts unfinished work on disk.
    connection.execute("PRAGMA cache_size = 1")
    connection.set_trace_callback(trace)
    return connection
sqlite3.connect = connect
for line in sys.stdin:
    fatal, directory = line.strip().split(" ", 1)
    count = itertools.count()
    if not (child := os.fork()):
        open_store(directory, write=True)
        open_accounts(directory)
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
"""


def test_a_kill_before_any_statement_of_a_migration_loses_nothing(old_directory, tmp_path):
    before, left = contents(old_directory), set()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", KILLER], cwd=ROOT, **pipes) as killer:
        for fatal in itertools.count():
            directory = shutil.copytree(old_directory, str(tmp_path / str(fatal)))
            print(fatal, directory, file=killer.stdin, flush=True)
            if (status := int(killer.stdout.readline())) == 0:
                break
            assert (status, contents(directory)) == (-signal.SIGKILL, before)
            left.add((format_of(directory), format_of(directory, "accounts.db")))
            upgrade(directory)
            assert contents(directory) == before
    assert fatal > 15 and left == {(1, 1), (FORMAT, 1)}


def waiting(database):
    return ask(database, "SELECT pid FROM pg_locks WHERE NOT granted")


@pytest.mark.parametrize("victim", ["node", "backend"])
def test_a_kill_in_mid_migration_leaves_a_database_whole(old_database, victim):
    before = contents(old_database)
    code = (
        "import sys; from tests.journal.sql import steps; steps.add();"
        "from cutcard.journal.postgres import migrating; migrating.LOCK_WAIT_MS = 0;"
        "from cutcard.journal.opening import open_store; open_store(sys.argv[1], write=True)"
    )
    with connect(old_database) as blocker:
        # By then the migration has made two tables and changed two more.
        blocker.execute("LOCK rounds IN ACCESS SHARE MODE")
        with subprocess.Popen([sys.executable, "-c", code, old_database], cwd=ROOT) as node:
            wait_until(lambda: waiting(old_database))
            node.kill()
        if victim == "backend":
            blocker.execute("SELECT pg_terminate_backend(%s, 30000)", waiting(old_database)[0])
            assert format_of(old_database) == 1
    assert contents(old_database) == before
    upgrade(old_database)
    assert (contents(old_database), format_of(old_database)) == (before, FORMAT)


def test_nodes_that_start_together_migrate_once(old_database):
    with ThreadPoolExecutor(3) as nodes:
        with connect(old_database) as gate:
            gate.execute("SELECT pg_advisory_xact_lock(%s)", [migrating.SETUP_LOCK])
            started = [nodes.submit(upgrade, old_database) for _ in range(3)]
            wait_until(lambda: len(waiting(old_database)) == 3)
        for node in started:
            node.result()
    assert len(ask(old_database, "SELECT * FROM migrations WHERE step LIKE 'test%'")) == 3


def test_a_migration_gives_way_to_a_long_reader(old_database, monkeypatch):
    monkeypatch.setattr(migrating, "LOCK_PATIENCE_S", 0)
    with connect(old_database) as reader:
        reader.execute("SELECT count(*) FROM records")
        with pytest.raises(StoreAway, match="a long transaction, such as a backup"):
            upgrade(old_database)
    assert format_of(old_database) == 1


def test_an_auditor_reads_before_and_after_with_no_new_grant(old_database):
    name = old_database.rpartition("/")[2]
    tamper(
        old_database,
        f"CREATE ROLE {name}_auditor; REVOKE TEMP ON DATABASE {name} FROM PUBLIC;"
        f"GRANT USAGE ON SCHEMA cutcard TO {name}_auditor;"
        f"GRANT SELECT ON ALL TABLES IN SCHEMA cutcard TO {name}_auditor",
    )
    before = contents(auditor := f"{old_database}?options=-crole%3D{name}_auditor")
    upgrade(old_database)
    assert contents(auditor) == before
    with closing(open_store(auditor)) as store:
        assert store._run("SELECT count(*) FROM test_notes") == [(0,)]
