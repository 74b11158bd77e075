"""Reads a crowd's positions, which lie in many records of their round, with the rulings made since."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator

from cutcard import v1 as pb
from cutcard.journal.store import RoundEntry, Store

_ROWS_AT_ONCE = 8


def positions_of(store: Store, entry: RoundEntry, player: str = "") -> Iterator[pb.SeatResult]:
    """By player and seat, after `entry.amendments`. One player's take only a few records to find."""
    table, last = entry.table, entry.last_sequence
    first = next(_of_kind(_events(store, table, last, last), "round_ended")).round_ended.payouts_sequence
    if not first:
        return
    amended = {}
    for sequence in entry.amendments:
        records = amendment_records(store, table, sequence)
        for told in _told(_events(store, table, records.start, sequence), entry.round, "amended"):
            if player in ("", told.player):
                amended[told.player, told.amended.after.seat] = told.amended.after
    if player:
        first = last = _record_of(store, entry, range(first, last + 1), player)
    for told in _told(_events(store, table, first, last), entry.round, "settled"):
        if player in ("", told.player):
            yield amended.get((told.player, told.settled.seat), told.settled)


def amendment_records(store: Store, table: str, sequence: int) -> range:
    """All those of the amendment that ends with this one."""
    ends = _of_kind(_events(store, table, sequence, sequence), "round_amended")
    return range(next((end.round_amended.first_sequence for end in ends), 0) or sequence, sequence + 1)


def _record_of(store: Store, entry: RoundEntry, records: range, player: str) -> int:
    """The first that reaches the player's name."""

    def reaches(sequence: int) -> bool:
        # A record with no payouts, such as that of a restart, counts as the one before it.
        for at in range(sequence, records.start - 1, -1):
            if settled := list(_told(_events(store, entry.table, at, at), entry.round, "settled")):
                return settled[-1].player >= player
        return False

    return min(records.start + bisect_left(records, True, key=reaches), records[-1])


def _events(store: Store, table: str, first: int, last: int) -> Iterator[pb.Event]:
    for start in range(first, last + 1, _ROWS_AT_ONCE):
        for row in store.rows(table, start, min(start + _ROWS_AT_ONCE - 1, last)):
            yield from pb.Record.FromString(row.record).events


def _of_kind(events: Iterable[pb.Event], kind: str) -> Iterator[pb.Event]:
    return (event for event in events if event.WhichOneof("kind") == kind)


def _told(events: Iterable[pb.Event], round_id: str, kind: str) -> Iterator[pb.PlayerEvent]:
    every = (event.player_event for event in _of_kind(events, "player_event"))
    return (told for told in every if told.round == round_id and told.WhichOneof("kind") == kind)
