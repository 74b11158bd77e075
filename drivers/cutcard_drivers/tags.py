"""The card table of a reader of tags, in which each id is one physical card. No message quotes an id."""

import csv
import io
import re
from collections.abc import Mapping
from functools import reduce
from operator import xor
from pathlib import Path
from typing import NamedTuple

from cutcard_drivers import DriverError, card_table

MIN_ID_DIGITS, MAX_ID_DIGITS = 4, 64
MAX_NAME_CHARS = 64

_HEX = re.compile(rf"[0-9A-F]{{{MIN_ID_DIGITS},{MAX_ID_DIGITS + 2}}}")


class Tag(NamedTuple):
    card: str
    card_set: str = ""
    deck: str = ""
    # Of the card table.
    line: int = 0


TagTable = Mapping[str, Tag]
"""By id, as `parse_id` gives it."""


def parse_id(text: str) -> str:
    """Its hex digits alone, in upper case; "" if it is not an id."""
    groups = text.upper().replace(":", " ").replace("-", " ").split()
    # A reader that prints each byte apart may leave out its leading zero.
    digits = "".join(group.zfill(2) for group in groups)
    return digits if _HEX.fullmatch(digits) else ""


def checksum(tag_id: str) -> str:
    return f"{reduce(xor, bytes.fromhex(tag_id.zfill(len(tag_id) + len(tag_id) % 2)), 0):02X}"


def ends_in_checksum(digits: str) -> bool:
    return checksum(digits[:-2]) == digits[-2:]


def load(path: Path) -> TagTable:
    """Columns headed `set` and `deck` say which cards belong together."""
    table: dict[str, Tag] = {}
    for row in card_table.rows(path):
        where, tag_id, card = row.where, parse_id(row.code), card_table.parse_card(row.card)
        if card is None:
            raise DriverError(f"{where}: expected an id and then a card, written like As, Td or 10d")
        if card_table.is_rounded(row.code):
            raise DriverError(f"{where}: a spreadsheet has made a number of this id: save ids as text")
        if not 0 < len(tag_id) <= MAX_ID_DIGITS:
            raise DriverError(f"{where}: an id is {MIN_ID_DIGITS} to {MAX_ID_DIGITS} hex digits")
        tag = Tag(card, _name(row, "set"), _name(row, "deck"), row.line)
        first = table.setdefault(tag_id, tag)
        if first._replace(line=row.line) != tag:
            raise DriverError(f"{where}: line {first.line} gives the same id to another card")
    _check_together(table, path)
    return table


def as_csv(table: TagTable) -> str:
    """The colons keep a spreadsheet from taking an id for a number."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["code", "card", "set", "deck"])
    for tag_id, tag in table.items():
        spelt = tag_id if len(tag_id) % 2 else bytes.fromhex(tag_id).hex(":").upper()
        writer.writerow([spelt, tag.card, tag.card_set, tag.deck])
    return text.getvalue()


def _name(row: card_table.Row, column: str) -> str:
    name = " ".join(row.others.get(column, "").lower().split())
    if len(name) > MAX_NAME_CHARS or not name.isprintable():
        raise DriverError(f"{row.where}: a {column}'s name is up to {MAX_NAME_CHARS} printable characters")
    return name


def _check_together(table: TagTable, path: Path) -> None:
    has_sets = any(tag.card_set for tag in table.values())
    for tag_id, tag in table.items():
        where = f"card table {path}, line {tag.line}"
        if has_sets and not tag.card_set:
            raise DriverError(f"{where}: this card has no set, and others have: give every card one")
        if (shorter := table.get(tag_id[:-2])) and ends_in_checksum(tag_id):
            raise DriverError(
                f"{where}: this id is that of line {shorter.line} with its checksum, so it names two cards"
            )
