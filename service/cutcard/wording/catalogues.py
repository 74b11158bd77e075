"""Finds the languages and their Fluent files. A language is a folder of locales/, named by its tag."""

from functools import cache
from pathlib import Path

ENGLISH = "en"
_LOCALES = Path(__file__).with_name("locales")


@cache
def languages() -> tuple[str, ...]:
    return tuple(sorted(path.name for path in _LOCALES.iterdir() if path.is_dir()))


def sources(language: str, folder: str = "") -> list[str]:
    """The service's own files, or those in one of the language's folders."""
    paths = sorted((_LOCALES / language / folder).glob("*.ftl"))
    return [path.read_text(encoding="utf-8-sig") for path in paths]


def choose_language(accepted: str) -> str:
    """The first in an Accept-Language header that there is a catalogue for, or for another region of it."""
    for item in accepted.lower().split(","):
        wanted = item.partition(";")[0].strip()
        related = [tag for tag in languages() if tag.lower().partition("-")[0] == wanted.partition("-")[0]]
        if related:
            return next((tag for tag in related if tag.lower() == wanted), related[0])
    return ENGLISH
