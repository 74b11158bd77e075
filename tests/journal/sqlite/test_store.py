"""What is particular to a data directory."""

import os
import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import textwrap
from contextlib import closing
from pathlib import Path

import pytest

from cutcard.accounts.opening import open_accounts
from cutcard.journal.opening import open_store
from cutcard.journal.store import RoundQuery, StoreError
from tests.journal.desk import Desk, tamper


@pytest.fixture
def stopped(tmp_path):
    with Desk(str(tmp_path / "da ta?#%é"), tmp_path) as desk:
        desk.fill("t", 300)
    return Path(desk.location)


def contents(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir()}


def child(directory, code):
    prelude = "import sys; from tests.journal.desk import *; desk = Desk(sys.argv[1], None)\n"
    command = [sys.executable, "-c", prelude + textwrap.dedent(code), str(directory)]
    return subprocess.Popen(command, cwd=Path(__file__).parents[3], stdout=subprocess.PIPE, text=True)


def test_every_file_is_private_whatever_the_umask(tmp_path):
    before = os.umask(0)
    try:
        with Desk(str(tmp_path / "data"), tmp_path) as desk, closing(open_accounts(desk.location)):
            desk.fill("t", 1)
            modes = {path.name: path.stat().st_mode & 0o777 for path in tmp_path.rglob("*")}
    finally:
        os.umask(before)
    files = ["journal.db", "journal.db-wal", "journal.db-shm", "accounts.db", "signing.key", "lock"]
    assert modes == {"data": 0o700} | dict.fromkeys(files, 0o600)


def test_a_killed_writer_frees_its_lock_and_loses_nothing_that_it_answered(tmp_path):
    with child(tmp_path, "while True: print(desk.fill('t', 7)[-1].sequence, flush=True)") as writer:
        try:
            answered = [writer.stdout.readline() for _ in range(20)]
            with pytest.raises(StoreError, match=f"in use by process {writer.pid} on "):
                open_store(str(tmp_path), write=True)
        finally:
            writer.kill()
        answered += writer.stdout.readlines()
    with closing(open_store(str(tmp_path))) as reader:
        head = reader.head("t")
    assert head >= int(answered[-1]) and head % 7 == 0
    with Desk(str(tmp_path), tmp_path) as desk:
        assert len(desk.store.rounds(RoundQuery(), 10**6)) == head // 10
        assert desk.write("t").sequence == head + 1


def test_a_write_that_the_disk_refuses_is_never_retried(tmp_path):
    code = """
        import resource
        from cutcard.journal.store import StoreFailed
        _, most = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, most))
        try:
            while True:
                head = desk.fill("t", 20)[-1].sequence
        except StoreFailed:
            print(head)
        resource.setrlimit(resource.RLIMIT_FSIZE, (most, most))
        try:
            desk.write("other")
        except StoreFailed as error:
            print(error)
    """
    with child(tmp_path, code) as writer:
        head, refusal = writer.stdout.readlines()
    assert "cannot write" in refusal
    with Desk(str(tmp_path), tmp_path) as desk:
        assert (desk.store.tables(), desk.store.head("t")) == (["t"], int(head))


def test_reading_a_stopped_journal_changes_no_file_and_notices_a_start(stopped, tmp_path):
    before = contents(stopped)
    with closing(open_store(str(stopped))) as reader:
        assert len(list(reader.rows("t"))) == 300
        assert contents(stopped) == before
        with Desk(str(stopped), tmp_path) as desk:
            desk.fill("t", 300)
        assert reader.head("t") == 600
        with Desk(str(stopped), tmp_path) as desk:
            desk.fill("t", 1)
            assert reader.head("t") == 601


def test_removing_the_lock_file_lets_no_second_writer_in(sqlite_desk):
    (sqlite_desk.store.path.parent / "lock").unlink()
    with pytest.raises(StoreError, match="is in use by another process"):
        open_store(sqlite_desk.location, write=True)
    sqlite_desk.fill("t", 1)


def test_reads_do_not_wait_for_a_write(sqlite_desk):
    sqlite_desk.fill("t", 3)
    with closing(sqlite3.connect(sqlite_desk.store.path, isolation_level=None)) as other:
        other.executescript("BEGIN EXCLUSIVE; DELETE FROM records")
        assert sqlite_desk.store.head("t") == 3


