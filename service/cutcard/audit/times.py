"""Times as people write and read them."""

from datetime import UTC, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from cutcard.errors import CutcardError

_EPOCH = datetime.fromtimestamp(0, UTC)
_MILLISECOND = timedelta(milliseconds=1)


def parse_zone(name: str) -> tzinfo:
    if name.strip().upper() == "UTC":
        return UTC
    try:
        return ZoneInfo(name.strip())
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise CutcardError(
            f"{name[:60]!r} is not a time zone: write one such as Europe/Malta or UTC"
        ) from None


def parse_time(text: str, zone: tzinfo = UTC) -> int:
    """Unix milliseconds. A date is its midnight, and a time with no offset is in `zone`."""
    try:
        moment = datetime.fromisoformat(text.strip().upper())
        return (moment.replace(tzinfo=moment.tzinfo or zone) - _EPOCH) // _MILLISECOND
    except (ValueError, OverflowError):
        raise CutcardError(
            f"{text[:60]!r} is not a time: write 2026-03-01, 2026-03-01T18:30 or 2026-03-01T18:30:00+01:00"
        ) from None


def local(time_ms: int, zone: tzinfo = UTC) -> datetime:
    try:
        return (_EPOCH + time_ms * _MILLISECOND).astimezone(zone)
    except OverflowError:
        raise CutcardError(f"{time_ms} ms is no time that a calendar has: the input is damaged") from None


def iso_time(time_ms: int, zone: tzinfo = UTC) -> str:
    return local(time_ms, zone).isoformat(timespec="milliseconds").replace("+00:00", "Z")
