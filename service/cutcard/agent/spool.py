"""The agent's reads on disk, numbered, from when they are seen until the service has stored them."""

import secrets
import sqlite3
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path

from google.protobuf.message import DecodeError

from cutcard import v1 as pb
from cutcard.agent.spool_cipher import SpoolCipher
from cutcard.errors import CutcardError
from cutcard.journal.sealing_key import SealingKeys
from cutcard.reads import gap_read

MAX_READS = 10_000
_APPLICATION_ID = int.from_bytes(b"ccsp")
_COST_NO_CARD = (pb.READ_KIND_NOISE, pb.READ_KIND_STATUS, pb.READ_KIND_ALARM)
_OF_A_CARD = (pb.READ_KIND_CARD, pb.READ_KIND_MISREAD)
# For each format in turn, the statements that make it from the one before.
_FORMATS = (
    (
        "CREATE TABLE head (stream TEXT NOT NULL, stored INTEGER NOT NULL, last_raw BLOB NOT NULL)",
        "CREATE TABLE reads (sequence INTEGER PRIMARY KEY, read BLOB NOT NULL)",
        f"PRAGMA application_id = {_APPLICATION_ID}",
    ),
    # The fingerprint of the key that seals every read and `last_raw`, or "".
    ("ALTER TABLE head ADD COLUMN sealed_with TEXT NOT NULL DEFAULT ''",),
)


def _new_stream() -> str:
    return f"agent-{secrets.token_hex(12)}"


