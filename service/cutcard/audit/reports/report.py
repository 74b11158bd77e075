"""Reports: the money and the dealers from the rounds, and significant events from the records."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import UTC, tzinfo
from functools import lru_cache
from itertools import chain

from cutcard import v1 as pb
from cutcard.audit.progress import Progress, no_progress
from cutcard.audit.records import readable, records
from cutcard.audit.reports.protection import Protection
from cutcard.audit.reports.side_bets import SideTakings, by_side_bet
from cutcard.audit.reports.totals import Takings, Work
from cutcard.audit.rounds import Ended, read_round, require_tables
from cutcard.audit.times import local
from cutcard.blackjack.maths.cache import analyse
from cutcard.blackjack.maths.side_bets import odds_of
from cutcard.blackjack.rules.options import Rules
from cutcard.config.operators import UNNAMED
from cutcard.currencies import journaled_places
from cutcard.journal.positions import positions_of
from cutcard.journal.store import RoundEntry, RoundQuery, Store
from cutcard.journal.times import spans
from cutcard.table import rules_from_proto, side_bets_of
from cutcard.wording.events import in_words

GROUPINGS = ("day", "table", "dealer", "player", "operator")
MAX_POINTS = 100
# Of crowds, in one answer of the API. The round that passes it is the last to be read.
MAX_POSITIONS = 200_000
_SIGNIFICANT = frozenset(
    {
        "clock_jumped",
        "config_reloaded",
        "halted",
        "halt_extended",
        "proposal_closed",
        "round_amended",
        "ruling_made",
        "ruling_proposed",
        "settings_changed",
        "status_changed",
        "table_started",
        "transfer_parked",
    }
)
_RECORDS_PER_PROGRESS = 1000


@dataclass(frozen=True, slots=True)
class Significant:
    table: str
    sequence: int
    time_ms: int
    kind: str
    text: str


class Totals:
    """Keeps a few numbers for each line of the report, however many rounds it is given."""

    def __init__(self, store: Store, by: Sequence[str] = (), zone: tzinfo = UTC) -> None:
        # By the values of `by`, and then the currency.
        self.money: defaultdict[tuple[str, ...], Takings] = defaultdict(Takings)
        # By the same, and then the side bet's name.
        self.side_bets: defaultdict[tuple[str, ...], SideTakings] = defaultdict(SideTakings)
        # By currency, each number of decimal places that its rounds were journaled with.
        self.decimal_places: defaultdict[str, set[int]] = defaultdict(set)
        self.dealers: defaultdict[str, Work] = defaultdict(Work)
        # By dealer and currency.
        self.tips: defaultdict[tuple[str, str], pb.TipTotal] = defaultdict(pb.TipTotal)
        self._store = store
        self._by = by
        self._zone = zone

    def add_money(self, ended: Ended, operator: str | None = None) -> None:
        """With an operator, only that of its players. The default operator is ""."""
        result = ended.result
        names = {"table": ended.entry.table, "dealer": result.dealer}
        if "day" in self._by:
            names["day"] = local(result.ended_ms, self._zone).date().isoformat()
        lines: defaultdict[tuple[str, ...], list[pb.SeatResult]] = defaultdict(list)
        crowd = positions_of(self._store, ended.entry) if result.crowd else ()
        for seat in (seat for seat in chain(result.seats, crowd) if operator in (None, seat.operator)):
            names["player"], names["operator"] = seat.player, seat.operator or UNNAMED
            if (places := journaled_places(seat)) is not None:
                self.decimal_places[seat.currency].add(places)
            lines[(*(names[grouping] for grouping in self._by), seat.currency)].append(seat)
        rules = _rules(ended.rules.SerializeToString())
        for line, seats in lines.items():
            self.money[line].add(seats, _house_edge_percent(rules))
            for name, payouts in by_side_bet(seats).items():
                bet = side_bets_of(ended.settings)[name]
                self.side_bets[(*line, name)].add(payouts, bet.title, odds_of(bet, rules))

    def add_tips(self, ended: Ended) -> None:
        places = {limits.currency: journaled_places(limits) for limits in ended.settings.limits}
        for given in ended.original.tips:
            total = self.tips[given.dealer, given.currency]
            total.dealer, total.currency = given.dealer, given.currency
            total.tips += given.tips
            total.amount += given.amount
            if (digits := places.get(given.currency)) is not None:
                self.decimal_places[given.currency].add(digits)

    def add_work(self, ended: Ended) -> None:
        entry, result = ended.entry, ended.original
        self.dealers[result.dealer].add(result)
        if not result.irregularities:
            return
        # A slip between rounds may be the last dealer's, and only its own event says so.
        for record in records(self._store, entry.table, entry.first_sequence + 1, entry.last_sequence):
            for event in record.events:
                if event.HasField("irregularity"):
                    self.dealers[event.irregularity.dealer].slips[event.irregularity.code] += 1


@lru_cache(maxsize=256)
def _rules(serialized: bytes) -> Rules:
    return rules_from_proto(pb.Rules.FromString(serialized))


@lru_cache(maxsize=256)
def _house_edge_percent(rules: Rules) -> float:
    return analyse(rules).house_edge_percent


def scan(
    store: Store,
    query: RoundQuery,
    protection: Protection | None,
    progress: Progress = no_progress,
    on_sealed: Callable[[int], None] | None = None,
) -> Iterator[Significant]:
    """Reads every record in the span, table by table. `protection` is shown each on the way.

    Sealed records are an error, unless `on_sealed` is given to count them.
    """
    tables = require_tables(store, query.tables)
    found = [
        (table, span) for table in tables for span in spans(store, table, query.since_ms, query.until_ms)
    ]
    done, total = 0, sum(len(span) for _, span in found)
    for table, span in found:
        last = span.stop - 1
        if on_sealed and (last := readable(store, table, last)) < span.stop - 1:
            on_sealed(len(range(max(span.start, last + 1), span.stop)))
        for record in records(store, table, span.start, last):
            if protection:
                protection.take(table, record.events, record.snapshot.shoe.decks)
            for event in record.events:
                if (kind := event.WhichOneof("kind")) in _SIGNIFICANT:
                    text = in_words(event)
                    if kind == "table_started":
                        text += f" Key: {event.table_started.key}"
                    elif kind == "transfer_parked":
                        text += f" Transfer: {event.transfer_parked.transfer.id}"
                    yield Significant(table, record.input.sequence, record.input.time_ms, kind, text)
            done += 1
            if not done % _RECORDS_PER_PROGRESS:
                progress(done, total)


def latest(
    store: Store, query: RoundQuery, max_rounds: int, operator: str | None = None, *, protection: bool = False
) -> pb.GetReportResponse:
    """The report on the latest rounds that match, with the return as it went along."""
    operator = query.operator or operator
    entries = store.rounds(replace(query, operator=operator or ""), max_rounds + 1)
    fitting = _rounds_that_fit(store, entries[:max_rounds])
    report = pb.GetReportResponse(truncated=len(entries) > fitting)
    entries = entries[:fitting][::-1]
    totals = Totals(store)
    points: defaultdict[str, list[pb.ReturnPoint]] = defaultdict(list)
    stride = -(-len(entries) // MAX_POINTS)
    for count, entry in enumerate(entries, 1):
        ended = read_round(store, entry)
        totals.add_money(ended, operator)
        totals.add_work(ended)
        if operator is None:
            totals.add_tips(ended)
        if (len(entries) - count) % stride == 0:
            for (currency,), takings in totals.money.items():
                if so_far := takings.main_game():
                    points[currency].append(
                        pb.ReturnPoint(rounds=takings.rounds, time_ms=entry.ended_ms, so_far=so_far)
                    )
    if entries:
        report.rounds, report.first_ms, report.last_ms = (
            len(entries),
            entries[0].ended_ms,
            entries[-1].ended_ms,
        )
    for (currency,), takings in sorted(totals.money.items()):
        report.currencies.add(
            currency=currency,
            rounds=takings.rounds,
            staked=takings.staked,
            paid=takings.paid,
            house=takings.house,
            turnover=takings.turnover,
            main_game=takings.main_game(),
            points=points[currency],
            side_bets=[
                own.report(name) for (of, name), own in sorted(totals.side_bets.items()) if of == currency
            ],
        )
    for dealer, work in sorted(totals.dealers.items()):
        report.dealers.add(
            dealer=dealer,
            rounds=work.rounds,
            slips=work.slips,
            seconds_per_round=work.seconds_per_round,
            unchecked_rounds=work.unchecked_rounds,
        )
    report.tips.extend(tips for _, tips in sorted(totals.tips.items()))
    if protection and operator is None:
        report.protection.CopyFrom(_protection(store, entries))
    return report


def _protection(store: Store, entries: Sequence[RoundEntry]) -> pb.ProtectionReport:
    protection = Protection()
    for entry in sorted(entries, key=lambda entry: (entry.table, entry.last_sequence)):
        for record in records(store, entry.table, entry.first_sequence + 1, entry.last_sequence):
            protection.take(entry.table, record.events, record.snapshot.shoe.decks)
    return pb.ProtectionReport(**asdict(protection.findings()))


def _rounds_that_fit(store: Store, entries: Sequence[RoundEntry]) -> int:
    positions = 0
    for count, entry in enumerate(entries, 1):
        positions += sum(total.positions for total in read_round(store, entry).original.crowd)
        if positions >= MAX_POSITIONS:
            return count
    return len(entries)