def test_the_work_of_a_start_or_a_search_does_not_grow_with_history(sqlite_desk, monkeypatch):
    desk, store, steps = sqlite_desk, sqlite_desk.store, []
    with closing(store.reader.connect()) as connection:
        connection.set_progress_handler(lambda: steps.append(1), 1)
        monkeypatch.setattr(store, "_run", lambda sql, values=(): connection.execute(sql, values).fetchall())

        def work():
            steps.clear()
            desk.take("t")
            assert store.tables() == ["t", "u"]
            assert store.last_snapshot("u") is None
            assert store.sequence_at("t", 55, range(1, store.head("t") + 1)) == 6
            assert store.rounds(RoundQuery(("t",), player="ann"), 1, store.round("t-20"))[0].round == "t-10"
            assert len(store.rounds(RoundQuery(), 5)) == 5
            return len(steps)

        counts = []
        for count in (100, 3000):
            desk.fill("t", count)
            for _ in range(count):
                desk.add("u")
            store.commit([desk.logs["u"].take()])
            counts.append(work())
    assert counts[1] < 2 * counts[0]


def foreign(path):
    path.unlink()
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("CREATE TABLE photos (name)")


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda path: path.write_text("hello\n" * 999), "not a cutcard file"),
        (foreign, "some other SQLite database"),
        (lambda path: path.write_bytes(b""), "damaged: it is empty"),
        (lambda path: os.truncate(path, 5000), "is damaged"),
        (lambda path: tamper(str(path.parent), "PRAGMA user_version = 3"), "format 3.*upgrade cutcard"),
        (lambda path: tamper(str(path.parent), "DELETE FROM store"), "is damaged"),
        (lambda path: path.rename(f"{path}-wal"), "journal.db is gone"),
        (lambda path: path.rename(f"{path}.partial"), "unfinished backup"),
        (lambda path: (shutil.rmtree(path.parent), path.parent.write_text("")), "is a file"),
    ],
)
def test_a_bad_journal_is_named_and_left_alone(stopped, spoil, words):
    path = stopped / "journal.db"
    spoil(path)
    before = path.exists() and path.read_bytes()
    for write in (False, True, True):
        with pytest.raises(StoreError, match=words):
            open_store(str(stopped), write=write)
    assert (path.exists() and path.read_bytes()) == before


def test_damage_anywhere_is_a_store_error_and_never_another_exception(stopped):
    path, rng, refused = stopped / "journal.db", random.Random(1), 0
    whole = path.read_bytes()
    for _ in range(120):
        data = bytearray(whole)
        for _ in range(rng.choice((1, 30))):
            data[rng.randrange(len(data))] = rng.randrange(256)
        path.write_bytes(data)
        try:
            with closing(open_store(str(stopped))) as store:
                for table in store.tables():
                    list(store.rows(table))
                    store.sequence_at(table, 77, range(1, store.head(table) + 1))
                store.rounds(RoundQuery(), 100)
                store.keys()
                list(store.index_entries())
        except StoreError:
            refused += 1
    assert refused > 5


@pytest.mark.parametrize("running", [False, True])
def test_a_read_only_directory_can_be_read_and_backed_up_but_not_served(running):
    code = """
        import os, pwd, sys
        from cutcard.journal.opening import open_store
        from cutcard.journal.store import StoreError
        from cutcard.backup.copies import backup
        # Root may write anywhere.
        if os.geteuid() == 0:
            os.setuid(pwd.getpwnam("nobody").pw_uid)
        print(open_store(sys.argv[1]).head("t"), backup(sys.argv[1], sys.argv[2]).records)
        try:
            open_store(sys.argv[1], write=True)
        except StoreError as error:
            print(error)
    """
    # Not under pytest's directory, which only its owner may enter.
    with tempfile.TemporaryDirectory() as home, Desk(f"{home}/data", None) as desk:
        desk.fill("t", 30)
        open_accounts(desk.location).close()
        if not running:
            desk.store.close()
        os.chmod(home, 0o777)
        for path in (*Path(desk.location).iterdir(), Path(desk.location)):
            path.chmod(0o555)
        command = [sys.executable, "-c", textwrap.dedent(code), desk.location, f"{home}/backup"]
        done = subprocess.run(command, capture_output=True, text=True)
    assert done.stdout == f"30 30\ncannot write in {desk.location}: Permission denied\n", done.stderr
