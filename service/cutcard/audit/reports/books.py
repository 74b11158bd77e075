"""The operators' books: the sums of each gaming day."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import groupby

from cutcard import v1 as pb
from cutcard.audit.reports.bookings import Amounts, Booking, bookings
from cutcard.audit.rounds import NotInJournal
from cutcard.config.operators import UNNAMED
from cutcard.currencies import ISO_DIGITS, journaled_places
from cutcard.journal.books.bookmarks import operators_with_books
from cutcard.journal.books.days import Day, days
from cutcard.journal.store import Store
from cutcard.phrases import phrase
from cutcard.text import some_of

MAX_DAYS = 62


@dataclass(frozen=True, slots=True)
class BooksQuery:
    # As in the journal, where "" is the default operator. None for all.
    operator: str | None = None
    tables: tuple[str, ...] = ()
    since: date = date.min
    # It is left out.
    until: date = date.max


@dataclass(slots=True)
class Line:
    """One currency's sums. The amounts include what the day's rulings changed."""

    rounds: int = 0
    wagers: int = 0
    amounts: Amounts = field(default_factory=Amounts)
    amended_wagers: int = 0
    house_by_rulings: int = 0
    _last_round: str = ""

    def add(self, booking: Booking) -> None:
        self.amounts += booking.amounts
        if booking.is_ruling:
            self.amended_wagers += 1
            self.house_by_rulings += booking.amounts.house
        else:
            self.wagers += 1
            self.rounds += booking.round != self._last_round
            self._last_round = booking.round


def find_operator(store: Store, name: str) -> str:
    """The journal's name for an operator that a person named."""
    known = {operator or UNNAMED: operator for operator in operators_with_books(store)}
    if (operator := known.get(name.strip().lower())) is None:
        some = some_of(sorted(known), 20)
        raise NotInJournal(phrase("journal-lacks-operator", operator=repr(name[:40]), operators=some))
    return operator


def days_of(store: Store, query: BooksQuery) -> Iterator[Day]:
    """Operator by operator, oldest first."""
    for operator in operators_with_books(store) if query.operator is None else (query.operator,):
        for day in days(store, operator):
            if day.date >= query.until:
                break
            if day.date >= query.since:
                yield day


def decimal_places(position: pb.SeatResult) -> int | None:
    places = journaled_places(position)
    return ISO_DIGITS.get(position.currency) if places is None else places


def sums(
    day: Day, booked: Iterable[Booking], by: Sequence[str] = ()
) -> Iterator[tuple[tuple[str, ...], pb.DayReport]]:
    """With the values of `by`, which may name table, dealer and player. Unlike units are kept apart."""
    lines: defaultdict[tuple[tuple[str, ...], str, int | None], Line] = defaultdict(Line)
    for booking in booked:
        position = booking.position
        names = {"table": booking.table, "dealer": booking.dealer, "player": position.player}
        lines[tuple(names[each] for each in by), position.currency, decimal_places(position)].add(booking)
    for (values, currency, places), line in sorted(lines.items(), key=lambda each: each[0][:2]):
        report = pb.DayReport(
            operator=day.operator or UNNAMED,
            gaming_day=day.date.isoformat(),
            starts=day.calendar.starts.isoformat("minutes"),
            timezone=day.calendar.timezone,
            closed=day.closed,
            currency=currency,
            decimal_places=places,
            rounds=line.rounds,
            wagers=line.wagers,
            turnover=line.amounts.turnover,
            paid=line.amounts.paid,
            house=line.amounts.house,
            voided=line.amounts.voided,
            amended_wagers=line.amended_wagers,
            house_by_rulings=line.house_by_rulings,
        )
        yield values, report


def latest_days(store: Store, query: BooksQuery, max_rounds: int) -> pb.GetReportResponse:
    """Newest first. A date is never given in part, so the last one may take it past `max_rounds`."""
    found: list[Day] = []
    for _, own in groupby(days_of(store, query), lambda day: day.operator):
        found += deque(own, MAX_DAYS + 1)
    found.sort(key=lambda day: day.date, reverse=True)
    report = pb.GetReportResponse()
    for dates, (_, of_one_date) in enumerate(groupby(found, lambda day: day.date)):
        if dates == MAX_DAYS or report.rounds >= max_rounds:
            report.truncated = True
            break
        for day in of_one_date:
            for _, line in sums(day, bookings(store, day, query.tables)):
                report.days.append(line)
                report.rounds += line.rounds
    return report