class Spool:
    """One SQLite file, locked while it is open. `after` and `trim` never wait for the disk."""

    stream: str
    stored: int
    last: int
    last_raw: bytes
    """The bytes of the last card read before the spool was opened."""
    _waiting: deque[pb.Read]

    def __init__(self, path: Path, max_reads: int = MAX_READS, keys: SealingKeys | None = None) -> None:
        self._cipher: SpoolCipher | None = None
        self._path = path
        self._max_reads = max_reads
        self._disk = threading.Lock()
        self._memory = threading.Lock()
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            # It holds hole cards. Not opened if it exists: closing a descriptor drops this process's lock.
            if not path.exists():
                path.touch(mode=0o600)
            self._db = sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False)
        except (OSError, sqlite3.Error) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            raise CutcardError(f"cannot open the spool {path}: {reason}") from None
        try:
            self._prepare()
            self._load(keys)
        except (sqlite3.Error, DecodeError, ValueError) as error:
            self._db.close()
            raise self._unusable(error) from None
        except CutcardError:
            self._db.close()
            raise

    def append(self, read: pb.Read) -> bool:
        """Number the read and put it on disk. False if there is no room: a gap then stands for it."""
        with self._disk:
            with self._memory:
                count = len(self._waiting)
                ends_in_gap = count > 0 and self._waiting[-1].kind == pb.READ_KIND_GAP
            # A noisy line must not use up the room that cards need.
            if read.kind in _COST_NO_CARD and count >= self._max_reads // 2:
                return False
            if count < self._max_reads:
                self._write(read)
                return True
            if not ends_in_gap:
                self._write(gap_read("the agent's spool was full"))
            return False

    def after(self, sequence: int, limit: int) -> list[pb.Read]:
        with self._memory:
            start = max(sequence - self.stored, 0)
            return list(islice(self._waiting, start, start + limit))

    def trim(self, stored: int) -> None:
        """The service has every read up to this one. They leave the disk with the next write."""
        with self._memory:
            while self._waiting and self._waiting[0].sequence <= stored:
                self.stored = self._waiting.popleft().sequence

    def renumber(self, why: str) -> None:
        """Start a new stream: a gap, and then the reads that are waiting."""
        with self._disk:
            stream, reads = _new_stream(), [gap_read(why), *self.after(0, self._max_reads + 1)]
            with self._transaction():
                self._db.execute("DELETE FROM reads")
                self._db.execute("UPDATE head SET stream = ?, stored = 0", [stream])
                for sequence, read in enumerate(reads, 1):
                    self._insert(sequence, read)
            with self._memory:
                self.stream, self.stored, self.last, self._waiting = stream, 0, len(reads), deque(reads)

    def close(self) -> None:
        with self._disk:
            try:
                with self._transaction():
                    self._drop_stored()
            finally:
                self._db.close()

    def _prepare(self) -> None:
        db = self._db
        db.execute("PRAGMA locking_mode = EXCLUSIVE")
        db.execute("BEGIN EXCLUSIVE")
        application, version, tables = db.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if tables and application != _APPLICATION_ID:
            raise CutcardError(f"{self._path} is not an agent's spool: name another directory")
        latest = len(_FORMATS)
        if version > latest:
            raise CutcardError(
                f"the spool {self._path} has format {version}, and this cutcard reads {latest}: upgrade it"
            )
        for statement in chain(*_FORMATS[version:], [f"PRAGMA user_version = {latest}"]):
            db.execute(statement)
        if not tables:
            db.execute("INSERT INTO head (stream, stored, last_raw) VALUES (?, 0, x'')", [_new_stream()])
        db.execute("COMMIT")
        for setting in ("journal_mode = WAL", "synchronous = FULL", "fullfsync = ON", "secure_delete = ON"):
            db.execute(f"PRAGMA {setting}")

    def _load(self, keys: SealingKeys | None) -> None:
        [(self.stream, self.stored, self.last_raw, sealed_with)] = self._db.execute(
            "SELECT stream, stored, last_raw, sealed_with FROM head"
        )
        decode: Callable[[bytes], pb.Read] = pb.Read.FromString
        if sealed_with:
            if not (keys and keys.has(sealed_with)):
                problem = f"is not sealed with the key in {keys.path}" if keys else "is sealed"
                raise CutcardError(
                    f"the spool {self._path} {problem}: name its key with --sealing-key. If that is lost,"
                    " move the spool away, and the agent makes a new one"
                )
            self._cipher = SpoolCipher(keys, sealed_with)
            decode = self._cipher.decrypt
            self.last_raw = decode(self.last_raw).raw
        rows = self._db.execute("SELECT read FROM reads ORDER BY sequence")
        self._waiting = deque(decode(read) for (read,) in rows)
        self.last = self.stored + len(self._waiting)
        if [read.sequence for read in self._waiting] != list(range(self.stored + 1, self.last + 1)):
            raise ValueError("a read is missing")
        if keys and keys.fingerprint != sealed_with:
            self._seal_anew(keys)

    def _seal_anew(self, keys: SealingKeys) -> None:
        self._cipher = SpoolCipher(keys, keys.fingerprint)
        with self._transaction():
            self._db.execute("DELETE FROM reads")
            self._db.execute("UPDATE head SET sealed_with = ?", [keys.fingerprint])
            self._keep_raw(self.last_raw)
            for read in self._waiting:
                self._insert(read.sequence, read)
        # The reads as they were must not stay behind in the file or its log.
        self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()

    def _unusable(self, error: Exception) -> CutcardError:
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
        if code == sqlite3.SQLITE_BUSY:
            return CutcardError(f"the spool {self._path} is in use by another agent: stop that first")
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            return CutcardError(
                f"the spool {self._path} is damaged ({error}): move it away, and the agent makes a new one"
            )
        return CutcardError(f"cannot write the spool {self._path}: {error}")

    def _write(self, read: pb.Read) -> None:
        with self._transaction():
            self._drop_stored()
            self._insert(self.last + 1, read)
            if read.kind in _OF_A_CARD:
                self._keep_raw(read.raw)
        with self._memory:
            self._waiting.append(read)
            self.last = read.sequence

    def _insert(self, sequence: int, read: pb.Read) -> None:
        read.sequence = sequence
        stored = self._cipher.encrypt(read) if self._cipher else read.SerializeToString()
        self._db.execute("INSERT INTO reads (sequence, read) VALUES (?, ?)", [sequence, stored])

    def _keep_raw(self, raw: bytes) -> None:
        stored = self._cipher.encrypt(pb.Read(raw=raw)) if self._cipher else raw
        self._db.execute("UPDATE head SET last_raw = ?", [stored])

    def _drop_stored(self) -> None:
        stored = self.stored
        self._db.execute("DELETE FROM reads WHERE sequence <= ?", [stored])
        self._db.execute("UPDATE head SET stored = ?", [stored])

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        try:
            with self._db:
                self._db.execute("BEGIN")
                yield
        except sqlite3.Error as error:
            raise self._unusable(error) from None
