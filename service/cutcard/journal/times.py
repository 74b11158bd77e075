"""Finds records by time. A table's log is in stretches, between jumps of the clock, and each is in order."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import pairwise

from cutcard.journal.store import Damaged, Store

# Time enough for someone to answer the alert, and put a wrong clock right.
SUSPECT_FOR_MS = 24 * 3_600_000


def spans(store: Store, table: str, since_ms: int | None, until_ms: int | None) -> list[range]:
    """The sequence numbers of the records with those times, in order. `until_ms` is left out."""
    edges = [1, *(jump.sequence for jump in store.clock_jumps(table)), store.head(table) + 1]
    found = (_within(store, table, range(*ends), since_ms, until_ms) for ends in pairwise(edges))
    return [span for span in found if span]


def possible_spans(store: Store, table: str, since_ms: int | None, until_ms: int | None) -> list[range]:
    """As `spans`, and each whole stretch that was made then if its own clock was the wrong one."""
    found, start, after_ms = [], 1, 0
    jumps = store.clock_jumps(table)
    for place, jump in enumerate(jumps):
        stretch = range(start, jump.sequence)
        # The clocks before and after the stretch say when that was.
        before_ms = min(later.time_ms for later in jumps[place:])
        if (since_ms or 0) <= before_ms and (until_ms is None or after_ms < until_ms):
            found.append(stretch)
        else:
            found.append(_within(store, table, stretch, since_ms, until_ms))
        start, after_ms = jump.sequence, jump.from_ms
    found.append(_within(store, table, range(start, store.head(table) + 1), since_ms, until_ms))
    return [span for span in found if span]


def clock_is_suspect(store: Store, now_ms: int) -> bool:
    """Nothing that cannot be undone may then be decided by the time."""
    return follows_a_jump((jump.time_ms for jump in store.clock_jumps()), now_ms)


def follows_a_jump(jumps_ms: Iterable[int], now_ms: int) -> bool:
    return any(abs(now_ms - jump_ms) < SUSPECT_FOR_MS for jump_ms in jumps_ms)


def newest_ms(store: Store) -> int:
    """The latest time at which a table's log ends; 0 in a new store."""
    newest = 0
    for table in store.tables():
        # A damaged table is dealt with when it is recovered, and must not stop the others.
        with suppress(Damaged):
            newest = max([newest, *(row.time_ms for row in store.rows(table, store.head(table)))])
    return newest


def _within(store: Store, table: str, stretch: range, since_ms: int | None, until_ms: int | None) -> range:
    return range(
        stretch.start if since_ms is None else store.sequence_at(table, since_ms, stretch),
        stretch.stop if until_ms is None else store.sequence_at(table, until_ms, stretch),
    )
