"""A real PostgreSQL server for tests, in a temporary directory, on a free port of the loopback interface."""

import contextlib
import itertools
import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import psycopg

PASSWORD = "test-only-password"
SETTINGS = {
    "listen_addresses": "127.0.0.1",
    "unix_socket_directories": "",
    "shared_buffers": "32MB",
    "max_connections": "200",
    # The tests kill processes, never the machine, so what the kernel has is safe.
    "fsync": "off",
    # These would still push pages to the disk, which makes removing them slow.
    "checkpoint_flush_after": "0",
    "bgwriter_flush_after": "0",
    "wal_init_zero": "off",
    "dynamic_shared_memory_type": "mmap",
}


def find_programs():
    """The directory that has `initdb` and `postgres`, or None. Debian keeps them off the PATH."""
    on_path = [Path(found).resolve()] if (found := shutil.which("initdb")) else []
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    return next((path.parent for path in on_path + debian[::-1] if path.with_name("postgres").exists()), None)


class Postgres:
    def __init__(self, programs, standby_of=None):
        self._programs = programs
        # Not under pytest's directory, which only its owner may enter.
        self._home = Path(tempfile.mkdtemp(prefix="cutcard-postgres-"))
        self._as_user = {}
        self._process = None
        self._numbers = itertools.count(1)
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        (self._home / "password").write_text(PASSWORD)
        if os.geteuid() == 0:
            # PostgreSQL refuses to run as root.
            user = pwd.getpwnam("nobody")
            self._as_user = {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}
            for path in (self._home, self._home / "password"):
                os.chown(path, user.pw_uid, user.pw_gid)
        program = "initdb"
        options = ["-Ucutcard", "--pwfile=password", "--auth=md5", "-EUTF8", "--locale=C", "--no-sync"]
        if standby_of:
            program, options = "pg_basebackup", ["-d", standby_of.url(), "-R", "-c", "fast", "--no-sync"]
        if self._spawn(program, *options).wait():
            raise RuntimeError(f"{program} failed:\n{self.log()}")

    def url(self, database="postgres"):
        return f"postgresql://cutcard:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def new_database(self, options=""):
        """The URL of a new, empty database."""
        self.start()
        name = f"test{next(self._numbers)}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} {options}")
        return self.url(name)

    def drop_database(self, url):
        self.start()
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")

    def start(self):
        """Returns once the server takes connections. Does nothing if it is running."""
        if self._process:
            return
        settings = [f"--{name}={value}" for name, value in SETTINGS.items()]
        self._process = self._spawn("postgres", "-p", str(self.port), *settings)
        deadline = time.monotonic() + 60
        while self._process.poll() is None and time.monotonic() < deadline:
            with contextlib.suppress(psycopg.OperationalError), psycopg.connect(self.url()):
                return
            time.sleep(0.02)
        self.stop(crash=True)
        raise RuntimeError(f"PostgreSQL did not start:\n{self.log()}")

    def stop(self, crash=False):
        """With `crash` there is no orderly shutdown, and the next start recovers from the write-ahead log."""
        if self._process:
            self._process.send_signal(signal.SIGQUIT if crash else signal.SIGINT)
            self._process.wait()
            self._process = None

    def restart(self, crash=False):
        self.stop(crash)
        self.start()

    @contextlib.contextmanager
    def frozen(self):
        """The server answers nothing, and its connections stay open."""
        with psycopg.connect(self.url()) as connection:
            others = "SELECT pid FROM pg_stat_activity WHERE pid <> pg_backend_pid()"
            pids = [self._process.pid, *(pid for (pid,) in connection.execute(others))]
        _signal_all(pids, signal.SIGSTOP)
        try:
            yield
        finally:
            _signal_all(pids, signal.SIGCONT)

    def log(self):
        return (self._home / "log").read_text(errors="replace")

    def remove(self):
        self.stop(crash=True)
        shutil.rmtree(self._home)

    def _spawn(self, program, *arguments):
        with (self._home / "log").open("ab") as log:
            command = [self._programs / program, "-D", self._home / "data", *arguments]
            return subprocess.Popen(command, cwd=self._home, stdout=log, stderr=log, **self._as_user)


def _signal_all(pids, number):
    for pid in pids:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, number)
