"""Reads one section of a config file, so that every mistake is named with its place."""

import difflib
import os
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

from cutcard.errors import CutcardError
from cutcard.text import is_one_line, printable
from cutcard_drivers import DriverError

_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class ConfigError(CutcardError):
    """The config cannot be used."""


class Section:
    """Keys match in any letter case. With `keys`, any other key is refused."""

    def __init__(self, values: object, where: str, keys: Collection[str] | None = None) -> None:
        self.where = where
        self.values: dict[str, object] = {}
        if not isinstance(values, Mapping):
            raise ConfigError(f"{where} must be a section, as in [{where}], not {_shown(values)}")
        for written, value in values.items():
            key = str(written).strip().lower()
            if key in self.values:
                self.refuse(key, "is given twice, in different letter case")
            if keys is not None and key not in keys:
                close = difflib.get_close_matches(key, keys, 1)
                guess = f"did you mean {close[0]}? " if close else ""
                self.refuse(key[:40], f"is not a setting: {guess}the keys here are {', '.join(keys)}")
            self.values[key] = value

    def __contains__(self, key: str) -> bool:
        return key in self.values

    def refuse(self, key: str, problem: str) -> NoReturn:
        raise ConfigError(f"{self._place(key)} {problem}")

    @contextmanager
    def checking(self, key: str = "") -> Iterator[None]:
        """Adds the place to an error from a check made elsewhere."""
        try:
            yield
        except ConfigError:
            raise
        except (CutcardError, DriverError) as error:
            raise ConfigError(f"{self._place(key)}: {error}") from None

    def section(self, key: str, keys: Collection[str] | None = None) -> "Section":
        return Section(self.values.get(key, {}), self._place(key), keys)

    def text(self, key: str, default: str = "", *, max_length: int = 2000) -> str:
        value = self.values.get(key, default)
        if not isinstance(value, str):
            self.refuse(key, f"must be text in quotes, not {_shown(value)}")
        if len(value) > max_length or not is_one_line(value.strip()):
            self.refuse(key, f"must be one line of at most {max_length} characters")
        return value.strip()

    def expanded(self, key: str, default: str = "") -> str:
        """Replaces ${NAME} from the environment, so that nodes can share a file with no password in it."""

        def look_up(match: re.Match[str]) -> str:
            if match[1] not in os.environ:
                self.refuse(key, f"needs the environment variable {match[1]}, which is not set")
            return os.environ[match[1]]

        return re.sub(r"\$\{(\w+)\}", look_up, self.text(key, default)) or default

    def texts(self, key: str) -> tuple[str, ...]:
        value = self.values.get(key, [])
        items = value.split(",") if isinstance(value, str) else value
        if not isinstance(items, list | tuple) or not all(isinstance(item, str) for item in items):
            self.refuse(key, f'must be a list of text, as in ["a", "b"], not {_shown(value)}')
        return tuple(item.strip() for item in items if item.strip())

    def path(self, key: str, base: Path) -> Path | None:
        written = self.text(key)
        return self.resolve(key, written, base) if written else None

    def resolve(self, key: str, written: str, base: Path) -> Path:
        try:
            return base / Path(written).expanduser()
        except RuntimeError:
            self.refuse(key, "starts with ~ and no known user's name: write the path in full")

    def number(self, key: str, default: int, lowest: int, highest: int) -> int:
        value = self.values.get(key, default)
        if isinstance(value, str) and value.strip().isdecimal() and len(value) < 30:
            value = int(value)
        if isinstance(value, bool) or not isinstance(value, int) or not lowest <= value <= highest:
            self.refuse(key, f"must be a whole number from {lowest} to {highest}, not {_shown(value)}")
        return value

    def flag(self, key: str) -> bool:
        value = self.values.get(key, False)
        if (truth := _TRUTH.get(str(value).strip().lower())) is None:
            self.refuse(key, f"must be true or false, not {_shown(value)}")
        return truth

    def _place(self, key: str) -> str:
        return printable(".".join(part for part in (self.where, key) if part))


def _shown(value: object) -> str:
    return "a section" if isinstance(value, Mapping) else repr(value)[:40]
