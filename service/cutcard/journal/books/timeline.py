"""When each record was really made, as far as the journal can tell."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from cutcard.journal.store import Store
from cutcard.journal.times import SUSPECT_FOR_MS


@dataclass(frozen=True, slots=True)
class _Stretch:
    """Records between two jumps of the clock. Their times never go back."""

    records: range
    # To be added to those times.
    error_ms: int


class Timeline:
    """The logs as they are when it is made. Later records are left out."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.heads = {table: store.head(table) for table in store.tables()}
        self._stretches = {table: list(_stretches(store, table, head)) for table, head in self.heads.items()}
        self._before: tuple[int, dict[str, int]] | None = None

    def earliest_ms(self, booked: Mapping[str, int]) -> int | None:
        """The time of the earliest record that is not booked, if there is one."""
        times = (
            row.time_ms + stretch.error_ms
            for table, stretches in self._stretches.items()
            for stretch in stretches
            if (first := max(stretch.records.start, booked.get(table, 0) + 1)) in stretch.records
            for row in self._store.stored_rows(table, first, first)
        )
        return min(times, default=None)

    def booked_until(self, end_ms: int, booked: Mapping[str, int]) -> dict[str, int]:
        """Each table's last record from before that time. What is booked already stays so."""
        # Many operators end their day at the same moment.
        if not self._before or self._before[0] != end_ms:
            self._before = end_ms, {table: self._last_before(table, end_ms) for table in self.heads}
        return {**booked, **{t: last for t, last in self._before[1].items() if last > booked.get(t, 0)}}

    def _last_before(self, table: str, end_ms: int) -> int:
        # Where two clocks disagree, the later is believed.
        for stretch in self._stretches[table]:
            following = self._store.sequence_at(table, end_ms - stretch.error_ms, stretch.records)
            if following > stretch.records.start:
                return following - 1
        return 0


def _stretches(store: Store, table: str, head: int) -> Iterator[_Stretch]:
    """Newest first. A clock that jumped again while it was suspect was wrong by as much as that jump."""
    stop, error_ms, later = head + 1, 0, None
    for jump in reversed(store.clock_jumps(table)):
        if jump.sequence > head:
            continue
        put_right = later and later.from_ms - jump.time_ms < SUSPECT_FOR_MS
        error_ms = error_ms + later.time_ms - later.from_ms if later and put_right else 0
        yield _Stretch(range(jump.sequence, stop), error_ms)
        stop, later = jump.sequence, jump
    yield _Stretch(range(1, stop), 0)
