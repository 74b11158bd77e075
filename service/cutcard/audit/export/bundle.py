"""The bundle: records for another machine, as JSON Lines. docs/audit.md describes the format."""

import base64
import binascii
import gzip
import io
import json
import os
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass
from hashlib import sha256
from pathlib import Path
from typing import IO, Any

from cutcard.audit.segment import HashedRecord, Segment
from cutcard.audit.times import iso_time
from cutcard.audit.wrong import Wrong
from cutcard.errors import CutcardError
from cutcard.journal.store import KeyEntry
from cutcard.text import marked_encoding

FORMAT = "cutcard-bundle"
VERSION = 1
MAX_LINE_CHARS = 8 << 20
MAX_BLANK_LINES = 10_000
_SURROGATE = re.compile(r"\\u[dD]")
_GZIP_MARK = b"\x1f\x8b"
_UNREADABLE = (ValueError, RecursionError, EOFError, zlib.error, gzip.BadGzipFile)


@dataclass(frozen=True, slots=True)
class Selection:
    """Which records were asked for. The default is all."""

    tables: tuple[str, ...] = ()
    since_ms: int | None = None
    until_ms: int | None = None
    round: str = ""
    retired_only: bool = False

    @property
    def from_the_start(self) -> bool:
        return self.since_ms is None and not self.round

    @property
    def to_the_end(self) -> bool:
        return self.until_ms is None and not self.round and not self.retired_only

    def has_all_of(self, table: str) -> bool:
        return self.from_the_start and self.to_the_end and (not self.tables or table in self.tables)

    def describe(self) -> str:
        """Empty if nothing is left out."""
        since = "" if self.since_ms is None else f" from {iso_time(self.since_ms)}"
        until = "" if self.until_ms is None else f" until {iso_time(self.until_ms)}"
        limits = (
            (self.round, f"round {self.round}"),
            (self.tables, f"table {', '.join(self.tables)}"),
            (since or until, f"the time{since}{until}"),
            (self.retired_only, "retired shoes"),
        )
        return ", and only ".join(words for applies, words in limits if applies)


@dataclass(frozen=True, slots=True)
class Header:
    store: str
    lineage: str
    keys: tuple[KeyEntry, ...]
    selection: Selection


def write_bundle(write: Callable[[bytes], object], header: Header, segments: Iterable[Segment]) -> None:
    checksum = sha256()

    def put(fields: dict[str, object]) -> None:
        line = json.dumps(fields, separators=(",", ":")).encode() + b"\n"
        checksum.update(line)
        write(line)

    put({"format": FORMAT, "version": VERSION, **asdict(header)})
    for segment in segments:
        edge = list(map(_encode, segment.edge))
        put(
            {
                "table": segment.table,
                "first": segment.first,
                "last": segment.last,
                "edge": edge,
                "head": segment.head,
            }
        )
        for hashed in segment.records:
            fields = {
                "sequence": hashed.sequence,
                "record": _encode(hashed.record),
                "leaf": _encode(hashed.leaf),
            }
            if hashed.checkpoint:
                fields["checkpoint"] = hashed.checkpoint
            if hashed.path is not None:
                fields["path"] = list(map(_encode, hashed.path))
            put(fields)
    put({"sha256": checksum.hexdigest()})


