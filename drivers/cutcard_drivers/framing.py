"""The settings for a reader that prints one code to a line."""

from dataclasses import dataclass

from cutcard_drivers import DriverError

LINE_ENDS = b"\r\n\t\x03"
PADDING = b" \t\x02\x03"
MAX_REPEAT_MS = 600_000
_MAX_TEXT_BYTES = 64
_MAX_IGNORED = 32


def as_sent(text: str) -> bytes:
    """As a line is compared with it: without padding, and in upper case."""
    return text.encode(errors="surrogateescape").strip(PADDING).upper()


@dataclass(frozen=True)
class Framing:
    prefix: str = ""
    """Comes before each code, and is dropped."""
    ignore: tuple[str, ...] = ()
    """Whole lines that are not reads."""
    repeat_ms: int | None = None
    """How long a code must be out of view before it can count again. None is the protocol's default."""

    def __post_init__(self) -> None:
        if len(self.ignore) > _MAX_IGNORED:
            raise DriverError(f"ignore holds at most {_MAX_IGNORED} lines")
        for name, text in (("prefix", self.prefix), *(("ignore", line) for line in self.ignore)):
            if len(as_sent(text)) > _MAX_TEXT_BYTES:
                raise DriverError(f"{name} is at most {_MAX_TEXT_BYTES} bytes long")
            if set(text) & set(LINE_ENDS.decode()):
                raise DriverError(
                    f"{name} cannot hold CR, LF, a tab or ETX, since each ends a line: "
                    "give the text before it as a line to ignore"
                )
        if self.repeat_ms is not None and not 0 <= self.repeat_ms <= MAX_REPEAT_MS:
            raise DriverError(f"repeat_ms must be 0 to {MAX_REPEAT_MS}, not {self.repeat_ms}")

    def repeat_s(self, default_s: float) -> float:
        return default_s if self.repeat_ms is None else self.repeat_ms / 1000


PLAIN = Framing()
