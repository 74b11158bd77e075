"""An operator's gaming days, each a range of every table's records, and the closing of one.

A closed day is fixed by sequence numbers and not by times. Whatever is journaled later has a higher number,
and so falls in a later day, whatever time it bears.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise

from cutcard.journal.books.bookmarks import Bookmark, bookmark_at, bookmarks
from cutcard.journal.books.calendar import ONE_DAY, GamingDay
from cutcard.journal.books.timeline import Timeline
from cutcard.journal.store import Store


@dataclass(frozen=True, slots=True)
class Day:
    operator: str
    date: date
    calendar: GamingDay
    closed: bool
    # By table. They hold every operator's play.
    records: dict[str, range]


def days(store: Store, operator: str) -> Iterator[Day]:
    """Oldest first, and only those with records. An open day is as it would be if it were closed now."""
    last = Bookmark(operator)
    for before, last in pairwise(bookmarks(store, operator)):
        yield from _between(before, last, closed=True)
    timeline = Timeline(store)
    while day := _first_open_day(last, timeline):
        before, last = last, _closing(last, day, timeline)
        yield from _between(before, last, closed=False)


def next_closing(last: Bookmark, timeline: Timeline, due: date) -> Bookmark:
    """Closes the first open day that has records, or else every day up to `due`."""
    return _closing(last, min(_first_open_day(last, timeline) or due, due), timeline)


def change_of_calendar(store: Store, operator: str, calendar: GamingDay) -> Bookmark | None:
    """None if the store has that calendar already."""
    last = bookmark_at(store, operator, store.last_bookmarks().get(operator, 0))
    if last.place and last.calendar == calendar:
        return None
    if not last.place:
        # A new operator need not close the days of the studio's whole history.
        heads = {table: store.head(table) for table in store.tables()}
        if operator not in store.operators():
            last = replace(last, booked=heads)
    return replace(last, place=last.place + 1, calendar=calendar)


def _first_open_day(last: Bookmark, timeline: Timeline) -> date | None:
    if (earliest_ms := timeline.earliest_ms(last.booked)) is None:
        return None
    day = last.calendar.at(earliest_ms)
    return max(day, last.closed + ONE_DAY) if last.closed else day


def _closing(last: Bookmark, day: date, timeline: Timeline) -> Bookmark:
    booked = timeline.booked_until(last.calendar.end_ms(day), last.booked)
    return replace(last, place=last.place + 1, closed=day, booked=booked)


def _between(before: Bookmark, after: Bookmark, *, closed: bool) -> Iterator[Day]:
    spans = {table: range(before.booked.get(table, 0) + 1, last + 1) for table, last in after.booked.items()}
    records = {table: span for table, span in sorted(spans.items()) if span}
    if records and after.closed and after.closed != before.closed:
        yield Day(after.operator, after.closed, after.calendar, closed, records)
