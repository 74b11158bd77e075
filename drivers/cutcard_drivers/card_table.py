"""Which code stands for which card: the usual four digits, or a studio's own CSV file."""

import csv
import io
import itertools
import re
import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from cutcard_drivers import DriverError
from cutcard_drivers.decoding import NotText, decode
from cutcard_drivers.driver import CardTable
from cutcard_drivers.events import DECK

MAX_FILE_BYTES = 8 << 20
MAX_CODE_CHARS = 64
MAX_ROWS = 500_000
NO_READ = "NR"

STANDARD: CardTable = {
    f"{suit_digit}{rank_number:02}0": rank + suit
    for suit_digit, suit in enumerate("shcd", 1)
    for rank_number, rank in enumerate("A23456789TJQK", 1)
}

_SUIT_SIGNS = str.maketrans("♠♥♦♣♤♡♢♧", "shdcshdc", "\ufe0f ")
_CODE = re.compile(rf"[ -~]{{1,{MAX_CODE_CHARS}}}")
# What a spreadsheet makes of a long number: its digits are gone.
_ROUNDED = re.compile(r"\d+[.,]\d+E\+\d+|\d+E\+\d+|\d+\.0+")


def parse_card(text: str) -> str | None:
    """`As`, `AS`, `10h` or `K♦` in the two-character form; None if it is not a card."""
    plain = text.strip().translate(_SUIT_SIGNS).replace("10", "T")
    card = plain[:1].upper() + plain[1:].lower()
    return card if card in DECK else None


class Row(NamedTuple):
    line: int
    # The file and the line, for a message.
    where: str
    code: str
    card: str
    # Its cells by their columns' headings, in lower case.
    others: Mapping[str, str]


def rows(path: Path) -> Iterator[Row]:
    """A header is optional; one that names the code and the card may have other columns too."""
    lines = list(itertools.islice(_rows(path), MAX_ROWS + 1))
    if len(lines) > MAX_ROWS:
        raise DriverError(f"card table {path} has more than the limit of {MAX_ROWS:,} rows")
    code_column, card_column, start = _layout(lines)
    if start == len(lines):
        raise DriverError(f"card table {path} has no cards: each line is a code and a card, such as 1010,As")
    headings = [cell.lower() for cell in lines[start - 1][1]] if start else []
    for line, cells in lines[start:]:
        where = f"card table {path}, line {line}"
        if len(cells) <= max(code_column, card_column):
            raise DriverError(f"{where}: expected a code and a card, such as 1010,As")
        yield Row(
            line, where, cells[code_column], cells[card_column], dict(zip(headings, cells, strict=False))
        )


def load(path: Path) -> CardTable:
    table: dict[str, str] = {}
    for row in rows(path):
        where, code, card = row.where, row.code.upper(), parse_card(row.card)
        if card is None:
            raise DriverError(f"{where}: {row.card[:20]!r} is not a card: write it like As, Td or 10d")
        _check_code(code, where)
        if table.setdefault(code, card) != card:
            raise DriverError(f"{where}: the code {code} is already {table[code]}, so it cannot be {card}")
    return table


def is_rounded(code: str) -> bool:
    return bool(_ROUNDED.fullmatch(code.upper()))


def _check_code(code: str, where: str) -> None:
    if not _CODE.fullmatch(code):
        raise DriverError(f"{where}: a code is 1 to {MAX_CODE_CHARS} printable ASCII characters")
    if code == NO_READ:
        raise DriverError(
            f"{where}: {NO_READ} is what a scanner sends for a failed read, so it cannot be a card"
        )
    if is_rounded(code):
        raise DriverError(
            f"{where}: a spreadsheet has made the number {code} of this code: save codes as text"
        )


def _layout(rows: list[tuple[int, list[str]]]) -> tuple[int, int, int]:
    """The code's column, the card's column, and the first row of data."""
    for index, (_, cells) in enumerate(rows):
        names = [cell.lower() for cell in cells]
        for code_name in ("code", "uid", "barcode", "tag", "tag id", "tag_id"):
            if code_name in names and "card" in names:
                return names.index(code_name), names.index("card"), index + 1
        if any(parse_card(cell) for cell in cells):
            break
    # A header in other words has no digit; a first row with a mistyped card nearly always has.
    headed = bool(rows) and not any(parse_card(cell) or re.search(r"\d", cell) for cell in rows[0][1])
    return 0, 1, int(headed)


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    text = _text(path)
    reader = csv.reader(
        io.StringIO(text, newline=None), delimiter=max(",;\t|", key=text.count), skipinitialspace=True
    )
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            is_comment = bool(cells) and cells[0].startswith("#") and not any(map(parse_card, cells[1:]))
            if any(cells) and not is_comment and not cells[0].lower().startswith("sep="):
                yield reader.line_num, cells
    except csv.Error as error:
        raise DriverError(f"card table {path}, line {reader.line_num}: {error}") from None


def _text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise DriverError(f"cannot read the card table {path}: {error.strerror}") from None
    if len(data) > MAX_FILE_BYTES:
        raise DriverError(f"card table {path} is larger than the limit of {MAX_FILE_BYTES >> 20} MiB")
    try:
        return unicodedata.normalize("NFKC", decode(data))
    except NotText as error:
        raise DriverError(f"card table {path} {error}") from None
