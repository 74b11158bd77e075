"""TOML text as tables, refusing the few shapes that would cost the parser gigabytes."""

import re
import tomllib
from typing import Any

from cutcard.errors import CutcardError

MAX_KEY_PARTS = 16
# Each may open a table, which costs the parser about 1 kB.
MAX_DOTS_AND_BRACKETS = 400_000

_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
# The parser keeps every prefix of a dotted key, so its memory grows with the square of the parts.
_LONG_KEY = re.compile(rf"(?:\.{_PART}){{{MAX_KEY_PARTS}}}[.=\]]")


def parse_toml(text: str) -> dict[str, Any]:
    if text.count(".") + text.count("[") > MAX_DOTS_AND_BRACKETS:
        raise CutcardError(f"it has more than the limit of {MAX_DOTS_AND_BRACKETS:,} dots and brackets")
    if key := _LONG_KEY.search(text):
        line = text.count("\n", 0, key.start()) + 1
        raise CutcardError(f"line {line} has a key of more than the limit of {MAX_KEY_PARTS} parts")
    return tomllib.loads(text)
