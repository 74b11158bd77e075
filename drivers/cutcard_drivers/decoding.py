"""The bytes of a file that a person saved, as text."""

import logging
import re

_WIDE_WITHOUT_MARK = re.compile(rb"([^\0]\0){2}|(\0[^\0]){2}")

# It warns of lost characters in a file that is merely empty.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


class NotText(Exception):
    """Its message follows the name of the file."""


def decode(data: bytes) -> str:
    """Takes UTF-8, Windows-1252, and UTF-16 or UTF-32 with a byte order mark. Every line ends in LF."""
    # Imported here, so that a command that reads no file does not wait for it.
    from bs4.dammit import UnicodeDammit

    text = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    if "\0" in text:
        _refuse_unmarked(data)
        raise NotText("is not a text file: save it as UTF-8")
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def marked_encoding(start: bytes) -> str | None:
    """What the mark in these first bytes says, for a file that is too large to decode at once."""
    from bs4.dammit import EncodingDetector

    _refuse_unmarked(start)
    return EncodingDetector.strip_byte_order_mark(start)[1]


def _refuse_unmarked(start: bytes) -> None:
    if _WIDE_WITHOUT_MARK.match(start):
        raise NotText("looks like UTF-16 with no byte order mark: save it as UTF-8")