class BundleReader:
    """A file that is no bundle is a CutcardError. Damage further in is `Wrong`, like any other tampering."""

    def __init__(self, path: Path) -> None:
        try:
            self._file = path.open("rb")
        except OSError as error:
            raise CutcardError(f"cannot read {path}: {error.strerror}") from None
        self._checksum = sha256()
        self._line_number = 0
        self._line = ""
        self._peeked: Any = None
        try:
            self._text = _as_text(self._file)
            self.header = _header(self._peek(), path)
        except (Wrong, *_UNREADABLE):
            self.close()
            raise _foreign(path) from None
        except BaseException:
            self.close()
            raise
        self._pass()

    def segments(self) -> Iterator[Segment]:
        """Each must be used before the next is asked for."""
        seen = set()
        while True:
            match self._peek():
                case {
                    "table": str(table),
                    "first": int(first),
                    "last": int(last),
                    "edge": list(edge),
                    "head": str(head),
                } if 0 < first <= last and table not in seen:
                    seen.add(table)
                    self._pass()
                    records = self._records()
                    yield Segment(table, first, last, tuple(map(self._decode, edge)), records, head)
                    for _ in records:
                        pass
                case {"sha256": str(checksum)}:
                    if checksum != self._checksum.hexdigest():
                        raise Wrong("the file has changed since it was exported: its checksum does not match")
                    if self._read_line():
                        raise Wrong(f"line {self._line_number} of the file comes after its end")
                    return
                case _:
                    raise self._damaged()

    @property
    def lines_read(self) -> int:
        return self._line_number

    def position(self) -> tuple[int, int]:
        """Bytes read, and in all."""
        size = os.fstat(self._file.fileno()).st_size
        return (self._file.tell(), size) if self._file.seekable() else (0, 0)

    def close(self) -> None:
        self._file.close()

    def _records(self) -> Iterator[HashedRecord]:
        while True:
            match fields := self._peek():
                case {"sequence": int(sequence), "record": record, "leaf": leaf}:
                    note, path = fields.get("checkpoint", ""), fields.get("path", [])
                    if not isinstance(note, str) or not isinstance(path, list):
                        raise self._damaged()
                    self._pass()
                    hashes = tuple(map(self._decode, path)) if path else ()
                    yield HashedRecord(sequence, self._decode(record), self._decode(leaf), note, hashes)
                case {"table": _} | {"sha256": _}:
                    return
                case _:
                    raise self._damaged()

    def _peek(self) -> Any:
        if self._peeked is None:
            self._line = self._read_line()
            if not self._line:
                raise Wrong(f"the file is cut short after line {self._line_number}")
            try:
                self._peeked = json.loads(self._line)
            except _UNREADABLE:
                raise self._damaged() from None
        return self._peeked

    def _pass(self) -> None:
        self._checksum.update(self._line.encode() + b"\n")
        self._peeked = None

    def _read_line(self) -> str:
        """The next line that is not blank; empty at the end."""
        try:
            for _ in range(MAX_BLANK_LINES + 1):
                if not (line := self._text.readline(MAX_LINE_CHARS)):
                    return ""
                self._line_number += 1
                # An export is ASCII, and anything else would have to be guarded against further on.
                if (line := line.strip("\ufeff\x1a \t\n")) and (
                    not line.isascii() or _SURROGATE.search(line)
                ):
                    raise self._damaged()
                if line:
                    return line
        except _UNREADABLE:
            raise Wrong(f"the file is damaged or cut short after line {self._line_number}") from None
        raise Wrong(f"more than {MAX_BLANK_LINES:,} lines together are blank, up to line {self._line_number}")

    def _decode(self, text: Any) -> bytes:
        try:
            return binascii.a2b_base64(text, strict_mode=True)
        except (ValueError, TypeError):
            raise self._damaged() from None

    def _damaged(self) -> Wrong:
        return Wrong(f"line {self._line_number} of the file is damaged")


def _as_text(file: io.BufferedReader) -> IO[str]:
    source = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(_GZIP_MARK) else file
    return io.TextIOWrapper(
        source, marked_encoding(source.peek(4), str(file.name)) or "utf-8", errors="replace"
    )


def _header(fields: Any, path: Path) -> Header:
    match fields:
        case {"format": str(name), "version": int(version)} if name == FORMAT and version > VERSION:
            raise CutcardError(
                f"{path} is a bundle of version {version}, and this cutcard reads {VERSION}: upgrade cutcard"
            )
        case {
            "format": "cutcard-bundle",
            "version": 1,
            "store": str(store),
            "lineage": str(lineage),
            "keys": list(keys),
            "selection": {
                "tables": list(tables),
                "since_ms": int() | None as since_ms,
                "until_ms": int() | None as until_ms,
                "round": str(round_id),
                "retired_only": bool(retired_only),
            },
        } if all(isinstance(key, dict) for key in keys):
            listed = tuple(KeyEntry(str(key.get("key")), str(key.get("handover"))) for key in keys)
            selection = Selection(tuple(map(str, tables)), since_ms, until_ms, round_id, retired_only)
            return Header(store, lineage, listed, selection)
    raise _foreign(path)


def _foreign(path: Path) -> CutcardError:
    return CutcardError(
        f"{path} is not a bundle, or its first line is damaged: give a file made by `cutcard audit export`, "
        "or a journal's directory with --data"
    )


def _encode(data: bytes) -> str:
    return base64.b64encode(data).decode()
