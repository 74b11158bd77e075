"""Finds the setting that a reader of lines is missing. What it says never quotes a code."""

import math
import re
import shlex
from itertools import combinations

from cutcard_drivers.codecs.lines import LineCodec
from cutcard_drivers.events import Kind, ReaderEvent
from cutcard_drivers.framing import LINE_ENDS, PADDING

_LINE_END = re.compile(b"[" + re.escape(LINE_ENDS) + b"]")
_MAX_LINE_BYTES = 96
_LINES_SEARCHED = 8
# A card that is read again within this has hardly been shuffled and drawn anew.
_SOON_S = 10.0


def for_lines(codec: LineCodec, sample: bytes, *, any_read: bool) -> str:
    """`sample` is the latest bytes, in which a line was misread."""
    *ended, _ = _LINE_END.split(sample)
    lines = [line.strip(PADDING) for line in ended if line.strip(PADDING)][-_LINES_SEARCHED:]
    unread = [
        line
        for line in dict.fromkeys(lines)
        if len(line) <= _MAX_LINE_BYTES
        and not (codec.ignores(line) or codec.knows(codec.without_prefix(line)))
    ]
    for line in unread:
        if advice := _around_code(codec, line):
            return advice
    for line in unread:
        if any_read and line.isascii() and not (codec.could_be_code(line) or _holds_form(codec, line)):
            return (
                f"the reader sends a line that is no code: if no card came out, give --ignore {_typed(line)}"
            )
    return ""


def _around_code(codec: LineCodec, line: bytes) -> str:
    starts = [start for start in range(len(line)) if line[start : start + 1].isalnum()]
    for start in starts:
        prefix = line[:start].rstrip()
        if prefix and codec.knows(line[start:]) and prefix.isascii() and not _holds_code(codec, prefix):
            return f"a known code follows other text: give --prefix {_typed(prefix)}"
    if any(codec.knows(line[start:end]) for start in starts for end in _word_ends(line, start)):
        return "other text follows a known code: set the reader to end the line straight after the code"
    # Decks are enrolled with these settings, so they are needed before any id is known.
    words = (start for start in starts if not line[:start][-1:].isalnum())
    prefix = line[: next((start for start in words if codec.has_form_of_code(line[start:])), 0)].rstrip()
    if prefix and prefix.isascii() and not _holds_form(codec, prefix) and codec.without_prefix(line) == line:
        return f"an id follows other text: give --prefix {_typed(prefix)}"
    return ""


def _holds_form(codec: LineCodec, line: bytes) -> bool:
    return any(
        codec.has_form_of_code(line[start:end]) for start, end in combinations(range(len(line) + 1), 2)
    )


def _word_ends(line: bytes, start: int) -> list[int]:
    return [end for end in range(start + 1, len(line)) if not line[end : end + 1].isalnum()]


def _holds_code(codec: LineCodec, text: bytes) -> bool:
    return codec.could_be_code(text) and sum(map(str.isdigit, text.decode())) > 2


def _typed(text: bytes) -> str:
    """As it is typed in a shell."""
    if text.decode().isprintable():
        return shlex.quote(text.decode())
    return "$'" + text.decode().encode("unicode_escape").decode().replace("'", r"\'") + "'"


class Repeats:
    """Notices a card that counts again because the reader repeats it too slowly."""

    def __init__(self) -> None:
        self.advice = ""
        self._last: tuple[str, float] = ("", 0.0)

    def take(self, event: ReaderEvent, now_s: float) -> None:
        if event.kind is not Kind.CARD:
            return
        code = event.physical.tag if event.physical else event.card
        (last, then_s), self._last = self._last, (code, now_s)
        if code == last and now_s - then_s < _SOON_S and not self.advice:
            self.advice = (
                f"a card counted again after {now_s - then_s:.1f} s: if it had not been moved, "
                f"give --repeat-ms {1000 * math.ceil(2 * (now_s - then_s))}"
            )
