"""Reads an exported file's lines of JSON one at a time, and keeps their checksum."""

import gzip
import io
import json
import os
import re
import zlib
from hashlib import sha256
from pathlib import Path
from typing import IO, Any

from cutcard.audit.wrong import Wrong
from cutcard.errors import CutcardError
from cutcard.text import marked_encoding

MAX_LINE_CHARS = 8 << 20
MAX_BLANK_LINES = 10_000
_SURROGATE = re.compile(r"\\u[dD]")
_GZIP_MARK = b"\x1f\x8b"
_UNREADABLE = (ValueError, RecursionError, EOFError, zlib.error, gzip.BadGzipFile)


class Lines:
    """A file that is no export is a CutcardError. Damage further in is `Wrong`, like any other tampering."""

    def __init__(self, path: Path) -> None:
        try:
            self._file = path.open("rb")
        except OSError as error:
            raise CutcardError(f"cannot read {path}: {error.strerror}") from None
        self.path = path
        self._checksum = sha256()
        self._line_number = 0
        self._line = ""
        self._peeked: Any = None
        try:
            self._text = _as_text(self._file)
            self.first = self.peek()
        except (Wrong, *_UNREADABLE):
            self.close()
            raise self.foreign() from None
        except BaseException:
            self.close()
            raise
        self.take()

    @property
    def checksum(self) -> str:
        """Of the lines that have been taken."""
        return self._checksum.hexdigest()

    @property
    def lines_read(self) -> int:
        return self._line_number

    def position(self) -> tuple[int, int]:
        """Bytes read, and in all."""
        size = os.fstat(self._file.fileno()).st_size
        return (self._file.tell(), size) if self._file.seekable() else (0, 0)

    def close(self) -> None:
        self._file.close()

    def peek(self) -> Any:
        if self._peeked is None:
            self._line = self._read_line()
            if not self._line:
                raise Wrong(f"the file is cut short after line {self._line_number}")
            try:
                self._peeked = json.loads(self._line)
            except _UNREADABLE:
                raise self.damaged() from None
        return self._peeked

    def take(self) -> None:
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
                    raise self.damaged()
                if line:
                    return line
        except _UNREADABLE:
            raise Wrong(f"the file is damaged or cut short after line {self._line_number}") from None
        raise Wrong(f"more than {MAX_BLANK_LINES:,} lines together are blank, up to line {self._line_number}")

    def require_end(self) -> None:
        if self._read_line():
            raise Wrong(f"line {self._line_number} of the file comes after its end")

    def damaged(self) -> Wrong:
        return Wrong(f"line {self._line_number} of the file is damaged")

    def foreign(self) -> CutcardError:
        return CutcardError(
            f"{self.path} is not a bundle, or its first line is damaged: give a file made by "
            "`cutcard audit export`, or a journal's directory with --data"
        )


def _as_text(file: io.BufferedReader) -> IO[str]:
    source = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(_GZIP_MARK) else file
    return io.TextIOWrapper(
        source, marked_encoding(source.peek(4), str(file.name)) or "utf-8", errors="replace"
    )
