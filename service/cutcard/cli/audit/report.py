"""`cutcard audit report`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import click

from cutcard.audit.progress import Progress
from cutcard.audit.reports.books import find_operator
from cutcard.audit.reports.protection import Findings, Flag, Protection
from cutcard.audit.reports.report import GROUPINGS, Totals, scan
from cutcard.audit.rounds import require_tables, search
from cutcard.audit.times import iso_time
from cutcard.cli.audit.books import Books
from cutcard.cli.audit.options import (
    Span,
    data_option,
    json_option,
    sealing_key_option,
    span_options,
    tell_left_out,
)
from cutcard.cli.audit.source import bundle_argument, open_source
from cutcard.cli.terminal.output import count, counted, progress, say, write_csv, write_json, write_table
from cutcard.config.operators import UNNAMED
from cutcard.journal.store import RoundEntry, Store
from cutcard.wording.amounts import total

_OF_THE_STUDIO = ("money", "side_bets", "dealers", "tips", "events", "protection")
_BY_GAMING_DAY = ("books", "wagers")
SECTIONS = (*_OF_THE_STUDIO, *_BY_GAMING_DAY)
# The other sections name every operator's players.
_OF_AN_OPERATOR = ("money", "side_bets", *_BY_GAMING_DAY)
_RETURN = ("actual_percent", "low_percent", "high_percent", "theoretical_percent")
_COLUMNS = {
    "money": ("currency", "rounds", "amended_rounds", "staked", "paid", "house", "hold_percent", *_RETURN),
    "side_bets": (
        "currency",
        "side_bet",
        "rounds",
        "staked",
        "paid",
        "actual_percent",
        "theoretical_percent",
        "margin_percent",
    ),
    "dealers": (
        "dealer",
        "rounds",
        "seconds_per_round",
        "slips",
        "slips_per_100_rounds",
        "slips_by_code",
        "unchecked_rounds",
        "unchecked_acts",
    ),
    "tips": ("dealer", "currency", "tips", "amount"),
    "events": ("table", "sequence", "time", "kind", "text"),
    "protection": tuple(field.name for field in fields(Flag)),
}


@click.command()
@bundle_argument
@data_option
@sealing_key_option
@span_options
@click.option(
    "--by",
    multiple=True,
    type=click.Choice((*GROUPINGS, "gaming-day"), case_sensitive=False),
    help="How to break the money down. May be repeated. gaming-day gives the books.  [default: table]",
)
@click.option(
    "--operator", metavar="NAME", help=f"Only its players. {UNNAMED} is those of no named operator."
)
@click.option(
    "--section",
    "sections",
    multiple=True,
    type=click.Choice(SECTIONS, case_sensitive=False),
    help="Only this part. May be repeated.  [default: all but books and wagers; money for --csv]",
)
@click.option("--csv", "as_csv", is_flag=True, help="Print one section as CSV.")
@json_option
def report(
    data: str,
    sealing_key: Path | None,
    span: Span,
    by: tuple[str, ...],
    operator: str | None,
    sections: tuple[str, ...],
    as_csv: bool,
    as_json: bool,
) -> None:
    """Report on money, side bets, dealers, tips, events, game protection and operators' books.

    In money and side_bets, rounds count as last amended. The books and their wagers go by each operator's
    gaming days, where a ruling counts on the day on which it is made. Currencies are never added together.
    CSV and JSON give money in minor units. FILE is a bundle, to read in place of the journal.

    \b
    Examples:
      cutcard audit report --since 2026-03-01 --until 2026-04-01 --by day
      cutcard audit report --by player --csv > players.csv
      cutcard audit report --operator north --by gaming-day --since 2026-03-01
      cutcard audit report --operator north --section wagers --csv > wagers.csv
    """
    wanted = _wanted(sections, by, operator, as_csv)
    if as_csv and (as_json or len(wanted) > 1):
        raise click.UsageError("--csv takes one --section, and does not go with --json")
    with open_source(data, sealing_key) as store, progress("Reading", streaming=as_csv or as_json) as advance:
        if not store.has_gaming_days and set(wanted) & set(_BY_GAMING_DAY):
            raise click.UsageError("a bundle has no gaming days: the books and their wagers need the store")
        require_tables(store, span.tables)
        own = None if operator is None else find_operator(store, operator)
        parts = _Parts(store, span, tuple(dict.fromkeys(by)), own, wanted, advance)
        if as_csv:
            [name] = wanted
            write_csv(parts.columns(name), parts.rows(name))
        elif as_json:
            write_json((n, asdict(parts.findings) if n == "protection" else parts.rows(n)) for n in wanted)
        else:
            for place, name in enumerate(wanted):
                if place:
                    say()
                _TELLERS[name](parts)
    if parts.sealed_rounds:
        tell_left_out(count(len(parts.sealed_rounds), "round"))
    if parts.sealed_records:
        tell_left_out(f"the events of {count(sum(parts.sealed_records), 'record')}")


def _wanted(sections: Sequence[str], by: Sequence[str], operator: str | None, as_csv: bool) -> list[str]:
    if "gaming-day" in by:
        sections = sections or ("books",)
        if other := [name for name in sections if name not in _BY_GAMING_DAY]:
            raise click.UsageError(
                f"--by gaming-day is for the sections books and wagers, and not {other[0]}"
            )
    if operator is not None and (other := [name for name in sections if name not in _OF_AN_OPERATOR]):
        raise click.UsageError(f"--operator does not go with {other[0]}, which is about the whole table")
    usual = ("money",) if as_csv else _OF_THE_STUDIO if operator is None else ("money", "side_bets")
    return [name for name in SECTIONS if name in (sections or usual)]


class _Parts:
    """Reads the journal when a section is first asked for, and no more of it than the wanted ones need."""

    def __init__(
        self,
        store: Store,
        span: Span,
        by: tuple[str, ...],
        operator: str | None,
        wanted: Sequence[str],
        advance: Progress,
    ) -> None:
        self.by = by or ("table",)
        self._operator = operator
        # Only an operator's lines have it, so that the columns of the others stay as they were released.
        self.turnover = ("turnover",) if operator is not None or "operator" in by else ()
        if set(wanted) & set(_BY_GAMING_DAY):
            self.books = Books(store, span, operator, by, advance)
        self._store, self._span, self._wanted, self._advance = store, span, wanted, advance
        self._protection = Protection() if "protection" in wanted else None
        self.sealed_rounds: list[RoundEntry] = []
        self.sealed_records: list[int] = []
        self._scan = scan(store, span.query, self._protection, advance, self.sealed_records.append)

    def columns(self, section: str) -> tuple[str, ...]:
        if section in _BY_GAMING_DAY:
            return self.books.columns(section)
        by = self.by * (section in ("money", "side_bets"))
        return by + _COLUMNS[section] + self.turnover * (section == "money")

    def rows(self, section: str) -> Iterator[dict[str, Any]]:
        if section in _BY_GAMING_DAY:
            return self.books.sums() if section == "books" else self.books.wagers()
        if section == "protection":
            return map(asdict, self.findings.flags)
        parts = {
            "money": self._money,
            "side_bets": self._side_bets,
            "dealers": self._dealers,
            "tips": self._tips,
            "events": self._events,
        }
        return parts[section]()

    @cached_property
    def findings(self) -> Findings:
        assert self._protection
        for _ in self._scan:
            pass
        return self._protection.findings()

    @cached_property
    def _totals(self) -> Totals:
        totals = Totals(self._store, self.by, self._span.zone)
        query = replace(self._span.query, operator=self._operator or "")
        for ended in counted(search(self._store, query, on_sealed=self.sealed_rounds.append), self._advance):
            if "money" in self._wanted or "side_bets" in self._wanted:
                totals.add_money(ended, self._operator)
            if "dealers" in self._wanted:
                totals.add_work(ended)
            if "tips" in self._wanted:
                totals.add_tips(ended)
        return totals

    def amount(self, minor: int, currency: str) -> str:
        return total(minor, currency, self._totals.decimal_places[currency])

    def _money(self) -> Iterator[dict[str, Any]]:
        for line, takings in sorted(self._totals.money.items()):
            main_game = takings.main_game()
            given = {field.name: value for field, value in main_game.ListFields()} if main_game else {}
            if main_game:
                given["actual_percent"] = main_game.actual_percent
            yield {
                **dict(zip((*self.by, "currency"), line, strict=True)),
                "rounds": takings.rounds,
                "amended_rounds": takings.amended_rounds,
                "staked": takings.staked,
                "paid": takings.paid,
                "house": takings.house,
                "hold_percent": _rounded(takings.hold_percent),
                **{name: _rounded(given.get(name)) for name in _RETURN},
                **dict.fromkeys(self.turnover, takings.turnover),
            }

    def _side_bets(self) -> Iterator[dict[str, Any]]:
        for line, takings in sorted(self._totals.side_bets.items()):
            bet = takings.report(line[-1])
            yield {
                **dict(zip((*self.by, "currency", "side_bet"), line, strict=True)),
                "rounds": bet.rounds,
                "staked": bet.staked,
                "paid": bet.paid,
                "actual_percent": _rounded(bet.actual_percent),
                "theoretical_percent": _rounded(bet.theoretical_percent),
                "margin_percent": _rounded(bet.margin_percent if bet.HasField("margin_percent") else None),
            }

    def _dealers(self) -> Iterator[dict[str, Any]]:
        for dealer, work in sorted(self._totals.dealers.items()):
            yield {
                "dealer": dealer,
                "rounds": work.rounds,
                "seconds_per_round": _rounded(work.seconds_per_round),
                "slips": work.slips.total(),
                "slips_per_100_rounds": _rounded(
                    100 * work.slips.total() / work.rounds if work.rounds else None
                ),
                "slips_by_code": dict(work.slips.most_common()),
                "unchecked_rounds": work.unchecked_rounds,
                "unchecked_acts": sorted(work.unchecked_acts),
            }

    def _tips(self) -> Iterator[dict[str, Any]]:
        for _, tips in sorted(self._totals.tips.items()):
            yield {name: getattr(tips, name) for name in _COLUMNS["tips"]}

    def _events(self) -> Iterator[dict[str, Any]]:
        for event in self._scan:
            values = (
                event.table,
                event.sequence,
                iso_time(event.time_ms, self._span.zone),
                event.kind,
                event.text,
            )
            yield dict(zip(_COLUMNS["events"], values, strict=True))


def _rounded(number: float | None) -> float | None:
    return None if number is None else round(number, 3)


def _fixed(number: float | None, places: int = 2) -> str:
    return "-" if number is None else f"{number:.{places}f}"


def _section(title: str, headings: Sequence[str], rows: Iterator[Sequence[object]]) -> bool:
    say(title)
    if not (lines := write_table(headings, rows)):
        say("None.")
    return bool(lines)


def _tell_money(parts: _Parts) -> None:
    headings = (
        "currency",
        ">rounds",
        ">amended",
        *(f">{name}" for name in parts.turnover),
        ">staked",
        ">paid",
        ">house",
        ">hold %",
        ">return %",
        ">95% interval",
        ">theory %",
    )
    rows = (
        (
            *(row[name] for name in (*parts.by, "currency", "rounds", "amended_rounds")),
            *(
                parts.amount(row[name], row["currency"])
                for name in (*parts.turnover, "staked", "paid", "house")
            ),
            _fixed(row["hold_percent"]),
            _fixed(row["actual_percent"]),
            "-" if row["low_percent"] is None else f"{row['low_percent']:.1f} to {row['high_percent']:.1f}",
            _fixed(row["theoretical_percent"]),
        )
        for row in parts.rows("money")
    )
    if _section("Money", (*parts.by, *headings), rows):
        say("Return is the main game's, on opening bets. Theory is that of basic strategy.")


def _tell_side_bets(parts: _Parts) -> None:
    headings = ("currency", "side bet", ">rounds", ">staked", ">paid", ">return %", ">theory %", ">margin")
    rows = (
        (
            *(row[name] for name in (*parts.by, "currency", "side_bet", "rounds")),
            *(parts.amount(row[name], row["currency"]) for name in ("staked", "paid")),
            *(_fixed(row[name]) for name in ("actual_percent", "theoretical_percent", "margin_percent")),
        )
        for row in parts.rows("side_bets")
    )
    if _section("Side bets", (*parts.by, *headings), rows):
        say("By chance alone, a return is within the margin of its theory about 19 times in 20, or more.")


def _tell_dealers(parts: _Parts) -> None:
    rows = (
        (
            row["dealer"],
            row["rounds"],
            _fixed(row["seconds_per_round"], 1),
            row["slips"],
            _fixed(row["slips_per_100_rounds"], 1),
            f"{', '.join(row['unchecked_acts'])} in {count(row['unchecked_rounds'], 'round')}"
            if row["unchecked_rounds"]
            else "-",
            ", ".join(f"{code} {slips}" for code, slips in row["slips_by_code"].items()),
        )
        for row in parts.rows("dealers")
    )
    _section("Dealers", ("dealer", ">rounds", ">s a round", ">slips", ">in 100", "unchecked", "codes"), rows)


def _tell_tips(parts: _Parts) -> None:
    rows = (
        (row["dealer"], row["currency"], row["tips"], parts.amount(row["amount"], row["currency"]))
        for row in parts.rows("tips")
    )
    if _section("Tips", ("dealer", "currency", ">tips", ">amount"), rows):
        say("Tips are no part of the stakes, the hold or the return.")


def _tell_events(parts: _Parts) -> None:
    rows = ((row["table"], row["sequence"], row["time"], row["text"]) for row in parts.rows("events"))
    _section("Significant events", ("table", ">record", "time", "what happened"), rows)


def _tell_protection(parts: _Parts) -> None:
    found = parts.findings
    say("Game protection")
    say(
        f"Tested {count(found.shoes, 'shoe')}, {count(found.tables, 'table')} and "
        f"{count(found.players, 'player')}, and {count(found.hole_card_players, 'player')} for knowing "
        f"the hole card: {count(len(found.flags), 'flag')}. "
        f"At most {found.false_alarm_rate:.0%} of honest reports have any."
    )
    rows = ((flag.kind, flag.subject, f"{flag.false_alarm_rate:.1e}", flag.evidence) for flag in found.flags)
    write_table(("kind", "subject", ">false-alarm rate", "evidence"), rows)


_TELLERS: dict[str, Callable[[_Parts], None]] = {
    "money": _tell_money,
    "side_bets": _tell_side_bets,
    "dealers": _tell_dealers,
    "tips": _tell_tips,
    "events": _tell_events,
    "protection": _tell_protection,
    "books": lambda parts: parts.books.tell_sums(),
    "wagers": lambda parts: parts.books.tell_wagers(),
}
