"""Finds ended rounds through the index, and reads them from their records."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from cutcard import v1 as pb
from cutcard.audit.records import readable
from cutcard.audit.view import View
from cutcard.errors import CutcardError
from cutcard.journal.index import ANY_IRREGULARITY
from cutcard.journal.integrity.rows import damaged, parse
from cutcard.journal.positions import positions_of
from cutcard.journal.store import Damaged, RoundEntry, RoundQuery, Row, Sealed, Store
from cutcard.phrases import Phrase, phrase
from cutcard.table import CODES
from cutcard.text import some_of
from cutcard.wording import fill, sentence

_PAGE_ROUNDS = 256


class NotInJournal(CutcardError):
    """The journal has no such round or table."""

    def __init__(self, why: Phrase) -> None:
        super().__init__(why)
        self.phrase = why

    def __str__(self) -> str:
        return sentence(self.phrase)


@dataclass(frozen=True, slots=True)
class Ended:
    entry: RoundEntry
    # As it ended, and as last amended.
    original: pb.RoundResult
    result: pb.RoundResult
    settings: pb.Settings

    @property
    def rules(self) -> pb.Rules:
        return self.settings.rules


def find(store: Store, round_id: str) -> RoundEntry:
    entry = store.round(round_id.strip().lower())
    if entry is None:
        raise NotInJournal(phrase("journal-lacks-round", round=repr(round_id[:80])))
    return entry


def require_tables(store: Store, tables: tuple[str, ...]) -> list[str]:
    """Those tables, or all if none is named."""
    present = store.tables()
    if unknown := sorted(set(tables) - set(present)):
        some = some_of(present, 20)
        raise NotInJournal(
            phrase("journal-has-other-tables", table=repr(unknown[0][:40]), tables=some or phrase("none"))
        )
    return sorted(set(tables)) or present


def require_code(code: str) -> None:
    if code and code != ANY_IRREGULARITY and code not in CODES:
        raise CutcardError(
            f"{code[:40]!r} is not an irregularity: use {ANY_IRREGULARITY}, {', '.join(CODES)}"
        )


def search(
    store: Store,
    query: RoundQuery,
    on_damage: Callable[[Damaged], None] | None = None,
    on_sealed: Callable[[RoundEntry], None] | None = None,
) -> Iterator[Ended]:
    """Newest first. A damaged round is an error, unless `on_damage` is given. So is a sealed one."""
    for entry in entries(store, query):
        try:
            yield read_round(store, entry)
        except Damaged as damage:
            if on_damage is None:
                raise
            on_damage(damage)
        except Sealed:
            if on_sealed is None:
                raise
            on_sealed(entry)


def entries(store: Store, query: RoundQuery) -> Iterator[RoundEntry]:
    """Newest first, fetched a page at a time."""
    after = None
    while page := store.rounds(query, _PAGE_ROUNDS, after):
        yield from page
        after = page[-1]


def read_round(store: Store, entry: RoundEntry) -> Ended:
    return round_in(store.row, entry)


def readable_part(store: Store, entry: RoundEntry) -> RoundEntry:
    """The round without its sealed amendments, if the store was opened without their key."""
    last = readable(store, entry.table, entry.amendments[-1]) if entry.amendments else 0
    return replace(entry, amendments=tuple(each for each in entry.amendments if each <= last))


def own_part(store: Store, ended: Ended, view: View, most: int | None = None) -> pb.RoundResult:
    """As last amended, with the reader's own seats, and at most that many of its positions in the crowd."""
    result = pb.RoundResult()
    result.CopyFrom(ended.result)
    if result.crowd:
        result.positions.extend(islice(filter(view.owns, positions_of(store, ended.entry)), most))
    return view.own_result(fill(result))


def round_in(row_at: Callable[[str, int], Row], entry: RoundEntry) -> Ended:
    record = parse(row_at(entry.table, entry.last_sequence))
    original = next((e.round_ended for e in record.events if e.round_ended.round == entry.round), None)
    if original is None or original.first_sequence != entry.first_sequence:
        raise damaged(entry.table, entry.last_sequence, "is not the end of the round that the index says")
    # Settings that were waiting take effect in the record that ends a round, and so are in its snapshot.
    changes = (e.settings_changed.before for e in record.events if e.HasField("settings_changed"))
    settings = next(changes, record.snapshot.settings)
    return Ended(
        entry, original, fill(_as_amended(row_at, entry) if entry.amendments else original), settings
    )


def _as_amended(row_at: Callable[[str, int], Row], entry: RoundEntry) -> pb.RoundResult:
    sequence = entry.amendments[-1]
    for event in parse(row_at(entry.table, sequence)).events:
        if event.round_amended.after.round == entry.round:
            return event.round_amended.after
    raise damaged(entry.table, sequence, "is not the amendment that the index says")


def is_void(seat: pb.SeatResult) -> bool:
    return all(payout.outcome == pb.OUTCOME_VOID for payout in seat.payouts)
