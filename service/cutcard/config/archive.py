"""The `[archive]` section: when the service moves old records, and where to."""

from dataclasses import dataclass
from pathlib import Path

from cutcard.config.section import Section
from cutcard.journal.archive.places import parse_place

ARCHIVE_KEYS = ("to", "after_days", "every_minutes")


@dataclass(frozen=True, slots=True)
class ArchiveConfig:
    place: str
    after_days: int
    every_minutes: int


def parse_archive(top: Section, base: Path) -> ArchiveConfig | None:
    section = top.section("archive", ARCHIVE_KEYS)
    if not section.values:
        return None
    if not (to := section.expanded("to")):
        section.refuse("to", 'is missing: give a directory, or "s3://BUCKET/PREFIX"')
    with section.checking("to"):
        place = parse_place(to, base)
    return ArchiveConfig(
        place, section.number("after_days", 90, 1, 36_500), section.number("every_minutes", 60, 1, 10_080)
    )
