"""Finds the languages and their Fluent files. A language is a folder, named by its tag."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from cutcard.errors import CutcardError
from cutcard.text import read_text

if TYPE_CHECKING:
    from fluent.syntax import ast

# A language has two catalogues: the service's sentences, and the console's in a folder of this name.
SERVICE, CONSOLE = "", "console"
LANGUAGE_HEADER = "accept-language"
MAX_FILE_BYTES = 1024 * 1024

_LOCALES = Path(__file__).with_name("locales")
_MAX_HEADER_CHARS = 200
_ACCEPTED = re.compile(r"\s*([a-z0-9_-]+)\s*(?:;\s*q\s*=\s*([01](?:\.[0-9]*)?)\s*)?")


class Source(NamedTuple):
    """One of a studio's own files, as it was when the config was read."""

    catalogue: str
    path: Path
    text: str


class Language(NamedTuple):
    tag: str
    # These reword what cutcard brings for the tag, if it brings anything.
    own: tuple[Source, ...] = ()
    # English, as the studio has it. None for English itself.
    fallback: "Language | None" = None

    def entries(self, catalogue: str) -> dict[str, "ast.Message | ast.Term"]:
        """By id, without what falls back to English."""
        sources = (*built_in_sources(self.tag), *self.own)
        return {
            name: entry
            for source in sources
            if source.catalogue == catalogue
            for name, entry in entries_in(source)
        }


ENGLISH = Language("en")


@dataclass(frozen=True, slots=True)
class Languages:
    """Those that a service speaks, with English first."""

    spoken: tuple[Language, ...]

    @classmethod
    def find(cls, folder: Path | None = None) -> "Languages":
        """cutcard's own, and those in a studio's folder."""
        own = dict.fromkeys(_built_in_tags(), ()) | (_read_studio(folder) if folder else {})
        english = Language(ENGLISH.tag, own.pop(ENGLISH.tag))
        return cls((english, *(Language(tag, own[tag], english) for tag in sorted(own))))

    @property
    def tags(self) -> tuple[str, ...]:
        return tuple(language.tag for language in self.spoken)

    def choose(self, accepted: str) -> Language:
        """The best for an Accept-Language header. English if it names none of them, or makes no sense."""
        return self.spoken[_negotiate(accepted[:_MAX_HEADER_CHARS], self.tags) if accepted else 0]


@lru_cache(maxsize=256)
def _negotiate(accepted: str, tags: tuple[str, ...]) -> int:
    from babel import negotiate_locale

    items = filter(None, map(_ACCEPTED.fullmatch, accepted.lower().split(",")))
    weighed = [(float(item[2] or 1), item[1].replace("_", "-")) for item in items]
    wanted = [tag for weight, tag in sorted(weighed, key=lambda each: -each[0]) if weight]
    available = [tag.lower() for tag in tags]
    # Another region's catalogue is closer than the next language: pt-BR for pt-PT.
    regional = {tag.partition("-")[0]: tag for tag in reversed(available)}
    preferred = [each for tag in wanted for each in (tag, tag.partition("-")[0])]
    return available.index(negotiate_locale(preferred, available, sep="-", aliases=regional) or available[0])


@lru_cache(maxsize=1024)
def parsed(source: Source) -> "ast.Resource":
    # Fluent takes a tenth of a second to load, and most commands word nothing.
    from fluent.syntax import parse

    try:
        return parse(source.text, with_spans=False)
    except RecursionError:
        raise CutcardError(f"{source.path} is nested too deeply") from None


def entries_in(source: Source) -> Iterable[tuple[str, "ast.Message | ast.Term"]]:
    from fluent.syntax import ast

    for entry in parsed(source).body:
        if isinstance(entry, ast.Message | ast.Term):
            yield "-" * isinstance(entry, ast.Term) + entry.id.name, entry


@cache
def built_in_sources(tag: str) -> tuple[Source, ...]:
    return _read(_LOCALES / tag)


@cache
def _built_in_tags() -> tuple[str, ...]:
    return tuple(path.name for path in _LOCALES.iterdir() if path.is_dir())


def _read(folder: Path) -> tuple[Source, ...]:
    return tuple(
        Source(catalogue, path, read_text(path, MAX_FILE_BYTES))
        for catalogue in (SERVICE, CONSOLE)
        for path in sorted((folder / catalogue).glob("[!.]*.[fF][tT][lL]"))
    )


def _read_studio(folder: Path) -> dict[str, tuple[Source, ...]]:
    layout = f"each language is a folder of .ftl files, as in {folder / 'sv' / 'rules.ftl'}"
    try:
        # A mounted Kubernetes volume has folders whose names start with a dot.
        paths = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError as error:
        raise CutcardError(f"cannot read {folder}: {error.strerror}") from None
    found: dict[str, tuple[Source, ...]] = {}
    for path in paths:
        if path.is_dir() and (sources := _read(path)):
            tag = _tag_of(path)
            found[tag] = found.get(tag, ()) + sources
        elif path.is_dir() or path.suffix.lower() == ".ftl":
            raise CutcardError(f"{path} is out of place: {layout}")
    return found


def _tag_of(folder: Path) -> str:
    from babel import Locale, UnknownLocaleError
    from babel.core import get_locale_identifier, parse_locale

    try:
        parts = parse_locale(folder.name.replace("-", "_"))
        Locale.parse(get_locale_identifier(parts))
    except (ValueError, UnknownLocaleError):
        raise CutcardError(f"{folder} is not named for a language: use a tag such as sv or es-MX") from None
    return get_locale_identifier(parts, sep="-")
