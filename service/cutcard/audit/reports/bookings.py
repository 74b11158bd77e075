"""What a gaming day holds: each wager that was settled in it, and each ruling on one, a round at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, pairwise

from cutcard import v1 as pb
from cutcard.audit.rounds import read_round
from cutcard.journal.books.days import Day
from cutcard.journal.integrity.rows import damaged
from cutcard.journal.positions import positions_of
from cutcard.journal.store import RoundEntry, RoundQuery, Store

_PAGE_ROUNDS = 256


@dataclass(frozen=True, slots=True)
class Amounts:
    """In minor units. A void stake is no turnover, and its return is no payout."""

    turnover: int = 0
    paid: int = 0
    voided: int = 0

    @classmethod
    def of(cls, payout: pb.Payout) -> "Amounts":
        if payout.outcome == pb.OUTCOME_VOID:
            return cls(voided=payout.wager.amount)
        return cls(payout.wager.amount, payout.amount)

    @property
    def house(self) -> int:
        return self.turnover - self.paid

    def __add__(self, other: "Amounts") -> "Amounts":
        return Amounts(self.turnover + other.turnover, self.paid + other.paid, self.voided + other.voided)

    def __sub__(self, other: "Amounts") -> "Amounts":
        return Amounts(self.turnover - other.turnover, self.paid - other.paid, self.voided - other.voided)


@dataclass(frozen=True, slots=True)
class Booking:
    table: str
    # The record that ended the round, or that amended it.
    sequence: int
    time_ms: int
    round: str
    dealer: str
    position: pb.SeatResult
    # As that record left it.
    payout: pb.Payout
    # For a ruling, the difference that it made.
    amounts: Amounts
    is_ruling: bool


def bookings(store: Store, day: Day, tables: tuple[str, ...] = ()) -> Iterator[Booking]:
    """Table by table, in the order of the records."""
    for table, records in day.records.items():
        if tables and table not in tables:
            continue
        found = [(entry.last_sequence, entry) for entry in _ended_in(store, day.operator, table, records)]
        for sequence, name in store.amendments(table, records):
            entry = store.round(name)
            if entry is None or sequence not in entry.amendments:
                raise damaged(table, sequence, "amends a round that the index lacks")
            found.append((sequence, entry))
        for sequence, entry in sorted(found, key=lambda each: each[0]):
            yield from _booked_by(store, day.operator, entry, sequence)


def _ended_in(store: Store, operator: str, table: str, records: range) -> Iterator[RoundEntry]:
    """The index goes by time, and times are in order only between jumps of the clock."""
    jumps = [jump.sequence for jump in store.clock_jumps(table) if jump.sequence in records[1:]]
    for start, stop in pairwise((records.start, *jumps, records.stop)):
        since_ms, last_ms = (store.row(table, sequence).time_ms for sequence in (start, stop - 1))
        query = RoundQuery((table,), since_ms=since_ms, until_ms=last_ms + 1, operator=operator)
        after = None
        while page := store.rounds(query, _PAGE_ROUNDS, after):
            yield from (entry for entry in page if start <= entry.last_sequence < stop)
            after = page[-1]


def _booked_by(store: Store, operator: str, entry: RoundEntry, sequence: int) -> Iterator[Booking]:
    """A later ruling is never read, so it cannot change what an earlier record booked."""
    so_far = tuple(each for each in entry.amendments if each <= sequence)
    result, own = _as_it_stood(store, operator, entry, so_far)
    before = {}
    if so_far:
        _, earlier = _as_it_stood(store, operator, entry, so_far[:-1])
        before = {p.wager.id: (p.revision, Amounts.of(p)) for position in earlier for p in position.payouts}
    time_ms = store.row(entry.table, sequence).time_ms if so_far else entry.ended_ms
    for position in own:
        for payout in position.payouts:
            amounts = Amounts.of(payout)
            if so_far:
                revision, old = before[payout.wager.id]
                if revision == payout.revision:
                    continue
                amounts -= old
            yield Booking(
                entry.table,
                sequence,
                time_ms,
                entry.round,
                result.dealer,
                position,
                payout,
                amounts,
                bool(so_far),
            )


def _as_it_stood(
    store: Store, operator: str, entry: RoundEntry, amendments: tuple[int, ...]
) -> tuple[pb.RoundResult, Iterator[pb.SeatResult]]:
    entry = replace(entry, amendments=amendments, unindexed=0)
    result = read_round(store, entry).result
    positions = chain(result.seats, positions_of(store, entry) if result.payouts_sequence else ())
    return result, (position for position in positions if position.operator == operator)
