"""Finds the setting that a reader of lines is missing. What it says never quotes a code."""

import math
import re
import shlex

from cutcard_drivers.codecs.lines import LineCodec
from cutcard_drivers.events import Kind, ReaderEvent
from cutcard_drivers.framing import LINE_ENDS, PADDING

_LINE_END = re.compile(b"[" + re.escape(LINE_ENDS) + b"]")
_MAX_LINE_BYTES = 96
_LINES_SEARCHED = 8
# A card that is read again within this has hardly been shuffled and drawn anew.
_SOON_S = 10.0


def for_lines(codec: LineCodec, sample: bytes, *, any_card: bool) -> str:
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
        if any_card and line.isascii() and not codec.could_be_code(line):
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
    return ""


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
