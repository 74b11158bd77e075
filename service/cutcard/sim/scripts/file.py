"""A file of round scripts, line by line. A line that is bad spoils no other."""

import io
from collections.abc import Iterator
from typing import BinaryIO

from cutcard.errors import CutcardError
from cutcard.sim.scripts.script import BadLine, Script, parse_line
from cutcard.text import decode

MAX_FILE_BYTES = 64 * 2**20
MAX_LINES = 2_000_000

_WIDE_MARKS = (b"\xff\xfe", b"\xfe\xff")


def read_scripts(file: BinaryIO, name: str) -> Iterator[Script | BadLine]:
    """Raises CutcardError at once if the file as a whole cannot be read."""
    data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise CutcardError(f"{name} is larger than the limit of {MAX_FILE_BYTES:,} bytes: split it")
    if data.startswith(_WIDE_MARKS) or 0 in data[:2]:
        data = decode(data, name).encode()
    data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if data.count(b"\n") > MAX_LINES:
        raise CutcardError(f"{name} has more than the limit of {MAX_LINES:,} lines: split it")
    if not (data.startswith(b"{") or b"\n{" in data):
        # Nothing here looks like a script, so say if it is not even text.
        decode(data, name)
    return _parse(data)


def _parse(data: bytes) -> Iterator[Script | BadLine]:
    for number, line in enumerate(io.BytesIO(data), 1):
        if line.isspace():
            continue
        try:
            text = decode(line.rstrip(b"\n"), f"line {number}").strip()
        except CutcardError as error:
            yield BadLine(str(number), number, None, str(error))
            continue
        if text:
            yield parse_line(text, number)
