"""The sections of `cutcard audit report` that go by gaming day: the books, and their wagers."""

from collections.abc import Iterator, Sequence
from datetime import date, time
from typing import Any

import click

from cutcard import v1 as pb
from cutcard.audit.progress import Progress
from cutcard.audit.reports.bookings import Booking, bookings
from cutcard.audit.reports.books import BooksQuery, days_of, decimal_places, sums
from cutcard.audit.times import iso_time, local
from cutcard.cli.audit.options import Span
from cutcard.cli.terminal.output import counted, say, write_table
from cutcard.config.operators import UNNAMED
from cutcard.journal.books.days import Day
from cutcard.journal.store import Store
from cutcard.phrases import Money
from cutcard.table import side_bet_name
from cutcard.wording.amounts import money

_SUMS = tuple(field.name for field in pb.DayReport.DESCRIPTOR.fields)
_WAGERS = (
    *("operator", "gaming_day", "closed", "entry", "table", "sequence", "time", "round", "dealer"),
    *("player", "seat", "behind", "hand", "wager", "revision", "kind", "side_bet", "outcome"),
    *("currency", "decimal_places", "stake", "payout", "turnover", "paid", "house", "voided"),
)


class Books:
    def __init__(
        self, store: Store, span: Span, operator: str | None, by: Sequence[str], advance: Progress
    ) -> None:
        if "day" in by:
            raise click.UsageError("--by day is for calendar days, and the books go by gaming day")
        self._store, self._span, self._advance = store, span, advance
        self._by = [each for each in by if each in ("table", "dealer", "player")]
        since, until = self._date(span.since_ms, date.min), self._date(span.until_ms, date.max)
        self._query = BooksQuery(operator, span.tables, since, until)

    def columns(self, section: str) -> tuple[str, ...]:
        return (*_SUMS, *self._by) if section == "books" else _WAGERS

    def sums(self) -> Iterator[dict[str, Any]]:
        for day in days_of(self._store, self._query):
            for values, line in sums(day, self._bookings(day), self._by):
                row = {name: getattr(line, name) for name in _SUMS}
                row["decimal_places"] = line.decimal_places if line.HasField("decimal_places") else None
                yield row | dict(zip(self._by, values, strict=True))

    def wagers(self) -> Iterator[dict[str, Any]]:
        for day in days_of(self._store, self._query):
            for booking in self._bookings(day):
                yield self._wager(day, booking)

    def tell_sums(self) -> None:
        amounts = ("turnover", "paid", "house", "voided", "house_by_rulings")
        rows = (
            (
                row["operator"],
                row["gaming_day"],
                f"{row['starts']} {row['timezone']}",
                "closed" if row["closed"] else "open",
                *(row[name] for name in (*self._by, "currency", "rounds", "wagers")),
                *_major(row, amounts),
            )
            for row in self.sums()
        )
        headings = ("operator", "gaming day", "from", "state", *self._by, "currency", ">rounds", ">wagers")
        say("Books")
        if write_table((*headings, ">turnover", ">paid", ">house", ">voided", ">by rulings"), rows):
            say("Turnover leaves void stakes out. A ruling is booked on the day on which it is made.")
        else:
            say("None.")

    def tell_wagers(self) -> None:
        texts = ("operator", "gaming_day", "entry", "wager", "player", "kind", "outcome", "currency")
        amounts = ("turnover", "paid", "voided")
        rows = ((*(row[name] for name in texts), *_major(row, amounts)) for row in self.wagers())
        say("Wagers")
        if not write_table([*(n.replace("_", " ") for n in texts), *(f">{n}" for n in amounts)], rows):
            say("None.")

    def _bookings(self, day: Day) -> Iterator[Booking]:
        return counted(bookings(self._store, day, self._query.tables), self._advance)

    def _date(self, time_ms: int | None, default: date) -> date:
        if time_ms is None:
            return default
        moment = local(time_ms, self._span.zone)
        # Where summer time skips midnight, a date starts at 01:00.
        if moment.time() != time(0) and local(time_ms - 1, self._span.zone).date() == moment.date():
            raise click.UsageError("the books are of whole gaming days: give --since and --until as dates")
        return moment.date()

    def _wager(self, day: Day, booking: Booking) -> dict[str, Any]:
        payout, wager, amounts = booking.payout, booking.payout.wager, booking.amounts
        return {
            "operator": day.operator or UNNAMED,
            "gaming_day": day.date.isoformat(),
            "closed": day.closed,
            "entry": "ruling" if booking.is_ruling else "settlement",
            "table": booking.table,
            "sequence": booking.sequence,
            "time": iso_time(booking.time_ms, self._span.zone),
            "round": booking.round,
            "dealer": booking.dealer,
            "player": booking.position.player,
            "seat": wager.seat,
            "behind": wager.behind,
            "hand": wager.hand,
            "wager": wager.id,
            "revision": payout.revision,
            "kind": pb.WagerKind.Name(wager.kind).removeprefix("WAGER_KIND_").lower(),
            "side_bet": side_bet_name(wager),
            "outcome": pb.Outcome.Name(payout.outcome).removeprefix("OUTCOME_").lower(),
            "currency": booking.position.currency,
            "decimal_places": decimal_places(booking.position),
            "stake": wager.amount,
            "payout": payout.amount,
            "turnover": amounts.turnover,
            "paid": amounts.paid,
            "house": amounts.house,
            "voided": amounts.voided,
        }


def _major(row: dict[str, Any], names: Sequence[str]) -> Iterator[str]:
    return (money(row[name], Money(0, row["currency"], row["decimal_places"])) for name in names)
